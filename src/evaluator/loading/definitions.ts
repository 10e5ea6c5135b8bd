import { PupcError } from '../../base/errors.js';
import { describePlace, lineOf } from '../../base/source.js';
import type { CodeFile } from '../../environment/name-rules.js';
import { stdlibClassSource } from '../../functions/stdlib/index.js';
import {
  type ClassDefinition,
  checkModuleManifest,
  type DefineDefinition,
  type Program,
  parseManifest,
} from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { Definition } from '../definition.js';
import type { Run } from '../run.js';
import { fromBuiltinStdlib, parseBuiltin } from './builtin-stdlib.js';

const checkedPrograms = new WeakSet<Program>();

/** The classes and defines that one compile has loaded. */
export class Definitions {
  private readonly byName = new Map<string, Definition>();
  private readonly loadedPaths = new Set<string>();

  constructor(private readonly run: Run) {}

  findClass(name: string): Definition | undefined {
    return this.find(plainName(name), 'classDefinition');
  }

  findDefine(name: string): Definition | undefined {
    return this.find(plainName(name), 'defineDefinition');
  }

  isLoaded(name: string): boolean {
    return this.byName.has(name);
  }

  loadedNames(): Iterable<string> {
    return this.byName.keys();
  }

  /** Takes in all that a manifest defines, but for nodes. `moduleName` is empty for the site manifest. */
  add(program: Program, moduleName: string): void {
    const { run } = this;
    run.reportSyntaxWarnings(program.warnings);
    for (const node of program.definitions) {
      if (node.kind === 'functionDefinition') run.functions.define(node);
      else if (node.kind === 'typeAlias') run.types.define(node, moduleName !== '');
      else if (node.kind === 'classDefinition' || node.kind === 'defineDefinition') this.register(node, moduleName);
    }
  }

  /** Asks again for each file that may hold a loaded definition, for the sake of whatever records reads. */
  reread(name: string): void {
    const files = this.run.codebase.manifestFiles(name);
    for (const { path } of files) this.run.host.files.readText(path);
  }

  private register(node: ClassDefinition | DefineDefinition, moduleName: string): void {
    const name = plainName(node.name);
    const definition = new Definition(this.run, node, name, moduleName);
    const earlier = this.byName.get(name);
    if (earlier) throw redefinition(name, node, earlier);
    for (const parameter of definition.metaparameters) {
      if (!parameter.defaultValue) {
        const message = `${parameter.name} is a metaparameter; please choose another parameter name in the ${name} definition`;
        throw new PupcError(message, {
          errorCode: 'metaparameter',
          notes: [{ message: 'declared here', span: parameter }],
        });
      }
      const message = `${parameter.name} is a metaparam; this value will inherit to all contained resources in the ${name} definition`;
      this.run.warnAt(parameter, message);
    }
    this.byName.set(name, definition);
    // Puppet works out the types of parameters on loading, so a mistake there fails even an unused class.
    definition.describeParameters();
  }

  private find(name: string, kind: Definition['node']['kind']): Definition | undefined {
    if (!this.byName.has(name)) this.load(name);
    const definition = this.byName.get(name);
    return definition?.node.kind === kind ? definition : undefined;
  }

  private load(name: string): void {
    const files = this.inLoadingOrder(name);
    for (const [i, file] of files.entries()) {
      this.loadFile(file);
      // Puppet loads init.pp together with the file that bears the name.
      const isInit = i === 0 && file.path.endsWith('/manifests/init.pp');
      if (!isInit && this.byName.has(name)) return;
    }
    const builtin = files.length === 0 && fromBuiltinStdlib(this.run, stdlibClassSource, name);
    if (builtin) this.add(parseBuiltin(builtin), 'stdlib');
  }

  /** rspec-puppet patches Puppet to leave init.pp unread where a file bears the name. */
  private inLoadingOrder(name: string): readonly CodeFile[] {
    const files = this.run.codebase.manifestFiles(name);
    const ownFile = `/manifests${name.replace(/^\w+/, '').replaceAll('::', '/')}.pp`;
    return this.run.setup.surroundings && files[1]?.path.endsWith(ownFile) ? [...files.slice(1), files[0]] : files;
  }

  private loadFile({ path, module }: CodeFile): void {
    if (!module || this.loadedPaths.has(path)) return;
    this.loadedPaths.add(path);
    const program = this.run.host.files.parsed(parseManifest, path);
    if (!program) return;
    if (!checkedPrograms.has(program)) {
      const stem = path.slice(`${module.directory}/manifests/`.length, -'.pp'.length);
      checkModuleManifest(program, stem === 'init' ? module.name : `${module.name}::${stem.replaceAll('/', '::')}`);
      checkedPrograms.add(program);
    }
    this.add(program, module.name);
  }
}

function redefinition(name: string, node: ClassDefinition | DefineDefinition, earlier: Definition): PupcError {
  const defined = `'${name}' is already defined ${describePlace(lineOf(earlier.node))}`;
  const wasClass = earlier.type === 'Class';
  const message =
    node.kind === 'classDefinition'
      ? wasClass
        ? `Class ${defined}; cannot redefine`
        : `Definition ${defined}; cannot be redefined as a class`
      : wasClass
        ? `${defined} as a class; cannot redefine as a definition`
        : `Definition ${defined}; cannot be redefined`;
  return new PupcError(message, {
    errorCode: 'redefinition',
    span: node,
    notes: [{ message: 'first defined here', span: earlier.node }],
  });
}
