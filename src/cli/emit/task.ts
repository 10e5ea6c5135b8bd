// One node's part of `pupc emit`, which may run in a worker.

import { asPupcError, PupcError } from '../../base/errors.js';
import { referenceOf } from '../../catalog/catalog.js';
import { catalogFromJson } from '../../catalog/json.js';
import { isFragmentType } from '../../catalog/known-modules.js';
import type { LogEntry, Outcome } from '../../compiler/compile.js';
import type { Task } from '../../compiler/fleet/task.js';
import type { NodeOptions } from '../../compiler/options.js';
import type { Project } from '../../compiler/project.js';
import { secretsIn } from '../../emit/declared.js';
import type { SkipKind } from '../../emit/emitter.js';
import type { Entry } from '../../emit/entries.js';
import { manifestOf, manifestText } from '../../emit/manifest.js';
import type { TreeChanges } from '../../emit/manifest-format.js';
import { packageList } from '../../emit/packages.js';
import type { Plan } from '../../emit/plan.js';
import { plannedFile } from '../../emit/planned-file.js';
import { type NodeCatalog, planForProject, type TreeOptions } from '../../emit/project-plan.js';
import { type Tally, tallyOf } from '../../emit/tally.js';
import { isWithheld, tarMembers } from '../../emit/tar.js';
import { savedJsonSource } from '../../inventory/index.js';
import { openBase } from '../../system/tree/base.js';
import { nodeFolder } from '../../system/tree/fleet.js';
import { writeTree } from '../../system/tree/writer.js';
import { adviceOn } from '../advice.js';
import type { NodeReport } from '../summary.js';

export interface EmitSetup {
  readonly project: Project;
  readonly tree: TreeOptions;
  readonly base: string | undefined;
  readonly catalogFile: string | undefined;
  readonly out: string | undefined;
  /** Each node has a folder of its name, in `out` and in the archive. */
  readonly isMany: boolean;
  readonly wantsArchive: boolean;
  /** The time of the archive's members, and of new passwords. */
  readonly seconds: number;
  readonly listsPackages: boolean;
  readonly force: boolean;
  readonly print: string | undefined;
  readonly dryRun: boolean;
  readonly failOn: readonly SkipKind[];
}

export interface EmitReport extends NodeReport {
  readonly tally?: Tally;
  readonly changes?: TreeChanges | undefined;
  /** The printed file or packages, or the members of the archive. */
  readonly bytes?: Uint8Array | undefined;
}

const OUTCOMES: Partial<Record<SkipKind, string>> = {
  fails: 'would fail on the node',
  partly: 'is there only in part',
};

export const EMIT: Task<EmitSetup, NodeOptions, EmitReport> = {
  name: 'emit',
  nodeOf: ({ node }) => node,
  start: (setup) => (node) => {
    const { certname, ...outcome } = setup.catalogFile
      ? saved(setup.project, setup.catalogFile, node)
      : compiled(setup.project, node);
    const logs = [...outcome.logs];
    const report = { certname, logs, secrets: outcome.secrets };
    if (outcome.error) return { ...report, error: outcome.error };
    try {
      const base = setup.base === undefined ? undefined : openBase(setup.base, setup.seconds);
      const plan = planForProject(setup.project, outcome, setup.tree, base);
      if (setup.listsPackages) return { ...report, bytes: listed(plan, logs) };
      if (setup.print !== undefined) return { ...report, bytes: printed(plan, setup.print, logs) };
      logs.push(...warningsOf(plan, setup.failOn), ...(setup.wantsArchive ? warningsOfArchive(plan) : []));
      assertNoneSkipped(plan, setup.failOn);
      return { ...report, tally: tallyOf(plan), ...deliver(plan, certname, setup) };
    } catch (thrown) {
      return { ...report, error: asPupcError(thrown) };
    }
  },
};

type Loaded = Outcome<NodeCatalog> & { readonly certname: string };

function compiled(project: Project, node: NodeOptions): Loaded {
  const request = project.requestFor(node);
  const outcome = project.compile(request);
  const logs = [...outcome.logs, ...adviceOn(project, request, outcome.error)];
  return { ...outcome, logs, facts: request.node.facts, certname: request.node.name } as Loaded;
}

