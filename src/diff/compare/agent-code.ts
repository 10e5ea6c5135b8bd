// The files that a node runs itself: facts, the types and providers of its resources, and what is behind a Deferred.
import { digestText } from '../../base/digest.js';
import type { Remembered } from '../../base/file-store.js';
import { basename, dirname } from '../../base/paths.js';
import { appendTo } from '../../base/tables.js';
import { type Environment, filesBelow } from '../../environment/environment.js';
import type { Module } from '../../environment/module.js';
import { NameRules } from '../../environment/name-rules.js';

export interface AgentFile {
  readonly path: string;
  readonly digest: string;
}

/** By each file's module and its path there, which stay when the module is installed elsewhere. */
export type AgentFiles = ReadonlyMap<string, AgentFile>;

/** `facts`, or a kind and a name: `type firewall`, `function vault::read`, `text` and an argument of a Deferred. */
export type Need = string;

interface Library {
  /** All that an agent's Ruby may load, by its name without an ending. */
  readonly byStem: ReadonlyMap<string, readonly string[]>;
  /** The files that each need starts from. */
  readonly roots: ReadonlyMap<Need, readonly string[]>;
}

/** Only a compile loads these, or a Deferred that names one. */
const FUNCTION_FOLDERS = ['functions', 'parser'];
const OF_A_TYPE = /\/lib\/puppet\/(?:type|provider)\/(\w+)(\.rb$|\/)/;

// Ruby names another file in many ways, some computed. Any word on such a line counts, which errs towards a change.
const LOADING_LINE =
  /^[^#\n]*\b(require|require_relative|load|autoload|parent|feature|features|Type\.type|File\.\w+|Dir)\b.*/gm;
const CALL_IN_TEMPLATE = /([a-z][\w:]*)\s*\(|\.([a-z][\w:]*)/g;
const CALL_IN_RUBY = /call_function\W+([\w:]+)|\bfunction_(\w+)/g;
const QUOTED_PATH = /['"](\w+\/[^'"\n]+)['"]/g;

export class AgentCode {
  private readonly names: NameRules;
  private readonly libraries = new Map<'library', Remembered<Library>>();
  private readonly known = new Map<Need, Remembered<AgentFiles>>();

  constructor(private readonly environment: Environment) {
    this.names = new NameRules(environment);
  }

  filesFor(need: Need): AgentFiles {
    const { files } = this.environment;
    return files.remember(this.known, need, () => {
      const reached = new Set(this.rootsOf(need));
      const found = new Map<string, AgentFile>();
      for (const path of reached) {
        const bytes = files.isReadable(path) ? files.read(path) : undefined;
        if (!bytes) continue;
        const module = this.moduleOf(path);
        const name = module ? module.name + path.slice(module.directory.length) : basename(path);
        found.set(name, { path, digest: digestText('sha256', bytes) });
        const text = files.readText(path) as string;
        const isRuby = path.endsWith('.rb');
        const called = /^(function|text) /.test(need) ? this.calledBy(text, isRuby) : [];
        for (const other of [...called, ...(isRuby ? this.loadedBy(path, text) : [])]) reached.add(other);
      }
      return found;
    });
  }

  private rootsOf(need: Need): readonly string[] {
    const name = need.slice(need.indexOf(' ') + 1);
    if (need.startsWith('function ')) return this.functionFiles(name);
    if (need.startsWith('text ')) return name.includes('<%') ? this.calledBy(name, false) : this.templatesAt(name);
    return this.library.roots.get(need) ?? [];
  }

  private functionFiles(name: string): string[] {
    return this.names.functionFiles(name.replace(/^::/, '')).map(({ path }) => path);
  }

  private templatesAt(name: string): string[] {
    const { environment } = this;
    if (name.includes('\0') || name.includes('..')) return [];
    const paths = [environment.findTemplate(name), environment.findTemplate(`${name}.epp`), environment.findFile(name)];
    return paths.filter((path) => path !== undefined);
  }

  private calledBy(text: string, isRuby: boolean): string[] {
    const calls = text.matchAll(isRuby ? CALL_IN_RUBY : CALL_IN_TEMPLATE);
    return [
      ...[...new Set(Array.from(calls, ([, one, other]) => one ?? other))].flatMap((name) => this.functionFiles(name)),
      ...[...text.matchAll(QUOTED_PATH)].flatMap(([, name]) => this.templatesAt(name)),
    ];
  }

  private loadedBy(path: string, text: string): string[] {
    const { byStem, roots } = this.library;
    const own = `${this.moduleOf(path)?.directory}/`;
    return [...text.matchAll(LOADING_LINE)].flatMap(([line]) => {
      const words = new Set(line.toLowerCase().match(/[\w-]+/g));
      const isMeant = (other: string): boolean =>
        words.has(basename(dirname(other))) ||
        dirname(other) === dirname(path) ||
        /\/(lib|feature)\/[^/]+$/.test(other) ||
        (other.startsWith(own) && !OF_A_TYPE.test(other));
      const named = [...words].flatMap((word) => byStem.get(word) ?? []).filter(isMeant);
      const loadsFolder = words.has('dir') && words.has('rb');
      return loadsFolder ? [...named, ...(roots.get(`helpers ${own}`) ?? [])] : named;
    });
  }

  private moduleOf(path: string): Module | undefined {
    return this.environment.modules.find(({ directory }) => path.startsWith(`${directory}/`));
  }

  private get library(): Library {
    const { files, modules } = this.environment;
    return files.remember(this.libraries, 'library', () => {
      const library = { byStem: new Map<string, string[]>(), roots: new Map<Need, string[]>() };
      for (const module of modules) {
        const paths = this.syncedFiles(module);
        if (paths.length === 0 || module.faultOfMetadata) continue;
        for (const path of paths) {
          const need = needOf(module, path);
          // Every node has the facts already, and their names are common words.
          if (need !== 'facts') appendTo(library.byStem, basename(path).replace(/\.\w+$/, ''), path);
          appendTo(library.roots, need, path);
        }
      }
      return library;
    });
  }

  /** What pluginsync sends, but for functions: a new one of those must not make every node compile. */
  private syncedFiles({ directory }: Module): string[] {
    const { files } = this.environment;
    const isFolder = (path: string): boolean => files.isReadable(path) && files.kind(path) === 'directory';
    const below = (folder: string, passedOver: readonly string[]): string[] =>
      (isFolder(folder) ? (files.list(folder) ?? []) : []).flatMap((name) => {
        const path = `${folder}/${name}`;
        if (name.startsWith('.') || passedOver.includes(name)) return [];
        return isFolder(path) ? filesBelow(files, path, '') : path;
      });
    const library = isFolder(`${directory}/lib`)
      ? [...below(`${directory}/lib`, ['puppet']), ...below(`${directory}/lib/puppet`, FUNCTION_FOLDERS)]
      : [];
    return [...below(`${directory}/facts.d`, []), ...library];
  }
}

function needOf({ directory }: Module, path: string): Need {
  const inside = path.slice(directory.length);
  if (/^\/(facts\.d|lib\/facter)\//.test(inside)) return 'facts';
  if (inside.startsWith('/lib/augeas/')) return 'type augeas';
  const type = OF_A_TYPE.exec(inside)?.[1];
  return type ? `type ${type}` : `helpers ${directory}/`;
}
