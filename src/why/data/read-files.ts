// The files that a function read, as far as its arguments name them.
import { quietly } from '../../base/errors.js';
import type { FileStore } from '../../base/file-store.js';
import { basename, joinPath } from '../../base/paths.js';
import type { Source } from '../../base/source.js';
import { entriesOf, type Focus, type Input, type Lead, opened } from '../lead.js';
import type { Evaluation } from '../recording/evaluation.js';
import { placeInData } from './places.js';

const DATA_FILE = /\.(ya?ml|json)$/;

function wholeSource(source: Source): Source {
  return source;
}

export function sourceAt(files: FileStore, path: string): Source | undefined {
  return quietly(() =>
    files.isReadable(path) && files.kind(path) === 'file' ? files.parsed(wholeSource, path) : undefined,
  );
}

export function fileInput(source: Source): Input {
  const follow = ({ range }: Focus): Lead[] => {
    const [start, end] = range ?? [0, source.text.length];
    const span = { source, start, end };
    return [{ kind: 'file', label: basename(source.path), span, value: source.text, focus: { path: [], range } }];
  };
  return { value: source.text, follow };
}

/** A file of data counts where the call gave a collection, as `loadyaml` does. */
export function filesNamedBy({ scope: { run }, value }: Evaluation, given: readonly Input[]): Input[] {
  return given.flatMap(({ value: argument }) => {
    const name = opened(argument);
    if (typeof name !== 'string' || !/^[^\n\0]*\/[^\n\0]+$/.test(name)) return [];
    const path = quietly(() => run.environment.findFile(name));
    const source = path === undefined ? undefined : sourceAt(run.host.files, joinPath(path));
    if (!source) return [];
    if (!DATA_FILE.test(source.path) || entriesOf(value).length === 0)
      return opened(value) === source.text ? fileInput(source) : [];
    const follow = (focus: Focus): Lead[] => {
      const span = placeInData(source, focus.path)?.span ?? source.lineSpan(1);
      return [{ kind: 'file', label: basename(source.path), span, value, focus }];
    };
    return { value, follow };
  });
}
