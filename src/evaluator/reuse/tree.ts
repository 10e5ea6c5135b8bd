// All the records of one place. A record is a path: what was given, each question with its answer, and the outcome.
// The same code asks the same question next for as long as its answers have been the same, so paths part only at answers.
import type { FileStore } from '../../base/file-store.js';
import type { Outcome } from './outcome.js';
import { type Sink, type Token, weightOf } from './tokens.js';

const NODE_WEIGHT = 200;

/** A stretch that several paths may share. Each one after it is filed under its first token. */
class Stretch {
  constructor(
    public tokens: readonly Token[],
    public next: Map<Token, Stretch> | undefined,
  ) {}
}

export class Tree {
  /** Roughly in bytes. What a later record has replaced still counts. */
  weight = 0;
  readonly root = new Stretch([], undefined);
  /** All that were ever added. */
  readonly outcomes: Outcome[] = [];
  /** How many of them were found to hold for a store's files, and at which revision. */
  readonly checked = new Map<FileStore, { count: number; revision: number }>();

  /** Where an earlier path went on with another question or an outcome, the new one takes its place from there. */
  add(steps: readonly Token[], outcome: Outcome): void {
    const path = [...steps, outcome];
    this.outcomes.push(outcome);
    let stretch = this.root;
    let start = 0;
    let at = 0;
    for (;;) {
      const { tokens } = stretch;
      while (at < path.length - 1 && at - start < tokens.length && tokens[at - start] === path[at]) at++;
      const next = at - start === tokens.length ? stretch.next?.get(path[at]) : undefined;
      if (!next) break;
      stretch = next;
      start = at;
    }
    const rest = path.slice(at);
    const shared = stretch.tokens.slice(0, at - start);
    const other = stretch.tokens.slice(at - start);
    this.weight += NODE_WEIGHT + weightOf(rest) + outcome.weight;
    if (typeof rest[0] === 'object' && rest[0] !== null) {
      stretch.tokens = shared.concat(rest);
      stretch.next = undefined;
      return;
    }
    if (other.length > 0) stretch.next = new Map([[other[0], new Stretch(other, stretch.next)]]);
    stretch.tokens = shared;
    stretch.next = (stretch.next ?? new Map()).set(rest[0], new Stretch(rest, undefined));
  }
}

/** A walk down a tree, which takes only the tokens that some path has. */
export class Walk implements Sink {
  /** How many tokens it has taken. */
  compared = 0;
  private stretch: Stretch;
  private at = 0;

  constructor({ root }: Tree) {
    this.stretch = root;
  }

  take(token: Token): boolean {
    this.compared++;
    const { tokens, next } = this.stretch;
    if (this.at < tokens.length) return tokens[this.at++] === token;
    const stretch = next?.get(token);
    if (!stretch) return false;
    this.stretch = stretch;
    this.at = 1;
    return true;
  }

  /** What follows a whole answer. */
  next(): Token {
    return this.stretch.tokens[this.at++];
  }
}
