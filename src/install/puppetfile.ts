// A Puppetfile, read as r10k reads it.
import { unsupported } from '../base/errors.js';
import { isAbsolutePath, resolvePath } from '../base/paths.js';
import type { Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import {
  asText,
  loadFile,
  type Methods,
  RHash,
  RSymbol,
  type RValue,
  symbol,
  toS,
  truthy,
  type VM,
} from '../ruby/index.js';
import { inRuby, type Surroundings } from './sandbox.js';
import {
  forgeSource,
  gitSource,
  type ModuleSource,
  mistake,
  NOTHING_WANTED,
  type Placed,
  type Wanted,
  type WantedModule,
} from './wanted.js';

const REF_OPTIONS = ['version', 'branch', 'tag', 'commit', 'ref'];
const OPTIONS = [
  ...REF_OPTIONS,
  ...['type', 'source', 'git', 'svn', 'local', 'checksum', 'default_branch', 'install_path', 'exclude_spec'],
];

/** The arguments of one `mod`. */
class Declaration {
  readonly options = new Map<string, RValue>();
  readonly span: Span | undefined;

  constructor(
    private readonly vm: VM,
    readonly title: string,
    given: RValue,
  ) {
    this.span = vm.span;
    if (given instanceof RHash) for (const { key, value } of given.entries()) this.options.set(toS(vm, key), value);
    else this.options.set('type', symbol('forge')).set('version', given);
  }

  text(option: string): string | undefined {
    const value = this.options.get(option) ?? null;
    return value === null ? undefined : toS(this.vm, value);
  }

  get type(): string {
    const implied = ['git', 'svn'].find((option) => this.options.has(option));
    return implied ?? (truthy(this.options.get('local')) ? 'local' : (this.text('type') ?? ''));
  }
}

class Puppetfile {
  private readonly modules: WantedModule[] = [];
  private readonly local: Placed[] = [];
  private readonly warnings: string[] = [];
  private moduledir: string;
  private forge: string | undefined = undefined;

  constructor(private readonly surroundings: Surroundings) {
    this.moduledir = `${surroundings.directory}/modules`;
  }

  read(path: string): Wanted {
    const methods: Methods = {
      mod: [1, 2, (vm, _, [title, given]) => this.add(new Declaration(vm, asText(vm, title), given ?? null))],
      forge: [1, 1, (vm, _, [url]) => this.set('forge', asText(vm, url))],
      moduledir: [1, 1, (vm, _, [folder]) => this.set('moduledir', this.pathOf(toS(vm, folder)))],
      exclusion: [1, 1, () => null],
    };
    inRuby(this.surroundings, methods, (vm) => loadFile(vm, path));
    const { moduledir, local, warnings, forge } = this;
    // `forge` holds for the whole file, while `moduledir` holds for what follows it.
    const modules = this.modules.map((module) =>
      module.source.kind === 'forge' ? { ...module, source: { ...module.source, forge } } : module,
    );
    return { ...NOTHING_WANTED, path, moduledir, modules, local, warnings };
  }

  private set(field: 'forge' | 'moduledir', value: string): null {
    this[field] = value;
    return null;
  }

  private pathOf(written: string): string {
    return resolvePath(this.surroundings.directory, written);
  }

  private add(declaration: Declaration): null {
    const { title, options, span } = declaration;
    const name = /^(?:\w+[-/])?(\w+)$/.exec(title)?.[1];
    if (!name) throw mistake(`Module name (${title}) must match either 'modulename' or 'owner/modulename'`, span);
    if ([...this.modules, ...this.local].some((earlier) => earlier.name === name))
      throw mistake(`Puppetfiles cannot contain duplicate module names: ${name}`, span);
    for (const option of [...options.keys()].filter((key) => !OPTIONS.includes(key)))
      this.warnings.push(`${name}: :${option} is ignored. ${spellingHint(option, OPTIONS) ?? ''}`.trimEnd());
    const installPath = declaration.text('install_path');
    const folder = `${installPath === undefined ? this.moduledir : this.pathOf(installPath)}/${name}`;
    const excludesSpec =
      installPath === undefined && (!options.has('exclude_spec') || truthy(options.get('exclude_spec')));
    if (declaration.type === 'local') this.local.push({ name, folder, span });
    else this.modules.push({ name, folder, span, excludesSpec, source: this.sourceOf(declaration) });
    return null;
  }

  private sourceOf(declaration: Declaration): ModuleSource {
    const { title, type, span } = declaration;
    if (type === 'forge') return forgeSource(title, declaration.text('version'), undefined, span);
    if (type === 'svn') {
      const hint = 'Check it out yourself, and declare it with :local => true.';
      throw unsupported(`pupc does not install from Subversion (${title})`, { span, hint });
    }
    const address = declaration.text('git') ?? declaration.text('source');
    if (address === undefined || (type !== 'git' && type !== 'tarball')) {
      const hint = "Give a version, :git => URL, :local => true, or type: 'forge', 'git' or 'tarball' with its source.";
      throw mistake(`Module ${title} does not say where it comes from`, span, hint);
    }
    const url = /^-|:/.test(address) || isAbsolutePath(address) ? address : this.pathOf(address);
    if (type === 'git') return gitSource(url, this.refsOf(declaration), undefined, span);
    const sha256 = (declaration.text('checksum') ?? declaration.text('version'))?.toLowerCase();
    if (sha256 !== undefined && !/^[\da-f]{64}$/.test(sha256))
      throw mistake(`The version of the tarball ${title} must be its SHA-256 digest`, span);
    return { kind: 'tarball', url, sha256 };
  }

  private refsOf(declaration: Declaration): string[] {
    const { title, options, span } = declaration;
    const given = [...options.keys()].filter((key) => REF_OPTIONS.includes(key) && options.get(key) !== null);
    if (given.length > 1) throw mistake(`Module ${title} has both :${given[0]} and :${given[1]}`, span, 'Keep one.');
    const value = options.get(given[0]);
    const followsControl = value instanceof RSymbol && value.name === 'control_branch';
    const desired = followsControl ? this.surroundings.controlBranch?.() : declaration.text(given[0]);
    const refs = [desired, declaration.text('default_branch')].filter((ref) => ref !== undefined);
    if (refs.length > 0) return refs;
    if (!followsControl) return ['HEAD'];
    const hint = 'Give the module a :default_branch, or pass --control-branch NAME to pupc install.';
    throw mistake(`Module ${title} follows the control repository's branch, and none is checked out`, span, hint);
  }
}

export function readPuppetfile(surroundings: Surroundings, path: string): Wanted {
  return new Puppetfile(surroundings).read(path);
}
