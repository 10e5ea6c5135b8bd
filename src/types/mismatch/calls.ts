import { argumentError, type PupcError } from '../../base/errors.js';
import type { Callable, Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { inferType } from '../algebra/inference.js';
import { CallableType } from '../model/callable.js';
import { exactly, IntegerType } from '../model/scalars.js';
import { OptionalType } from '../model/wrappers.js';
import type { Signature } from '../signatures/signature.js';
import { faultsOf, faultsUnlessAssignable } from './compare.js';
import { commonFault, type Fault, inside, outOfRange, remark } from './faults.js';
import { sentenceOf } from './wording.js';

/** Puppet's ArgumentError for a call that no signature takes. A lambda's name is `lambda`. */
export function signatureMismatch(
  name: string,
  signatures: readonly Signature[],
  args: readonly Value[],
  block?: Callable,
): PupcError {
  const subject = name === 'lambda' ? 'block' : `'${name}'`;
  const failures = failuresOf(signatures, block ? [...args, block] : args);
  const common = commonFault(failures, 'signatures');
  if (common) return argumentError(subject + sentenceOf(common));
  const paragraphs = signatures.map((signature, index) => [
    `(${parameterList(signature)})`,
    ...failures[index].map((fault) => `  rejected:${sentenceOf(fault)}`),
  ]);
  if (paragraphs.length === 1) return argumentError(`${subject} expects ${paragraphs[0].join('\n')}`);
  const heading = `The function ${subject} was called with arguments it does not accept. It expects one of:`;
  return argumentError([heading, ...paragraphs.flat()].join('\n  '));
}

/** For each signature, what is wrong with the arguments or else with the block. */
function failuresOf(signatures: readonly Signature[], values: readonly Value[]): Fault[][] {
  const types = values.map((value) => inferType(value, 'detailed'));
  // Puppet takes a callable in last place for the block, however it was passed.
  const block = types.at(-1) instanceof CallableType ? types.pop() : undefined;
  const verdicts = signatures.map((signature) => ({
    ofArguments: argumentFaults(signature, types),
    ofBlock: blockFaults(signature, block),
  }));
  const onlyBlockIsWrong =
    verdicts.some(({ ofArguments }) => ofArguments.length === 0) && verdicts.every(({ ofBlock }) => ofBlock.length > 0);
  return verdicts.map(({ ofArguments, ofBlock }) =>
    onlyBlockIsWrong || ofArguments.length === 0 ? ofBlock : ofArguments,
  );
}

/** Their number, or else the first that is wrong. */
function argumentFaults({ names, types, min, max }: Signature, given: readonly Type[]): Fault[] {
  let faults = outOfRange(new IntegerType(min, max), exactly(given.length), 'arguments');
  for (let index = 0; faults.length === 0 && index < given.length; index++) {
    const at = Math.min(index, types.length - 1);
    faults = inside(`parameter '${names[at] ?? ''}'`, faultsUnlessAssignable(types[at], given[index]));
  }
  return faults;
}

function blockFaults({ block }: Signature, given: Type | undefined): Fault[] {
  if (block && given)
    return inside('block', faultsOf(block.optional ? new OptionalType(block.type) : block.type, given));
  if (given) return remark('does not expect a block', true);
  return block?.optional === false ? remark('expects a block', true) : [];
}

/** Puppet leaves out the block where there are no arguments, and a required one that is not a plain `Callable`. */
function parameterList({ names, types, min, max, block }: Signature): string {
  if (max === 0) return '';
  const repeating = max === Infinity ? types.length - 1 : undefined;
  const repetitionMark = min === types.length ? '+' : '*';
  const parameters = types.map((type, index) => {
    const mark = index === repeating ? repetitionMark : index < min ? '' : '?';
    return `${mark === '?' && type instanceof OptionalType ? type.type : type} ${names[index] ?? ''}${mark}`;
  });
  if (block && (block.optional || block.type instanceof CallableType)) {
    parameters.push(`${block.type} ${block.name}${block.optional ? '?' : ''}`);
  }
  return parameters.join(', ');
}
