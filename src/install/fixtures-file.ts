// A .fixtures.yml, read as puppetlabs_spec_helper reads it.

import { PupcError, unsupported } from '../base/errors.js';
import { basename, resolvePath } from '../base/paths.js';
import { Source, type Span } from '../base/source.js';
import { PUPPET_VERSION } from '../base/version.js';
import { readMetadata, shortModuleName } from '../environment/module.js';
import { parseYaml } from '../formats/index.js';
import { evaluate, str, toS } from '../ruby/index.js';
import { SemVer } from '../types/scalars/semver.js';
import { SemVerRange } from '../types/scalars/semver-range.js';
import { Hash, type Value } from '../values/value.js';
import { filesOf, inRuby, type Surroundings } from './sandbox.js';
import {
  addressFrom,
  forgeSource,
  gitSource,
  mistake,
  type Placed,
  type Wanted,
  type WantedLink,
  type WantedModule,
} from './wanted.js';

export const FIXTURE_MODULES = 'spec/fixtures/modules';
const FORGE_FLAG = /--module_repository[= ]\s*(\S+)/;

interface Entry extends Placed {
  readonly repo: string;
  readonly option: (name: string) => string | undefined;
}

function hashAt(holder: Value | undefined, key: string): Hash {
  const value = holder instanceof Hash ? holder.get(key) : undefined;
  return value instanceof Hash ? value : new Hash();
}

class FixturesFile {
  private readonly config: Value;
  private readonly warnings: string[] = [];

  constructor(
    private readonly surroundings: Surroundings,
    private readonly source: Source,
  ) {
    this.config = parseYaml(source, { kind: 'input' }) ?? null;
    if (this.config && !(this.config instanceof Hash && this.config.has('fixtures')))
      throw mistake(`No 'fixtures' entries found in '${source.path}'; required`, source.lineSpan(1));
  }

  read(): Wanted {
    const { directory } = this.surroundings;
    const moduledir = `${directory}/${FIXTURE_MODULES}`;
    const links = new Map(this.links(moduledir).map((link) => [link.folder, link]));
    const modules = new Map<string, WantedModule>();
    // The helper links, then clones, then asks the Forge.
    const clones = this.entries('repositories').map((entry) => this.repository(entry));
    for (const module of [...clones, ...this.entries('forge_modules').map((entry) => this.forgeModule(entry))]) {
      const { folder, name, source } = module;
      const [link, earlier] = [links.get(folder), modules.get(folder)];
      const version = source.kind === 'forge' ? source.version : undefined;
      const hasVersion = link && (!version || version === this.metadataOf(link.target, 'version'));
      if (link || earlier) this.warnings.push(`${name} is named twice among the fixtures`);
      // It passes over a Forge module whose folder is there, unless that holds another version than the one named.
      if (source.kind === 'forge' && (hasVersion || (earlier && !version))) continue;
      links.delete(folder);
      modules.set(folder, earlier && source.kind === 'forge' ? { ...earlier, rival: source } : module);
    }
    const { warnings, source } = this;
    return {
      path: source.path,
      moduledir,
      modules: [...modules.values()],
      links: [...links.values()],
      local: [],
      warnings,
    };
  }

  /** The module itself is linked too, unless a link has its name or leads to it. */
  private links(moduledir: string): WantedLink[] {
    const { directory } = this.surroundings;
    const links = this.entries('symlinks').map(({ name, folder, span, repo }) => ({
      name,
      folder,
      span,
      target: resolvePath(`${folder}/..`, repo),
    }));
    const name = shortModuleName(this.metadataOf(directory, 'name') ?? basename(directory));
    if (links.some((link) => link.name === name || link.target === directory) || !/^\w+$/.test(name)) return links;
    return [...links, { name, folder: `${moduledir}/${name}`, target: directory }];
  }

  private metadataOf(folder: string, field: string): string | undefined {
    const files = filesOf(this.surroundings);
    const value = files.isReadable(folder) ? readMetadata(files, folder)?.get(field) : undefined;
    return typeof value === 'string' ? value : undefined;
  }

