import { RelationshipGraph } from '../catalog/graph.js';
import { publish } from '../compiler/compile.js';
import { hashOf, type ProjectOptions } from '../compiler/options.js';
import { evaluateNode } from '../compiler/phases.js';
import { Project } from '../compiler/project.js';
import { stubsOf } from '../compiler/stubs.js';
import { assertValid } from '../compiler/validate/index.js';
import type { Stub } from '../evaluator/run.js';
import { withoutRoot } from '../syntax/names.js';
import { withAbsoluteFacts, withAbsolutePaths } from '../system/absolute-options.js';
import { openProject, realMachine } from '../system/machine.js';
import { currentTestFile } from '../system/test-journal.js';
import { withInlineData } from '../testing/kit/inline-data.js';
import { MissingFacts } from '../testing/kit/missing-facts.js';
import { Vocabulary } from '../testing/kit/vocabulary.js';
import { fromPlain, type Plain, toPlain } from '../values/plain.js';
import { Hash } from '../values/value.js';
import { CompileError } from './compile-error.js';
import type { TestCatalog, TestOptions } from './testing.js';
import { testCatalog } from './testing-catalog.js';
import { TestObserver } from './testing-observer.js';

function stubsFor(project: Project, given: TestOptions['stubs'] = {}): Map<string, Stub> {
  const stubs = stubsOf(project.options);
  for (const [name, stub] of Object.entries(given)) {
    stubs.set(withoutRoot(name), (args) => fromPlain(typeof stub === 'function' ? stub(...args.map(toPlain)) : stub));
  }
  return stubs;
}

function resultsOnly(stubs: TestOptions['stubs'] = {}): Record<string, Plain> {
  return Object.fromEntries(
    Object.entries(stubs).filter((entry): entry is [string, Plain] => typeof entry[1] !== 'function'),
  );
}

/** @internal */
export class TestCompiler {
  private readonly project: Project;
  private readonly observer: TestObserver | undefined;

  constructor(private readonly defaults: Omit<ProjectOptions, 'stubs'> & TestOptions) {
    const stubs = resultsOnly(defaults.stubs);
    const options = withAbsolutePaths({ ...defaults, directory: defaults.directory ?? '.', stubs });
    this.observer = currentTestFile() ? new TestObserver(options.directory ?? '/') : undefined;
    this.project = this.observed(() => openProject(options, realMachine(this.observer?.files)));
  }

  /** Without code, the site manifest runs. */
  compile(code: string | undefined, given: TestOptions): TestCatalog {
    const catalog = this.observed(() => this.compileNow(code, given));
    return { ...catalog, fileText: (path, options) => this.observed(() => catalog.fileText(path, options)) };
  }

  private observed<T>(work: () => T): T {
    try {
      return work();
    } finally {
      this.observer?.report();
    }
  }

  private compileNow(code: string | undefined, given: TestOptions): TestCatalog {
    const options = this.withDefaults(given);
    const { node, facts, os, factOverrides, trustedExtensions, preCondition } = options;
    const project = this.projectFor(options);
    const request = project.requestFor(
      withAbsoluteFacts({
        node,
        os,
        factOverrides,
        trustedExtensions,
        facts,
        code: code === undefined ? undefined : `${preCondition ? `${preCondition}\n` : ''}${code}\n`,
      }),
    );
    const missing = new MissingFacts(request.node.facts);
    const stubs = stubsFor(project, options.stubs);
    const outcome = project.run({ ...request, stubs, onStep: this.observer?.steps.onStep }, (run, site, input) => {
      missing.watch(run);
      evaluateNode(run, site, input.node);
      const compiled = publish(run, input);
      const graph =
        options.validate === false ? new RelationshipGraph(compiled.catalog) : assertValid(run, compiled.catalog);
      return { ...compiled, graph, vocabulary: new Vocabulary(run) };
    });
    if (outcome.error) {
      const error = new CompileError(outcome.error, outcome.secrets);
      // A runner shows the message alone.
      error.message = [error.message, missing.causeOf(outcome.error)].filter(Boolean).join('\n');
      throw error;
    }
    return testCatalog(project, outcome, request.node.facts);
  }

  /** Hashes merge by key. Default facts give way to those that an inventory has for the node. */
  private withDefaults(given: TestOptions): TestOptions {
    const { defaults } = this;
    const merged = new Map<string, unknown>(Object.entries(defaults));
    const { node = defaults.node, nodes = defaults.nodes } = given;
    if (node !== undefined && (nodes ? Object.hasOwn(nodes, node) : this.project.nodes.isInInventory(node))) {
      merged.delete('os');
      merged.delete('facts');
    }
    const isHash = (value: unknown): value is object => typeof value === 'object' && value !== null;
    const entries = (hash: object): [unknown, unknown][] => (hash instanceof Map ? [...hash] : Object.entries(hash));
    for (const [name, value] of Object.entries(given)) {
      const below = merged.get(name);
      if (isHash(value) && isHash(below)) merged.set(name, Object.fromEntries([...entries(below), ...entries(value)]));
      else if (value !== undefined) merged.set(name, value);
    }
    return Object.fromEntries(merged);
  }

  private projectFor(given: TestOptions): Project {
    const { project } = this;
    if (!given.hiera && !given.nodes) return project;
    const { options, files } = withInlineData(project.options, project.machine.files, given);
    const stubs = new Hash([...hashOf(options.stubs), ...hashOf(resultsOnly(given.stubs))]);
    return new Project({ ...options, stubs }, { ...project.machine, files });
  }
}
