import { textFromBytes } from '../../base/bytes.js';
import { appendTo } from '../../base/tables.js';
import { compareStrings } from '../../text/compare.js';
import { REDACTED } from '../../text/secrets.js';
import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { fail, Skip } from '../skip.js';
import { mergeFragments } from './concat-formats.js';
import { existingSources, FilePlacing } from './file-placing.js';

type SortKey = readonly (string | bigint)[];

/** The fragments of each target, which claims them by its path, its title or its tag. */
function assignFragments(workspace: Workspace): Map<DeclaredResource, DeclaredResource[]> {
  const tagOf = (resource: DeclaredResource): string[] =>
    resource.has('tag') ? [`tag ${resource.texts('tag').join('\0')}`] : [];
  const fragments = new Map<DeclaredResource, DeclaredResource[]>();
  const claims = new Map<string, DeclaredResource[]>();
  for (const file of workspace.declared('concat_file')) {
    fragments.set(file, []);
    for (const claim of [`name ${file.name}`, `name ${file.title}`, ...tagOf(file)]) appendTo(claims, claim, file);
  }
  for (const fragment of workspace.declared('concat_fragment')) {
    const names = [`name ${fragment.text('target')}`, ...tagOf(fragment)];
    for (const file of new Set(names.flatMap((name) => claims.get(name) ?? []))) fragments.get(file)?.push(fragment);
  }
  return fragments;
}

export function concatEmitters(): TypeEmitter[] {
  let fragments: Map<DeclaredResource, DeclaredResource[]> | undefined;
  let claimed: Set<DeclaredResource> | undefined;
  const file: TypeEmitter = {
    type: 'concat_file',
    pathOf: (resource) => resource.name,
    emit(resource, workspace) {
      fragments ??= assignFragments(workspace);
      emitTarget(resource, fragments.get(resource) ?? [], workspace);
    },
  };
  const fragment: TypeEmitter = {
    type: 'concat_fragment',
    emit(resource, workspace) {
      fragments ??= assignFragments(workspace);
      claimed ??= new Set([...fragments.values()].flat());
      if (!claimed.has(resource))
        workspace.note(
          'missing',
          `Target Concat_file with path or title '${resource.text('target')}' not found in the catalog`,
        );
    },
  };
  return [file, fragment];
}

function emitTarget(resource: DeclaredResource, fragments: readonly DeclaredResource[], workspace: Workspace): void {
  const placing = new FilePlacing(resource, workspace);
  if (resource.text('ensure') === 'absent') {
    placing.remove(resource.name);
    return;
  }
  try {
    const content = contentOf(resource, fragments, workspace);
    if (content === '' && !resource.flag('create_empty_file', true)) placing.remove(resource.name);
    else placing.file(resource.name, content);
  } catch (thrown) {
    // An agent that cannot join the fragments still makes the file.
    if (thrown instanceof Skip && thrown.kind === 'fails') placing.anyFile(resource.name);
    throw thrown;
  }
}

function contentOf(resource: DeclaredResource, fragments: readonly DeclaredResource[], workspace: Workspace): string {
  for (const fragment of fragments) workspace.include(fragment);
  const ordered = fragmentsInOrder(resource, fragments);
  const newline = workspace.platform.family === 'windows' ? '\r\n' : '\n';
  const texts = ordered
    .map((fragment) => textOf(fragment, workspace))
    .map((text) => (resource.flag('ensure_newline') && !text.endsWith(newline) ? text + newline : text));
  const format = resource.text('format') ?? 'plain';
  if (format === 'plain') return texts.join('');
  const isSecret = fragments.some((fragment) => fragment.isHidden('content'));
  return isSecret ? `${REDACTED}\n` : mergeFragments(texts, format, resource.flag('force'));
}

function textOf(fragment: DeclaredResource, workspace: Workspace): string {
  if (fragment.has('content') === fragment.has('source'))
    fail(`Concat_fragment[${fragment.title}]: Set either 'source' or 'content'`);
  if (fragment.has('content')) return fragment.text('content') ?? '';
  const [source] = existingSources(fragment, workspace, true);
  if (source.kind !== 'file') fail(`The source of Concat_fragment[${fragment.title}] is a directory`);
  const content = source.content();
  return typeof content === 'string' ? content : textFromBytes(content);
}

export function fragmentsInOrder<T extends DeclaredResource>(target: DeclaredResource, fragments: readonly T[]): T[] {
  const numeric = target.text('order') !== 'alpha';
  const keyOf = (fragment: DeclaredResource): SortKey =>
    [fragment.text('order') ?? '10', fragment.name].map((part) =>
      numeric && /^\d+$/.test(part) ? BigInt(part) : part,
    );
  return fragments
    .map((fragment) => ({ fragment, key: keyOf(fragment) }))
    .sort((a, b) => compareParts(a.key[0], b.key[0]) || compareParts(a.key[1], b.key[1]))
    .map(({ fragment }) => fragment);
}

function compareParts(a: string | bigint, b: string | bigint): number {
  if (typeof a === 'string' && typeof b === 'string') return compareStrings(a, b);
  if (typeof a === 'bigint' && typeof b === 'bigint') return Number(a - b);
  return fail(`comparison of Array with Array failed: order => 'numeric' cannot sort '${a}' and '${b}'`);
}