  private repository({ name, folder, span, repo, option }: Entry): WantedModule {
    const scm = option('scm') ?? 'git';
    if (scm !== 'git') throw unsupported(`pupc does not install from ${scm} (${name})`, { span });
    if (option('flags')) this.warnings.push(`${name}: its flags are not passed to git`);
    const branch = option('branch') ?? 'HEAD';
    // The ref is read in a clone of the branch.
    const ref = (option('ref') ?? option('tag') ?? branch).replace(/^HEAD(?=$|[~^])/, () => branch);
    const url = addressFrom(this.surroundings.directory, repo);
    const source = { ...gitSource(url, [ref.replace(/^origin\//, '')], span), raised: option('subdir') };
    return { name, folder, span, source, excludesSpec: false };
  }

  private forgeModule({ name, span, repo, option }: Entry): WantedModule {
    const flags = option('flags') ?? '';
    if (flags.replace(FORGE_FLAG, '').trim())
      this.warnings.push(`${name}: only --module_repository is read of its flags`);
    const source = forgeSource(repo, option('ref') ?? option('tag'), FORGE_FLAG.exec(flags)?.[1], span);
    // `puppet module install` names the folder after the module, whatever the entry's name and target.
    const own = shortModuleName(source.slug);
    const folder = `${this.surroundings.directory}/${FIXTURE_MODULES}/${own}`;
    return { name: own, folder, span, source, excludesSpec: false };
  }

  /** The helper keeps a section's entries by their `repo`, so of two with the same it installs the last. */
  private entries(section: string): Entry[] {
    const byRepo = new Map<string, Entry>();
    for (const entry of this.listed(section)) {
      const earlier = byRepo.get(entry.repo);
      if (earlier) this.warnings.push(`${earlier.name} is left out, since ${entry.name} has the same source`);
      byRepo.set(entry.repo, entry);
    }
    return [...byRepo.values()];
  }

  private listed(section: string): Entry[] {
    const defaults = hashAt(hashAt(this.config, 'defaults'), section);
    return [...hashAt(hashAt(this.config, 'fixtures'), section)].flatMap(([key, given]) => {
      const name = String(key);
      const span = this.spanOf(name);
      const own = typeof given === 'string' ? new Hash([['repo', given]]) : given;
      if (!(own instanceof Hash)) return [];
      const option = (field: string): string | undefined => (own.get(field) ?? defaults.get(field))?.toString();
      const range = option('puppet_version');
      if (range !== undefined && !SemVerRange.parse(range).includes(SemVer.parse(PUPPET_VERSION))) return [];
      const repo = option('repo');
      if (repo === undefined) throw mistake(`The fixture '${name}' has no 'repo'`, span);
      const target = resolvePath(this.surroundings.directory, this.expand(option('target') ?? FIXTURE_MODULES, span));
      return [{ name, span, option, folder: `${target}/${name}`, repo: this.expand(repo, span) }];
    });
  }

  /** The helper reads these as Ruby strings. */
  private expand(text: string, span: Span | undefined): string {
    const { surroundings } = this;
    if (!text.includes('#{')) return text;
    try {
      return inRuby(surroundings, { source_dir: [0, 0, () => str(surroundings.directory)] }, this.warnings, (vm) =>
        toS(vm, evaluate(vm, new Source('', `"${text}"`))),
      );
    } catch (thrown) {
      if (thrown instanceof PupcError) thrown.span = span;
      throw thrown;
    }
  }

  private spanOf(key: string): Span | undefined {
    const { source } = this;
    const index = source.text.split('\n').findIndex((line) => line.replace(/[\s'"]/g, '').startsWith(`${key}:`));
    return index < 0 ? undefined : source.lineSpan(index + 1);
  }
}

export function readFixturesFile(surroundings: Surroundings, path: string): Wanted {
  return new FixturesFile(surroundings, new Source(path, filesOf(surroundings).readText(path) ?? '')).read();
}
