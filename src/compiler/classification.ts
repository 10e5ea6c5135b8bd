// What a node classifier says of a node.
import { PupcError } from '../base/errors.js';
import type { Source } from '../base/source.js';
import { parseYaml } from '../formats/index.js';
import { RubySymbol } from '../values/rich.js';
import { Hash, type Value } from '../values/value.js';

export interface Classification {
  readonly classes: ReadonlyMap<string, Hash | undefined> | undefined;
  readonly parameters: Hash | undefined;
  readonly environment: string | undefined;
}

/** A name, a list of names, or a hash of names to parameters. */
export function classesOf(value: Value | undefined): Map<string, Hash | undefined> | undefined {
  if (value === undefined || value === null) return undefined;
  const entries =
    value instanceof Hash ? [...value] : (Array.isArray(value) ? value : [value]).map((name) => [name, null]);
  return new Map(
    entries.map(([name, parameters]) => {
      if (typeof name !== 'string' || !(parameters === null || parameters === '' || parameters instanceof Hash)) {
        throw new PupcError('classes must be a list of names, or a hash of names to parameters', { kind: 'input' });
      }
      return [name, parameters || undefined];
    }),
  );
}

/** Reads a classifier's YAML. Its keys may be strings or symbols. */
export function parseClassification(source: Source): Classification {
  const output = parseYaml(source) || new Hash();
  const mistake = (what: string): PupcError =>
    new PupcError(`The classifier's output ${what}`, { kind: 'input', span: source.lineSpan(1) });
  if (!(output instanceof Hash)) throw mistake('is not a hash');
  const field = (name: string): Value | undefined => output.get(name) ?? output.get(new RubySymbol(name)) ?? undefined;
  const parameters = field('parameters');
  if (parameters !== undefined && !(parameters instanceof Hash)) throw mistake('has parameters that are not a hash');
  return { classes: classesOf(field('classes')), parameters, environment: field('environment')?.toString() };
}
