// What in the project could give a parameter its value, or answer a lookup.
import { quietly } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import { isAbsolutePath } from '../../base/paths.js';
import { OptionsTable } from '../../hiera/lookup-options.js';
import { Hash } from '../../values/value.js';
import type { DataEntry, Mention, Summary } from '../summary/summary.js';
import type { Corpus } from './corpus.js';
import type { Definitions } from './definitions.js';
import type { IndexSetup } from './setup.js';
import type { Facts } from './top-scope.js';

export interface DataValue extends DataEntry {
  readonly summary: Summary;
}

const USUAL_DATA_FOLDERS = ['hieradata', 'data', 'hiera'];

const optionsIn = oncePer(({ entries }: Summary): OptionsTable | null => {
  const options = entries.get('lookup_options')?.value;
  return (options instanceof Hash && quietly(() => new OptionsTable(options))) || null;
});

export class Supplies {
  constructor(
    private readonly corpus: Corpus,
    private readonly definitions: Definitions,
    private readonly setup: IndexSetup,
    private readonly facts: Facts,
  ) {}

  /** Each value that some node could get for a key. A module's data answers only for its own names. */
  valuesOf(key: string): DataValue[] {
    const { corpus } = this;
    const module = key.includes('::') ? this.definitions.moduleFor(key) : undefined;
    return corpus.mentions('key', key, ['data']).flatMap(({ role, span }) => {
      const summary = role === 'definition' ? corpus.summaryAt(span.source.path) : undefined;
      const entry = summary?.entries.get(key);
      return summary && entry && (!summary.file.module || summary.file.module === module) ? { ...entry, summary } : [];
    });
  }

  /** Each entry of `lookup_options`, in any file, that applies to a key. */
  optionsOf(key: string): Hash[] {
    return [...this.corpus.holdersOf('lookup_options', ['data'])].flatMap(
      (summary) => optionsIn(summary)?.optionsFor(key) ?? [],
    );
  }

  /** True where data that is not in the project's files may hold the key. A module's users are not counted here. */
  mayBeElsewhere(key: string): boolean {
    const { layout } = this.corpus;
    const { directory, files, conf } = layout.environment;
    const module = key.includes('::') ? this.definitions.moduleFor(key) : undefined;
    const shared = layout.layersOf(undefined);
    if ([...shared, ...(module ? layout.layersOf(module) : [])].some(({ isComplete }) => !isComplete)) return true;
    if (this.setup.hasStubbedData || conf.has('environment_data_provider')) return true;
    if (module && !module.faultOfMetadata && module.metadata?.get('data_provider')) return true;
    // Data with no hiera.yaml belongs to a global layer that pupc was not told of.
    const hasFolder = (name: string): boolean => files.kind(`${directory}/${name}`) === 'directory';
    return shared.length === 0 && isAbsolutePath(directory ?? '') && USUAL_DATA_FOLDERS.some(hasFolder);
  }

  /** Whether a declaration or a classifier may give a class's parameter a value. */
  isDeclaredForClass(className: string, name: string): boolean {
    const { corpus } = this;
    const { classified } = this.facts;
    if (!classified || classified.parameters.has(`${className}::${name}`)) return true;
    const isGiven = ({ role }: Mention): boolean => role === 'declaration' || role === 'override';
    const ofAnyClass = this.hasAttribute('class', name) && corpus.holdersOf(className, ['code', 'data']).length > 0;
    return (
      ofAnyClass ||
      this.namesFor(name).some((one) => corpus.mentions('variable', `${className}::${one}`, ['code']).some(isGiven))
    );
  }

  /** Whether anything may give the attribute to some resource of the type. */
  isDeclaredForType(type: string, name: string): boolean {
    const { corpus } = this;
    if (this.hasAttribute(type, name)) return true;
    return corpus.patterns('type', type, ['code']).length > 0 && corpus.holdersOf(type, ['code', 'data']).length > 0;
  }

  /** Whether defaults, an override or a collector may give the attribute to a resource that leaves it out. */
  mayBeOverridden(type: string, name: string): boolean {
    return [type, 'resource'].some(
      (owner) => this.corpus.isOverridden(`${owner}::${name}`) || this.corpus.isOverridden(`${owner}::*`),
    );
  }

  /** In a module on its own, a hash of attributes comes from its users, who are no part of the project. */
  private namesFor(name: string): string[] {
    return this.corpus.layout.isLibrary ? [name] : [name, '*'];
  }

  private hasAttribute(type: string, name: string): boolean {
    return this.namesFor(name).some((one) => this.corpus.mentions('attribute', `${type}::${one}`, ['code']).length > 0);
  }
}
