// The rounds in which fleets settle, and when to give up.
import { createHash } from 'node:crypto';
import { PupcError } from '../../base/errors.js';
import { listOfNames } from '../../base/wording.js';
import type { Asked, Question } from '../../inventory/index.js';

const SPARE_ROUNDS = 10;
const LONGEST_CHAIN = 90;
const QUESTIONS_SHOWN = 3;

interface Settling {
  readonly isSettled: boolean;
  due(): string[];
  endRound(): void;
}

export interface Round {
  readonly number: number;
  /** For each fleet, the nodes to compile. */
  readonly due: readonly (readonly string[])[];
}

/**
 * Takes fleets through their rounds in step, until all have settled. The caller gets a compile of each node that is due,
 * from this thread, a pool or a cache, and records it with its fleet before it asks for more.
 */
export function* rounds(fleets: readonly (Settling | undefined)[]): Generator<Round> {
  for (let number = 1; fleets.some((fleet) => fleet && !fleet.isSettled); ) {
    const due = fleets.map((fleet) => fleet?.due() ?? []);
    if (due.some((names) => names.length > 0)) yield { number, due };
    else {
      for (const fleet of fleets) fleet?.endRound();
      number++;
    }
  }
}

/** Each node whose answer has changed, with the questions that have a new one. */
export type Stale = ReadonlyMap<string, readonly Question[]>;

export function staleNodes(
  askedBy: ReadonlyMap<string, readonly Asked[]>,
  isOutdated: (asked: Asked) => boolean,
): Stale {
  const stale = new Map<string, Question[]>();
  for (const [certname, asked] of askedBy) {
    const questions = asked.filter(isOutdated).map(({ question }) => question);
    if (questions.length > 0) stale.set(certname, questions);
  }
  return stale;
}

/** Knows a fleet that will never settle: it is back where it was, or has had more rounds than news needs to cross it. */
export class RoundCounter {
  private readonly history: Stale[] = [];
  /** The place in the history of each set of answers. */
  private readonly seen = new Map<string, number>();

  constructor(private readonly size: number) {}

  get rounds(): number {
    return this.history.length + 1;
  }

  /** Counts another round, or gives the reason to stop. */
  next(askedBy: ReadonlyMap<string, readonly Asked[]>, stale: Stale): PupcError | undefined {
    const hash = createHash('sha256');
    for (const [certname, asked] of askedBy) hash.update([certname, ...asked.map(({ digest }) => digest)].join('\0'));
    const state = hash.digest('base64');
    const { history, rounds } = this;
    if (this.seen.has(state)) return neverSettles(history.slice(this.seen.get(state)), 'go round in a circle');
    if (rounds >= SPARE_ROUNDS + Math.min(this.size, LONGEST_CHAIN))
      return neverSettles(history.slice(rounds >> 1), `are still changing after ${rounds} rounds`);
    this.seen.set(state, history.push(stale) - 1);
    return undefined;
  }
}

/** Nodes may take turns to change, so the error draws on several rounds. */
function neverSettles(rounds: readonly Stale[], how: string): PupcError {
  const nodes = listOfNames([...new Set(rounds.flatMap((stale) => [...stale.keys()]))].sort());
  const questions = new Set(rounds.flatMap((stale) => [...stale.values()].flat().map(describeQuestion)));
  return new PupcError(
    `The fleet never settles: on ${nodes}, the answers to ${listOfNames([...questions], QUESTIONS_SHOWN)} ${how}`,
    {
      kind: 'query',
      hint: 'These nodes declare resources that depend on the answer, and the answer depends on those resources. Make one of the two depend on facts or data instead.',
    },
  );
}

function describeQuestion({ form, text }: Question): string {
  if (form !== 'collector') return `the query \`${text.trim().replace(/\s+/g, ' ')}\``;
  // A collector's clause is its type, two conditions that every collector has, and perhaps its filter.
  const [, [, , type], , , filter] = JSON.parse(text) as unknown[][];
  return `the collector \`${type} <<| ${filter ? `${describeFilter(filter)} ` : ''}|>>\``;
}

function describeFilter([operator, left, right]: unknown[]): string {
  if (operator === 'not') return describeFilter(left as unknown[]).replace(' == ', ' != ');
  if (operator === '=') return `${[left].flat().at(-1)} == ${JSON.stringify(right)}`;
  return `(${describeFilter(left as unknown[])} ${operator} ${describeFilter(right as unknown[])})`;
}
