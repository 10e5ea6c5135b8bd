import { BoundedCache } from '../base/bounded-cache.js';
import { PupcError } from '../base/errors.js';
import { rubyToS } from '../values/printing.js';
import type { Value } from '../values/value.js';

const SIMPLE_TAG = /^[a-z0-9_][a-z0-9_.-]*$/;
const ASCII_TAG = /^\w[\w:.-]*\n?$/;
const NOT_ASCII = /[^\0-\x7f]/;
// Up to this many tags, searching a list is quicker than building a set for each resource.
const SHORT_LIST = 64;
const NO_TAGS: readonly string[] = [];

/** The same types and titles come up on every node. */
const tagsByName = new BoundedCache<string, readonly string[]>(50_000);

/** A name in lower case, then its segments where it has any. None for a name that is no valid tag. */
function tagsOf(text: string): readonly string[] {
  const tags = tagsByName.get(text);
  if (tags) return tags;
  const isValid = ASCII_TAG.test(text) || (NOT_ASCII.test(text) && isUnicodeTag(text));
  const name = isValid ? text.toLowerCase() : '';
  const segments = name.includes('::') ? name.replace(/(::)+$/, '').split('::') : NO_TAGS;
  return tagsByName.set(text, isValid ? [name, ...segments] : NO_TAGS);
}

/** The pattern takes a millisecond to build, so it is no constant. */
function isUnicodeTag(text: string): boolean {
  return /^[\p{Alphabetic}\p{Nd}_][\p{Alphabetic}\p{Nd}_:.-]*\n?$/u.test(text);
}

function isAmongFirst(count: number, tags: readonly string[], tag: string): boolean {
  for (let i = 0; i < count; i++) if (tags[i] === tag) return true;
  return false;
}

/** Lower-case tags in the order in which they were added. */
export class TagSet {
  readonly list: string[] = [];
  private index: Set<string> | undefined = undefined;
  /** The set that was merged in last, and how many tags it had then. */
  private merged: TagSet | undefined = undefined;
  private mergedCount = 0;

  has(tag: string): boolean {
    const { list } = this;
    if (list.length <= SHORT_LIST) return isAmongFirst(list.length, list, tag);
    this.index ??= new Set(list);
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
    // Most titles are a path or a tag as they stand. Types and classes start with a capital.
    const first = text[0];
    if (first === '/') return false;
    if (first > 'Z' && SIMPLE_TAG.test(text)) {
      this.put(text);
      return true;
    }
    const tags = tagsOf(text);
    if (tags.length === 0) return false;
    if (this.put(tags[0])) for (let i = 1; i < tags.length; i++) this.put(tags[i]);
    return true;
  }

  merge(other: TagSet): void {
    const { list } = this;
    const added = other.list;
    if (other === this.merged && this.mergedCount === added.length) return;
    const own = list.length;
    for (let i = other === this.merged ? this.mergedCount : 0; i < added.length; i++) {
      if (own > SHORT_LIST) this.put(added[i]);
      else if (!isAmongFirst(own, list, added[i])) list.push(added[i]);
    }
    this.merged = other;
    this.mergedCount = added.length;
  }

  private put(tag: string): boolean {
    if (this.has(tag)) return false;
    this.list.push(tag);
    this.index?.add(tag);
    return true;
  }
}
