import { isUtf8 } from 'node:buffer';
import { BoundedCache } from '../../base/bounded-cache.js';
import { PupcError } from '../../base/errors.js';
import { assertSimpleFolding, ignoresCase } from './folding.js';
import { type Agreement, agreementOn, LONGEST_CHECKED_TEXT, NativeForm } from './javascript.js';
import { convertWithLibrary, groupNames } from './library.js';
import { type Captures, Matcher, nextCharacter, type Offsets } from './matcher.js';
import { parseRegex } from './parser.js';
import { printableSource } from './pattern-reader.js';
import { compileProgram, type Step } from './program.js';
import { neededText, type RegexTree } from './tree.js';

/** An Onigmo pattern. Make one with `compileRegex`. JavaScript's engine runs it wherever the two agree. */
export class RubyRegex {
  private readonly tree: RegexTree | undefined;
  private readonly agreement: Agreement;
  private readonly converted: RegExp | undefined;
  /** Text that every match holds. Most searches fail, and `includes` finds that out faster than a regex starts. */
  private readonly needed: string;
  private readonly ignoresCase: boolean;
  private searching: NativeForm | undefined = undefined;
  private anchored: NativeForm | undefined = undefined;
  private indexed: NativeForm | undefined = undefined;
  private program: readonly Step[] | undefined = undefined;
  private printed: string | undefined = undefined;

  constructor(
    readonly source: string,
    /** Any of `m`, `i`, `x` and `n`, in that order. */
    readonly flags: string,
  ) {
    if (!flags.endsWith('n') && hasStrayByte(source)) {
      throw new PupcError(`invalid multibyte escape: /${source}/`, { rubyClass: 'RegexpError' });
    }
    this.ignoresCase = ignoresCase(source, flags);
    this.tree = parseRegex(source, flags);
    this.agreement = this.tree ? agreementOn(this.tree.root) : 'fully';
    this.converted = this.tree ? undefined : convertWithLibrary(source, flags);
    this.needed = this.tree ? neededText(this.tree.root) : '';
  }

  /** The group numbers under each name. */
  get names(): ReadonlyMap<string, readonly number[]> {
    return this.tree?.names ?? groupNames(this.source);
  }

  test(text: string): boolean {
    if (this.ignoresCase) assertSimpleFolding(this.source, text);
    if (this.agreement === 'not at all') return this.match(text) !== undefined;
    return this.searcher(text, 0).test(text);
  }

  /** The first match that starts at or after `from`. */
  match(text: string, from = 0): RegexMatch | undefined {
    if (this.ignoresCase && from === 0) assertSimpleFolding(this.source, text);
    if (text.length <= LONGEST_CHECKED_TEXT && !text.includes(this.needed, from)) return undefined;
    if (this.agreement === 'not at all') return this.backtrack(text, from, text.length);
    return this.run(this.searcher(text, from), text);
  }

