// Decides, after each round of compiles, whether another is needed and for whom.
import { createHash } from 'node:crypto';
import { PupcError } from '../../base/errors.js';
import type { Asked, FleetDatabase, Question } from '../../inventory/index.js';
import { listOfNames } from './names.js';

const SPARE_ROUNDS = 10;
const LONGEST_CHAIN = 90;
const QUESTIONS_SHOWN = 3;

/** Each node whose answer has changed, with the first question that has a new one. */
export type Stale = ReadonlyMap<string, Question>;

export function staleNodes(askedBy: ReadonlyMap<string, readonly Asked[]>, database: FleetDatabase): Stale {
  const stale = new Map<string, Question>();
  for (const [certname, asked] of askedBy) {
    const changed = asked.find(({ question, digest }) => hasChanged(question, digest, database));
    if (changed) stale.set(certname, changed.question);
  }
  return stale;
}

function hasChanged(question: Question, digest: string, database: FleetDatabase): boolean {
  try {
    return database.digestOf(question) !== digest;
  } catch (thrown) {
    // New rows can make a query fail. The compile that asks it again reports that in the right place.
    if (thrown instanceof PupcError) return true;
    throw thrown;
  }
}

/** Knows a fleet that will never settle: it is back where it was, or has had more rounds than news needs to cross it. */
export class RoundCounter {
  rounds = 1;
  private readonly seen = new Set<string>();

  constructor(private readonly size: number) {}

  /** Counts another round, or gives the reason to stop. */
  next(askedBy: ReadonlyMap<string, readonly Asked[]>, stale: Stale): PupcError | undefined {
    const hash = createHash('sha256');
    for (const [certname, asked] of askedBy) hash.update([certname, ...asked.map(({ digest }) => digest)].join('\0'));
    const state = hash.digest('base64');
    if (this.seen.has(state)) return neverSettles(stale, 'go round in a circle');
    if (this.rounds >= SPARE_ROUNDS + Math.min(this.size, LONGEST_CHAIN))
      return neverSettles(stale, `are still changing after ${this.rounds} rounds`);
    this.seen.add(state);
    this.rounds++;
    return undefined;
  }
}

function neverSettles(stale: Stale, how: string): PupcError {
  const questions = [...new Set(Array.from(stale.values(), describeQuestion))];
  const shown = listOfNames(questions, QUESTIONS_SHOWN);
  return new PupcError(
    `The fleet never settles: the answers that ${listOfNames([...stale.keys()])} get to ${shown} ${how}`,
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
