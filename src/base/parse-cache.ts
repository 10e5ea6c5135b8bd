import { isRescuable } from './errors.js';
import type { Limits } from './limits.js';
import { savedAsHint } from './saved-as.js';
import type { SavedForm, SavedParses } from './saved-parses.js';
import { Source } from './source.js';

/** Turns one file into a read-only result that owes nothing to any other file. Its identity keys the cache. */
export interface FileParser<T> {
  (source: Source): T;
  readonly savedAs?: SavedForm<T>;
}

interface Parsed {
  readonly text: string;
  readonly result: unknown;
}

// The two sides of a diff see two versions of a path.
const VERSIONS_KEPT = 2;

/** Parsed files by path and content, shared between environments. */
export class ParseCache {
  private readonly byParser = new Map<FileParser<unknown>, Map<string, Parsed[]>>();

  parse<T>(parser: FileParser<T>, path: string, text: string, limits?: Limits, saved?: SavedParses): T {
    const byPath = this.byParser.get(parser) ?? new Map<string, Parsed[]>();
    this.byParser.set(parser, byPath);
    const versions = byPath.get(path) ?? [];
    const known = versions.find((version) => version.text === text);
    if (known) return known.result as T;
    const source = new Source(path, text, limits);
    const parse = (): T => parseOrExplain(parser, source);
    const result = saved && parser.savedAs ? saved.parsed(parser.savedAs, source, parse) : parse();
    byPath.set(path, [{ text, result }, ...versions].slice(0, VERSIONS_KEPT));
    return result;
  }
}

export function parseOrExplain<T>(parser: FileParser<T>, source: Source): T {
  try {
    return parser(source);
  } catch (thrown) {
    if (isRescuable(thrown)) thrown.hint = savedAsHint(source) ?? thrown.hint;
    throw thrown;
  }
}
