import { RelationshipGraph } from '../catalog/graph.js';
import { type Compiled, type Outcome, publish } from '../compiler/compile.js';
import { hashOf, type ProjectOptions } from '../compiler/options.js';
import { evaluateNode } from '../compiler/phases.js';
import { Project } from '../compiler/project.js';
import { stubsOf } from '../compiler/stubs.js';
import { assertValid } from '../compiler/validate/index.js';
import type { Plan } from '../emit/plan.js';
import { entryAt } from '../emit/planned-file.js';
import { planForProject } from '../emit/project-plan.js';
import type { Stub } from '../evaluator/run.js';
import { withoutRoot } from '../syntax/names.js';
import { withAbsoluteFacts, withAbsolutePaths } from '../system/absolute-options.js';

import { openProject } from '../system/machine.js';
import { Assertions, failure } from '../testing/kit/assertions.js';
import { withInlineData } from '../testing/kit/inline-data.js';
import { Scrubber, snapshotOf } from '../testing/kit/snapshot.js';
import { fromPlain, type Plain, toPlain } from '../values/plain.js';
import { Hash } from '../values/value.js';
import { publicCatalog } from './catalog.js';
import { publicly } from './compile-error.js';
import { succeeded } from './project.js';
import type { TestCatalog, TestOptions } from './testing.js';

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

function machineFolders({ options, environment }: Project): Map<string, string> {
  const modules = environment.modules.map(({ directory, name }): [string, string] => [directory, `<module ${name}>`]);
  const modulepath = (options.modulepath ?? []).map((folder): [string, string] => [folder, '<modulepath>']);
  return new Map([[options.directory ?? '/', '<project>'], ...modulepath, ...modules]);
}

/** @internal */
export class TestCompiler {
  private readonly project: Project;

  constructor(private readonly defaults: Omit<ProjectOptions, 'stubs'> & TestOptions) {
    const stubs = resultsOnly(defaults.stubs);
    this.project = openProject(withAbsolutePaths({ ...defaults, directory: defaults.directory ?? '.', stubs }));
  }

  /** Without code, the site manifest runs. */
  compile(code: string | undefined, given: TestOptions): TestCatalog {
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
    const outcome = project.run({ ...request, stubs: stubsFor(project, options.stubs) }, (run, site, input) => {
      evaluateNode(run, site, input.node);
      const compiled = publish(run, input);
      const graph =
        options.validate === false ? new RelationshipGraph(compiled.catalog) : assertValid(run, compiled.catalog);
      return { ...compiled, graph };
    });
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

function testCatalog(
  project: Project,
  outcome: Outcome<Compiled & { graph: RelationshipGraph }>,
  facts: Hash,
): TestCatalog {
  const { catalog, exported, graph } = succeeded(outcome);
  const { secrets, logs } = outcome;
  const scrubber = new Scrubber(secrets, machineFolders(project));
  const assertions = new Assertions(catalog.resources, graph, scrubber);
  const plans = new Map<boolean, Plan>();
  return {
    ...publicCatalog({ catalog, exported }, logs),
    assertResource: (reference, parameters) => assertions.resource(reference, parameters),
    assertNoResource: (reference) => assertions.noResource(reference),
    assertOrder: (...references) => assertions.order(references),
    assertRefreshes: (changed, refreshed) => assertions.refreshes(changed, refreshed),
    snapshot: () => snapshotOf(catalog, exported, scrubber),
    fileText(path, { showSecrets = false } = {}) {
      const plan =
        plans.get(showSecrets) ?? publicly(() => planForProject(project, { catalog, facts, secrets }, { showSecrets }));
      plans.set(showSecrets, plan);
      const entry = publicly(() => entryAt(plan, path));
      if (entry?.kind === 'file') return entry.content.toString();
      throw failure(`No file would be written at ${path}. \`pupc emit\` says what it leaves out, and why.`);
    },
  };
}
