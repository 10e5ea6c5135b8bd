// What a test can ask of a catalog.
import type { RelationshipGraph } from '../catalog/graph.js';
import type { Compiled, Outcome } from '../compiler/compile.js';
import type { Project } from '../compiler/project.js';
import type { Plan } from '../emit/plan.js';
import { entryAt } from '../emit/planned-file.js';
import { planForProject } from '../emit/project-plan.js';
import { Assertions, failure } from '../testing/kit/assertions.js';
import { Scrubber, snapshotOf } from '../testing/kit/snapshot.js';
import type { Vocabulary } from '../testing/kit/vocabulary.js';
import { hideSecrets, REDACTED } from '../text/secrets.js';
import { ResourceReference } from '../values/reference.js';
import type { Hash } from '../values/value.js';
import { publicCatalog } from './catalog.js';
import { publicly } from './compile-error.js';
import { succeeded } from './project.js';
import type { TestCatalog } from './testing.js';

interface Checked extends Compiled {
  readonly graph: RelationshipGraph;
  readonly vocabulary: Vocabulary;
}

function machineFolders({ options, environment }: Project): Map<string, string> {
  const modules = environment.modules.map(({ directory, name }): [string, string] => [directory, `<module ${name}>`]);
  const modulepath = (options.modulepath ?? []).map((folder): [string, string] => [folder, '<modulepath>']);
  return new Map([[options.directory ?? '/', '<project>'], ...modulepath, ...modules]);
}

/** @internal */
export function testCatalog(project: Project, outcome: Outcome<Checked>, facts: Hash): TestCatalog {
  const { catalog, exported, graph, vocabulary } = succeeded(outcome);
  const { secrets, logs } = outcome;
  const scrubber = new Scrubber(secrets, machineFolders(project));
  const assertions = new Assertions(catalog.resources, graph, scrubber, vocabulary);
  const data = publicCatalog({ catalog, exported }, logs);
  const plans = new Map<boolean, Plan>();
  const textAt = (path: string, showSecrets: boolean): string => {
    const plan =
      plans.get(showSecrets) ?? publicly(() => planForProject(project, { catalog, facts, secrets }, { showSecrets }));
    plans.set(showSecrets, plan);
    const entry = publicly(() => entryAt(plan, path));
    if (entry?.kind === 'file') return entry.content.toString();
    throw failure(`No file would be written at ${path}. \`pupc emit\` says what it leaves out, and why.`);
  };
  return {
    ...data,
    resource(type, title) {
      const found = data.resource(type, title);
      if (!found) vocabulary.assertKnown(new ResourceReference(type.toLowerCase(), title));
      return found;
    },
    assertResource: (reference, parameters) => assertions.resource(reference, parameters),
    assertNoResource: (reference) => assertions.noResource(reference),
    assertOrder: (...references) => assertions.order(references),
    assertRefreshes: (changed, refreshed) => assertions.refreshes(changed, refreshed),
    snapshot: () => snapshotOf(catalog, exported, scrubber),
    fileText(path, { showSecrets = false } = {}) {
      const emitted = textAt(path, showSecrets);
      if (emitted.trim() !== REDACTED || showSecrets) return emitted;
      // A test that the file lacks some line would pass on the placeholder alone.
      const whole = textAt(path, true).trim();
      const isShortPart = (one: string): boolean =>
        one !== whole && one.trim() !== '' && hideSecrets(one, [one]) === one;
      if (![...secrets].some((one) => isShortPart(one) && whole.includes(one))) return emitted;
      const advice = 'Give the test a longer secret, or pass { showSecrets: true }.';
      throw failure(`${path} holds a secret that is too short to hide by itself. ${advice}`);
    },
  };
}
