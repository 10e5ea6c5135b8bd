import { withEntropy } from '../compiler/chance.js';
import type { NodeOptions, ProjectOptions } from '../compiler/options.js';
import type { TypeEmitter } from '../emit/emitter.js';
import { manifestOf, manifestText } from '../emit/manifest.js';
import type { Manifest, TreeChanges, WriteOptions } from '../emit/manifest-format.js';
import { entryAt } from '../emit/planned-file.js';
import { planForProject } from '../emit/project-plan.js';
import { tarArchive, tarMembers } from '../emit/tar.js';
import { withAbsoluteFacts, withAbsolutePaths } from '../system/absolute-options.js';
import { absolutePath } from '../system/disk.js';
import { openProject } from '../system/machine.js';
import { assertApart, buildSeconds, openBase } from '../system/tree/base.js';
import { writeTree } from '../system/tree/writer.js';
import { publicly } from './compile-error.js';
import { succeeded } from './project.js';

export interface EmitOptions extends ProjectOptions, NodeOptions {
  /** The folder behind `puppet:///NAME/`, by name. */
  readonly mounts?: Readonly<Record<string, string>> | undefined;
  readonly showSecrets?: boolean | undefined;
  /** Globs. Only the paths that match one are kept. */
  readonly only?: readonly string[] | undefined;
  /** Globs. The paths that match one are left out. */
  readonly exclude?: readonly string[] | undefined;
  /** An existing root, which is only read. The tree is then a layer to lay over it. */
  readonly base?: string | undefined;
  /** For other resource types, or in place of the built-in ones. */
  readonly emitters?: readonly TypeEmitter[] | undefined;
}

/** A node's files, in memory. */
export interface FileTree {
  readonly manifest: Manifest;
  /** The bytes of the file that a path leads to, through any links. */
  bytes(path: string): Uint8Array | undefined;
  text(path: string): string | undefined;
  /** Changes only what the folder's manifest lists, and refuses to overwrite anything else, or anything edited by hand. */
  write(root: string, options?: WriteOptions): TreeChanges;
  /** A reproducible archive, without the paths that are `partial`. `seconds` is the time of every member. */
  toTar(seconds?: number): Uint8Array;
}

/** Compiles a node and plans its files. Nothing is written until `write`. Throws a `CompileError`. */
export function emit(options: EmitOptions = {}): FileTree {
  return publicly(() => {
    const project = openProject(withEntropy(withAbsolutePaths(options)));
    const request = project.requestFor(withAbsoluteFacts(options));
    const outcome = project.compile(request);
    const node = { catalog: succeeded(outcome).catalog, secrets: outcome.secrets, facts: request.node.facts };
    const mounts = Object.entries(options.mounts ?? {}).map(([name, folder]) => [name, absolutePath(folder)]);
    const base = options.base === undefined ? undefined : absolutePath(options.base);
    const tree = { ...options, mounts: Object.fromEntries(mounts) };
    const plan = planForProject(project, node, tree, base === undefined ? undefined : openBase(base, buildSeconds()));
    const manifest = manifestOf(plan, project.options.directory);
    const bytes = (path: string): Buffer | undefined => {
      const entry = publicly(() => entryAt(plan, path));
      return entry?.kind === 'file' ? entry.content : undefined;
    };
    return {
      manifest,
      bytes,
      text: (path) => bytes(path)?.toString(),
      write: (root, how) =>
        publicly(() => {
          if (base !== undefined) assertApart(base, absolutePath(root));
          return writeTree(absolutePath(root), plan.entries, manifest, how);
        }),
      toTar: (seconds = 0) => tarArchive([tarMembers(plan, manifestText(manifest), seconds)]),
    };
  });
}
