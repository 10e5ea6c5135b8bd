import { PupcError } from '../base/errors.js';
import type { CollectorFilter } from '../inventory/index.js';
import { puppetEquals } from '../values/equality.js';
import { rubyToS } from '../values/printing.js';
import { isNumeric } from '../values/value.js';
import type { CollectorIndex } from './collector-index.js';
import type { Resource } from './resource.js';

/** The resources that match now, in the order of their declaration. It may leave out those that it gave before. */
export type CollectorQuery = (index: CollectorIndex) => Resource[];

type Test = (resource: Resource) => boolean;

export function prepareQuery(type: string, filter: CollectorFilter | undefined): CollectorQuery {
  const test = filter ? testOf(filter) : (): boolean => true;
  const testsOnce = !filter || isSettled(filter);
  let tested = 0;
  let retaggings = 0;
  return (index) => {
    const { table } = index;
    const resources = table.ofType(type);
    const from = testsOnce && retaggings === table.retaggings ? tested : 0;
    tested = resources.length;
    retaggings = table.retaggings;
    if (from === tested) return [];
    const positions = filter && candidatesOf(filter, type, index, tested - from);
    if (!positions) return resources.slice(from).filter(test);
    const untested = [...positions].filter((position) => position >= from).sort((a, b) => a - b);
    return untested.map((position) => resources[position]).filter(test);
  };
}

/** True where the answer for a resource stays the same from round to round, unless something is tagged anew. */
function isSettled(filter: CollectorFilter): boolean {
  if ('left' in filter) return isSettled(filter.left) && isSettled(filter.right);
  // Ruby can change an array or a hash between two rounds.
  if (typeof filter.value !== 'string') return false;
  return filter.attribute === 'title' || (filter.attribute === 'tag' && filter.operator === '==');
}

function candidatesOf(
  filter: CollectorFilter,
  type: string,
  index: CollectorIndex,
  untested: number,
): ReadonlySet<number> | undefined {
  if (!('left' in filter)) {
    const { operator, attribute, value } = filter;
    const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
    return operator === '==' && isScalar ? index.candidates(type, attribute, value, untested) : undefined;
  }
  const [left, right] = [filter.left, filter.right].map((side) => candidatesOf(side, type, index, untested));
  if (filter.operator === 'or') return left && right && new Set([...left, ...right]);
  return left && right && right.size < left.size ? right : (left ?? right);
}

function testOf(filter: CollectorFilter): Test {
  if ('left' in filter) {
    const left = testOf(filter.left);
    const right = testOf(filter.right);
    if (filter.operator === 'and') return (resource) => left(resource) && right(resource);
    return (resource) => left(resource) || right(resource);
  }
  const { attribute, value } = filter;
  // `!=` knows nothing of tags or of arrays: it compares the parameter as a whole.
  if (filter.operator === '!=') return (resource) => !puppetEquals(resource.get(attribute) ?? null, value);
  if (attribute === 'tag') {
    const tags = (Array.isArray(value) ? value : [value]).map((tag) => {
      if (isNumeric(tag)) throw new PupcError('Cannot transform a number to a tag');
      return rubyToS(tag).toLowerCase();
    });
    return (resource) => {
      for (let i = 0; i < tags.length; i++) if (resource.isTagged(tags[i])) return true;
      return false;
    };
  }
  return (resource) => {
    const actual = resource.get(attribute) ?? null;
    return Array.isArray(actual) ? actual.some((item) => puppetEquals(item, value)) : puppetEquals(actual, value);
  };
}
