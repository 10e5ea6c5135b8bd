// A .fixtures.yml, read as puppetlabs_spec_helper reads it.

import { PupcError, unsupported } from '../base/errors.js';
import { basename, isAbsolutePath, resolvePath } from '../base/paths.js';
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
  forgeSource,
  gitSource,
  mistake,
  NOTHING_WANTED,
  type Placed,
  type Wanted,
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
    const modules = [
      ...this.entries('repositories').map((entry) => this.repository(entry)),
      ...this.entries('forge_modules').map((entry) => this.forgeModule(entry)),
    ];
    const links = this.entries('symlinks').map(({ name, folder, span, repo }) => ({
      name,
      folder,
      span,
      target: resolvePath(`${folder}/..`, repo),
    }));
    const declared = readMetadata(filesOf(this.surroundings), directory)?.get('name');
    const name = shortModuleName(typeof declared === 'string' ? declared : basename(directory));
    const isLinked =
      [...links, ...modules].some((one) => one.name === name) || links.some((one) => one.target === directory);
    if (!isLinked && /^\w+$/.test(name))
      links.push({ name, folder: `${moduledir}/${name}`, span: undefined, target: directory });
    return { ...NOTHING_WANTED, path: this.source.path, moduledir, modules, links, warnings: this.warnings };
  }

  private repository({ name, folder, span, repo, option }: Entry): WantedModule {
    const scm = option('scm') ?? 'git';
    if (scm !== 'git') throw unsupported(`pupc does not install from ${scm} (${name})`, { span });
    if (option('flags')) this.warnings.push(`${name}: its flags are not passed to git`);
    const url = /^-|:/.test(repo) || isAbsolutePath(repo) ? repo : resolvePath(this.surroundings.directory, repo);
    const ref = option('ref') ?? option('tag') ?? option('branch') ?? 'HEAD';
    const source = gitSource(url, [ref.replace(/^origin\//, '')], option('subdir'), span);
    return { name, folder, span, source, excludesSpec: false };
  }

  private forgeModule({ name, folder, span, repo, option }: Entry): WantedModule {
    const flags = option('flags') ?? '';
    if (flags.replace(FORGE_FLAG, '').trim())
      this.warnings.push(`${name}: only --module_repository is read of its flags`);
    const source = forgeSource(repo, option('ref') ?? option('tag'), FORGE_FLAG.exec(flags)?.[1], span);
    // `puppet module install` names the folder after the module, whatever the entry is called.
    const own = shortModuleName(source.slug);
    return { name: own, folder: resolvePath(folder, `../${own}`), span, source, excludesSpec: false };
  }

  private entries(section: string): Entry[] {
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
      return inRuby(surroundings, { source_dir: [0, 0, () => str(surroundings.directory)] }, (vm) =>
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
