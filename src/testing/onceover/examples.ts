// The examples that onceover would generate: one `compile` for each class on each node.
import { glob } from '../../base/glob.js';
import { dirname, resolvePath } from '../../base/paths.js';
import { Source } from '../../base/source.js';
import { Environment } from '../../environment/environment.js';
import { parseYaml } from '../../formats/index.js';
import { evaluate, RHash, type RValue, str, symbol, type VM } from '../../ruby/index.js';
import { RubySymbol } from '../../values/rich.js';
import type { Hash, Value } from '../../values/value.js';
import type { SpecFile } from '../discovery.js';
import { toRuby } from '../puppet/objects.js';
import { sessionOf } from '../puppet/session.js';
import { declareExample, declareGroup, defineMemoized } from '../rspec/groups.js';
import { type Group, SelfProc, worldOf } from '../rspec/world.js';
import { factsOfNode, type NodeFacts } from './fact-sets.js';
import { listOf, type MatrixEntry, readMatrix, tableOf } from './matrix.js';

const parseConfig = (source: Source): Value => parseYaml(source);

class Onceover {
  private readonly root: string;
  private readonly config: Hash;
  private readonly environment: Environment;

  constructor(
    private readonly vm: VM,
    private readonly path: string,
  ) {
    const { files } = vm.host;
    this.root = dirname(dirname(path));
    this.config = tableOf(files.parsed(parseConfig, path));
    this.environment = new Environment({ files, directory: this.root });
  }

  declare({ index, count }: NonNullable<SpecFile['part']>): void {
    this.configure();
    const { groups } = worldOf(this.vm);
    const entries = readMatrix(this.config, () => this.allClasses());
    const conditions = this.filesIn('spec/pre_conditions', '*.pp').map((path) => this.vm.host.files.readText(path));
    for (const entry of entries) this.declareEntry(entry, conditions.join('\n'));
    // Every part declares the whole matrix, so that an example has one id however the matrix is dealt out.
    const [from, to] = [index, index + 1].map((edge) => Math.ceil((edge * entries.length) / count));
    groups.splice(0, groups.length, ...groups.slice(from, to));
  }

  private option(name: string): Value | undefined {
    const options = tableOf(this.config.get('opts'));
    return options.get(new RubySymbol(name)) ?? options.get(name);
  }

  private filesIn(folder: string, pattern: string): string[] {
    const base = resolvePath(this.root, folder);
    return glob(this.vm.host.files, pattern, { base }).map((name) => `${base}/${name}`);
  }

  private allClasses(): string[] {
    const manifests = this.environment.modules.flatMap(({ directory }) =>
      this.filesIn(`${directory}/manifests`, '**/*.pp'),
    );
    return manifests.flatMap(
      (path) => /^class (\w+(?:::\w+)*)/m.exec(this.vm.host.files.readText(path) ?? '')?.[1] ?? [],
    );
  }

  configure(): void {
    const { vm, root, environment } = this;
    const { settings } = worldOf(vm);
    const hiera = [`${root}/spec/hiera.yaml`, `${root}/hiera.yaml`].find((path) => vm.host.files.kind(path));
    if (hiera) settings.set('hiera_config', str(hiera));
    const manifest = this.option('manifest') ?? environment.conf.get('manifest');
    if (manifest) settings.set('manifest', str(String(manifest)));
    settings.set('module_path', str(environment.modulepath.join(':')));
    for (const [name, mock] of tableOf(this.config.get('functions'))) {
      const result = tableOf(mock).get('returns') ?? null;
      sessionOf(vm).functions.set(String(name), () => result);
    }
  }

  private factsOf(node: string): NodeFacts {
    const folders = [...listOf(this.option('facts_dirs')), 'spec/factsets'];
    const paths = [...listOf(this.option('facts_files')), ...folders.map((folder) => `${folder}/${node}.json`)];
    return factsOfNode(
      this.vm.host,
      node,
      paths.map((path) => resolvePath(this.root, path)),
    );
  }

  private declareEntry({ className, node, tags }: MatrixEntry, conditions: string): void {
    const { vm } = this;
    const metadata = new RHash([[symbol('type'), symbol('class')], ...tags.map((tag) => [symbol(tag), true] as const)]);
    const outer = declareGroup(vm, undefined, [str(className), metadata], undefined);
    const group = declareGroup(vm, outer, [str(`using fact set ${node}`)], undefined);
    const define = (names: string, make: () => RValue): void => {
      for (const name of names.split(' ')) defineMemoized(group, name, new SelfProc(make));
    };
    define('node_facts', () => toRuby(vm, this.factsOf(node).facts));
    defineMemoized(group, 'facts', new SelfProc((self) => vm.send(self, 'node_facts')));
    define('trusted_facts', () => toRuby(vm, this.factsOf(node).trusted));
    define('trusted_external_data', () => toRuby(vm, this.factsOf(node).trustedExternal));
    define('pre_condition', () => str(`$onceover_class = '${className}'\n$onceover_node = '${node}'\n${conditions}`));
    const nameNode = new SelfProc((self) => {
      const certname = this.factsOf(node).trusted.get('certname');
      if (typeof certname === 'string') define('node', () => str(certname));
      return self;
    });
    group.hooks.push({ position: 'before', scope: 'context', filter: new RHash(), block: nameNode });
    this.addSnippets(group);
    declareExample(vm, group, [], new SelfProc((self) => vm.send(self, 'should', [vm.send(self, 'compile')])));
  }

  private addSnippets(group: Group): void {
    for (const position of ['before', 'after'] as const) {
      for (const code of listOf(this.config.get(position))) {
        const block = new SelfProc((self) =>
          evaluate(this.vm, new Source(`${this.path} (${position})`, code), { self }),
        );
        group.hooks.push({ position, scope: 'example', filter: new RHash(), block });
      }
    }
  }
}

export function declareOnceover(vm: VM, path: string, part: NonNullable<SpecFile['part']>): void {
  new Onceover(vm, path).declare(part);
}

/** onceover writes a spec_helper for a repository's other specs, unless it has its own. True where that applies. */
export function loadOnceoverHelper(vm: VM): boolean {
  const spec = `${sessionOf(vm).suite.directory}/spec`;
  if (!vm.host.files.kind(`${spec}/onceover.yaml`) || vm.host.files.kind(`${spec}/spec_helper.rb`)) return false;
  new Onceover(vm, `${spec}/onceover.yaml`).configure();
  return true;
}
