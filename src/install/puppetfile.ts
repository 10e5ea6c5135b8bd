// A Puppetfile, read as r10k reads it. One that only g10k or librarian-puppet can read is read as they do.
import { PupcError } from '../base/errors.js';
import { dirname, resolvePath } from '../base/paths.js';
import { Source } from '../base/source.js';
import { shortModuleName } from '../environment/module.js';
import { asText, evaluate, loadFile, type Methods, type RValue, str, toS, type VM } from '../ruby/index.js';
import { Declaration } from './declaration.js';
import { asLibrarian, ownNeeds } from './librarian.js';
import { inRuby, type Surroundings } from './sandbox.js';
import { isRange, mistake, type Needs, type Placed, type Wanted, type WantedModule } from './wanted.js';

// g10k does not run its Puppetfile, so it takes these lines, which are not Ruby.
const UNQUOTED_G10K = /^\s*forge\.\w+\s+[^\s'"]|:ignore-unreachable/;

function objectWith(vm: VM, methods: Methods, code = 'Object.new'): RValue {
  const object = evaluate(vm, new Source('', code));
  vm.singletonClass(object).addMethods(methods);
  return object;
}

class Puppetfile {
  private readonly modules: WantedModule[] = [];
  private readonly local: Placed[] = [];
  private readonly excluded: string[] = [];
  private readonly warnings: string[] = [];
  private moduledir: string;
  private forge: string | undefined = undefined;
  private metadata: Needs | undefined = undefined;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly path: string,
  ) {
    this.moduledir = `${surroundings.directory}/modules`;
  }

  read(): Wanted {
    const { surroundings, path, local, warnings } = this;
    inRuby(surroundings, this.declarations(), warnings, (vm) => {
      objectWith(vm, this.loader(), '@librarian = Object.new');
      loadFile(vm, path);
    });
    const { moduledir, forge, metadata } = this;
    // `forge` holds for the whole file, while `moduledir` holds for what follows it.
    const modules = this.modules.map((module) =>
      module.source.kind === 'forge' ? { ...module, source: { ...module.source, forge } } : module,
    );
    const wanted = { path, moduledir, modules, links: [], local, warnings };
    if (!metadata && !modules.some(({ source }) => source.kind === 'forge' && isRange(source.version))) return wanted;
    const requirements = metadata?.requirements ?? [];
    const provided = [...this.excluded, ...(metadata?.provided ?? [])];
    return asLibrarian(surroundings, wanted, { requirements, provided, forge, excludesSpec: true });
  }

  private declarations(): Methods {
    const setForge: Methods[string] = [1, 1, (vm, _, [url]) => this.set('forge', asText(vm, url))];
    const g10kSettings: Methods = { 'baseUrl baseURL': setForge, 'cacheTtl cacheTTL': [1, 1, () => null] };
    return {
      mod: [1, Number.POSITIVE_INFINITY, (vm, _, args) => this.add(new Declaration(vm, this.surroundings, args))],
      forge: [
        0,
        1,
        (vm, _, [url]) => (url === undefined ? objectWith(vm, g10kSettings) : this.set('forge', asText(vm, url))),
      ],
      moduledir: [1, 1, (vm, _, [folder]) => this.set('moduledir', this.pathOf(toS(vm, folder)))],
      exclusion: [1, 1, (vm, _, [title]) => this.excluded.push(shortModuleName(toS(vm, title)))],
      metadata: [0, 0, (vm) => this.addMetadata(vm)],
    };
  }

  /** What r10k's `@librarian` tells a Puppetfile. */
  private loader(): Methods {
    const { directory, controlBranch } = this.surroundings;
    const whereKnown = (make: (vm: VM, branch: string) => RValue): Methods[string] => [
      0,
      0,
      (vm) => {
        const branch = controlBranch?.();
        return branch === undefined ? null : make(vm, branch);
      },
    ];
    const name = whereKnown((_, branch) => str(branch));
    return {
      basedir: [0, 0, () => str(directory)],
      moduledir: [0, 0, () => str(this.moduledir)],
      puppetfile_path: [0, 0, () => str(this.path)],
      default_branch_override: [0, 0, () => null],
      environment_name: name,
      environment: whereKnown((vm) => objectWith(vm, { 'name ref': name })),
    };
  }

  private set(field: 'forge' | 'moduledir', value: string): null {
    this[field] = value;
    return null;
  }

  private pathOf(written: string): string {
    return resolvePath(this.surroundings.directory, written);
  }

  private addMetadata(vm: VM): null {
    this.metadata = ownNeeds(this.surroundings, dirname(this.path), vm.span);
    return null;
  }

  private add(declaration: Declaration): null {
    const { name, span, type, excludesSpec } = declaration;
    if ([...this.modules, ...this.local].some((earlier) => earlier.name === name))
      throw mistake(`Puppetfiles cannot contain duplicate module names: ${name}`, span);
    const folder = `${this.pathOf(declaration.text('install_path') ?? this.moduledir)}/${name}`;
    if (type === 'local') this.local.push({ name, folder, span });
    else this.modules.push({ name, folder, span, excludesSpec, source: declaration.source() });
    this.warnings.push(...declaration.warnings);
    return null;
  }
}

export function readPuppetfile(surroundings: Surroundings, path: string): Wanted {
  try {
    return new Puppetfile(surroundings, path).read();
  } catch (thrown) {
    if (!(thrown instanceof PupcError)) throw thrown;
    const line = thrown.span?.source.text.split('\n')[(thrown.location.line ?? 0) - 1];
    if (UNQUOTED_G10K.test(line ?? ''))
      thrown.hint =
        "This form of g10k's is not Ruby. g10k also takes forge.baseUrl 'URL', forge.cacheTtl '4h' and :ignore_unreachable.";
    throw thrown;
  }
}
