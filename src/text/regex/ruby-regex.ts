import { type Translation, translateDirectly } from './direct.js';
import { convertWithLibrary, groupNames } from './library.js';
import { printableSource } from './pattern-reader.js';

/** A start and an end, in UTF-16 units like every offset here. */
export type Offsets = readonly [start: number, end: number];

/** An Onigmo pattern. Make one with `compileRegex`. */
export class RubyRegex {
  private readonly translation: Translation | undefined;
  private searching: RegExp | undefined = undefined;
  private anchored: RegExp | undefined = undefined;
  private indexed: RegExp | undefined = undefined;

  constructor(
    readonly source: string,
    /** Any of `m`, `i` and `x`, in that order. */
    readonly flags: string,
  ) {
    this.translation = translateDirectly(source, flags);
    if (!this.translation) this.searching = convertWithLibrary(source, flags);
  }

  /** The group numbers under each name. */
  get names(): ReadonlyMap<string, readonly number[]> {
    return this.translation?.names ?? groupNames(this.source);
  }

  test(text: string): boolean {
    const native = this.searching ?? this.searcher();
    native.lastIndex = 0;
    return native.test(text);
  }

  /** The first match that starts at or after `from`. */
  match(text: string, from = 0): RegexMatch | undefined {
    return this.run(this.searching ?? this.searcher(), text, from);
  }

  /** The match that starts exactly at `at`. */
  matchAt(text: string, at: number): RegexMatch | undefined {
    if (this.translation) {
      this.anchored ??= this.native('y');
      return this.run(this.anchored, text, at);
    }
    const match = this.match(text, at);
    return match?.start === at ? match : undefined;
  }

  /** Ruby's `Regexp#inspect`. */
  inspect(): string {
    return `/${printableSource(this.source)}/${this.flags}`;
  }

  /** Ruby's `Regexp#to_s`, which absorbs an option group around the whole pattern. */
  toString(): string {
    let { source, flags } = this;
    const apply = (on: string, off: string): string =>
      normalFlags([...(flags + on)].filter((f) => !off.includes(f)).join(''));
    for (let found = OPTIONS.exec(source); found; found = OPTIONS.exec(source)) {
      const rest = source.slice(found[0].length);
      if (found[3] === ')') [source, flags] = [rest, apply(found[1], found[2])];
      else {
        const isWhole = rest.endsWith(')') && isValid(rest.slice(0, -1));
        [source, flags] = isWhole ? [rest.slice(0, -1), apply(found[1], found[2])] : [this.source, this.flags];
        break;
      }
    }
    const off = [...'mix'].filter((flag) => !flags.includes(flag)).join('');
    return `(?${flags}${off && `-${off}`}:${printableSource(source)})`;
  }

  /** Tracking offsets slows every match, so a match that is asked for them runs again. */
  groupOffsets(found: RegExpExecArray): (Offsets | undefined)[] {
    if (found.indices) return [...found.indices];
    this.indexed ??= this.native('dy');
    this.indexed.lastIndex = found.index;
    const all = this.indexed.exec(found.input)?.indices as (Offsets | undefined)[];
    const { groups, keepGroup } = this.translation as Translation;
    const offsets = groups ? groups.map((group) => all[group]) : all;
    const kept = keepGroup === undefined ? undefined : all[keepGroup];
    if (kept) offsets[0] = [kept[0], found.index + found[0].length];
    return offsets;
  }

  private run(native: RegExp, text: string, from: number): RegexMatch | undefined {
    native.lastIndex = from;
    const found = native.exec(text);
    if (!found) return undefined;
    const numbers = this.translation?.groups;
    if (!numbers) return new RegexMatch(this, found, found, found.index);
    const groups = numbers.map((group) => found[group]);
    if (this.translation?.keepGroup === undefined) return new RegexMatch(this, found, groups, found.index);
    const [start, end] = this.groupOffsets(found)[0] as Offsets;
    groups[0] = text.slice(start, end);
    return new RegexMatch(this, found, groups, start);
  }

  private searcher(): RegExp {
    this.searching = this.native('g');
    return this.searching;
  }

  private native(extraFlags: string): RegExp {
    const { pattern, flags } = this.translation as Translation;
    return new RegExp(pattern, [...new Set(flags + extraFlags)].join(''));
  }
}

export class RegexMatch {
  readonly text: string;
  readonly end: number;
  private knownOffsets: readonly (Offsets | undefined)[] | undefined = undefined;

  constructor(
    readonly regex: RubyRegex,
    private readonly found: RegExpExecArray,
    /** The whole match, then each group; undefined for one that took no part. */
    readonly groups: readonly (string | undefined)[],
    readonly start: number,
  ) {
    this.text = found.input;
    this.end = found.index + found[0].length;
  }

  get offsets(): readonly (Offsets | undefined)[] {
    this.knownOffsets ??= this.regex.groupOffsets(this.found);
    return this.knownOffsets;
  }

  get names(): ReadonlyMap<string, readonly number[]> {
    return this.regex.names;
  }

  /** The last group of that name that took part, or else the last. Undefined for an unknown name. */
  numberOf(name: string): number | undefined {
    const numbers = this.names.get(name);
    return numbers?.findLast((number) => this.groups[number] !== undefined) ?? numbers?.at(-1);
  }
}

const OPTIONS = /^\(\?([mix]*)-?([mix]*)([:)])/;
const CACHE_SIZE = 20_000;
const cache = new Map<string, RubyRegex>();

/** `flags` holds any of `i`, `m` and `x`. An invalid pattern throws, with the Ruby class `RegexpError`. */
export function compileRegex(source: string, flags = ''): RubyRegex {
  const key = `${flags}/${source}`;
  let regex = cache.get(key);
  if (!regex) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    regex = new RubyRegex(source, normalFlags(flags));
    cache.set(key, regex);
  }
  return regex;
}

/** Ruby's `Regexp.escape`. */
export function escapeRegex(text: string): string {
  return text.replace(/[[\]{}()|*.\\?+^$# \t\n\v\f\r-]/g, (c) => `\\${'tnvfr'['\t\n\v\f\r'.indexOf(c)] ?? c}`);
}

function normalFlags(flags: string): string {
  return flags && [...'mix'].filter((flag) => flags.includes(flag)).join('');
}

function isValid(source: string): boolean {
  try {
    return compileRegex(source).source === source;
  } catch {
    return false;
  }
}
