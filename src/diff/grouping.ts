// Puts the nodes that have the same change together.
import { PupcError } from '../base/errors.js';
import { compareStrings } from '../text/compare.js';
import {
  type AttributeChange,
  type Change,
  type Group,
  type NodeResult,
  type NodeSummary,
  REPORT_VERSION,
  type Report,
  STATUSES,
  type Status,
  type Unproved,
} from './report.js';

export type Heading = Pick<Report, 'from' | 'to' | 'shard' | 'warnings'> & Partial<Pick<Report, 'errors' | 'unproved'>>;

export interface Shared<T> {
  /** As the first of the nodes has it. */
  readonly item: T;
  readonly nodes: readonly string[];
}

const NOT_NAMED_AFTER_NODES: ReadonlySet<string> = new Set(['action', 'type', 'file', 'note', 'kind']);

/** A copy with `<certname>` and `<hostname>` in place of the node's own. */
function withoutName<T>(item: T, certname: string): T {
  const names = [certname, certname.split('.')[0]].map((name) => name.replace(/[^\w]/g, '\\$&'));
  const pattern = new RegExp(`(?<![A-Za-z0-9])(?:(${names[0]})|${names[1]})(?![A-Za-z0-9])`, 'g');
  const replace = (text: string): string => text.replace(pattern, (_, whole) => (whole ? '<certname>' : '<hostname>'));
  const copy = (value: unknown): unknown => {
    if (typeof value === 'string') return replace(value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(copy);
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([key, entry]) => (NOT_NAMED_AFTER_NODES.has(key) ? [key, entry] : [replace(key), copy(entry)])),
    );
  };
  return copy(item) as T;
}

/** Joins what is equal, and then what is equal but for the node's name. It can be given its own results again. */
export function share<T>(entries: Iterable<Shared<T>>, keyOf: (item: T) => string): Shared<T>[] {
  const join = (parts: Iterable<Shared<T>>, generalise: (part: Shared<T>) => T): Shared<T>[] => {
    const byKey = new Map<string, { first: Shared<T>; general: T; nodes: string[] }>();
    for (const part of parts) {
      const general = generalise(part);
      const key = keyOf(general);
      const known = byKey.get(key);
      if (known) known.nodes.push(...part.nodes);
      else byKey.set(key, { first: part, general, nodes: [...part.nodes] });
    }
    return Array.from(byKey.values(), ({ first, general, nodes }) =>
      nodes.length === first.nodes.length ? first : { item: general, nodes: [...new Set(nodes)].sort(compareStrings) },
    );
  };
  const exact = join(entries, ({ item }) => item);
  return join(exact, ({ item, nodes }) => (nodes.length === 1 ? withoutName(item, nodes[0]) : item));
}

export function changedLinesOf({ diff }: AttributeChange): string | undefined {
  return diff?.match(/^[-+].*/gm)?.join('\n');
}

/** The lines around a change, and its place in a file, differ between nodes without making it another change. */
function keyOfChange(change: Change): string {
  const attributes = change.attributes.map((one) => ({ ...one, diff: changedLinesOf(one) }));
  return JSON.stringify({ ...change, attributes, causes: undefined });
}

/** Says each thing once, with all the nodes that it is true of. */
function joinUnproved(entries: readonly Unproved[]): Unproved[] {
  const ofRun = new Map(entries.filter(({ nodes }) => !nodes).map((entry) => [JSON.stringify(entry), entry]));
  const ofNodes = entries.flatMap(({ nodes, ...item }) => (nodes ? { item, nodes } : []));
  return [...ofRun.values(), ...share(ofNodes, JSON.stringify).map(({ item, nodes }) => ({ ...item, nodes }))];
}

/** No shard can tell that a file is unread: it is, only where all of them say so. */
function unprovedOfAll(reports: readonly Report[]): Unproved[] {
  const [first, ...others] = reports.map(({ unproved }) => unproved.find(({ kind }) => kind === 'unread'));
  const unreadElsewhere = others.map((entry) => new Set(entry?.files));
  const files = first?.files?.filter((path) => unreadElsewhere.every((unread) => unread.has(path))) ?? [];
  const rest = reports.flatMap(({ unproved }) => unproved.filter(({ kind }) => kind !== 'unread'));
  return first && files.length > 0 ? [{ ...first, files }, ...rest] : rest;
}

