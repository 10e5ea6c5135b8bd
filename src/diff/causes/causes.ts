// Names the edited lines behind each change of a report. A trace costs a compile or two, so few nodes are traced.
import { quietly } from '../../base/errors.js';
import type { Cause, Change, Group, NodeResult, Report } from '../report.js';
import type { Pair } from '../run/node-differ.js';
import type { CodeSide } from '../sides/side.js';
import { Edits } from './edits.js';
import { NodeCauses, type Sides } from './node-causes.js';

const FEWEST_TRACED = 10;
const NODES_PER_TRACE = 20;
const MOST_CHANGES = 500;
const MOST_CAUSES = 3;

/** A change of a group, with the nodes for which it is not yet explained. */
interface Open {
  readonly change: Change;
  readonly causes: Map<string, Cause>;
  nodes: readonly NodeResult[];
}

export function withCauses(
  report: Report,
  nodes: readonly NodeResult[],
  sides: Pair<CodeSide>,
  root: string,
  now: number,
): Report {
  const both: Sides = { sides, root, now, edits: new Edits(sides, root) };
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const edited = ({ nodes: names }: Group): NodeResult[] =>
    names.flatMap((name) => byName.get(name) ?? []).filter(({ changedFiles }) => changedFiles.length > 0);
  const opened = report.groups.map((group) => {
    const members = edited(group);
    return group.changes.map((change): Open => ({ change, causes: new Map(), nodes: members }));
  });
  const open = opened
    .flat()
    .toSorted((a, b) => Number(!!a.change.indirect) - Number(!!b.change.indirect))
    .slice(0, MOST_CHANGES);
  for (let left = Math.max(FEWEST_TRACED, nodes.length / NODES_PER_TRACE); left > 0; left--) {
    const node = open.find((one) => one.nodes.length > 0)?.nodes[0];
    if (!node) break;
    explain(open, new NodeCauses(both, node), both.edits);
  }
  const explained = ({ change, causes }: Open): Change =>
    causes.size > 0 ? { ...change, causes: [...causes.values()].slice(0, MOST_CAUSES) } : change;
  return { ...report, groups: report.groups.map((group, at) => ({ ...group, changes: opened[at].map(explained) })) };
}

function explain(open: readonly Open[], traced: NodeCauses, edits: Edits): void {
  const { node } = traced;
  const isAlike = ({ changedFiles }: NodeResult): boolean => String(changedFiles) === String(node.changedFiles);
  const bySite = new Map<string, Cause[]>();
  const settle = (one: Open, causes: readonly Cause[]): void => {
    for (const cause of causes) one.causes.set(JSON.stringify(cause), cause);
    // A node that did not read the edited file has the same change for another reason.
    const isExplained = (other: NodeResult): boolean =>
      causes.length === 0 || causes.some(({ file }) => other.changedFiles.includes(file));
    one.nodes = one.causes.size >= MOST_CAUSES ? [] : one.nodes.filter((other) => !isExplained(other));
  };
  for (const one of open.filter(({ nodes }) => nodes.includes(node))) {
    const own = ownChange(node, one.change);
    const causes =
      (own && quietly(() => traced.both.sides[1].withinLimit('Tracing', () => traced.causesOf(own)))) ?? [];
    bySite.set(siteOf(one.change), causes);
    settle(one, causes);
  }
  // After a single edit, nodes that differ only in the value that it gives them need no trace of their own.
  if (edits.countIn(node.changedFiles) !== 1) return;
  for (const one of open) {
    const causes = one.nodes.length > 0 && one.nodes.every(isAlike) ? bySite.get(siteOf(one.change)) : undefined;
    if (causes) settle(one, causes);
  }
}

function siteOf({ action, type, file, line, attributes }: Change): string {
  return JSON.stringify([action, type, file, line, attributes.map(({ path }) => path[0])]);
}

/** A group's change may have placeholders for the node's name, and another node's line numbers. */
function ownChange({ name, changes }: NodeResult, shared: Change): Change | undefined {
  const title = shared.title.replaceAll('<certname>', name).replaceAll('<hostname>', name.split('.')[0]);
  return changes.find(
    (one) =>
      one.type === shared.type && !one.exported === !shared.exported && [title, shared.title].includes(one.title),
  );
}