function saved(project: Project, path: string, node: NodeOptions): Loaded {
  const bytes = project.machine.files.read(path);
  if (!bytes) throw new PupcError(`There is no catalog at ${path}`, { kind: 'input' });
  const catalog = catalogFromJson(savedJsonSource(path, bytes));
  const name = node.node ?? catalog.name;
  const hasFacts = node.facts || node.os || project.nodes.isInInventory(name);
  const facts = hasFacts ? project.nodes.describe({ ...node, node: name }).facts : undefined;
  return { catalog, facts, certname: catalog.name, logs: [], secrets: new Set(secretsIn(catalog.resources)) };
}

function printed(plan: Plan, path: string, logs: LogEntry[]): Uint8Array {
  const { content, redacted, partial } = plannedFile(plan, path);
  if (redacted) logs.push({ level: 'warning', message: `${path} has placeholders for secrets (see --show-secrets)` });
  if (partial)
    logs.push({ level: 'warning', message: `${path} holds only the catalog's edits of a file from elsewhere` });
  return content;
}

function listed(plan: Plan, logs: LogEntry[]): Uint8Array {
  const { listed: names, others } = packageList(plan);
  if (others.length > 0)
    logs.push({ level: 'warning', message: `Not listed, since they take another command: ${others.join(', ')}` });
  return Buffer.from(names.map((name) => `${name}\n`).join(''));
}

function warningsOfArchive(plan: Plan): LogEntry[] {
  const paths = [...plan.entries.values()].flatMap((entry) => (isWithheld(plan, entry) ? entry.path : []));
  const message = `The archive leaves out the files that the catalog only edits, or would not replace (see --base): ${paths.join(', ')}`;
  return paths.length > 0 ? [{ level: 'warning', message }] : [];
}

/** A layer is meant to be the whole result, so what it lacks for no obvious reason gets a warning too. */
function warningsOf({ skipped, hide, onMachine }: Plan, failOn: readonly SkipKind[]): LogEntry[] {
  const warned: readonly SkipKind[] = onMachine ? ['fails', 'missing', 'partly'] : ['fails'];
  return skipped
    .filter(({ kind, resource }) => failOn.includes(kind) || (warned.includes(kind) && !isFragmentType(resource.type)))
    .map(({ resource, kind, reason }) => ({
      level: 'warning',
      message: hide(`${referenceOf(resource)} ${OUTCOMES[kind] ?? 'is skipped'}: ${reason}`),
      file: resource.file || undefined,
      line: resource.line,
    }));
}

function assertNoneSkipped({ skipped }: Plan, failOn: readonly SkipKind[]): void {
  const found = failOn.filter((wanted) => skipped.some(({ kind }) => kind === wanted));
  if (found.length > 0)
    throw new PupcError(`Resources were skipped, and --fail-on names their kind: ${found.join(', ')}`);
}

function deliver(plan: Plan, certname: string, setup: EmitSetup): Pick<EmitReport, 'changes' | 'bytes'> {
  const { project, out, isMany, dryRun } = setup;
  const manifest = manifestOf(plan, project.options.directory);
  const root = out !== undefined && isMany ? nodeFolder(out, certname) : out;
  const changes = root
    ? writeTree(root, plan.entries, manifest, setup)
    : changesOfMachine(dryRun ? [...plan.entries.values()] : []);
  if (!setup.wantsArchive || dryRun) return { changes };
  const folder = isMany ? nodeFolder(undefined, certname) : '';
  return { changes, bytes: tarMembers(plan, manifestText(manifest), setup.seconds, folder) };
}

/** What the entries would change in the base, or in an empty machine. */
function changesOfMachine(entries: readonly Entry[]): TreeChanges {
  return {
    created: entries.flatMap(({ path, inBase, removes }) => (inBase || removes ? [] : path)),
    updated: entries.flatMap(({ path, inBase }) => (inBase === 'other' ? path : [])),
    removed: entries.flatMap(({ removes }) => removes ?? []),
    leftAlone: [],
  };
}
