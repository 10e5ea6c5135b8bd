import { PupcError } from '../base/errors.js';
import { rubyToS } from '../values/printing.js';
import type { Value } from '../values/value.js';

const ASCII_TAG = /^\w[\w:.-]*\n?$/;
const NOT_ASCII = /[^\0-\x7f]/;
const UNICODE_TAG = /^[\p{Alphabetic}\p{Nd}_][\p{Alphabetic}\p{Nd}_:.-]*\n?$/u;
// Up to this many tags, searching a list is quicker than building a set for each resource.
const SHORT_LIST = 12;

function isValidTag(name: string): boolean {
  return ASCII_TAG.test(name) || (NOT_ASCII.test(name) && UNICODE_TAG.test(name));
}

/** Lower-case tags in the order in which they were added. */
export class TagSet {
  readonly list: string[] = [];
  private index: Set<string> | undefined = undefined;

  has(tag: string): boolean {
    if (this.list.length <= SHORT_LIST) return this.list.includes(tag);
    this.index ??= new Set(this.list);
    return this.index.has(tag);
  }

  /** Takes the value of a `tag` parameter. A qualified name also gives its segments. */
  add(value: Value): void {
    if (value === null) return;
    if (Array.isArray(value)) {
      for (const item of value) this.add(item);
      return;
    }
    const name = rubyToS(value).toLowerCase();
    if (!this.addIfValid(name)) throw new PupcError(`Invalid tag '${name}'`);
  }

  addIfValid(text: string): boolean {
    if (!isValidTag(text)) return false;
    const name = text.toLowerCase();
    if (this.put(name) && name.includes('::')) {
      for (const segment of name.replace(/(::)+$/, '').split('::')) this.put(segment);
    }
    return true;
  }

  merge(other: TagSet): void {
    if (this.list.length > SHORT_LIST) {
      for (const tag of other.list) this.put(tag);
      return;
    }
    const own = this.list.slice();
    for (const tag of other.list) if (!own.includes(tag)) this.list.push(tag);
  }

  private put(tag: string): boolean {
    if (this.has(tag)) return false;
    this.list.push(tag);
    this.index?.add(tag);
    return true;
  }
}
