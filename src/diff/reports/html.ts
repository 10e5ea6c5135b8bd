// One page that needs nothing else. It reads without its script, which only searches and regroups.
import { createHash } from 'node:crypto';
import { listOfNames } from '../../base/wording.js';
import { type AttributeChange, type Change, NOTES, type Report, STATUSES, type Status } from '../report.js';
import { SCRIPT, STYLE } from './html-assets.js';
import {
  attributeName,
  causeText,
  countsOf,
  diffLines,
  ERRORS_HEADING,
  failureGroupsOf,
  failureHeading,
  failureLines,
  placeText,
  referenceText,
  SIGNS,
  theseNodes,
  throughText,
  UNPROVED_HEADING,
  unprovedDetails,
  valueText,
  visible,
} from './wording.js';

const NAMES_SHOWN = 6;
/** A longer change starts folded. */
const LONGEST_OPEN = 60;

interface Cell {
  readonly number?: number;
  readonly text: string;
  readonly kind: 'same' | 'old' | 'new';
}

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function htmlReport(report: Report): string {
  const allowed = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const tiles = Object.entries(STATUSES).map(([status, words]) => {
    const count = report.summary[status as Status];
    return `<li class="${count > 0 ? status : 'none'}"><b>${count}</b> ${words}</li>`;
  });
  const block = (kind: string, lines: readonly string[]): string =>
    `<pre class="item ${kind}">${escaped(lines.join('\n'))}</pre>`;
  const listing = (heading: string, blocks: readonly string[]): string[] =>
    blocks.length > 0 ? [`<section class="failures"><h2>${heading}</h2>\n${blocks.join('\n')}</section>`] : [];
  const failures = [
    ...listing(
      ERRORS_HEADING,
      report.errors.map((error) => block('broken', failureLines(error))),
    ),
    ...failureGroupsOf(report).map((group) =>
      section('failures', failureHeading(group), group, block(group.status, failureLines(group.failure))),
    ),
  ];
  const unproved = listing(
    UNPROVED_HEADING,
    report.unproved.map((one) =>
      block('changed', [visible(one.message), ...unprovedDetails(one, Number.POSITIVE_INFINITY)]),
    ),
  );
  const groups = report.groups.map((group) =>
    section(
      'changes',
      theseNodes(group.nodes),
      group,
      group.changes.map((change) => changeOf(change, group.nodes)).join('\n'),
    ),
  );
  const unchanged = report.nodes.filter(({ status }) => status === 'unchanged').map(({ name }) => name);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${allowed(STYLE)}; script-src ${allowed(SCRIPT)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pupc diff: ${countsOf(report)}</title>
<style>${STYLE}</style>
<header>
<h1>From <code>${escaped(visible(report.from))}</code> to <code>${escaped(visible(report.to))}</code></h1>
<ul>${tiles.join('')}</ul>
${report.warnings.map((warning) => `<p class="warning">${escaped(visible(warning))}</p>`).join('\n')}
</header>
<nav>
<input id="search" type="search" placeholder="Search nodes, resources, files and content" aria-label="Search">
<label>Group by <select id="grouping"><option value="nodes">nodes</option><option value="type">resource type</option><option value="file">manifest</option></select></label>
<output id="count"></output>
</nav>
<main>
${[...failures, ...groups].join('\n')}
<div id="regrouped"></div>
${unproved.join('')}
${unchanged.length > 0 ? `<details id="unchanged"><summary>${unchanged.length} unchanged</summary><p>${escaped(visible(unchanged.join(', ')))}</p></details>` : ''}
</main>
<script>${SCRIPT}</script>
</html>
`;
}

function section(
  kind: string,
  heading: string,
  group: { nodes: readonly string[]; changedFiles: readonly string[] },
  body: string,
): string {
  const { nodes, changedFiles } = group;
  const [few, all] = [NAMES_SHOWN, nodes.length].map((most) => escaped(visible(listOfNames(nodes, most))));
  const names = few === all ? `<p>${all}</p>` : `<details><summary>${few}</summary><p>${all}</p></details>`;
  const files = changedFiles.map((path) => `<code>${escaped(visible(path))}</code>`).join(' ');
  return `<section class="${kind}"><h2>${heading}</h2><div class="about">${names}${files && `<p>Changed files read: ${files}</p>`}</div>\n${body}</section>`;
}

function changeOf(change: Change, nodes: readonly string[]): string {
  const { action, type, file = '(no manifest)', attributes, restarts } = change;
  const rows = attributes.flatMap(rowsOf);
  const restart = restarts.map((service) => `<span class="restart">restarts ${escaped(visible(service))}</span>`);
  const who = nodes.length === 1 ? escaped(visible(nodes[0])) : `${nodes.length} nodes`;
  const summary = `<summary><b>${SIGNS[action]} ${escaped(referenceText(change))}</b> <span class="who">${who}</span> ${restart.join(' ')} <span class="place">${escaped(`${throughText(change)} ${placeText(change)} ${causeText(change)}`.trim())}</span></summary>`;
  const table =
    rows.length > 0 ? `<table><col class="number"><col><col class="number"><col>\n${rows.join('\n')}</table>` : '';
  return `<details class="item ${action}" data-type="${escaped(visible(type))}" data-file="${escaped(visible(file))}"${rows.length <= LONGEST_OPEN ? ' open' : ''}>${summary}${table}</details>`;
}

function rowsOf(attribute: AttributeChange): string[] {
  const { old, new: current, note } = attribute;
  const name = escaped(attributeName(attribute));
  const valueCell = (kind: Cell['kind'], value: typeof old): Cell | undefined =>
    value === undefined ? undefined : { kind, text: `${attributeName(attribute)}: ${valueText(value)}` };
  const rows =
    note || attribute.diff ? [`<tr><th colspan="4">${name}${note ? ` <i>${NOTES[note]}</i>` : ''}</th></tr>`] : [];
  if (old !== undefined || current !== undefined) rows.push(row(valueCell('old', old), valueCell('new', current)));
  let [oldAt, newAt] = [0, 0];
  const [olds, news]: Cell[][] = [[], []];
  const flush = (): void => {
    for (let at = 0; at < olds.length || at < news.length; at++) rows.push(row(olds[at], news[at]));
    olds.length = news.length = 0;
  };
  for (const [index, line] of diffLines(attribute).entries()) {
    const text = line.slice(1);
    if (line[0] === '-') olds.push({ kind: 'old', number: oldAt++, text });
    else if (line[0] === '+') news.push({ kind: 'new', number: newAt++, text });
    else if (line[0] !== '\\') flush();
    if (line[0] === ' ')
      rows.push(row({ kind: 'same', number: oldAt++, text }, { kind: 'same', number: newAt++, text }));
    if (line[0] !== '@') continue;
    [oldAt, newAt] = Array.from(line.matchAll(/[-+](\d+)/g), ([, start]) => Number(start));
    if (index > 0) rows.push('<tr class="gap"><td colspan="4"></td></tr>');
  }
  flush();
  return rows;
}

/** Marks the part of a line between what it starts and ends with on both sides. */
function row(left: Cell | undefined, right: Cell | undefined): string {
  const [one, other] = [left, right].map((cell) => [...(cell?.text ?? '')]);
  const shortest = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < shortest && one[start] === other[start]) start++;
  while (end < shortest - start && one.at(-1 - end) === other.at(-1 - end)) end++;
  const cellOf = (cell: Cell | undefined, characters: string[]): string => {
    if (!cell) return '<td class="empty" colspan="2"></td>';
    const part = (from: number, to?: number): string => escaped(characters.slice(from, to).join(''));
    const cut = characters.length - end;
    const text =
      cell.kind === 'same' || start + end === 0
        ? part(0)
        : `${part(0, start)}<mark>${part(start, cut)}</mark>${part(cut)}`;
    return `<td class="number ${cell.kind}" data-line="${cell.number ?? ''}"></td><td class="${cell.kind}">${text}</td>`;
  };
  return `<tr>${cellOf(left, one)}${cellOf(right, other)}</tr>`;
}
