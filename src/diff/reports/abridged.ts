// What a reviewer is shown without --verbose: each change to a machine, once.
import { changedLinesOf } from '../grouping.js';
import type { AttributeChange, Change, Report } from '../report.js';

export function abridged(report: Report): Report {
  const groups = report.groups.map((group) => ({ ...group, changes: abridgedChanges(group.changes) }));
  return { ...report, groups: groups.filter(({ changes }) => changes.length > 0) };
}

/** One template is often behind many files of a node. */
function abridgedChanges(changes: readonly Change[]): Change[] {
  const shown = new Set<string>();
  const once = (attribute: AttributeChange): AttributeChange => {
    const lines = changedLinesOf(attribute);
    const isRepeated = lines !== undefined && shown.size === shown.add(lines).size;
    return isRepeated ? { path: attribute.path, note: 'repeated' } : attribute;
  };
  return changes
    .filter(({ indirect }) => !indirect)
    .map((change) => {
      const attributes = change.attributes.filter(({ indirect }) => !indirect);
      return { ...change, attributes: attributes.map(once) };
    });
}
