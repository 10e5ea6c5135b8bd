import type { FileStore } from '../base/file-store.js';
import type { Environment } from '../environment/environment.js';
import type { FileView } from './emitter.js';
import { FILE_MODE } from './modes.js';
import { fail, Skip } from './skip.js';

/** A folder that a file server offers as `puppet:///NAME`. */
export interface Mount {
  readonly files: FileStore;
  readonly directory: string;
}

const MODULE_MOUNTS: ReadonlyMap<string, string> = new Map([
  ['modules', 'files'],
  ['scripts', 'scripts'],
]);

/** Answers `puppet:` URLs from an environment's modules and from other mounts, whichever server they name. */
export class FileServer {
  constructor(
    private readonly environment?: Pick<Environment, 'files' | 'module'>,
    private readonly mounts: ReadonlyMap<string, Mount> = new Map(),
  ) {}

  /** Undefined where the server would not have the file. */
  find(url: string, followLinks: boolean): FileView | undefined {
    const found = this.locate(url);
    return found && viewOf(found.files, found.path, followLinks, []);
  }

  /** Where the file would be. Undefined where its module is not here. */
  locate(url: string): { readonly files: FileStore; readonly path: string } | undefined {
    const [mountName = '', ...names] = url
      .replace(/^puppet:\/\/[^/]*/, '')
      .split('/')
      .filter(Boolean);
    if (names.includes('..') || url.includes('\0')) fail(`Invalid relative path in ${url}`);
    const mount = this.mounts.get(mountName);
    if (mount) return { files: mount.files, path: [mount.directory, ...names].join('/') };
    const folder = MODULE_MOUNTS.get(mountName);
    if (!folder) throw new Skip('source', `${url} is on the server's mount '${mountName}' (see --mount)`);
    const module = this.environment?.module(names[0] ?? '');
    if (!module || !this.environment) return undefined;
    return { files: this.environment.files, path: [module.directory, folder, ...names.slice(1)].join('/') };
  }

  /** False for a URL that the node or another server answers, and for a mount or a module that is not here. */
  knows(url: string): boolean {
    return url.startsWith('puppet:') && this.unknownMountOf(url) === undefined && !this.lacksModuleOf(url);
  }

  unknownMountOf(url: string): string | undefined {
    const name = /^puppet:\/\/[^/]*\/*([^/]*)/.exec(url)?.[1];
    return name === undefined || this.mounts.has(name) || MODULE_MOUNTS.has(name) ? undefined : name;
  }

  /** True where the URL names a module that is not here, though the server may have it. */
  lacksModuleOf(url: string): boolean {
    const [, mount, name] = /^puppet:\/\/[^/]*\/+(modules|scripts)\/+([^/]+)/.exec(url) ?? [];
    return name !== undefined && !this.mounts.has(mount) && !this.environment?.module(name);
  }
}

/** Puppet's phrase where none of a resource's sources exists. */
export function missingSources(urls: readonly string[]): string {
  return `Could not retrieve information from source(s) ${urls.join(', ')}`;
}

function viewOf(files: FileStore, path: string, follow: boolean, above: readonly string[]): FileView | undefined {
  const target = follow ? undefined : files.linkTarget(path);
  if (target !== undefined) return { kind: 'link', mode: 0o777, target, content: () => '', children: () => [] };
  files.assertReadable(path);
  const kind = files.kind(path);
  if (!kind) return undefined;
  return {
    kind,
    get mode(): number {
      return files.mode(path) ?? FILE_MODE;
    },
    target: undefined,
    content: () => files.read(path) ?? '',
    children: () => {
      const real = files.realPath(path) ?? path;
      if (above.includes(real)) fail(`Too many levels of symbolic links in ${path}`);
      return (files.list(path) ?? []).flatMap((name): [string, FileView][] => {
        const child = viewOf(files, `${path}/${name}`, follow, [...above, real]);
        return child ? [[name, child]] : [];
      });
    },
  };
}
