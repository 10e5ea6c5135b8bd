import type { RuleTable } from '../check/rule-list.js';
import type { Item } from './items.js';

const NOUNS = {
  class: 'class',
  define: 'define',
  function: 'function',
  template: 'template',
  file: 'file',
  key: 'Hiera key',
  data: 'data file',
  module: 'module',
} as const;

export type Kind = keyof typeof NOUNS;
/** Nothing in the code can reach what is `unreachable`. No node of the inventory used what is `idle`. */
export type Grade = 'unreachable' | 'idle';
export type UnusedRule = `${Grade}-${Kind}` | 'redundant-key' | 'idle-override';

export function sentenceFor(grade: Grade, kind: Kind, name?: string): string {
  const thing = [`the ${NOUNS[kind]}`, name].filter(Boolean).join(' ');
  return grade === 'unreachable' ? `Nothing in the code can reach ${thing}` : `No node of the inventory uses ${thing}`;
}

function rulesOf(grade: Grade): [string, RuleTable[string]][] {
  return (Object.keys(NOUNS) as Kind[]).map((kind) => [
    `${grade}-${kind}`,
    ['warning', `${sentenceFor(grade, kind)}.`],
  ]);
}

/** In the order of a report. */
export const UNUSED_RULES: RuleTable = Object.fromEntries([
  ...rulesOf('unreachable'),
  ['redundant-key', ['warning', 'Any node would get the same value from a lower level.']],
  ...rulesOf('idle'),
  ['idle-override', ['warning', 'Each node of the inventory would get the same value from a lower level.']],
]);

/** Undefined for what is never listed, such as a type alias. */
export function kindOf({ space, definition, isStray }: Item): Kind | undefined {
  if (space === 'type') return definition?.kind === 'defineDefinition' ? 'define' : undefined;
  return space === 'document' ? (isStray ? 'data' : undefined) : space;
}
