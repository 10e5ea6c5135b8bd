// The verdicts on a fleet, by cause.
import { appendTo } from '../../base/tables.js';
import { VERSION } from '../../base/version.js';
import { counted, listOfNames } from '../../base/wording.js';
import { share } from '../grouping.js';
import { detailLines, visible } from '../reports/wording.js';
import { type Finding, type NodeVerdict, VERDICTS } from './verdict.js';

export const VERIFY_FORMATS = ['text', 'markdown', 'json'] as const;

const MOST_LINES = 30;
const WIDEST_LINE = 200;

/** The example is the first node's, and `count` is over all the nodes. */
export interface Cause extends Finding {
  readonly status: NodeVerdict['status'];
  readonly nodes: readonly string[];
  readonly invented: readonly string[];
}

export interface Verification {
  readonly version: 1;
  readonly pupc: string;
  readonly commit: string | undefined;
  readonly summary: Readonly<Record<string, number>>;
  readonly nodes: readonly (Pick<NodeVerdict, 'name' | 'status' | 'origin'> & { readonly agrees: boolean })[];
  readonly causes: readonly Cause[];
  readonly notes: readonly string[];
}

function causesOf(verdicts: readonly NodeVerdict[], status: NodeVerdict['status']): Cause[] {
  const own = verdicts.filter((verdict) => verdict.status === status);
  const entries = own.flatMap(({ name, findings }) => findings.map((finding) => ({ name, finding })));
  const byName = new Map(own.map((verdict) => [verdict.name, verdict]));
  const keyed = entries.map(({ name, finding }) => ({
    item: { cause: finding.cause, place: finding.place },
    nodes: [name],
  }));
  return share(keyed, (item) => JSON.stringify(item))
    .map(({ item, nodes: repeated }): Cause => {
      const nodes = [...new Set(repeated)];
      const findings = nodes.flatMap((name) =>
        (byName.get(name) as NodeVerdict).findings.filter(
          ({ cause, place }) => cause.startsWith('pupc stops') || (cause === item.cause && place === item.place),
        ),
      );
      const count = findings.reduce((sum, finding) => sum + finding.count, 0);
      return { ...findings[0], ...item, count, status, nodes, invented: byName.get(nodes[0])?.invented ?? [] };
    })
    .sort((a, b) => b.nodes.length - a.nodes.length);
}

export function buildVerification(
  verdicts: readonly NodeVerdict[],
  commit: string | undefined,
  notes: readonly string[],
): Verification {
  const undated = verdicts.filter(({ status, namesCommit }) => status === 'different' && !(namesCommit && commit));
  const doubt = commit
    ? 'their catalogs name no commit. Have config_version print it.'
    : 'the code is not in git. Name its commit with --commit.';
  return {
    version: 1,
    pupc: VERSION,
    commit,
    summary: Object.fromEntries(
      VERDICTS.map((status) => [status, verdicts.filter((one) => one.status === status).length]),
    ),
    nodes: verdicts.map(({ name, status, origin, findings }) => ({
      name,
      status,
      origin,
      agrees: findings.length === 0,
    })),
    causes: [...causesOf(verdicts, 'different'), ...causesOf(verdicts, 'unsupported')],
    notes: [
      ...notes,
      ...(undated.length > 0 ? [`Of the nodes that differ, ${undated.length} may be stale: ${doubt}`] : []),
    ],
  };
}

function causeLines({ status, cause, place, nodes, resource, attribute, count, hint, invented }: Cause): string[] {
  const change = {
    action: 'changed',
    type: '',
    title: '',
    restarts: [],
    attributes: attribute ? [attribute] : [],
  } as const;
  const values = detailLines(change).map(
    ({ sign, text }) => `  ${sign === '@' ? ' ' : sign} ${text.slice(0, WIDEST_LINE)}`,
  );
  const others = count > 1 ? `, and ${count - 1} more` : '';
  const facts = [
    ...(place ? [`at ${place}`] : []),
    `on ${listOfNames(nodes, 5)}`,
    ...(resource ? [`in ${resource}${others}`] : []),
    ...(hint ? [`hint: ${hint}`] : []),
    ...invented.slice(0, 3).map((message) => `note: ${message}`),
  ];
  return [
    `${status}: ${visible(cause)}`,
    ...facts.map((line) => `  ${visible(line)}`),
    ...values.slice(0, MOST_LINES),
    ...(values.length > MOST_LINES ? [`  ... ${values.length - MOST_LINES} more lines`] : []),
    '',
  ];
}

function staleLines({ nodes }: Verification): string[] {
  const groups = new Map<string, string[]>();
  for (const { name, origin, agrees } of nodes.filter(({ status }) => status === 'stale')) {
    const heading = `stale: Puppet's catalog is from ${origin}, and ${agrees ? 'is equal all the same' : 'is not equal'}`;
    appendTo(groups, heading, name);
  }
  return [...groups].flatMap(([heading, names]) => [visible(heading), `  on ${visible(listOfNames(names, 5))}`, '']);
}

export function renderVerification(report: Verification, format: (typeof VERIFY_FORMATS)[number]): string {
  if (format === 'json') return `${JSON.stringify(report, null, 2)}\n`;
  const { summary, nodes, causes, notes, commit, pupc } = report;
  const counts = VERDICTS.flatMap((status) => (summary[status] > 0 ? `${summary[status]} ${status}` : []));
  const total = `${counted(nodes.length, 'node')}: ${counts.join(', ')}`;
  const body = [
    ...(causes.some(({ attribute }) => attribute)
      ? ["Lines with - are Puppet's, and lines with + are pupc's.", '']
      : []),
    ...causes.flatMap(causeLines),
    ...staleLines(report),
    ...notes.map((note) => `note: ${visible(note)}`),
  ];
  if (format === 'text') return `${[...body, total].join('\n')}\n`;
  const text = body.join('\n').trimEnd();
  const fence = (text.match(/`{3,}/g) ?? []).reduce(
    (longest, run) => (run.length < longest.length ? longest : `${run}\``),
    '```',
  );
  const heading = `### pupc verify\n\n${total}. pupc ${pupc}${commit ? `, on commit ${commit.slice(0, 10)}` : ''}.\n`;
  return text ? `${heading}\n${fence}text\n${text}\n${fence}\n` : heading;
}
