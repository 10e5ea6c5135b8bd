// What renaming a parameter takes beyond renaming its variable.
import { type Frame, parameterOfKey, type Summary } from '../../analysis/index.js';
import { hasOtherCallers } from '../../analysis/inference/bodies.js';
import { argumentsOf, literalText } from '../../analysis/summary/literals.js';
import { spanOfName } from '../../analysis/symbols.js';
import { textOf } from '../../base/source.js';
import { type Expression, type Node, walk } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import type { Renaming } from './renaming.js';

export function renameAttribute(
  renaming: Renaming,
  { prefix: owner = '', node }: Frame,
  old: string,
  name: string,
): void {
  const { index } = renaming;
  const { corpus, top } = index.joins;
  const key = `${owner}::${old}`;
  const isClass = node.kind === 'classDefinition';
  const [splat] = corpus.mentions(isClass ? 'variable' : 'attribute', `${owner}::*`, ['code']);
  const [computed] = corpus
    .computed(isClass ? 'class' : 'type', owner, ['code'])
    .filter(({ role }) => role === 'declaration');
  if (splat) renaming.refuse('its owner is given a hash of attributes, whose keys may be computed', splat.span);
  if (computed && (computed.parts.join('') !== '' || corpus.holdersOf(owner, ['code', 'data']).length > 0))
    renaming.refuse('its owner may be declared under a computed name', computed.span);
  if (top.facts.classified?.parameters.has(key)) renaming.refuse('the classifier gives it a value');
  if (parameterOfKey(index, key)) renaming.replaceInKey(key, key.length - old.length, old, name);
  const users = corpus.mentions(isClass ? 'class' : 'type', owner, ['code']);
  for (const path of new Set(users.map(({ span }) => span.source.path))) {
    const tree = index.summaryAt(path)?.tree;
    if (tree)
      walk(tree, (inner) => {
        for (const span of attributeNames(inner, owner))
          if (literalText(span) === old) renaming.replace(spanOfName(span, old), old, name);
      });
  }
}

/** Those that a collector's query tests, or that are read from a reference to the owner. */
function attributeNames(node: Node, owner: string): Expression[] {
  const isOwner = (type: Node): boolean => type.kind === 'typeName' && plainName(type.value) === owner;
  const isReference = (one: Node): boolean =>
    one.kind === 'access' &&
    (isOwner(one.target) || (textOf(one.target) === 'Class' && plainName(literalText(one.keys[0]) ?? '') === owner));
  if (node.kind === 'access' && isReference(node.target)) return [...node.keys];
  if (node.kind === 'call' && literalText(node.callee) === 'getparam' && node.args[0] && isReference(node.args[0]))
    return node.args.slice(1);
  const names: Expression[] = [];
  if (node.kind === 'collector' && isOwner(node.type) && node.query)
    walk(node.query, (inner) => inner.kind !== 'comparison' || names.push(inner.left));
  return names;
}

export function assertArgumentsAreWritten(renaming: Renaming, { file }: Summary): void {
  const { corpus } = renaming.index.joins;
  for (const { node, span } of corpus.mentions('template', file.name)) {
    const given = node?.kind === 'call' || node?.kind === 'methodCall' ? argumentsOf(node)[1] : undefined;
    const isWritten = given?.kind === 'hash' && given.entries.every(({ key }) => literalText(key) !== undefined);
    if (!node || (given && !isWritten)) renaming.refuse("the template's arguments are computed", span);
  }
  renaming.assertNotComputed('template', file.name);
  if (hasOtherCallers(renaming.index.joins, file.name) && corpus.holdersOf(file.name).length > 0)
    renaming.refuse("the template's name stands in a string, so it may have other callers");
}

export function renameInComment(
  renaming: Renaming,
  { source, tree }: Summary,
  node: Node,
  old: string,
  name: string,
): void {
  const tag = new RegExp(`(?<=@param\\s+(?:\\[.*\\]\\s+)?\\$?|\\[\\*\\$?)${old}\\b`);
  const previous = tree?.kind === 'program' ? tree.definitions.findLast(({ end }) => end <= node.start) : undefined;
  for (const comment of tree?.comments.filter(({ start }) => start >= (previous?.end ?? 0) && start < node.start) ??
    []) {
    const start = comment.start + textOf(comment).search(tag);
    if (start > comment.start) renaming.replace({ source, start, end: start + old.length }, old, name);
  }
}
