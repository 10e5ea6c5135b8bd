// The attributes that a declaration gives, whether one by one or as a hash.
import type { Example } from '../../analysis/index.js';
import { literalText } from '../../analysis/summary/literals.js';
import type { Span } from '../../base/source.js';
import type * as Tree from '../../syntax/index.js';
import { extentOf } from '../../syntax/index.js';
import { ANY, EMPTY_HASH, known, UNDEF } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import type { FileContext } from '../context.js';

export interface Argument {
  readonly name: string;
  readonly type: Type;
  /** Where its name is, and its value. For a hash that is not written out, both are the hash. */
  readonly span: Span;
  readonly value: Tree.Expression;
  readonly examples: readonly Example[];
}

export interface Arguments {
  readonly given: ReadonlyMap<string, Argument>;
  /** True where there may be others. */
  readonly isOpen: boolean;
  /** True where there are none for as long as a hash keeps its empty default. */
  readonly isUsuallyClosed?: boolean;
}

export function argumentsOfHash(file: FileContext, node: Tree.Expression | undefined): Arguments {
  const given = new Map<string, Argument>();
  if (node?.kind === 'hash') {
    for (const { key, value } of node.entries) {
      const name = literalText(key);
      if (name !== undefined) given.set(name, argument(file, name, extentOf(key), value));
    }
    return { given, isOpen: node.entries.some(({ key }) => literalText(key) === undefined) };
  }
  const type = node && known(file.typeOf(node));
  if (!node || type?.kind !== 'Struct') return { given, isOpen: node !== undefined };
  for (const member of type.members.filter(({ optional }) => !optional)) {
    given.set(member.name, { name: member.name, type: member.type, span: extentOf(node), value: node, examples: [] });
  }
  return { given, isOpen: given.size < type.members.length };
}

export function argumentsOfAttributes(
  file: FileContext,
  operations: readonly Tree.AttributeOperation[],
  defaults?: Arguments,
): Arguments {
  const given = new Map(defaults?.given);
  let isOpen = defaults?.isOpen ?? false;
  let isUsuallyClosed = !isOpen;
  for (const operation of operations) {
    if (operation.kind === 'attribute')
      given.set(operation.name, argument(file, operation.name, operation, operation.value));
    else {
      const inner = argumentsOfHash(file, operation.value);
      const usual = file.analysis.examplesOf(operation.value);
      const isEmpty =
        usual.length === 1 &&
        usual[0].type === EMPTY_HASH &&
        operation.value.kind === 'variable' &&
        isParameter(file, operation.value);
      isUsuallyClosed &&= isEmpty || !inner.isOpen;
      // Any of the defaults may be replaced.
      for (const [name, one] of inner.isOpen ? (defaults?.given ?? []) : []) {
        if (given.get(name) === one) given.set(name, { ...one, type: ANY, examples: [] });
      }
      for (const [name, one] of inner.given) given.set(name, one);
      isOpen ||= inner.isOpen;
    }
  }
  return { given, isOpen, isUsuallyClosed };
}

function isParameter({ analysis }: FileContext, node: Tree.Variable): boolean {
  const binding = analysis.bindings.get(node);
  return binding?.kind === 'variable' && binding.variable.parameter !== undefined;
}

function argument(file: FileContext, name: string, span: Span, value: Tree.Expression): Argument {
  // In a module, a parameter that is undef unless its user sets it may well be one that they must set.
  const isLeftToUsers = ({ type }: Example): boolean => type === UNDEF && file.joins.corpus.layout.isLibrary;
  return {
    name,
    type: file.typeOf(value),
    span,
    value,
    examples: file.analysis.examplesOf(value).filter((one) => !isLeftToUsers(one)),
  };
}
