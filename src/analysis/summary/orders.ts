// The relationships between names that a class or node always makes.
import type { Span } from '../../base/source.js';
import { RELATIONSHIP_PARAMETERS } from '../../resources/core-schemas.js';
import type * as Tree from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { resourceName } from '../symbols.js';
import { type AnyCall, argumentsOf, calledName, itemsOf, literalText, withoutParentheses } from './literals.js';
import type { NameReader } from './name-reader.js';

/** A class is two points, between which all that it contains is applied. The second has this after its name. */
export const END = ' ends';

const endOf = (name: string): string => (name.startsWith('class[') ? name + END : name);

function namesOf(type: string, titles: readonly Tree.Expression[]): string[] {
  const texts = titles.flatMap(itemsOf).flatMap((title) => literalText(title) ?? []);
  return texts.map((title) => resourceName(type, type === 'class' ? plainName(title) : title));
}

function targetsOf(written: Tree.Expression): string[] {
  const node = withoutParentheses(written);
  if (node.kind === 'array') return node.items.flatMap(targetsOf);
  if (node.kind === 'relationship') return targetsOf(node.right);
  if (node.kind === 'access')
    return node.target.kind === 'typeName' ? namesOf(plainName(node.target.value), node.keys) : [];
  const isPlain = node.kind === 'resource' && node.type.kind === 'name' && node.form === 'regular';
  return isPlain
    ? namesOf(
        plainName(literalText(node.type) ?? ''),
        node.bodies.map(({ title }) => title),
      )
    : [];
}

function note({ summary, owner }: NameReader, from: string, to: string, span: Span, isContainment = false): void {
  summary.orders.push({ from, to, span, owner, isContainment });
}

function noteOrder(reader: NameReader, firsts: readonly string[], seconds: readonly string[], span: Span): void {
  for (const first of firsts) for (const second of seconds) note(reader, endOf(first), second, span);
}

function ownName({ owner }: NameReader): string[] {
  return owner?.kind === 'classDefinition' ? [resourceName('class', plainName(owner.name))] : [];
}

function noteContents(reader: NameReader, names: readonly string[], span: Span): void {
  for (const own of ownName(reader)) {
    for (const name of names) {
      note(reader, own, name, span, true);
      note(reader, endOf(name), own + END, span, true);
    }
  }
}

export function readOrders(
  reader: NameReader,
  node: Tree.Resource | Tree.Relationship | AnyCall | Tree.ClassDefinition,
): void {
  const { owner, isCertain } = reader;
  if (!isCertain || owner?.kind === 'defineDefinition' || owner?.kind === 'functionDefinition') return;
  if (node.kind === 'classDefinition')
    for (const own of ownName(reader)) note(reader, own, own + END, node.nameSpan, true);
  else if (node.kind === 'relationship') {
    const sides = [targetsOf(node.left), targetsOf(node.right)];
    const [firsts, seconds] = node.operator.startsWith('<') ? sides.reverse() : sides;
    noteOrder(reader, firsts, seconds, {
      source: node.source,
      start: node.start,
      end: node.start + node.operator.length,
    });
  } else if (node.kind === 'resource') readResource(reader, node);
  else if (calledName(node) === 'require')
    noteOrder(reader, namesOf('class', argumentsOf(node)), ownName(reader), node);
  else if (calledName(node) === 'contain') noteContents(reader, namesOf('class', argumentsOf(node)), node);
}

function readResource(reader: NameReader, { type, form, bodies }: Tree.Resource): void {
  if (type.kind !== 'name' || form !== 'regular' || type.value === 'stage') return;
  for (const { title, operations } of bodies) {
    const names = namesOf(plainName(type.value), [title]);
    if (type.value !== 'class') noteContents(reader, names, title);
    for (const operation of names.length > 0 ? operations : []) {
      if (operation.kind !== 'attribute' || !RELATIONSHIP_PARAMETERS.has(operation.name)) continue;
      const targets = targetsOf(operation.value);
      const comesFirst = operation.name === 'before' || operation.name === 'notify';
      noteOrder(reader, comesFirst ? names : targets, comesFirst ? targets : names, operation);
    }
  }
}
