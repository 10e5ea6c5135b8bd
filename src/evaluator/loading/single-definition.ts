import { PupcError } from '../../base/errors.js';
import type { Definition, FunctionDefinition, Program, TypeAlias } from '../../syntax/index.js';

/** The one function or type alias that a file in `functions/` or `types/` must hold. */
export function singleDefinition<Kind extends 'functionDefinition' | 'typeAlias'>(
  program: Program,
  kind: Kind,
  name: string,
): Extract<Definition, { kind: Kind }> {
  const isFunction = kind === 'functionDefinition';
  const what = isFunction ? 'function' : 'type';
  const fail = (mistake: string): never => {
    throw new PupcError(`The code loaded from ${program.source.path} ${mistake}`, {
      notes: [{ message: 'the file', span: program.body.at(-1) }],
    });
  };
  const [definition, another] = program.definitions;
  if (!definition) return fail(`does not define the ${what} '${name}' - it is empty.`);
  if (another) return fail(`must contain only the ${what} '${name}' - it has additional definitions.`);
  if (definition.kind !== kind) {
    return fail(
      `does not define the ${what} '${name}' - no ${isFunction ? 'function' : 'type alias or type definition'} found.`,
    );
  }
  const found = definition as FunctionDefinition | TypeAlias;
  const quote = isFunction ? '' : "'";
  if (found.name.toLowerCase() !== name) {
    fail(
      `produced ${what} with the wrong name, expected ${quote}${name}${quote}, actual ${quote}${found.name}${quote}`,
    );
  }
  if (program.body.length > 1) fail(`contains additional logic - can only contain the ${what} ${quote}${name}${quote}`);
  return found as Extract<Definition, { kind: Kind }>;
}
