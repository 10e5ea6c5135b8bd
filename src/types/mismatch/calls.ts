import { argumentError, type PupcError } from '../../base/errors.js';
import type { Callable, Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { inferType } from '../algebra/inference.js';
import { CallableType } from '../model/callable.js';
import { exactly, IntegerType } from '../model/scalars.js';
import { OptionalType } from '../model/wrappers.js';
import type { Signature } from '../signatures/signature.js';
import { compareTypes } from './compare.js';
import {
  MISSING_BLOCK,
  type Mismatch,
  mergeBranches,
  type Path,
  sentenceOf,
  UNEXPECTED_BLOCK,
  withoutStep,
} from './mismatch.js';

/** Puppet's ArgumentError for a call that no signature takes. A lambda's name is `lambda`. */
export function signatureMismatch(
  name: string,
  signatures: readonly Signature[],
  args: readonly Value[],
  block?: Callable,
): PupcError {
  const types = (block ? [...args, block] : args).map((value) => inferType(value, 'detailed'));
  // Puppet takes a callable in last place for the block, however it was passed.
  const blockType = types[types.length - 1] instanceof CallableType ? types.pop() : undefined;
  const label = name === 'lambda' ? 'block' : `'${name}'`;
  const message = describeRejections(label, signatures, rejectionsOf(signatures, types, blockType));
  return argumentError(message);
}

function rejectionsOf(signatures: readonly Signature[], types: readonly Type[], block: Type | undefined): Mismatch[][] {
  const pathTo = (index: number): Path => [{ text: `${index + 1}.`, isBranch: true }];
  const ofArguments = signatures.map((signature, index) => argumentFaults(signature, types, pathTo(index)));
  if (ofArguments.every((faults) => faults.length > 0)) return ofArguments;
  const ofBlock = signatures.map((signature, index) => blockFaults(signature, block, pathTo(index)));
  if (ofBlock.every((faults) => faults.length > 0)) return ofBlock;
  return ofArguments.map((faults, index) => (faults.length > 0 ? faults : ofBlock[index]));
}

/** Only the first argument that is wrong is reported. */
function argumentFaults({ names, types, min, max }: Signature, given: readonly Type[], path: Path): Mismatch[] {
  if (given.length < min || given.length > max) {
    return [{ path, kind: 'count', expected: new IntegerType(min, max), actual: exactly(given.length) }];
  }
  for (const [index, type] of given.entries()) {
    const at = Math.min(index, types.length - 1);
    if (isAssignable(types[at], type)) continue;
    const faults = compareTypes(types[at], type, [...path, { text: `parameter '${names[at] ?? ''}'` }]);
    if (faults.length > 0) return faults;
  }
  return [];
}

function blockFaults({ block }: Signature, given: Type | undefined, path: Path): Mismatch[] {
  if (!given) return block && !block.optional ? [{ path, kind: 'block', text: MISSING_BLOCK }] : [];
  if (!block) return [{ path, kind: 'block', text: UNEXPECTED_BLOCK }];
  return compareTypes(block.optional ? new OptionalType(block.type) : block.type, given, [...path, { text: 'block' }]);
}

function describeRejections(label: string, signatures: readonly Signature[], rejections: Mismatch[][]): string {
  const merged = mergeBranches(rejections, 0, ['count']);
  if (merged.length === 1) return `${label}${sentenceOf(merged[0])}`;
  const reasons = (index: number, margin: string): string =>
    rejections[index].map((fault) => `\n${margin}rejected:${sentenceOf(withoutStep(fault, 0))}`).join('');
  if (signatures.length === 1) return `${label} expects (${printSignature(signatures[0])})${reasons(0, '  ')}`;
  const choices = signatures.map((signature, index) => `\n  (${printSignature(signature)})${reasons(index, '    ')}`);
  return `The function ${label} was called with arguments it does not accept. It expects one of:${choices.join('')}`;
}

/** As Puppet's messages show it, which for a signature without arguments is not at all. */
export function printSignature({ names, types, min, max, block }: Signature): string {
  if (max === 0) return '';
  const parts = types.map((type, index) => {
    const name = names[index] ?? '';
    if (max === Infinity && index === types.length - 1) return `${type} ${name}${min === types.length ? '+' : '*'}`;
    if (index < min) return `${type} ${name}`;
    return `${type instanceof OptionalType ? type.type : type} ${name}?`;
  });
  if (block?.optional) parts.push(`${block.type} ${block.name}?`);
  else if (block?.type instanceof CallableType) parts.push(`${block.type} ${block.name}`);
  return parts.join(', ');
}
