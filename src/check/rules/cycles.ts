// Cycles that go through several classes, or through what a class contains.
import { groupsFrom } from '../../analysis/groups.js';
import type { Joins, Order } from '../../analysis/index.js';
import { END } from '../../analysis/summary/orders.js';
import type { FileContext } from '../context.js';
import { reportCycle } from './body.js';
import { comesBefore, describeIncluder, type Includer } from './inclusions.js';

/** Which points of the whole project's relationships reach each other. Few do, so only those are looked at closely. */
export class Rings {
  private readonly groups = new Map<string, readonly string[]>();

  constructor(private readonly joins: Joins) {}

  areJoined({ from, to }: Order): boolean {
    const next = (name: string): string[] =>
      this.joins.corpus.ordersFrom(name).flatMap((order) => (this.groups.has(order.to) ? [] : order.to));
    for (const group of this.groups.has(from) ? [] : groupsFrom(from, next))
      for (const name of group) this.groups.set(name, group);
    return this.groups.get(from) === this.groups.get(to);
  }
}

export function checkCycles(file: FileContext): void {
  const { rings, inclusions } = file.pass;
  const includerOf = (order: Order): Includer | undefined => inclusions.includerOf({ ...order, isCertain: true });
  for (const order of file.summary.orders) {
    const own = !order.isContainment && rings.areJoined(order) ? includerOf(order) : undefined;
    for (const root of own ? inclusions.above(own) : []) {
      const isThere = (other: Order): boolean => {
        const includer = rings.areJoined(other) && includerOf(other);
        return !!includer && (inclusions.above(includer).has(root) || inclusions.above(includer).has('main'));
      };
      const ring = ringThrough(file.joins, order, isThere);
      if (!ring) continue;
      // The way through a class as a whole says nothing, and a ring within one body has been found there.
      const steps = ring.filter(({ from, to }) => from + END !== to);
      const isOfOneBody =
        steps.every(({ owner, isContainment }) => owner === order.owner && !isContainment) && !steps.some(isByCall);
      const isLast = !steps.some((other) => !other.isContainment && comesBefore(order.span, other.span));
      const shown = steps.map(({ from, to, span }) => ({ from: from.replace(END, ''), to: to.replace(END, ''), span }));
      if (isLast && !isOfOneBody)
        reportCycle(
          file,
          shown,
          order.span,
          root === own ? undefined : `${describeIncluder(root)} always brings in all of it.`,
        );
      break;
    }
  }
}

const isByCall = ({ span }: Order): boolean => 'lambda' in span;

/** The shortest one. */
function ringThrough({ corpus }: Joins, first: Order, isThere: (order: Order) => boolean): Order[] | undefined {
  const cameBy = new Map([[first.to, first]]);
  for (const name of cameBy.keys()) {
    if (name === first.from) {
      const ring = [cameBy.get(name) as Order];
      while (ring[0] !== first) ring.unshift(cameBy.get(ring[0].from) as Order);
      return ring;
    }
    for (const order of corpus.ordersFrom(name))
      if (!cameBy.has(order.to) && isThere(order)) cameBy.set(order.to, order);
  }
  return undefined;
}
