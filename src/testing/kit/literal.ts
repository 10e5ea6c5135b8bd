// A test's values as Puppet code.
import { PupcError } from '../../base/errors.js';

/** Puppet code that stands where a value would. */
export class Code {
  constructor(readonly text: string) {}
}

/** A hash's undefined entries count as not given. */
export function literal(value: unknown): string {
  if (value === null || value === undefined) return 'undef';
  if (typeof value === 'string') return `'${value.replace(/['\\]/g, '\\$&')}'`;
  if (typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  if (typeof value === 'number' && Number.isFinite(value))
    return Number.isSafeInteger(value) ? String(value) : value.toExponential().replace('e+', 'e');
  if (value instanceof Code) return `(${value.text})`;
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (kind !== 'Object' && kind !== 'Map') {
    const hint = 'Write it in Puppet with expression().';
    throw new PupcError(`${kind === 'Number' ? value : `A ${kind}`} is not a Puppet value`, { kind: 'input', hint });
  }
  const entries = kind === 'Map' ? [...(value as Map<unknown, unknown>)] : Object.entries(value);
  const given = entries.filter(([, entry]) => entry !== undefined);
  return `{ ${given.map(([key, entry]) => `${literal(key)} => ${literal(entry)}`).join(', ')} }`;
}

export function classDeclaration(name: string, parameters: unknown): string {
  return parameters ? `class { ${literal(name)}: * => ${literal(parameters)} }` : `include(${literal(name)})`;
}

export function defineDeclaration(type: string, title: string, parameters: unknown): string {
  if (!/^[a-z]\w*(::[a-z]\w*)*$/.test(type)) throw new PupcError(`'${type}' is not a type's name`, { kind: 'input' });
  return `${type} { ${literal(title)}: * => ${literal(parameters ?? {})} }`;
}
