// `lookup --all`: the nodes, grouped by what they get for a key and by where that comes from.
import { entryOf } from '../../base/tables.js';
import { counted, listOfNames, printable } from '../../base/wording.js';
import type { Task } from '../../compiler/fleet/task.js';
import type { NodeOptions } from '../../compiler/options.js';
import type { Project } from '../../compiler/project.js';
import { STDOUT } from '../../system/streams.js';
import { type KeyUse, traceNode, usesOfKey } from '../../why/index.js';
import { showPath } from '../diagnostics.js';
import { runWithProgress, selectNodes } from '../fleet.js';
import { nodeOptionsOf } from '../options.js';
import { type NodeReport, reportSummary, reportsOf } from '../summary.js';
import type { LookupFlags } from './run.js';

interface Setup {
  readonly project: Project;
  readonly key: string;
  readonly showSecrets: boolean | undefined;
}

type Got = Omit<KeyUse, 'answer'> & { readonly value: string | undefined };

interface Report extends NodeReport {
  readonly uses?: readonly Got[];
}

interface Group extends Got {
  readonly nodes: string[];
}

const DECIDERS = { data: 'Hiera', declaration: 'a declaration', default: 'a default', classifier: 'the classifier' };
const NAMES_SHOWN = 4;

export const LOOKUP: Task<Setup, NodeOptions, Report> = {
  name: 'lookup',
  nodeOf: ({ node }) => node,
  start:
    ({ project, key, showSecrets }) =>
    (node) => {
      const request = project.requestFor(node);
      const { outcome, trace } = traceNode(project, request);
      const report = {
        certname: request.node.name,
        secrets: outcome.secrets,
        logs: outcome.logs.filter(({ isGuess }) => isGuess),
      };
      if (outcome.error || !trace) return { ...report, error: outcome.error };
      return {
        ...report,
        uses: usesOfKey(trace, key, { showSecrets }).map(({ answer, ...use }) => ({ ...use, value: answer.value })),
      };
    },
};

export async function lookUpAll(project: Project, key: string, flags: LookupFlags): Promise<void> {
  const certnames = await selectNodes(project, flags);
  const nodes = certnames.map((node) => ({ ...nodeOptionsOf(flags), node }));
  const results = await runWithProgress(
    'Tracing',
    LOOKUP,
    { project, key, showSecrets: flags.showSecrets },
    nodes,
    flags,
  );
  const groups = new Map<string, Group>();
  const neverAsk: string[] = [];
  const failed: string[] = [];
  for (const [at, certname] of certnames.entries()) {
    const uses = results[at].value?.uses;
    if (!uses?.length) (uses ? neverAsk : failed).push(certname);
    for (const use of uses ?? [])
      entryOf(groups, JSON.stringify([use.digest, use.decider, use.places]), () => ({ ...use, nodes: [] })).nodes.push(
        certname,
      );
  }
  const ordered = [...groups.values()].sort((a, b) => b.nodes.length - a.nodes.length);
  STDOUT.write(flags.format === 'json' ? asJson(key, ordered, neverAsk, failed) : printable(asText(ordered, neverAsk)));
  reportSummary('Traced', reportsOf(certnames, results));
}

function asText(groups: readonly Group[], neverAsk: readonly string[]): string {
  const blocks = groups.map(({ nodes, value, decider, places }) => {
    const lines = places.map(({ file, line }) => `${file ? showPath(file) : '(code)'}:${line}`);
    const source = `from ${DECIDERS[decider]}${lines.length > 0 ? ` at ${listOfNames(lines, NAMES_SHOWN)}` : ''}`;
    return `${counted(nodes.length, 'node')}: ${value}\n  ${source}\n  ${listOfNames(nodes, NAMES_SHOWN)}\n`;
  });
  const rest = `${counted(neverAsk.length, 'node')} never ${neverAsk.length === 1 ? 'asks' : 'ask'}\n`;
  return [...blocks, ...(neverAsk.length > 0 ? [rest] : [])].join('\n');
}

function asJson(key: string, groups: readonly Group[], neverAsk: readonly string[], failed: readonly string[]): string {
  const listed = groups.map(({ value, decider, places, nodes }) => ({
    value,
    source: decider,
    places: places.map(({ file, line }) => ({ file: file && showPath(file), line })),
    nodes,
  }));
  return `${JSON.stringify({ version: 1, key, groups: listed, neverAsk, failed }, undefined, 2)}\n`;
}