function assemble(heading: Heading, summaries: readonly NodeSummary[], changes: Iterable<Shared<Change>>): Report {
  const nodes = summaries.toSorted((a, b) => compareStrings(a.name, b.name));
  const filesOf = new Map(nodes.map(({ name, changedFiles }) => [name, changedFiles]));
  const groups = new Map<string, Group & { changes: Change[] }>();
  for (const { item, nodes: names } of share(changes, keyOfChange)) {
    const key = names.join('\0');
    const changedFiles = (): string[] => [...new Set(names.flatMap((name) => filesOf.get(name) ?? []))].sort();
    const group = groups.get(key) ?? { nodes: names, changedFiles: changedFiles(), changes: [] };
    groups.set(key, group);
    group.changes.push(item);
  }
  for (const group of groups.values())
    group.changes.sort((a, b) => compareStrings(a.type, b.type) || compareStrings(a.title, b.title));
  const counts = Object.keys(STATUSES).map((status) => [status, nodes.filter((node) => node.status === status).length]);
  const { from, to, shard, warnings, errors = [], unproved = [] } = heading;
  return {
    version: REPORT_VERSION,
    from,
    to,
    shard,
    summary: Object.fromEntries(counts) as Record<Status, number>,
    warnings,
    errors: [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()],
    unproved: joinUnproved(unproved),
    nodes,
    groups: [...groups]
      .sort(
        ([oneKey, one], [otherKey, other]) => other.nodes.length - one.nodes.length || compareStrings(oneKey, otherKey),
      )
      .map(([, group]) => group),
  };
}

export function buildReport(heading: Heading, results: readonly NodeResult[]): Report {
  const inOrder = results.toSorted((a, b) => compareStrings(a.name, b.name));
  const ofNodes = inOrder.flatMap(({ name, unproved }) => unproved.map((one) => ({ ...one, nodes: [name] })));
  return assemble(
    { ...heading, unproved: [...(heading.unproved ?? []), ...ofNodes] },
    inOrder.map(({ name, status, changedFiles, failures }) => ({ name, status, changedFiles, failures })),
    inOrder.flatMap(({ name, changes }) => changes.map((item) => ({ item, nodes: [name] }))),
  );
}

/** Throws unless the reports are of one diff, and none of its shards is missing. */
export function mergeReports(reports: readonly Report[]): Report {
  const refuse = (why: string): PupcError => new PupcError(`Cannot merge the reports: ${why}`, { kind: 'input' });
  const [{ from, to, shard }] = reports;
  const other = reports.find((one) => one.from !== from || one.to !== to);
  if (other) throw refuse(`one compares ${from} with ${to}, and another ${other.from} with ${other.to}`);
  if (reports.some((one) => one.shard?.count !== shard?.count))
    throw refuse('they were split into different numbers of shards');
  for (let index = 1; index <= (shard?.count ?? 0); index++)
    if (!reports.some((one) => one.shard?.index === index)) throw refuse(`shard ${index}/${shard?.count} is missing`);
  const nodes = reports.flatMap((one) => one.nodes);
  const seen = new Set<string>();
  for (const { name } of nodes) if (seen.size === seen.add(name).size) throw refuse(`${name} is in two of them`);
  if (nodes.length === 0) throw refuse('they hold no node');
  const changes = reports
    .flatMap(({ groups }) => groups)
    .sort((a, b) => compareStrings(a.nodes[0], b.nodes[0]))
    .flatMap((group) => group.changes.map((item) => ({ item, nodes: group.nodes })));
  const warnings = [...new Set(reports.flatMap((one) => one.warnings))];
  const errors = reports.flatMap((one) => one.errors);
  return assemble({ from, to, warnings, errors, unproved: unprovedOfAll(reports) }, nodes, changes);
}
