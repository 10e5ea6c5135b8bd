import { PupcError } from '../base/errors.js';
import { referenceOf } from '../catalog/catalog.js';
import { nameOf } from '../catalog/graph.js';
import type { Entry } from './entries.js';
import type { Plan } from './plan.js';
import { Skip } from './skip.js';
import { Tree } from './tree.js';

/** The entry that a path of the machine leads to, through any links. */
export function entryAt({ entries, onMachine }: Plan, path: string): Entry | undefined {
  const direct = entries.get(path);
  if (direct && direct.kind !== 'link') return direct;
  try {
    if (onMachine) return onMachine(path);
    const links = new Tree();
    for (const entry of entries.values())
      if (entry.kind === 'link') links.put(entry.path, 'link').target = entry.target;
    return entries.get(links.resolve(path, true));
  } catch (thrown) {
    throw thrown instanceof Skip ? new PupcError(thrown.reason, { kind: 'input' }) : thrown;
  }
}

/** Throws, with the reason, where the plan has no file at the path. */
export function plannedFile(plan: Plan, path: string): Entry {
  const entry = entryAt(plan, path);
  const failed = plan.skipped.some(({ kind, resource }) => kind === 'fails' && resource === entry?.resources[0]);
  if (entry?.kind === 'file' && !failed) return entry;
  const target = plan.entries.get(path)?.target;
  const skip = plan.skipped.find(
    ({ resource }) => nameOf(resource) === path || resource.parameters.get('path') === path,
  );
  let message = `The catalog makes no file at ${path}`;
  if (entry?.kind === 'directory') message = `${path} is a directory`;
  else if (target !== undefined) message = `${path} is a link to ${target}, which the catalog does not make`;
  else if (skip) message = plan.hide(`${referenceOf(skip.resource)} is skipped: ${skip.reason}`);
  throw new PupcError(message, { kind: 'input', hint: '--dry-run lists every path.' });
}
