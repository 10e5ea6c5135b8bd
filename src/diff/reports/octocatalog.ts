// octocatalog-diff's JSON.
import { signOf, structureOf } from '../compare/ignore.js';
import type { Json, NodeResult, Report, ResourceDetail, WholeResource } from '../report.js';

export function octocatalogReport(report: Report, nodes: readonly NodeResult[]): object {
  const diff = nodes.flatMap(({ name, detail }) =>
    (detail?.resources ?? []).flatMap(entriesOf).map((entry) => (nodes.length > 1 ? { node: name, ...entry } : entry)),
  );
  const failed = nodes.flatMap(({ name, status, failures = [] }) =>
    status === 'fixed' ? [] : failures.map(({ message }) => ({ node: name, message })),
  );
  const [errors, { unproved }] = [[...report.errors, ...failed], report];
  return { diff, ...(errors.length > 0 && { errors }), ...(unproved.length > 0 && { unproved }) };
}

function entriesOf({ change, attributes, old, new: current }: ResourceDetail): Record<string, Json>[] {
  const { type, exported = false } = change;
  const title = (current ?? old)?.name ?? change.title;
  const location = (side: WholeResource | undefined): Json =>
    side ? { file: side.file ?? null, line: side.line ?? null } : null;
  const entry = (
    sign: string,
    structure: string[],
    was: Json | undefined,
    is: Json | undefined,
  ): Record<string, Json> => ({
    diff_type: sign,
    type,
    title,
    structure,
    old_value: was ?? null,
    new_value: is ?? null,
    old_file: old?.file ?? null,
    old_line: old?.line ?? null,
    new_file: current?.file ?? null,
    new_line: current?.line ?? null,
    old_location: location(old),
    new_location: location(current),
    ...(exported && { exported }),
  });
  if (old && current) return attributes.map((one) => entry(signOf(one), structureOf(one.path), one.old, one.new));
  const [was, is] = [old, current].map(
    (side) => side && { type, title, tags: side.tags, exported, parameters: side.parameters },
  );
  return [entry(old ? '-' : '+', [], was, is)];
}