  /** The match that starts exactly at `at`. */
  matchAt(text: string, at: number): RegexMatch | undefined {
    if (this.ignoresCase && at === 0) assertSimpleFolding(this.source, text);
    if (this.agreement === 'not at all') return this.backtrack(text, at, at);
    if (this.tree) {
      this.anchored ??= this.native('uy');
      return this.run(this.anchored.for(text, at), text);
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
    this.printed ??= this.print();
    return this.printed;
  }

  private print(): string {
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
    return `(?${flags.replace('n', '')}${off && `-${off}`}:${printableSource(source)})`;
  }

  /** Tracking offsets slows every match, so a match that is asked for them runs again. */
  offsetsAt(text: string, start: number): Captures {
    this.indexed ??= this.native('duy');
    return this.indexed.for(text, start).exec(text)?.indices ?? [];
  }

  private run(native: RegExp, text: string): RegexMatch | undefined {
    const found = native.exec(text);
    if (!found) return undefined;
    if (this.agreement !== 'fully') return this.backtrack(text, found.index, found.index);
    return new RegexMatch(this, text, found, found.index, this.converted && found.indices);
  }

  private backtrack(text: string, from: number, latest: number): RegexMatch | undefined {
    const tree = this.tree as RegexTree;
    this.program ??= compileProgram(tree);
    const matcher = new Matcher(this.program, text, from);
    for (let at = from; at <= latest; at = nextCharacter(text, at)) {
      const captures = matcher.matchAt(at, tree.groupCount);
      if (!captures) continue;
      const groups = captures.map((offsets) => offsets && text.slice(...offsets));
      return new RegexMatch(this, text, groups, (captures[0] as Offsets)[0], captures);
    }
    return undefined;
  }

  private searcher(text: string, from: number): RegExp {
    if (this.converted) return Object.assign(this.converted, { lastIndex: from });
    this.searching ??= this.native('gu');
    return this.searching.for(text, from);
  }

  private native(flags: string): NativeForm {
    return new NativeForm((this.tree as RegexTree).root, flags);
  }
}

export class RegexMatch {
  readonly end: number;

  constructor(
    /** A string stands for itself. */
    private readonly pattern: RubyRegex | string,
    readonly text: string,
    /** The whole match, then each group; undefined for one that took no part. */
    readonly groups: readonly (string | undefined)[],
    readonly start: number,
    private knownOffsets: Captures | undefined,
  ) {
    this.end = start + (groups[0] as string).length;
  }

  get regex(): RubyRegex {
    return regexOf(this.pattern);
  }

  get offsets(): Captures {
    this.knownOffsets ??= this.regex.offsetsAt(this.text, this.start);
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
// A source that is its own key has its hash already, while a joined key is copied and hashed on every call.
const unflagged = new BoundedCache<string, RubyRegex>(20_000);
const flagged = new BoundedCache<string, RubyRegex>(20_000);

/** `flags` holds any of `i`, `m`, `x` and `n`. An invalid pattern throws, with the Ruby class `RegexpError`. */
export function compileRegex(source: string, flags = ''): RubyRegex {
  const cache = flags === '' ? unflagged : flagged;
  const key = flags === '' ? source : `${flags}/${source}`;
  return cache.get(key) ?? cache.set(key, new RubyRegex(source, normalFlags(flags)));
}

/** Onigmo's complaint, with the pattern. One that only pupc cannot run is refused when it is used. */
export function problemOfRegex(pattern: string, flags?: string): string | undefined {
  try {
    compileRegex(pattern, flags);
  } catch (thrown) {
    if (!(thrown instanceof PupcError)) throw thrown;
    if (!thrown.isFatal) return thrown.message;
  }
  return undefined;
}

/** A string stands for itself. */
export function regexOf(pattern: RubyRegex | string): RubyRegex {
  return typeof pattern === 'string' ? compileRegex(escapeRegex(pattern)) : pattern;
}

/** Ruby's `Regexp.escape`. */
export function escapeRegex(text: string): string {
  return text.replace(/[[\]{}()|*.\\?+^$# \t\n\v\f\r-]/g, (c) => `\\${'tnvfr'['\t\n\v\f\r'.indexOf(c)] ?? c}`);
}

function normalFlags(flags: string): string {
  return flags && [...'mixn'].filter((flag) => flags.includes(flag)).join('');
}

/** True for an escaped byte beyond ASCII that is no part of a character in UTF-8. Only the flag `n` allows one. */
export function hasStrayByte(source: string): boolean {
  const runs = source.includes('\\x') ? source.replaceAll('\\\\', '').match(/(?:\\x[89a-f][\da-f])+/gi) : null;
  return runs?.some((run) => !isUtf8(Buffer.from(run.replace(/\\x/gi, ''), 'hex'))) ?? false;
}

function isValid(source: string): boolean {
  try {
    return compileRegex(source, 'n').source === source;
  } catch {
    return false;
  }
}
