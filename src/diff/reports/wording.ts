// What the text, Markdown and HTML reports all say.
import { counted, listOfNames } from '../../base/wording.js';
import { share } from '../grouping.js';
import {
  type AttributeChange,
  type Change,
  type Failure,
  NOTES,
  type Report,
  STATUSES,
  type Status,
  type Unproved,
} from '../report.js';

export const SIGNS = { added: '+', removed: '-', changed: '~' } as const;

/** Nodes that fail, or failed, in the same way. */
export interface FailureGroup {
  readonly status: Status;
  readonly failure: Failure;
  readonly nodes: readonly string[];
  readonly changedFiles: readonly string[];
}

/** On one line, and with nothing that could steer a terminal or turn the line's direction. */
export function visible(text: string): string {
  return text.replace(/[\0-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\udc80-\udcff]/gu, (control) => {
    const code = control.charCodeAt(0);
    return { 10: '\\n', 13: '\\r' }[code] ?? `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

export function countsOf({ summary, nodes, shard, errors }: Report): string {
  const parts = Object.entries(STATUSES).flatMap(([status, words]) =>
    summary[status as Status] > 0 ? `${summary[status as Status]} ${words}` : [],
  );
  const part = shard ? ` in shard ${shard.index}/${shard.count}` : '';
  const also = errors.length > 0 ? `; ${counted(errors.length, 'error')}` : '';
  return `${counted(nodes.length, 'node')}${part}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}${also}`;
}

export function theseNodes(nodes: readonly string[]): string {
  return nodes.length === 1 ? 'This node' : `These ${nodes.length} nodes`;
}

export function failureHeading({ status, nodes }: FailureGroup): string {
  const words = status === 'fixed' ? 'fixed, having failed like this' : STATUSES[status];
  return `${theseNodes(nodes)} ${nodes.length === 1 ? 'is' : 'are'} ${words}`;
}

export function failureGroupsOf({ nodes }: Report): FailureGroup[] {
  const filesOf = new Map(nodes.map(({ name, changedFiles }) => [name, changedFiles]));
  return (Object.keys(STATUSES) as Status[]).flatMap((status) => {
    const failures = nodes.flatMap((node) =>
      node.status === status ? (node.failures ?? []).map((item) => ({ item, nodes: [node.name] })) : [],
    );
    return share(failures, JSON.stringify).map(({ item, nodes: names }) => ({
      status,
      failure: item,
      nodes: names,
      changedFiles: [...new Set(names.flatMap((name) => filesOf.get(name) ?? []))].sort(),
    }));
  });
}

export function referenceText({ type, title, exported }: Change): string {
  return visible(`${exported ? '@@' : ''}${type}[${title}]`);
}

export function placeText({ file, line }: Pick<Change, 'file' | 'line'>): string {
  return file ? visible(line ? `${file}:${line}` : file) : '';
}

export function throughText({ through }: Change): string {
  return through ? `through ${visible(listOfNames(through, 2))}` : '';
}

export function causeText({ causes = [] }: Change): string {
  const places = causes.map((cause) => `${placeText(cause)}${cause.removed ? ' (removed)' : ''}`);
  return places.length > 0 ? `because of ${listOfNames(places)}` : '';
}

/** Each line of what a sentence about something unproved applies to. */
export function unprovedDetails({ files, nodes }: Unproved, most?: number): string[] {
  const lists = Object.entries({ Files: files, Nodes: nodes });
  return lists.flatMap(([what, names]) => (names?.length ? `${what}: ${visible(listOfNames(names, most))}` : []));
}

export function failureLines({ message, hint, ...place }: Failure, most?: number): string[] {
  return [...message.split('\n').slice(0, most), placeText(place), hint ?? ''].filter(Boolean).map(visible);
}

export const ERRORS_HEADING = 'The change cannot be vouched for';
export const UNPROVED_HEADING = 'Not proved';

export function attributeName({ path: [name, ...keys] }: AttributeChange): string {
  return visible(name + keys.map((key) => `[${JSON.stringify(key)}]`).join(''));
}

export function valueText(value: AttributeChange['old']): string {
  return visible(JSON.stringify(value));
}

export function diffLines({ diff }: AttributeChange): string[] {
  return diff ? diff.slice(0, -1).split('\n').map(visible) : [];
}

export interface Line {
  /** `@` for the head of a hunk. */
  readonly sign: '+' | '-' | '@' | ' ';
  readonly text: string;
}

/** What stands below a change's own line. */
export function detailLines({ action, attributes, restarts }: Change): Line[] {
  const lines = attributes.flatMap((attribute): Line[] => {
    const { old, new: current, diff, note } = attribute;
    const name = attributeName(attribute);
    const head: Line[] = note || diff ? [{ sign: ' ', text: `${name}:${note ? ` ${NOTES[note]}` : ''}` }] : [];
    const hunks = diffLines(attribute).flatMap((line): Line | Line[] => {
      if (line[0] !== '@')
        return {
          sign: line[0] === '\\' ? ' ' : (line[0] as Line['sign']),
          text: `  ${line[0] === '\\' ? line : line.slice(1)}`,
        };
      return action === 'added' ? [] : { sign: '@', text: `  ${line}` };
    });
    const value = (sign: '+' | '-', shown: typeof old): Line[] =>
      shown === undefined ? [] : [{ sign, text: `${name}: ${valueText(shown)}` }];
    return [...head, ...hunks, ...value('-', old), ...value('+', current)];
  });
  return restarts.length === 0 ? lines : [...lines, { sign: ' ', text: `restarts ${visible(restarts.join(', '))}` }];
}
