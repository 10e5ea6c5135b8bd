// The record of an emitted tree, at .pupc/manifest.json.
import { createHash } from 'node:crypto';
import { PupcError } from '../base/errors.js';
import { shortenPath } from '../base/paths.js';
import { type CatalogResource, referenceOf } from '../catalog/catalog.js';
import type { Entry } from './entries.js';
import type { Manifest, ManifestPath, ManifestResource, ManifestWanted } from './manifest-format.js';
import { showMode } from './modes.js';
import { OWN_FOLDER } from './paths.js';
import type { Plan } from './plan.js';
import type { Wanted } from './workspace.js';

export const MANIFEST_PATH = `${OWN_FOLDER}/manifest.json`;
const VERSION = 1;

export function digestOf(content: Uint8Array): string {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
}

/** A digest lets a short secret be guessed, so a manifest is as private as the most private of its files. */
export function hasPrivateDigests(entries: ReadonlyMap<string, Entry>): boolean {
  return [...entries.values()].some(({ kind, mode, redacted }) => kind === 'file' && !redacted && !(mode & 0o004));
}

/** Source files are named from `directory`, so that two checkouts give the same manifest. */
export function manifestOf(plan: Plan, directory: string | undefined): Manifest {
  const describe = (resource: CatalogResource): ManifestResource => ({
    resource: plan.hide(referenceOf(resource)),
    file: resource.file && directory ? shortenPath(directory, resource.file) : resource.file || undefined,
    line: resource.line,
  });
  const wanted = ({ resource, details }: Wanted): ManifestWanted => ({
    ...Object.fromEntries(Object.entries(details).map(([name, text]) => [name, text && plan.hide(text)])),
    ...describe(resource),
  });
  const pathOf = (entry: Entry): ManifestPath => {
    const { path, kind, owner, group, target, resources } = entry;
    return {
      path,
      kind,
      owner,
      group,
      mode: showMode(entry.mode),
      digest: kind === 'file' ? digestOf(entry.content) : undefined,
      target,
      redacted: entry.redacted || undefined,
      partial: entry.partial || undefined,
      removes: entry.removes,
      ...(resources.length > 0 && describe(resources[0])),
      others: resources.length > 1 ? resources.slice(1).map(describe) : undefined,
    };
  };
  return {
    version: VERSION,
    node: plan.node,
    environment: plan.environment,
    paths: Array.from(plan.entries.values(), pathOf),
    packages: plan.packages.map(wanted),
    services: plan.services.map(wanted),
    skipped: plan.skipped.map(({ resource, kind, reason }) => ({
      ...describe(resource),
      kind,
      reason: plan.hide(reason),
    })),
    withoutEffect: plan.withoutEffect.map(describe),
  };
}

/** JSON with a line for each item of a list, which suits grep and diff. */
export function manifestText(manifest: Manifest): string {
  const fields = Object.entries(manifest).map(([name, value]) => {
    const items = Array.isArray(value) ? value.map((item) => `\n    ${JSON.stringify(item)}`) : [];
    return `  "${name}": ${items.length > 0 ? `[${items.join(',')}\n  ]` : JSON.stringify(value)}`;
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}

/** The paths that an earlier run made, each as it left it. */
export function ownedPaths(text: string, file: string): Map<string, ManifestPath> {
  const refuse = (problem: string): never => {
    throw new PupcError(`${file} ${problem}`, {
      kind: 'input',
      hint: 'Without it pupc cannot tell its own files from yours. Write to an empty folder.',
    });
  };
  let manifest: Partial<Manifest> | null = null;
  try {
    manifest = JSON.parse(text);
  } catch {
    refuse('is not JSON');
  }
  if (manifest?.version !== VERSION) return refuse(`is not a manifest of version ${VERSION}`);
  const { paths, borrowed = [] } = manifest;
  if (!Array.isArray(paths) || !Array.isArray(borrowed) || paths.some((item) => typeof item?.path !== 'string'))
    return refuse('has no proper list of paths');
  const owned = new Map<string, ManifestPath>(paths.map((item) => [item.path, item]));
  for (const path of borrowed) owned.delete(path);
  return owned;
}
