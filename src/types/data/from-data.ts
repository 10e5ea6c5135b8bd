import { PupcError } from '../../base/errors.js';
import { Regexp } from '../../values/regexp.js';
import { Binary, DEFAULT, RubySymbol, Sensitive } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { builtinType } from '../build/builtins.js';
import { BUILTINS_ONLY, type TypeResolver } from '../context.js';
import { unaliased } from '../model/known.js';
import { objectFromHash } from '../objects/instance.js';
import { SemVer, SemVerRange, Timespan, Timestamp, Uri } from '../scalars/index.js';
import { TYPE_KEY, UnresolvedData, VALUE_KEY } from './tags.js';

const TEXT_READERS = new Map<Value, (text: string) => Value>([
  ['Binary', (text) => new Binary(Buffer.from(text, 'base64'))],
  ['Regexp', (text) => Regexp.of(text)],
  ['SemVer', (text) => SemVer.parse(text)],
  ['SemVerRange', (text) => SemVerRange.parse(text)],
  ['Symbol', (text) => new RubySymbol(text)],
  ['Timespan', (text) => Timespan.parse(text)],
  ['Timestamp', (text) => Timestamp.parse(text)],
  ['URI', (text) => Uri.parse(text)],
]);

/** The reverse of `toRichData`. A data type, or an object whose type is not at hand, becomes `UnresolvedData`. */
export function fromRichData(data: Value, types: TypeResolver = BUILTINS_ONLY): Value {
  if (Array.isArray(data)) return data.map((element) => fromRichData(element, types));
  if (!(data instanceof Hash)) return data;
  const tag = data.get(TYPE_KEY);
  if (tag instanceof Hash) return new UnresolvedData(data);
  if (typeof tag !== 'string') return entriesOf(data, types);
  const payload = data.get(VALUE_KEY) ?? null;
  if (tag === 'Default') return DEFAULT;
  if (tag === 'Sensitive') return new Sensitive(fromRichData(payload, types));
  if (tag === 'Hash' && Array.isArray(payload)) return pairedUp(fromRichData(payload, types) as Value[]);
  const read = TEXT_READERS.get(tag);
  if (read && typeof payload === 'string') return read(payload);
  if (read || tag === 'Hash') throw new PupcError(`The ${VALUE_KEY} of a ${tag} has the wrong type`, { kind: 'input' });
  const found = tag.startsWith('Pcore::') ? undefined : (builtinType(tag) ?? types.resolveType(tag));
  const type = found && unaliased(found);
  if (type?.kind !== 'Object') return new UnresolvedData(data);
  const attributes = entriesOf(data, types);
  attributes.delete(TYPE_KEY);
  return objectFromHash(type, attributes);
}

function entriesOf(data: Hash, types: TypeResolver): Hash {
  const hash = new Hash();
  for (const [key, entry] of data) hash.set(key, fromRichData(entry, types));
  return hash;
}

function pairedUp(items: readonly Value[]): Hash {
  const hash = new Hash();
  for (let index = 0; index < items.length; index += 2) hash.set(items[index], items[index + 1] ?? null);
  return hash;
}
