// The text that an agent would write for a resource that does not hold it: behind `source`, or in concat's fragments.
import { createHash } from 'node:crypto';
import picomatch from 'picomatch';
import type { Remembered } from '../../base/file-store.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { textsOf } from '../../catalog/graph-names.js';
import type { FileView } from '../../emit/emitter.js';
import { planTree } from '../../emit/plan.js';
import { Skip } from '../../emit/skip.js';
import { FileServer } from '../../emit/sources.js';
import type { Environment } from '../../environment/environment.js';
import { Hash, keyOf, type Value } from '../../values/value.js';
import { textOrBinary } from './comparable.js';

interface Found {
  readonly content: Value;
  readonly digest: string;
}

const CHOOSING = ['source', 'recurse', 'recurselimit', 'ignore', 'sourceselect'];
const SERVED: ReadonlySet<string> = new Set(['File', 'Concat_fragment']);

/** Reads each source of an environment once. The environment's observer hears of it every time. */
export class SourceReader {
  private readonly server: FileServer;
  private readonly known = new Map<string, Remembered<Found | undefined>>();

  constructor(readonly environment: Environment) {
    this.server = new FileServer(environment);
  }

  /** Leaves out what is not in a module here, such as a file on the node or on the web. */
  read(resources: readonly CatalogResource[]): { sources: Map<CatalogResource, Value>; digest: string } {
    const sources = new Map<CatalogResource, Value>();
    let digest = '';
    for (const resource of resources) {
      const { type, parameters } = resource;
      if (!SERVED.has(type) || !parameters.has('source') || parameters.get('ensure') === 'absent') continue;
      if (resource.sensitiveParameters.includes('source')) continue;
      const key = keyOf(CHOOSING.map((name) => parameters.get(name) ?? null));
      const found = this.environment.files.remember(this.known, key, () => {
        const content = this.contentOf(parameters);
        return content === undefined
          ? undefined
          : { content, digest: createHash('sha256').update(keyOf(content)).digest('base64') };
      });
      if (found) sources.set(resource, found.content);
      digest += `${found?.digest};`;
    }
    return { sources, digest };
  }

  private contentOf(parameters: CatalogResource['parameters']): Value | undefined {
    const views: FileView[] = [];
    try {
      for (const url of textsOf(parameters.get('source'))) {
        if (!url.startsWith('puppet:') || this.server.lacksModuleOf(url)) return undefined;
        const view = this.server.find(url, true);
        if (!view) continue;
        if (view.kind === 'file' && views.length === 0) return contentOfFile(view);
        views.push(view);
        if (parameters.get('sourceselect') !== 'all') break;
      }
      return views.length === 0 ? null : contentOfFolders(views, parameters);
    } catch (thrown) {
      if (thrown instanceof Skip) return undefined;
      throw thrown;
    }
  }
}

function contentOfFile(view: FileView): Value {
  const content = view.content();
  return typeof content === 'string' ? content : textOrBinary(content);
}

/** The files by their paths below the folder. Of several folders, the first that has a path wins. */
function contentOfFolders(folders: readonly FileView[], parameters: CatalogResource['parameters']): Hash {
  const files = new Hash();
  const recurses = ['true', 'remote'].includes(String(parameters.get('recurse')));
  const deepest = recurses ? Number(parameters.get('recurselimit') ?? Number.POSITIVE_INFINITY) : 0;
  const ignored = textsOf(parameters.get('ignore')).filter(Boolean);
  const isIgnored = picomatch(ignored, { nobrace: true, noextglob: true, nonegate: true, posix: true });
  const add = (folder: FileView, prefix: string, depth: number): void => {
    for (const [name, view] of depth > deepest || folder.kind !== 'directory' ? [] : folder.children()) {
      if (isIgnored(name)) continue;
      if (view.kind === 'directory') add(view, `${prefix}${name}/`, depth + 1);
      else if (!files.has(prefix + name)) files.set(prefix + name, contentOfFile(view));
    }
  };
  for (const folder of folders) add(folder, '', 1);
  return files;
}

const ASSEMBLING: ReadonlySet<string> = new Set(
  'ensure name path tag target order content source format force ensure_newline create_empty_file'.split(' '),
);

/** The text of each concat target that can be known before the agent runs. */
export function assembleConcats(
  catalog: Catalog,
  sources: ReadonlyMap<CatalogResource, Value> | undefined,
): Map<CatalogResource, Value> {
  const targets = catalog.resources.filter(({ type }) => type === 'Concat_file');
  if (targets.length === 0) return new Map();
  const bare = (resource: CatalogResource): CatalogResource => {
    const parameters = new Map([...resource.parameters].filter(([name]) => ASSEMBLING.has(name)));
    const text = sources?.get(resource);
    if (text !== undefined && text !== null) parameters.set('content', text).delete('source');
    return { ...resource, parameters };
  };
  const originals = new Map(targets.map((target) => [bare(target), target]));
  const fragments = catalog.resources.filter(({ type }) => type === 'Concat_fragment').map(bare);
  const plan = planTree(
    { ...catalog, resources: [...originals.keys(), ...fragments], edges: [] },
    { showSecrets: true },
  );
  const texts = new Map<CatalogResource, Value>();
  for (const { content, resources } of plan.entries.values()) {
    const target = originals.get(resources[0]);
    if (target && content) texts.set(target, textOrBinary(content));
  }
  return texts;
}
