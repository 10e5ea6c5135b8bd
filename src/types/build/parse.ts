import { Source } from '../../base/source.js';
import { parseExpression } from '../../syntax/index.js';
import { Type } from '../../values/rich.js';
import { normalize } from '../algebra/normalize.js';
import { BUILTINS_ONLY, type TypeResolver } from '../context.js';
import { TypeAlias } from '../model/alias.js';
import { type BlockParameter, Signature } from '../signatures/signature.js';
import { readDefinition } from './by-name.js';
import { typeFromTree } from './from-tree.js';
import { PlainTypeReader } from './plain-reader.js';

export function parseType(text: string, resolver: TypeResolver = BUILTINS_ONLY): Type {
  const reader = new PlainTypeReader(text, resolver);
  const type = reader.value();
  if (type instanceof Type && reader.atEnd) return type;
  return readDefinition(typeFromTree(parseExpression(new Source('', text)), resolver));
}

const internalTypes = new Map<string, Type>();

/** A type that our own code spells out, parsed once. Not for users' text, since it is kept for good. */
export function internalType(text: string): Type {
  let type = internalTypes.get(text);
  if (!type) {
    type = parseType(text);
    internalTypes.set(text, type);
  }
  return type;
}

/** Adds aliases, given as text by name, in front of a resolver. */
export function withLocalTypes(
  aliases: Iterable<readonly [string, string]>,
  parent: TypeResolver = BUILTINS_ONLY,
): TypeResolver {
  const types = new Map<string, Type>();
  const resolver: TypeResolver = { resolveType: (name) => types.get(name.toLowerCase()) ?? parent.resolveType(name) };
  for (const [name, text] of aliases) {
    types.set(name.toLowerCase(), new TypeAlias(name, () => normalize(parseType(text, resolver))));
  }
  return resolver;
}

const PARAMETER = /\s*(.+?)\s+([*+&]?)\$(\w+)([?*+]?)\s*(?:,|$)/gsy;

/** `String $text, Integer $max?, Any *$rest, Callable[1,1] &$block`; see `Overload.signature`. */
export function parseSignature(text: string, resolver: TypeResolver = BUILTINS_ONLY): Signature {
  const names: string[] = [];
  const types: Type[] = [];
  let block: BlockParameter | undefined;
  let min = 0;
  let repeats = false;
  let read = 0;
  for (const [whole, typeText, prefix, name, suffix] of text.matchAll(PARAMETER)) {
    read += whole.length;
    const type = resolver === BUILTINS_ONLY ? internalType(typeText) : parseType(typeText, resolver);
    const marks = prefix + suffix;
    if (prefix === '&') {
      block = { name, type, optional: suffix === '?' };
      continue;
    }
    names.push(name);
    types.push(type);
    if (marks === '' || marks === '+') min++;
    repeats = marks === '*' || marks === '+';
  }
  if (read < text.trimEnd().length) throw new Error(`The signature (${text}) cannot be read`);
  return new Signature(names, types, min, repeats ? Infinity : types.length, block);
}
