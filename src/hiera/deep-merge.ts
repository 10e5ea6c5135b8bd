// The results of Ruby's deep_merge gem, oddities included. Both operands are used up.
import { compileRegex, gsub } from '../text/regex.js';
import { rubyCompare, rubyEquals, uniqueValues } from '../values/equality.js';
import { rubyClassName } from '../values/printing.js';
import { isText, unboxed } from '../values/strings.js';
import { Hash, isTruthy, type Value } from '../values/value.js';
import { dataArgumentError } from './errors.js';

export class DeepMerge {
  private readonly prefix: string | undefined;
  private readonly separator: string | undefined;
  private readonly preserves: boolean;

  constructor(private readonly options: Hash) {
    const text = (name: string): string | undefined => (this.has(name) ? String(options.get(name)) : undefined);
    this.prefix = text('knockout_prefix');
    this.separator = text('unpack_arrays');
    this.preserves = this.has('preserve_unmergeables');
  }

  /** `high` comes from the level that has priority. */
  merge(high: Value, low: Value): Value {
    if (this.prefix === '') throw dataArgumentError('knockout_prefix cannot be an empty string in deep_merge!');
    if (this.prefix && this.preserves) {
      throw dataArgumentError('overwrite_unmergeable must be true if knockout_prefix is specified in deep_merge!');
    }
    return this.values(high, low);
  }

  private has(option: string): boolean {
    return isTruthy(this.options.get(option));
  }

  private values(high: Value, low: Value): Value {
    if (high === null) return low;
    if (!isTruthy(low) && !this.preserves) return high;
    if (Array.isArray(high)) return this.has('overwrite_arrays') ? high : this.arrays(high, low);
    if (high instanceof Hash && low instanceof Hash) return this.hashes(high, low);
    if (high instanceof Hash && high.size === 0) return low;
    if (Array.isArray(low) && this.has('extend_existing_arrays')) {
      return low.concat(Array(high instanceof Hash ? high.size : 1).fill(high));
    }
    if (this.preserves) return low;
    // A hash that replaces something else has each entry but its first merged with itself.
    if (high instanceof Hash) return this.hashes([...high].slice(1), high);
    return this.knockedOut(high) !== undefined ? '' : high;
  }

  private hashes(high: Iterable<[Value, Value]>, low: Hash): Hash {
    for (const [key, value] of high) {
      const below = low.get(unboxed(key)) ?? null;
      // A value with nothing below it is merged with itself, which sorts its arrays and drops their repeats.
      low.set(key, this.values(value, isTruthy(below) ? below : shallowCopy(value)));
    }
    return low;
  }

  private arrays(given: Value[], below: Value): Value {
    const high = this.unpacked(given);
    let low = Array.isArray(below) ? this.unpacked(below) : below;
    if (this.prefix && high.some((entry) => unboxed(entry) === this.prefix)) {
      if (Array.isArray(low)) low.length = 0;
      removeEqual(high, this.prefix);
    }
    if (!Array.isArray(low)) {
      return this.preserves ? low : high.filter((entry) => this.knockedOut(entry) === undefined);
    }
    if (this.prefix) this.knockOut(high, low);
    if (this.has('merge_hash_arrays') && high.every(isHash) && low.every(isHash)) {
      low = low.map((entry, i) => this.values(high[i] ?? new Hash(), entry)).concat(high.slice(low.length));
    } else low = uniqueValues([...low, ...high]);
    return this.has('sort_merged_arrays') ? low.sort(compareForSort) : low;
  }

  /** The two may be one array, in a value that is merged with itself. Entries then shift under the loop, as in Ruby. */
  private knockOut(high: Value[], low: Value[]): void {
    let kept = 0;
    for (let at = 0; at < high.length; at++) {
      const entry = high[at];
      const target = this.knockedOut(entry);
      if (target === undefined) high[kept++] = entry;
      else {
        removeEqual(low, target);
        removeEqual(low, entry);
      }
    }
    high.length = Math.min(high.length, kept);
  }

  /** What an entry such as `--a` removes. The prefix is a regular expression, tried on each line. */
  private knockedOut(entry: Value): string | undefined {
    if (!this.prefix || !isText(entry)) return undefined;
    const rest = gsub(unboxed(entry), compileRegex(`^${this.prefix}`), '');
    return rest === unboxed(entry) ? undefined : rest;
  }

  private unpacked(entries: Value[]): Value[] {
    if (this.separator === undefined) return entries;
    const parts = entries.join(this.separator).split(this.separator);
    while (parts.at(-1) === '') parts.pop();
    return parts;
  }
}

function isHash(value: Value): boolean {
  return value instanceof Hash;
}

function shallowCopy(value: Value): Value {
  if (Array.isArray(value)) return [...value];
  return value instanceof Hash ? new Hash(value) : value;
}

function removeEqual(entries: Value[], unwanted: Value): void {
  for (let at = entries.length - 1; at >= 0; at--) if (rubyEquals(entries[at], unwanted)) entries.splice(at, 1);
}

function compareForSort(a: Value, b: Value): number {
  const order = rubyCompare(a, b);
  if (order !== undefined) return order;
  throw dataArgumentError(`comparison of ${rubyClassName(b)} with ${rubyClassName(a)} failed`, {
    hint: 'sort_merged_arrays needs arrays whose entries have an order.',
  });
}
