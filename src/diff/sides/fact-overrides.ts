// octocatalog-diff's `name=(type)value`, with dotted names for structured facts.
import { PupcError } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import { withOverrides } from '../../compiler/nodes.js';
import { parseJson } from '../../formats/index.js';
import { compileRegex } from '../../text/regex.js';
import { toInteger } from '../../values/numbers.js';
import { Float, Hash, type Value } from '../../values/value.js';

export interface Override {
  /** A name, or `/regex/` for every name that is there and matches. */
  readonly name: string;
  /** Undef removes it. */
  readonly value: Value;
}

type Cast = (text: string) => Value | undefined;

const integer: Cast = (text) => (/^-?\d+$/.test(text) ? toInteger(BigInt(text)) : undefined);
const float: Cast = (text) => (/^-?(\d*\.)?\d+$/.test(text) ? new Float(Number(text)) : undefined);
const boolean: Cast = (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined);

const CASTS: Readonly<Record<string, Cast>> = {
  string: (text) => text,
  fixnum: integer,
  integer,
  float,
  boolean,
  json: (text) => parseJson(new Source('', text), { kind: 'input' }),
  nil: () => null,
};

/** A comma starts another override only before `name=`, and not within JSON. */
export function parseOverrides(list: string): Override[] {
  return list.split(/=\s*\(json\)/i.test(list) ? /$^/ : /,(?=\s*[\w.:-]+=)/).map(parseOverride);
}

function parseOverride(text: string): Override {
  const refuse = (why: string): PupcError => new PupcError(`The override '${text}' ${why}`, { kind: 'input' });
  const parts = /^\s*(\/.+?\/|[^=]+?)\s*=\s*(?:\((\w+)\))?(.*)$/s.exec(text.trimEnd());
  if (!parts) throw refuse('must look like NAME=VALUE or NAME=(TYPE)VALUE');
  const [, name, type, written] = parts;
  if (type === undefined) return { name, value: integer(written) ?? float(written) ?? boolean(written) ?? written };
  if (!Object.hasOwn(CASTS, type.toLowerCase()))
    throw refuse(`has an unknown type: use ${Object.keys(CASTS).join(', ')}`);
  const value = CASTS[type.toLowerCase()](written);
  if (value === undefined) throw refuse(`is not a valid ${type}`);
  return { name, value };
}

export function overridden(facts: Hash, overrides: readonly Override[]): Hash {
  return overrides.reduce((current, { name, value }) => {
    const regex = /^\/.+\/$/s.test(name) ? compileRegex(name.slice(1, -1)) : undefined;
    const names = regex ? [...current.keys()].filter((key) => regex.test(String(key))) : [name];
    return withOverrides(current, new Hash(names.map((one) => [one, value])));
  }, facts);
}
