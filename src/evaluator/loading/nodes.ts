// Which node definition a certname gets.
import { PupcError } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import { describePlace, lineOf } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import type { Expression, NodeDefinition, Program } from '../../syntax/index.js';
import { compileRegex, type RegexMatch } from '../../text/regex.js';
import { Definition } from '../definition.js';
import type { Run } from '../run.js';

interface NodeEntry {
  readonly name: string;
  readonly node: NodeDefinition;
  readonly pattern: string | undefined;
}

const LOOKAROUND_NAMES: Readonly<Record<string, string>> = {
  '(': 'LP',
  '?': 'QU',
  '<': 'LT',
  '>': 'GT',
  '!': 'EX',
  '=': 'EQ',
  ')': 'RP',
};

/** The title that Puppet makes up for a regular expression, which also becomes a tag. */
function nameOfPattern(pattern: string): string {
  const spelt = pattern
    .toLowerCase()
    .replace(/\(\?[^)]*\)/g, (group) => group.replace(/[(?<>!=)]/g, (sign) => LOOKAROUND_NAMES[sign]));
  return `__node_regexp__${spelt.replace(/[^-\w:.]/g, '').replace(/^\.+/, '')}`;
}

function entryOf(match: Expression, node: NodeDefinition): NodeEntry {
  if (match.kind === 'regex') return { name: nameOfPattern(match.pattern), node, pattern: match.pattern };
  return { name: match.kind === 'string' ? match.value.toLowerCase() : 'default', node, pattern: undefined };
}

/** Throws where a name is defined twice. */
export const nodesOf = oncePer((programs: readonly Program[]): ReadonlyMap<string, NodeEntry> => {
  const entries = new Map<string, NodeEntry>();
  const classes = new Map<string, Expression>();
  for (const node of programs.flatMap(({ definitions }) => definitions)) {
    const taken = (kind: string, name: string, earlier: Expression, refusal: string): PupcError =>
      new PupcError(`${kind} '${name}' is already defined ${describePlace(lineOf(earlier))}; ${refusal}`, {
        errorCode: 'redefinition',
        span: node,
        notes: [{ message: 'first defined here', span: earlier }],
      });
    if (node.kind === 'classDefinition') {
      const earlier = entries.get(node.name);
      if (earlier) throw taken('Node', node.name, earlier.node, 'cannot be redefined as a class');
      classes.set(node.name, node);
    }
    if (node.kind !== 'nodeDefinition') continue;
    for (const entry of node.matches.map((match) => entryOf(match, node))) {
      const [earlier, earlierClass] = [entries.get(entry.name), classes.get(entry.name)];
      if (earlier) throw taken('Node', entry.name, earlier.node, 'cannot redefine');
      if (earlierClass) throw taken('Class', entry.name, earlierClass, 'cannot be redefined as a node');
      entries.set(entry.name, entry);
    }
  }
  return entries;
});

function find(entries: ReadonlyMap<string, NodeEntry>, wanted: string): [NodeEntry, RegexMatch?] | undefined {
  const exact = entries.get(wanted);
  if (exact) return [exact];
  for (const entry of entries.values()) {
    const match = entry.pattern === undefined ? undefined : compileRegex(entry.pattern).match(wanted);
    if (match) return [entry, match];
  }
  return undefined;
}

/** Undefined where the site defines no nodes. */
export function chooseNode(run: Run, programs: readonly Program[]): Definition | undefined {
  const entries = nodesOf(programs);
  if (entries.size === 0) return undefined;
  const chosen = find(entries, run.nodeName.toLowerCase()) ?? find(entries, 'default');
  if (!chosen) {
    throw new PupcError(`Could not find node statement with name 'default' or '${run.nodeName}'`, {
      hint: spellingHint(run.nodeName, entries.keys()) ?? 'Name a node of the site manifest with --node.',
    });
  }
  // Puppet looks the node up again by its title in lower case, and so loses one whose title has capitals.
  const [{ node }] = chosen;
  const name = run.isOpenVox ? chosen[0].name.toLowerCase() : chosen[0].name;
  const found = name === name.toLowerCase() ? chosen : find(entries, name.toLowerCase());
  if (!found) {
    const hint =
      'Puppet 8.10 fails on a node whose regular expression has a group that starts with "(?". OpenVox does not.';
    throw new PupcError('Cannot find definition Node', { span: node, place: {}, hint });
  }
  const definition = new Definition(run, found[0].node, name, '');
  definition.match = found[1]?.groups;
  return definition;
}
