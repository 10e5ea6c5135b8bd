// All that an agent fetches beside its catalog: the files behind `puppet:` URLs, and its own code.

import type { Remembered } from '../../base/file-store.js';
import { oncePer } from '../../base/once-per.js';
import type { CatalogResource } from '../../catalog/catalog.js';
import { isFragmentType } from '../../catalog/known-modules.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { FileServer, type Mount } from '../../emit/sources.js';
import type { Environment } from '../../environment/environment.js';
import { Deferred } from '../../types/index.js';
import { unwrapAll } from '../../values/nested.js';
import { Sensitive } from '../../values/rich.js';
import { Hash, keyOf, type Value } from '../../values/value.js';
import { AgentCode, type AgentFiles, type Need } from './agent-code.js';
import { isPlainData } from './comparable.js';
import { type Request, type Served, serve } from './served.js';

export interface MountOptions extends ProjectOptions {
  /** The folder of each of the file server's other mounts, by name. The project must be able to read them. */
  readonly mounts?: Readonly<Record<string, string>> | undefined;
}

export interface Fetched {
  /** What the `source` of a file or a fragment gives. */
  readonly copied: ReadonlyMap<CatalogResource, Served>;
  /** By URL, all that is behind those that pupc cannot tell the use of. */
  readonly named: ReadonlyMap<CatalogResource, ReadonlyMap<string, Served>>;
  readonly code: ReadonlyMap<Need, AgentFiles>;
  /** A sentence for each mount that a URL names, and that was given no folder. */
  readonly guesses: readonly string[];
}

const CHOOSING = ['recurse', 'recurselimit', 'ignore', 'sourceselect', 'links', 'source_permissions'];
const FOLLOWING: Request['choices'] = [['links', 'follow']];
const EVERYTHING: Request['choices'] = [['recurse', true], ...FOLLOWING];

const digestOfFiles = oncePer((files: AgentFiles) => Array.from(files, ([name, { digest }]) => name + digest).join());

/** Reads each source of an environment once. A compile's record hears of it every time. */
export class SourceReader {
  private readonly server: FileServer;
  private readonly code: AgentCode;
  private readonly known = new Map<string, Remembered<Served>>();

  constructor(
    readonly environment: Environment,
    { mounts = {} }: MountOptions = {},
  ) {
    const { files } = environment;
    const named = Object.entries(mounts).map(([name, directory]): [string, Mount] => [name, { files, directory }]);
    this.server = new FileServer(environment, new Map(named));
    this.code = new AgentCode(environment);
  }

  read(resources: readonly CatalogResource[]): { sources: Fetched; digest: string } {
    const copied = new Map<CatalogResource, Served>();
    const named = new Map<CatalogResource, Map<string, Served>>();
    const needs = new Set<Need>(['facts']);
    const mounts = new Set<string | undefined>();
    let digest = '';
    const served = (request: Request): Served => {
      const key = keyOf([[...request.urls], request.choices.flat()]);
      const found = this.environment.files.remember(this.known, key, () => serve(this.server, request));
      for (const url of found.unknown) mounts.add(this.server.unknownMountOf(url));
      digest += `${found.digest};`;
      return found;
    };
    for (const resource of resources) {
      const { type, title, kind, exported, parameters } = resource;
      if (kind === 'class' || (kind === 'defined_type' && !exported)) continue;
      needs.add(`type ${type.toLowerCase()}`);
      if (type === 'Resources') needs.add(`type ${String(parameters.get('name') ?? title)}`);
      const isFile = type === 'File' || isFragmentType(type);
      const copy = isFile ? copyOf(resource) : undefined;
      if (copy) copied.set(resource, served(copy));
      const urls: string[] = [];
      parameters.forEach((value, name) => {
        search(value, false, needs, isFile && (copy || name !== 'source') ? [] : urls);
      });
      if (urls.length > 0)
        named.set(resource, new Map(urls.map((url) => [url, served({ urls: [url], choices: EVERYTHING })])));
    }
    const code = new Map(Array.from(needs, (need) => [need, this.code.filesFor(need)]));
    for (const files of code.values()) digest += `${digestOfFiles(files)};`;
    const guesses = [...mounts].flatMap((name) =>
      name ? `Sources on the mount '${name}' were compared by their URLs alone (see --mount)` : [],
    );
    return { sources: { copied, named, code, guesses }, digest };
  }
}

/** Undefined without a source, and where only the agent can work out what to copy. */
function copyOf({ type, parameters }: CatalogResource): Request | undefined {
  if (!parameters.has('source')) return undefined;
  const plain = (name: string): Value => unwrapAll(parameters.get(name) ?? null);
  const names = CHOOSING.filter(
    (name) => parameters.has(name) && !(name === 'source_permissions' && parameters.has('mode')),
  );
  if (!['source', ...names].every((name) => isPlainData(plain(name)))) return undefined;
  const urls = [plain('source')].flat(2).filter((url) => typeof url === 'string');
  const choices = type === 'File' ? names.map((name) => [name, plain(name)] as const) : FOLLOWING;
  return urls.length > 0 ? { urls, choices } : undefined;
}

function search(value: Value, isDeferred: boolean, needs: Set<Need>, urls: string[]): void {
  if (typeof value === 'string') {
    if (value.startsWith('puppet://')) urls.push(value);
    else if (isDeferred && (value.includes('<%') || /^\w+\/\S+$/.test(value))) needs.add(`text ${value}`);
  } else if (value instanceof Deferred) {
    needs.add(`function ${value.name}`);
    search(value.arguments ?? [], true, needs, urls);
  } else if (value instanceof Sensitive) search(value.value, isDeferred, needs, urls);
  else if (Array.isArray(value) || value instanceof Hash)
    for (const part of value.values()) search(part, isDeferred, needs, urls);
}
