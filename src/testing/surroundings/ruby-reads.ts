// What a compile read of the spec's Ruby, so that its catalog is reused only while all of that is the same.
import type { Span } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import {
  Float,
  Method,
  type Question,
  type ReadObserver,
  RHash,
  RModule,
  RObject,
  RProc,
  RString,
  type VM,
} from '../../ruby/index.js';

type Read = readonly [question: Question<never>, holder: unknown, name: string];

/** Answers laid out flat, so that two sets of them compare item by item. */
class Answers {
  readonly items: unknown[] = [];
  /** A block or method of the spec may read the spec's local variables, and no one is told of that. */
  holdsSpecCode = false;
  private readonly seen = new Set<unknown>();

  constructor(private readonly isSpecCode: (span: Span) => boolean) {}

  add(value: unknown): void {
    const { items } = this;
    if (typeof value !== 'object' || value === null || value instanceof RModule) items.push(value);
    else if (value instanceof Method) this.addCode(value.body, value.visibility);
    else if (value instanceof RProc) this.addCode(value, value.isLambda);
    else if (value instanceof Float) items.push(value.value);
    else if (value instanceof RString) items.push(value.klass, value.encoding, value.text);
    else if (this.seen.has(value)) items.push('seen');
    else if (value instanceof RObject) this.addObject(value);
    else if (Array.isArray(value) || value instanceof Map || value instanceof Set) this.addAll(value, value);
    else items.push(value);
  }

  /** Each compile loads a function's file again, so code counts as the same where its place is. */
  private addCode(code: { readonly span: Span | undefined }, trait: unknown): void {
    const { span } = code;
    if (span && this.isSpecCode(span)) this.holdsSpecCode = true;
    this.items.push(span?.source ?? code, span?.start, trait);
  }

  private addObject(object: RObject): void {
    const parts =
      object instanceof RHash
        ? [object.klass, ...Array.from(object.entries(), ({ key, value }) => [key, value])]
        : Object.values({ ...object, watcher: undefined });
    this.addAll(object, parts);
  }

  private addAll(whole: object, parts: Iterable<unknown>): void {
    this.seen.add(whole);
    for (const part of parts) this.add(part);
    this.items.push('end');
  }
}

export class RubyReads implements ReadObserver {
  private readonly reads: Read[] = [];
  private readonly noted = new Map<Question<never>, Map<unknown, Set<string>>>();
  private answers: Answers;

  constructor(
    private readonly vm: VM,
    private readonly isSpecCode: (span: Span) => boolean,
  ) {
    this.answers = new Answers(isSpecCode);
  }

  note<Holder>(question: Question<Holder>, holder: Holder, name: string): void {
    const names = entryOf(entryOf(this.noted, question, newHolders), holder, newNames);
    if (names.has(name)) return;
    names.add(name);
    this.reads.push([question, holder, name]);
  }

  /** The answers are taken at the end, since what the work itself has loaded or remembered is no reason to repeat it. */
  during<T>(work: () => T): T {
    const before = this.reads.length;
    try {
      return this.vm.observe(this, work);
    } finally {
      if (this.reads.length > before) this.answers = this.askAgain();
    }
  }

  stillHold(): boolean {
    const { items, holdsSpecCode } = this.answers;
    if (holdsSpecCode) return false;
    const now = this.askAgain().items;
    return now.length === items.length && now.every((item, i) => Object.is(item, items[i]));
  }

  private askAgain(): Answers {
    const answers = new Answers(this.isSpecCode);
    for (const [question, holder, name] of this.reads) answers.add(question(holder as never, name));
    return answers;
  }
}

const newHolders = (): Map<unknown, Set<string>> => new Map();
const newNames = (): Set<string> => new Set();
