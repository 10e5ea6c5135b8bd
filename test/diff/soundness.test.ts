import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CatalogComparer } from '../../src/diff/compare/compare.js';
import { SourceReader } from '../../src/diff/compare/contents.js';
import { planForProject } from '../../src/emit/project-plan.js';
import { openProject } from '../../src/system/machine.js';
import { scratch } from '../cli/run.js';
import { manifestOf, PAIRS, writeServed } from './pairs.js';

const TYPES = {
  'modules/m/lib/puppet/type/concat_file.rb': 'Puppet::Type.newtype(:concat_file) { newparam(:path, namevar: true) }',
  'modules/m/lib/puppet/type/concat_fragment.rb':
    'Puppet::Type.newtype(:concat_fragment) { %i[name target content source order].each { |p| newparam(p) } }',
};

/** Undefined where Puppet would refuse the catalog. */
function sideOf(repository) {
  const directory = scratch({ ...TYPES, 'manifests/site.pp': manifestOf(repository, '/srv') });
  writeServed(repository, `${directory}/modules/m/files`);
  const project = openProject({ directory });
  const outcome = project.compile(project.requestFor({}));
  if (outcome.error) return undefined;
  const { sources } = new SourceReader(project.environment).read(outcome.catalog.resources);
  try {
    const { entries } = planForProject(project, outcome);
    const tree = Array.from(entries.values(), ({ path, kind, mode, target, content }) => [
      path,
      kind,
      mode,
      target,
      String(content),
    ]);
    return { catalog: outcome.catalog, sources, tree: JSON.stringify(tree) };
  } catch (error) {
    if (/dependency cycle/.test(error.message)) return undefined;
    throw error;
  }
}

test.skipIf(process.platform === 'win32')('wherever emit gives another tree, a diff finds a change', () => {
  const seen = { differing: 0, passed: 0 };
  const property = fc.property(PAIRS, (pair) => {
    const [from, to] = pair.map(sideOf);
    if (!from || !to) return;
    const { changes } = new CatalogComparer({ filters: ['AbsentFile'] }).compare(from, to);
    const isPassed = changes.every(({ indirect }) => indirect);
    seen.passed += Number(isPassed);
    seen.differing += Number(from.tree !== to.tree);
    if (isPassed) expect(to.tree, pair.map((one) => manifestOf(one, '/srv')).join('\n---\n')).toBe(from.tree);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.PUPC_TEST_RUNS ?? 200), endOnFailure: true });
  expect(Math.min(seen.differing, seen.passed)).toBeGreaterThan(15);
});
