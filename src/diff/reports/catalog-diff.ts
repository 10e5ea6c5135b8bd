// puppet-catalog_diff's report, which its viewer reads.
import type { Json, NodeDetail, NodeResult, Report, ResourceDetail } from '../report.js';

const MOST_LISTED = 10;

interface NodeReport {
  readonly [field: string]: Json;
  readonly node_percentage: number;
  readonly node_differences: number;
}

export function catalogDiffReport({ errors, unproved }: Report, nodes: readonly NodeResult[], date: Date): object {
  const reports = nodes.flatMap(({ name, detail }) => (detail ? [[name, nodeReport(detail)] as const] : []));
  const changed = reports.filter(([, report]) => report.node_differences > 0);
  const top = (field: 'node_percentage' | 'node_differences'): Json =>
    changed
      .toSorted(([, a], [, b]) => b[field] - a[field])
      .slice(0, MOST_LISTED)
      .map(([name, report]) => ({ [name]: report[field] }));
  const failed = nodes.filter(({ status }) => status.endsWith('broken'));
  const messages = failed.map(({ name, failures = [] }) => [name, failures.map(({ message }) => message).join('\n')]);
  return {
    ...Object.fromEntries(reports),
    total_percentage: reports.reduce((sum, [, report]) => sum + report.node_percentage, 0) / (reports.length || 1),
    with_changes: changed.length,
    most_changed: top('node_percentage'),
    most_differences: top('node_differences'),
    total_nodes: reports.length,
    date: date.toISOString(),
    all_changed_nodes: changed.map(([name]) => name),
    pull_output: {
      failed_nodes: Object.fromEntries(messages),
      failed_nodes_total: failed.length,
      compiled_nodes: reports.map(([name]) => name),
      compiled_nodes_total: reports.length,
      total_nodes: nodes.length,
      total_percentage: (100 * failed.length) / (nodes.length || 1),
      failed_to_compile_files: [],
      example_compile_errors: messages.slice(0, MOST_LISTED).map(([name, message]) => ({ [message]: name })),
      // The viewer takes any other key at the top for a node.
      ...(errors.length > 0 && { errors }),
      ...(unproved.length > 0 && { unproved }),
    },
  };
}

function nodeReport({ old, new: current, resources }: NodeDetail): NodeReport {
  const idOf = ({ change }: ResourceDetail): string =>
    `${change.exported ? '@@' : ''}${change.type.toLowerCase()}[${change.title}]`;
  const [added, removed, changed] = ['added', 'removed', 'changed'].map((action) =>
    resources.filter(({ change }) => change.action === action),
  );
  const byId = (pick: (resource: ResourceDetail) => Json | undefined): Json =>
    Object.fromEntries(changed.map((resource) => [idOf(resource), pick(resource)]).filter(([, value]) => value));
  const whole = (side: 'old' | 'new'): Json =>
    byId((one) => ({
      type: one.change.type.toLowerCase(),
      title: one.change.title,
      parameters: one[side]?.parameters ?? {},
    }));
  const differing = (side: 'old' | 'new'): Json =>
    byId((one) =>
      Object.fromEntries(one.attributes.map(({ path: [name] }) => [name, one[side]?.parameters[name] ?? null])),
    );
  const percent = (count: number, total: number): number => (100 * count) / (total || 1);
  const shares = [
    percent(added.length, current.resources),
    percent(removed.length, old.resources),
    percent(changed.length, current.resources),
  ];
  return {
    old_version: old.version,
    new_version: current.version,
    old_environment: old.environment,
    new_environment: current.environment,
    total_resources_in_old: old.resources,
    total_resources_in_new: current.resources,
    only_in_old: removed.map(idOf),
    only_in_new: added.map(idOf),
    differences_in_old: whole('old'),
    differences_in_new: whole('new'),
    differences_as_diff: byId(({ attributes }) =>
      attributes.flatMap(({ path, old: was, new: is }) => [
        ...(was === undefined ? [] : [`-\t     ${path.join('.')} => ${JSON.stringify(was)}`]),
        ...(is === undefined ? [] : [`+\t     ${path.join('.')} => ${JSON.stringify(is)}`]),
      ]),
    ),
    params_in_old: differing('old'),
    params_in_new: differing('new'),
    content_differences: byId(({ attributes }) =>
      attributes.map(({ path, diff }) => (path[0] === 'content' && diff) || '').join(''),
    ),
    // The misspelling is part of the format.
    catalag_percentage_added: shares[0].toFixed(2),
    catalog_percentage_removed: shares[1].toFixed(2),
    catalog_percentage_changed: shares[2].toFixed(2),
    added_and_removed_resources: `${added.length > 0 ? '+' : ''}${added.length} / ${-removed.length || 0}`,
    node_percentage: shares.reduce((sum, share) => sum + share) / 3,
    node_differences: resources.length,
  };
}
