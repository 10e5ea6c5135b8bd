// A backtracking matcher with Onigmo's rules, for the patterns on which JavaScript's engine differs.
import { PupcError } from '../../base/errors.js';
import type { Step } from './program.js';

/** A start and an end, in UTF-16 units like every offset here. */
export type Offsets = readonly [start: number, end: number];
export type Captures = readonly (Offsets | undefined)[];

/** Positions and return addresses. It is never changed, so a saved thread can share it. */
interface Stack {
  readonly top: number;
  readonly rest: Stack | undefined;
  readonly depth: number;
}

interface Thread {
  step: number;
  at: number;
  stack: Stack | undefined;
  captures: Captures;
}

const DEEPEST_STACK = 1_000_000;

export function nextCharacter(text: string, at: number): number {
  return at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
}

export class Matcher {
  constructor(
    private readonly steps: readonly Step[],
    private readonly text: string,
    private readonly searchStart: number,
  ) {}

  matchAt(at: number, groupCount: number): Captures | undefined {
    const captures = new Array<Offsets | undefined>(groupCount + 1).fill(undefined);
    captures[0] = [at, at];
    const end = this.run({ step: 0, at, stack: undefined, captures });
    return end?.captures.with(0, [Math.min(end.captures[0]?.[0] ?? at, end.at), end.at]);
  }

  private run(first: Thread, requiredEnd?: number): Thread | undefined {
    const waiting = [first];
    for (let thread = waiting.pop(); thread; thread = waiting.pop()) {
      for (let step = this.steps[thread.step++]; ; step = this.steps[thread.step++]) {
        if (step.op === 'accept' && thread.at === (requiredEnd ?? thread.at)) return thread;
        if (!this.advance(thread, step, waiting)) break;
      }
    }
    return undefined;
  }

  private advance(thread: Thread, step: Step, waiting: Thread[]): boolean {
    const { at, stack, captures } = thread;
    switch (step.op) {
      case 'leaf':
        step.pattern.lastIndex = at;
        if (!step.pattern.test(this.text)) return false;
        thread.at = step.pattern.lastIndex;
        return true;
      case 'try':
      case 'skip':
        waiting.push({ step: step.op === 'try' ? step.to : thread.step, at, stack, captures });
        if (step.op === 'skip') thread.step = step.to;
        return true;
      case 'jump':
        thread.step = step.to;
        return true;
      case 'mark':
        push(thread, at);
        return true;
      case 'call':
        push(thread, thread.step);
        thread.step = step.to;
        return true;
      case 'return':
        thread.step = pop(thread);
        return true;
      case 'endRound':
        if (pop(thread) === at) thread.step = step.to;
        return true;
      case 'close':
        thread.captures = captures.with(step.group, [pop(thread), at]);
        return true;
      case 'keep':
        thread.captures = captures.with(0, [at, at]);
        return true;
      case 'searchStart':
        return at === this.searchStart;
      case 'unlessSet':
        if (!step.groups.some((group) => captures[group])) thread.step = step.to;
        return true;
      case 'backreference':
        return step.groups.some((group) => this.repeats(thread, captures[group], step.foldCase));
      case 'accept':
        return false;
      case 'absent':
        for (const end of this.endsWithout(thread)) waiting.push({ step: step.to, at: end, stack, captures });
        return false;
      default: {
        const end = step.op === 'behind' ? this.endingAt(thread, 0, at) : this.run({ ...thread });
        thread.step = step.to;
        thread.captures = end?.captures ?? captures;
        if (end && step.op === 'atomic') thread.at = end.at;
        return !end === step.negated;
      }
    }
  }

  private repeats(thread: Thread, offsets: Offsets | undefined, foldCase: boolean): boolean {
    if (!offsets) return false;
    const wanted = this.text.slice(...offsets);
    const found = this.text.slice(thread.at, thread.at + wanted.length);
    if (foldCase ? found.toLowerCase() !== wanted.toLowerCase() : found !== wanted) return false;
    thread.at += wanted.length;
    return true;
  }

  /** A match of the inner program that starts at or after `earliest` and ends exactly at `end`. */
  private endingAt(thread: Thread, earliest: number, end: number): Thread | undefined {
    for (let at = end; at >= earliest; at--) {
      const found = this.run({ ...thread, at }, end);
      if (found) return found;
    }
    return undefined;
  }

  /** The ends of the stretches from here that hold no match of the inner program, shortest first. */
  private endsWithout(thread: Thread): number[] {
    const ends: number[] = [];
    for (let end = thread.at; end <= this.text.length; end = nextCharacter(this.text, end)) {
      if (this.endingAt(thread, thread.at, end)) break;
      ends.push(end);
    }
    return ends;
  }
}

function push(thread: Thread, top: number): void {
  const depth = (thread.stack?.depth ?? 0) + 1;
  if (depth > DEEPEST_STACK) throw new PupcError('never ending recursion', { rubyClass: 'RegexpError' });
  thread.stack = { top, rest: thread.stack, depth };
}

function pop(thread: Thread): number {
  const { top, rest } = thread.stack as Stack;
  thread.stack = rest;
  return top;
}
