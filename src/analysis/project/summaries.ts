import { asPupcError } from '../../base/errors.js';
import type { FileStore } from '../../base/file-store.js';
import { type FileParser, parseOrExplain } from '../../base/parse-cache.js';
import { Source } from '../../base/source.js';
import { summarize } from '../summary/summarize.js';
import { type ProjectFile, Summary } from '../summary/summary.js';

/** Each file's summary, made when it is first asked for and kept for as long as its text stays the same. */
export class Summaries {
  private readonly current = new Map<string, Summary>();

  constructor(
    private readonly files: FileStore,
    private readonly unsaved: ReadonlyMap<string, string>,
    /** Those of an earlier reading of the project, which may still hold. */
    private readonly earlier: ReadonlyMap<string, Summary> = new Map(),
  ) {}

  get all(): ReadonlyMap<string, Summary> {
    return new Map([...this.earlier, ...this.current]);
  }

  /** One that has been made. */
  at(path: string): Summary | undefined {
    return this.current.get(path);
  }

  of(file: ProjectFile): Summary {
    const known = this.current.get(file.path);
    if (known?.file.language === file.language) return known;
    const summary = this.read(file);
    this.current.set(file.path, summary);
    return summary;
  }

  /** Gives the summary that it had, if any. */
  forget(path: string): Summary | undefined {
    const known = this.current.get(path);
    this.current.delete(path);
    return known;
  }

  private read(file: ProjectFile): Summary {
    const { files } = this;
    const { path } = file;
    const unsaved = this.unsaved.get(path);
    let text: string;
    try {
      text = unsaved ?? files.readText(path) ?? '';
    } catch (thrown) {
      return Object.assign(new Summary(file, new Source(path, '')), { failure: asPupcError(thrown) });
    }
    const earlier = this.earlier.get(path);
    if (earlier?.source.text === text && isSamePlace(earlier.file, file)) return Object.assign(earlier, { file });
    const source = new Source(path, text, files.limits);
    // Unsaved text passes the caches by, since they would keep it.
    const parse = <T>(parser: FileParser<T>): T =>
      unsaved === undefined ? (files.parsed(parser, path) ?? parser(source)) : parseOrExplain(parser, source);
    return summarize(file, source, parse);
  }
}

function isSamePlace(a: ProjectFile, b: ProjectFile): boolean {
  return a.language === b.language && a.place === b.place && a.format === b.format && a.module?.name === b.module?.name;
}
