import { resolve } from 'node:path';
import { manifestOf } from '../../src/emit/manifest.js';
import { planForProject } from '../../src/emit/project-plan.js';
import { absolutePath } from '../../src/system/disk.js';
import { openProject } from '../../src/system/machine.js';
import { openBase } from '../../src/system/tree/base.js';
import { writeTree } from '../../src/system/tree/writer.js';

export const project = openProject({
  directory: absolutePath('fixtures/emit'),
  modulepath: [absolutePath('fixtures/emit/types')],
});

export function compile(code, node = {}) {
  const request = project.requestFor({ code, ...node });
  const outcome = project.compile(request);
  if (outcome.error) throw outcome.error;
  return { ...outcome, facts: request.node.facts };
}

export function plan(code, options = {}, node = {}) {
  return planForProject(project, compile(code, node), options);
}

/** A layer over the files of a folder. */
export function layer(base, code, options = {}) {
  return planForProject(project, compile(code), options, openBase(base, 1_700_000_000));
}

export function write(code, root, options = {}, dryRun = false) {
  const planned = plan(code, options);
  return writeTree(resolve(root), planned.entries, manifestOf(planned, undefined), { dryRun, force: options.force });
}

export const textAt = ({ entries }, path) => entries.get(path)?.content.toString();
export const skipsOf = ({ skipped }) => skipped.map(({ resource, kind }) => `${kind} ${resource.title}`);
