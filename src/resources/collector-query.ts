import { PupcError } from '../base/errors.js';
import { interned } from '../base/interning.js';
import type { CollectorFilter } from '../inventory/index.js';
import { puppetEquals } from '../values/equality.js';
import { rubyToS } from '../values/printing.js';
import { isNumeric } from '../values/value.js';
import type { CollectorIndex } from './collector-index.js';
import type { Resource } from './resource.js';

/** The resources that match now, in the order of their declaration. */
export type CollectorQuery = (index: CollectorIndex) => Resource[];

type Test = (resource: Resource) => boolean;

export function prepareQuery(type: string, filter: CollectorFilter | undefined): CollectorQuery {
  const test = filter ? testOf(filter) : (): boolean => true;
  return (index) => {
    const resources = index.table.ofType(type);
    const positions = filter && candidatesOf(filter, type, index);
    return (positions ? positions.map((position) => resources[position]) : resources).filter(test);
  };
}

function candidatesOf(filter: CollectorFilter, type: string, index: CollectorIndex): readonly number[] | undefined {
  if (!('left' in filter)) {
    const { operator, attribute, value } = filter;
    return operator === '==' && typeof value === 'string' ? index.candidates(type, attribute, value) : undefined;
  }
  const [left, right] = [filter.left, filter.right].map((side) => candidatesOf(side, type, index));
  if (filter.operator === 'or') return left && right && [...new Set([...left, ...right])].sort((a, b) => a - b);
  return left && right && right.length < left.length ? right : (left ?? right);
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
      return interned(rubyToS(tag).toLowerCase());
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
