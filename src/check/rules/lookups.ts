// Lookups that no level can answer, and values of the data that do not fit what asks for them.
import type { Joins } from '../../analysis/index.js';
import { ExactType } from '../../analysis/inference/values.js';
import { rootOfKey } from '../../analysis/summary/calls.js';
import type { AnyCall } from '../../analysis/summary/literals.js';
import type { Span } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import { type Expression, extentOf } from '../../syntax/index.js';
import type { FileContext } from '../context.js';
import type { Severity } from '../rule-list.js';
import { argumentsOfHash } from './attributes.js';
import { misfitOf } from './fit.js';

export function canBeAnswered({ corpus, supplies }: Joins, key: string): boolean {
  return (
    corpus.layout.isLibrary ||
    key === 'lookup_options' ||
    supplies.mayBeElsewhere(key) ||
    supplies.valuesOf(key).length > 0
  );
}

export function reportMissingKey(
  file: FileContext,
  message: string,
  key: string,
  span: Span,
  severity: Severity,
): void {
  const hint =
    spellingHint(key, file.joins.corpus.names('key', 'data')) ?? 'No level of the hierarchy has it, for any node.';
  file.report('missing-key', message, span, { hint, severity });
}

/** For a call that has no default. */
export function checkAnswered(file: FileContext, node: Expression): void {
  const key = file.valueOf(node);
  if (typeof key !== 'string' || canBeAnswered(file.joins, rootOfKey(key))) return;
  reportMissingKey(
    file,
    `Function lookup() did not find a value for the name '${key}'`,
    rootOfKey(key),
    extentOf(node),
    file.lackOfData,
  );
}

export function checkLookup(file: FileContext, args: readonly Expression[], { lambda }: AnyCall): void {
  const [key, second, , fallback] = args;
  const type = second && file.typeOf(second);
  if (fallback && type instanceof ExactType) {
    const misfit = misfitOf('Default value has wrong type,', type.value, { type: file.typeOf(fallback) });
    if (misfit)
      file.report('wrong-default', misfit.message, fallback, {
        hint: 'The lookup fails for each node that has no value for the key.',
      });
  }
  if (!key || fallback || lambda) return;
  const mayBeOptions = args.length === 2 && !(type instanceof ExactType) && second.kind !== 'undef';
  const options = mayBeOptions ? argumentsOfHash(file, second) : undefined;
  if (
    !options?.isOpen &&
    !['default_value', 'default_values_hash', 'override'].some((name) => options?.given.has(name))
  )
    checkAnswered(file, key);
}
