import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { isAbsolute, treePath } from '../paths.js';
import { fail } from '../skip.js';
import { existingSources, FilePlacing } from './file-placing.js';
import { FileRecursion } from './file-recursion.js';

const CREATORS = ['content', 'source', 'target'];
const KINDS: ReadonlySet<string | undefined> = new Set([undefined, 'file', 'present', 'directory', 'link']);
const CHECKSUM = /^\{(md5|sha1|sha224|sha256|sha384|sha512)(lite)?\}[0-9a-f]{32,128}$/;

export function fileEmitter(): TypeEmitter {
  let declaredPaths: ReadonlySet<string> | undefined;
  return {
    type: 'file',
    pathOf: (resource) => resource.name,
    emit(resource, workspace) {
      declaredPaths ??= new Set(
        [...workspace.declared('file'), ...workspace.declared('concat_file')]
          .filter(({ name }) => isAbsolute(name) && !name.includes('\0'))
          .map(({ name }) => treePath(name)),
      );
      emitFile(resource, workspace, declaredPaths);
    },
  };
}

function emitFile(resource: DeclaredResource, workspace: Workspace, declaredPaths: ReadonlySet<string>): void {
  if (CREATORS.filter((name) => resource.has(name)).length > 1)
    fail('You cannot specify more than one of content, source, target');
  const path = managedPath(resource, workspace);
  const placing = new FilePlacing(resource, workspace);
  const ensure = resource.text('ensure');
  if (ensure === 'absent' || ensure === 'false') {
    placing.remove(path);
    return;
  }
  const follow = resource.text('links') === 'follow';
  const recursion = FileRecursion.of(resource, workspace, placing, declaredPaths);
  // Any other value of `ensure` is the target of a link.
  const target = KINDS.has(ensure) ? resource.text('target') : ensure;
  if (resource.texts('source').length > 0) {
    const sources = existingSources(resource, workspace, follow);
    const [first, ...others] = recursion && resource.text('sourceselect') === 'all' ? sources : [sources.next().value];
    placing.copy(path, first);
    if (first.kind === 'directory') recursion?.apply(path, [first, ...others]);
  } else if (target !== undefined && recursion) {
    recursion.mirror(path, target);
  } else if (ensure === 'directory') {
    placing.directory(path);
    recursion?.apply(path, []);
  } else if (ensure === 'link' || (target !== undefined && ensure !== 'file' && ensure !== 'present')) {
    placing.link(path, target ?? fail('Cannot create a symlink without a target'));
  } else if (ensure === 'present' && (workspace.inspect(path)?.kind ?? 'file') !== 'file') {
    placing.adjust(path);
  } else if (resource.has('content')) {
    placing.file(path, contentOf(resource, workspace));
  } else if (ensure !== undefined) {
    placing.anyFile(path);
  } else if (workspace.inspect(path)) {
    placing.adjust(path);
    recursion?.apply(path, []);
  } else if (!workspace.hasBase)
    workspace.note('missing', 'It has no ensure, content or source, and nothing before it makes the file');
}

/** With `links => follow`, a link stays where what it leads to is already of the right kind and content. */
function managedPath(resource: DeclaredResource, workspace: Workspace): string {
  const path = treePath(resource.name);
  const isFollowed = resource.text('links') === 'follow' && !resource.has('source') && !resource.has('target');
  const found = isFollowed ? workspace.inspect(path, true) : undefined;
  const suits = found && [undefined, 'present', found.kind].includes(resource.text('ensure'));
  if (!suits || (resource.has('content') && workspace.read(path) !== contentOf(resource, workspace))) return path;
  return workspace.realPath(path);
}

function contentOf(resource: DeclaredResource, workspace: Workspace): string {
  // Unlike other properties, a list of contents ends as its last.
  const content = resource.texts('content').at(-1) ?? '';
  if (CHECKSUM.test(content)) workspace.skip('source', 'Its content is the checksum of a file in a filebucket');
  return content;
}
