// Gives a commit's blobs as a checkout would write them: with their line ends, and through filters such as git-crypt and LFS.
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { unsupported } from '../../base/errors.js';
import { dirname, shortenPath } from '../../base/paths.js';
import { systemPath } from '../disk.js';
import type { GitObject } from '../git.js';
import type { Checkout } from './checkout.js';

const CONVERTING = ['filter', 'text', 'eol', 'crlf', 'ident', 'working-tree-encoding'];

export type Blob = readonly [path: string, id: string];

function attributeFiles(objects: ReadonlyMap<string, GitObject>): Blob[] {
  return [...objects].flatMap(([path, { id }]): Blob[] => (path.endsWith('/.gitattributes') ? [[path, id]] : []));
}

export class Conversion {
  /** The commit's `.gitattributes` files, where they are not those of the working tree. */
  private readonly ownAttributes: readonly Blob[] | undefined;
  /** The files that the commit and the working tree convert differently. */
  readonly differing: ReadonlySet<string>;

  constructor(
    private readonly checkout: Checkout,
    objects: ReadonlyMap<string, GitObject>,
  ) {
    const own = attributeFiles(objects);
    const areCheckedOut =
      checkout.repository.isCheckedOut &&
      own.length === attributeFiles(checkout.index).length &&
      own.every(([path, id]) => checkout.cleanObject(path)?.id === id);
    this.ownAttributes = areCheckedOut ? undefined : own;
    this.differing = new Set(areCheckedOut ? [] : this.convertedOtherwise([...objects.keys()]));
  }

  /** In the order of the blobs. Throws where git lacks one, or a filter fails. */
  contentsOf(blobs: readonly Blob[]): Buffer[] {
    const { repository } = this.checkout;
    // The size that git reports is that of the stored blob, so a mark has to part the results.
    const mark = randomUUID();
    const lines = blobs.map(([path, id]) => `${id} ${this.relative(path).replaceAll('\n', '?')}\n`);
    const { output, stderr, complaint } = this.withOwnAttributes((workTree) =>
      repository.run(['cat-file', `--batch=${mark}`, '--filters'], lines.join(''), workTree),
    );
    const contents: Buffer[] = [];
    for (let at = output.indexOf(mark); at >= 0; ) {
      const next = output.indexOf(mark, at + 1);
      contents.push(output.subarray(at + mark.length + 1, (next < 0 ? output.length : next) - 1));
      at = next;
    }
    // git passes a blob on unconverted where a filter that is not `required` fails.
    const failure = complaint ?? /^error: .*/m.exec(stderr)?.[0];
    if (failure === undefined && contents.length === blobs.length) return contents;
    const [[path, id]] = blobs;
    throw unsupported(`git cannot give ${path}: ${failure ?? `it has no object ${id}`}`, {
      hint: 'Check that git can check that commit out. A filter may need its key, or a download.',
    });
  }

  /** True where the file is stored through a filter that this git is not set up to undo. */
  lacksFilter(path: string): boolean {
    const { repository } = this.checkout;
    const [, , filter] = this.withOwnAttributes((workTree) =>
      repository.records(['check-attr', '-z', '--stdin', 'filter'], `${this.relative(path)}\0`, workTree),
    );
    if (['unspecified', 'unset', 'set'].includes(filter)) return false;
    return ['smudge', 'process'].every(
      (key) => repository.run(['config', '--get', `filter.${filter}.${key}`]).complaint,
    );
  }

  private convertedOtherwise(paths: readonly string[]): string[] {
    const { repository } = this.checkout;
    const shared = paths.filter((path) => this.checkout.index.has(path));
    if (shared.length === 0) return [];
    const input = shared.map((path) => `${this.relative(path)}\0`).join('');
    const ask = (workTree?: string): string[] =>
      repository.records(['check-attr', '-z', '--stdin', ...CONVERTING], input, workTree);
    const [own, current] = [this.withOwnAttributes(ask), ask()];
    // Each answer has three fields.
    return own.flatMap((field, at) => (field === current[at] ? [] : shared[Math.floor(at / 3 / CONVERTING.length)]));
  }

  /** git before 2.40 takes attributes only from a working tree, so the commit's get a folder of their own. */
  private withOwnAttributes<T>(use: (workTree?: string) => T): T {
    const { ownAttributes, checkout } = this;
    if (!ownAttributes) return use();
    const folder = mkdtempSync(`${tmpdir()}/pupc-attributes-`);
    try {
      const texts = checkout.repository.blobs(ownAttributes.map(([, id]) => id));
      // An empty file keeps git from falling back on the one in the index.
      const emptied = attributeFiles(checkout.index).map(([path]): Blob => [path, '']);
      for (const [path, id] of new Map([...emptied, ...ownAttributes])) {
        const relative = this.relative(path);
        if (relative.split(/[/\\]/).includes('..')) continue;
        mkdirSync(systemPath(dirname(`${folder}/${relative}`)), { recursive: true });
        writeFileSync(systemPath(`${folder}/${relative}`), texts.get(id) ?? '');
      }
      return use(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private relative(path: string): string {
    return shortenPath(this.checkout.repository.root, path);
  }
}
