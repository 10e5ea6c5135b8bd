// What a file server gives for `puppet:` URLs. emit's planner does the copying, so the two agree.
import { digestText } from '../../base/digest.js';
import { PupcError } from '../../base/errors.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import type { Entry } from '../../emit/entries.js';
import { planTree } from '../../emit/plan.js';
import { Skip } from '../../emit/skip.js';
import { type FileServer, missingSources } from '../../emit/sources.js';
import { Hash, keyOf, type Value } from '../../values/value.js';
import { textOrBinary } from './comparable.js';

export interface Request {
  /** In order: the first that exists is used. */
  readonly urls: readonly string[];
  /** The parameters of a `file` that choose what is copied. */
  readonly choices: readonly (readonly [name: string, value: Value])[];
}

export interface Served {
  /** A file's text or bytes, or a folder's by path, where an empty folder ends in a slash. */
  readonly content?: Value | undefined;
  readonly links?: Hash | undefined;
  /** Only where the copy takes them. */
  readonly modes?: Hash | undefined;
  /** Why the agent would get nothing. */
  readonly failure?: string | undefined;
  /** The URLs that pupc cannot look at, and that might be used in place of the above. */
  readonly unknown: readonly string[];
  readonly digest: string;
}

const COPY = '/copy';

export function serve(server: FileServer, { urls, choices }: Request): Served {
  const parameters = new Map(choices);
  const [existing, unknown]: string[][] = [[], []];
  const served = (parts: Omit<Served, 'unknown' | 'digest'>): Served => {
    const all = [parts.content, parts.links, parts.modes, parts.failure, unknown].map((part) => part ?? null);
    return { ...parts, unknown, digest: digestText('sha256', keyOf(all)) };
  };
  try {
    for (const url of urls) {
      if (!server.knows(url)) unknown.push(url);
      else if (server.find(url, parameters.get('links') === 'follow')) existing.push(url);
      if (existing.length > 0 && parameters.get('sourceselect') !== 'all') break;
    }
  } catch (thrown) {
    if (thrown instanceof Skip) return served({ failure: thrown.reason });
    throw thrown;
  }
  if (existing.length === 0) return served(unknown.length > 0 ? {} : { failure: missingSources(urls) });
  const copy = madeUp('File', COPY, parameters.set('source', existing));
  const { entries, skipped } = planTree(catalogOf([copy]), { server, showSecrets: true });
  const [skip] = skipped;
  if (skip?.kind === 'fails') return served({ failure: skip.reason });
  if (skip) throw new PupcError(skip.reason, { kind: skip.kind === 'source' ? 'sandbox' : 'unsupported' });
  return served(partsOf([...entries.values()], String(parameters.get('source_permissions')).startsWith('use')));
}

function partsOf(entries: readonly Entry[], takesModes: boolean): Pick<Served, 'content' | 'links' | 'modes'> {
  const [content, links, modes] = [new Hash(), new Hash(), new Hash()];
  for (const [at, { path, kind, target, mode, content: bytes }] of entries.entries()) {
    const name = path.slice(COPY.length + 1) || '.';
    if (target !== undefined) links.set(name, target);
    else if (takesModes) modes.set(name, mode.toString(8).padStart(4, '0'));
    if (kind === 'file') content.set(name, textOrBinary(bytes));
    const isEmptyFolder = kind === 'directory' && !entries[at + 1]?.path.startsWith(`${path}/`);
    if (isEmptyFolder && name !== '.') content.set(`${name}/`, '(an empty folder)');
  }
  return {
    content: links.has('.') ? undefined : (content.get('.') ?? content),
    links: links.size > 0 ? links : undefined,
    modes: modes.size > 0 ? modes : undefined,
  };
}

/** A resource that no manifest declares. */
export function madeUp(type: string, title: string, parameters: ReadonlyMap<string, Value>): CatalogResource {
  const nowhere = { file: undefined, line: undefined, tags: [], sensitiveParameters: [] };
  return { ...nowhere, type, title, exported: false, kind: 'compilable_type', parameters };
}

export function catalogOf(resources: readonly CatalogResource[]): Catalog {
  return { name: '', environment: '', version: 0, uuid: null, tags: [], classes: [], resources, edges: [] };
}
