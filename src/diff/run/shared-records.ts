// Most of the code is the same on both sides, so what one side has recorded may answer for the other.
import type { FileStore } from '../../base/file-store.js';
import type { Read, Trace } from '../../base/trace.js';
import type { SideCompiler } from './side-compiler.js';

export function shareRecords(old: SideCompiler, current: SideCompiler): void {
  const stores = [old.states.files, current.states.files];
  const known = new WeakMap<Trace, Trace | null>();
  const isSame = ({ kind, path }: Read): boolean => {
    const key = (kind === 'access' ? 'k' : kind[0]) + path;
    return old.states.stateOf(key) === current.states.stateOf(key);
  };
  current.project.shareRecordsWith(old.project, (trace: Trace, from: FileStore, to: FileStore) => {
    if (!stores.includes(from) || !stores.includes(to)) return undefined;
    const ofRead = (read: Read): Read | undefined =>
      to.aside(() => from.aside(() => isSame(read))) ? to.readOf(read.kind, read.path) : undefined;
    return trace.translated(ofRead, known);
  });
}
