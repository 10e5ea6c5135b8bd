// Which class, define, function or alias in Puppet code a name stands for.
import { oncePer } from '../../base/once-per.js';
import { Source } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import type { Module } from '../../environment/module.js';
import { stdlibAliasSource, stdlibClassSource } from '../../functions/stdlib/index.js';
import type { ClassDefinition, DefineDefinition, FunctionDefinition, TypeAlias } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { summarize } from '../summary/summarize.js';
import type { Summary } from '../summary/summary.js';
import type { Corpus } from './corpus.js';

type Named = ClassDefinition | DefineDefinition | FunctionDefinition | TypeAlias;
type NodeOf<Kind extends Named['kind']> = Extract<Named, { kind: Kind }>;

export interface Defined<Node extends Named = Named> {
  readonly name: string;
  readonly node: Node;
  readonly summary: Summary;
}

export function definitionsIn(summary: Summary): Defined[] {
  const nodes = summary.tree?.kind === 'program' ? summary.tree.definitions : [];
  return nodes.flatMap((node) =>
    'name' in node && node.kind !== 'typeDefinition' ? { name: plainName(node.name), node, summary } : [],
  );
}

/** The parameters of a class or define, by name. */
export const parametersOf = oncePer(
  ({ parameters }: ClassDefinition | DefineDefinition) => new Map(parameters.map((one) => [one.name, one])),
);

export class Definitions {
  private readonly byModule = new Map<Module | undefined, Map<string, Defined[]>>();
  private readonly builtin = new Map<string, Defined[]>();

  constructor(private readonly corpus: Corpus) {}

  /** `from` matters for a loose file, which alone sees its own definitions. */
  find<Kind extends Named['kind']>(kind: Kind, name: string, from?: Summary): Defined<NodeOf<Kind>> | undefined {
    const own = from?.file.place === 'loose' ? definitionsIn(from).filter((one) => one.name === name) : [];
    return [...own, ...this.allNamed(name)].find((one): one is Defined<NodeOf<Kind>> => one.node.kind === kind);
  }

  /** In the order in which Puppet would load them. */
  allNamed(name: string): readonly Defined[] {
    const module = this.moduleFor(name);
    const ofSite = this.namesIn(undefined).get(name);
    const ofModule = module ? this.namesIn(module).get(name) : this.fromBuiltinStdlib(name);
    return ofSite && ofModule ? [...ofSite, ...ofModule] : (ofSite ?? ofModule ?? []);
  }

  /** The project's own module is read even where Puppet refuses its metadata, so that the one fault is reported once. */
  moduleFor(name: string): Module | undefined {
    const { environment, ownModules } = this.corpus.layout;
    const end = name.indexOf('::');
    const module = environment.installed(end < 0 ? name : name.slice(0, end));
    return module && (ownModules.has(module) ? module : environment.module(module.name));
  }

  /** Without a module, those of the site manifest and the environment. */
  namesIn(module: Module | undefined): ReadonlyMap<string, readonly Defined[]> {
    return entryOf(this.byModule, module, () => {
      const names = new Map<string, Defined[]>();
      for (const defined of this.corpus.summariesIn(module, 'code').flatMap(definitionsIn)) {
        const others = names.get(defined.name) ?? [];
        const { file } = defined.summary;
        const isFirst = module && file.name === module.name && file.place === 'manifests';
        if (file.place === 'site' || file.place === 'manifests' || file.name === defined.name) {
          names.set(defined.name, isFirst ? [defined, ...others] : [...others, defined]);
        }
      }
      return names;
    });
  }

  forget(module: Module | undefined): void {
    this.byModule.delete(module);
  }

  private fromBuiltinStdlib(name: string): Defined[] | undefined {
    if (!name.startsWith('stdlib') || !this.corpus.layout.hasBuiltinStdlib) return undefined;
    return entryOf(this.builtin, name, () => {
      const source = new Source('', stdlibClassSource(name) ?? stdlibAliasSource(name) ?? '');
      const file = { path: '', language: 'puppet', module: undefined, place: 'other', name } as const;
      return definitionsIn(summarize(file, source, (parser) => parser(source)));
    });
  }
}
