import { Hash, type Value } from '../../values/value.js';
import { notUsable, parseSavedData, textAt } from './saved-text.js';

/** What an external node classifier says of a node. */
export interface Classification {
  /** The parameters of each class, in order; an empty hash for a class that is only included. */
  readonly classes: ReadonlyMap<string, Hash>;
  readonly parameters: Hash;
  readonly environment: string | undefined;
}

const WHAT = "a node classifier's output";

/** Reads the YAML or JSON that a classifier printed. `path` names it in errors. */
export function parseClassification(path: string, bytes: Uint8Array): Classification {
  // Puppet reads it as YAML, which may start with a brace as JSON does.
  const data = parseSavedData(path, bytes, WHAT, false) ?? new Hash();
  if (!(data instanceof Hash)) throw notUsable(path, WHAT, 'it holds no hash');
  const asHash = (value: Value | undefined, what: string): Hash => {
    if (value instanceof Hash) return value;
    if (value === undefined || value === null) return new Hash();
    throw notUsable(path, WHAT, `${what} must be a hash`);
  };
  const listed = data.get('classes');
  const pairs = Array.isArray(listed) ? listed.map((name) => [name, null]) : [...asHash(listed, "'classes'")];
  const classes = new Map<string, Hash>();
  for (const [name, parameters] of pairs) {
    if (typeof name !== 'string') throw notUsable(path, WHAT, 'the name of a class must be a string');
    classes.set(name, asHash(parameters, `the parameters of class ${name}`));
  }
  return {
    classes,
    parameters: asHash(data.get('parameters'), "'parameters'"),
    environment: textAt(data, 'environment'),
  };
}
