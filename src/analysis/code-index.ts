import { MemoryFiles } from '../base/files.js';
import type { Environment } from '../environment/environment.js';
import { Analyses } from './inference/analyses.js';
import type { FileAnalysis, Joins } from './inference/analysis.js';
import { Annotations } from './project/annotations.js';
import { Corpus } from './project/corpus.js';
import { Definitions, definitionsIn } from './project/definitions.js';
import { Layout } from './project/layout.js';
import { Loader } from './project/loader.js';
import type { IndexSetup } from './project/setup.js';
import { Summaries } from './project/summaries.js';
import { Supplies } from './project/supplies.js';
import { Facts, TopScope } from './project/top-scope.js';
import type { Language, Summary } from './summary/summary.js';

/** Files that are read through their summaries alone, so that an edit leaves the project's layout as it is. */
const SELF_CONTAINED: ReadonlySet<Language | undefined> = new Set([
  'puppet',
  'epp',
  'erb',
  'data',
  'plan',
  'task',
  'stray',
]);

interface Reading {
  readonly summaries: Summaries;
  readonly joins: Joins;
  readonly analyses: Analyses;
}

/** The names, uses and types of a project. It evaluates no manifest, and reads each file when it is first needed. */
export class CodeIndex {
  /** Goes up with each change, so that a user of the index knows when to forget what it has worked out. */
  revision = 0;
  private readonly unsaved = new Map<string, string>();
  private reading: Reading;

  constructor(
    readonly setup: IndexSetup,
    environment: Environment = setup.open(setup.files),
  ) {
    this.reading = this.read(environment);
  }

  get joins(): Joins {
    return this.reading.joins;
  }

  get analyses(): Analyses {
    return this.reading.analyses;
  }

  get environment(): Environment {
    return this.joins.corpus.layout.environment;
  }

  /** Undefined for a file of no language that pupc knows. */
  summaryAt(path: string): Summary | undefined {
    return this.joins.corpus.summaryAt(path);
  }

  analysisAt(path: string): FileAnalysis | undefined {
    const summary = this.summaryAt(path);
    return summary && this.analyses.of(summary);
  }

  /** Puts text in place of a file's, or without text goes back to what is saved. The file need not exist. */
  update(path: string, text: string | undefined): void {
    const { joins, summaries } = this.reading;
    const { corpus } = joins;
    const isPlainEdit =
      this.environment.files.kind(path) === 'file' && SELF_CONTAINED.has(corpus.summaryAt(path)?.file.language);
    if (text === undefined) this.unsaved.delete(path);
    else this.unsaved.set(path, text);
    if (text === undefined || !isPlainEdit) return void this.refresh();
    const [before, after] = corpus.update(path) ?? [];
    const module = after?.file.module;
    joins.definitions.forget(module);
    const keepsTypes = before && after && typesIn(before) === typesIn(after);
    const loader = keepsTypes ? joins.loader : new Loader(corpus.layout, joins.definitions, this.setup);
    const annotations = keepsTypes ? joins.annotations : new Annotations(loader);
    const top = after?.file.place === 'site' ? new TopScope(corpus, joins.top.facts) : joins.top;
    const changed = { ...joins, loader, annotations, top };
    this.reading = { summaries, joins: changed, analyses: new Analyses(changed) };
    this.revision++;
  }

  /** After saved files have changed, come or gone. A file whose text is the same is not parsed again. */
  refresh(backToSaved: readonly string[] = []): void {
    const { setup, unsaved } = this;
    for (const path of backToSaved) unsaved.delete(path);
    const files = unsaved.size === 0 ? setup.files : new MemoryFiles(Object.fromEntries(unsaved), setup.files);
    this.reading = this.read(setup.open(files), this.reading.summaries.all);
    this.revision++;
  }

  private read(environment: Environment, earlier?: ReadonlyMap<string, Summary>): Reading {
    const { setup } = this;
    const layout = new Layout(environment, setup);
    const summaries = new Summaries(environment.files, this.unsaved, earlier);
    const corpus = new Corpus(layout, summaries);
    const definitions = new Definitions(corpus);
    const loader = new Loader(layout, definitions, setup);
    const facts = new Facts(setup);
    const joins: Joins = {
      corpus,
      definitions,
      loader,
      annotations: new Annotations(loader),
      supplies: new Supplies(corpus, definitions, setup, facts),
      top: new TopScope(corpus, facts),
      isStrict: setup.settings.strictVariables || setup.settings.strict === 'error',
    };
    return { summaries, joins, analyses: new Analyses(joins) };
  }
}

/** All that a file adds to the meaning of type names. */
function typesIn(summary: Summary): string {
  return definitionsIn(summary)
    .map(({ name, node }) =>
      node.kind === 'typeAlias' ? summary.source.text : node.kind === 'defineDefinition' ? name : '',
    )
    .join('\0');
}
