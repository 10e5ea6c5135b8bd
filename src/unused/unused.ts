// Lists what nothing uses, in two grades: by the code alone, and by what the inventory's nodes did.
import type { CodeIndex } from '../analysis/index.js';
import { PupcError } from '../base/errors.js';
import { basename } from '../base/paths.js';
import { type Place, placeOf, Source, type Span } from '../base/source.js';
import { appendTo } from '../base/tables.js';
import { ownFiles } from '../check/check.js';
import { type Finding, inOrder } from '../check/finding.js';
import type { Reportable } from '../check/reports.js';
import { silencedIn } from '../check/silence.js';
import { type Item, itemsOf } from './items.js';
import { needlessModules, placeInPuppetfile } from './modules.js';
import type { Reach } from './reach.js';
import { Redundancy } from './redundancy.js';
import { reachOf } from './roots.js';
import { type Grade, kindOf, sentenceFor, UNUSED_RULES, type UnusedRule } from './rules.js';
import { isUsed, markOfKey, type Usage } from './usage.js';

export type Unused = Finding<UnusedRule>;

export interface UnusedResult extends Reportable {
  readonly findings: readonly Unused[];
  /** What could not be judged, and so is not listed. */
  readonly doubts: readonly { readonly message: string; readonly span?: Span }[];
}

/** `usage` is that of all the inventory's nodes together. Without it there is only the first grade. */
export function findUnused(index: CodeIndex, usage?: Usage): UnusedResult {
  const items = itemsOf(index);
  const seen = usage && new Set(items.filter((item) => isUsed(item, usage.marks)));
  const { reach, doubts } = reachOf(index, items, seen);
  assertReadable(index, items, reach);
  const { ownModules } = index.joins.corpus.layout;
  const own = items.filter(({ module }) => !module || ownModules.has(module));
  const gradeOf = (item: Item): Grade | undefined => {
    if (item.isGiven || !kindOf(item)) return undefined;
    return !reach.live.has(item) ? 'unreachable' : seen && !seen.has(item) ? 'idle' : undefined;
  };
  const found = [...ofItems(own, gradeOf), ...ofRepeats(index, own, gradeOf, usage), ...ofModules(index, reach, seen)];
  const findings = inOrder(found.filter((finding) => !isSilenced(index, finding)));
  const isFirstGrade = ({ rule }: Unused): boolean => !rule.startsWith('idle');
  const free = reach.freeNames.map(({ space, span }) => ({
    message: `This could name any ${space}, so those that fit it count as used`,
    span,
  }));
  return {
    findings: [...findings.filter(isFirstGrade), ...findings.filter((finding) => !isFirstGrade(finding))],
    files: new Set([...ownFiles(index), ...own.map(({ path }) => path)]).size,
    unread: [],
    rules: UNUSED_RULES,
    doubts: [...doubts.map((message) => ({ message })), ...free],
  };
}

/** What a broken file would have named cannot be known. */
function assertReadable({ joins: { corpus } }: CodeIndex, items: readonly Item[], reach: Reach): void {
  const [failure] = corpus.layout.failures.values();
  if (failure) throw failure;
  for (const module of [undefined, ...reach.modules]) {
    for (const layer of corpus.layout.layersOf(module)) layer.readConfig();
    const isOwn = !module || corpus.layout.ownModules.has(module);
    const summaries = isOwn ? [...corpus.summariesIn(module, 'code'), ...corpus.summariesIn(module, 'data')] : [];
    const broken = summaries.find(
      ({ failure, file }) =>
        failure &&
        (file.language === 'data'
          ? file.holdsKeys
          : file.place === 'site' || !items.some(({ path }) => path === file.path)),
    );
    if (!broken?.failure) continue;
    const { message, location } = broken.failure;
    throw new PupcError(message, {
      kind: 'input',
      place: { ...location, file: broken.file.path },
      hint: 'What this file uses cannot be known until it parses.',
    });
  }
}

function finding(rule: UnusedRule, message: string, at: Span | Place, hint?: string): Unused {
  return { rule, severity: 'warning', message, place: 'source' in at ? placeOf(at) : at, hint, notes: [] };
}

/** A data file with no key in use is one finding. A key that holds a YAML anchor may be there for that alone. */
function ofItems(items: readonly Item[], gradeOf: (item: Item) => Grade | undefined): Unused[] {
  const byPath = new Map<string, Item[]>();
  for (const item of items) appendTo(byPath, item.path, item);
  return [...byPath].flatMap(([file, inFile]) => {
    const grades = inFile.map(gradeOf);
    const wholeGrade = grades.includes('idle') ? 'idle' : 'unreachable';
    const isWhole = inFile[0].entry !== undefined && !grades.includes(undefined);
    const whole = isWhole
      ? [finding(`${wholeGrade}-data`, sentenceFor(wholeGrade, 'data', basename(file)), { file, line: 1 })]
      : [];
    const single = inFile.flatMap((item, at) => {
      const [grade, kind] = [grades[at], kindOf(item)];
      if (!grade || !kind || item.entry?.hasAnchor || (isWhole && grade === wholeGrade)) return [];
      const hint = item.isStray ? 'No level of the hierarchy can name it.' : undefined;
      return finding(`${grade}-${kind}`, sentenceFor(grade, kind, item.name), item.span ?? { file, line: 1 }, hint);
    });
    return [...whole, ...single];
  });
}

function ofRepeats(
  index: CodeIndex,
  items: readonly Item[],
  gradeOf: (item: Item) => Grade | undefined,
  usage: Usage | undefined,
): Unused[] {
  const redundancy = new Redundancy(index);
  return items.flatMap((item) => {
    const { name, path, span, entry, isGiven } = item;
    if (!span || !entry || isGiven || entry.hasAnchor || gradeOf(item) === 'unreachable') return [];
    const lower = redundancy.repeatedBy(item);
    if (lower) {
      const hint = `${lower.source.path.split('/').slice(-2).join('/')} has the same on line ${placeOf(lower).line}.`;
      return finding('redundant-key', `The value of ${name} only repeats what a lower level gives`, span, hint);
    }
    if (!usage || gradeOf(item) || usage.decisive.has(markOfKey(path, name))) return [];
    return finding(
      'idle-override',
      `Each node of the inventory that uses this ${name} would get the same from a lower level`,
      span,
    );
  });
}

function ofModules(index: CodeIndex, reach: Reach, seen: ReadonlySet<Item> | undefined): Unused[] {
  const unreachable = needlessModules(index, reach, reach.modules);
  const used = seen && new Set([...seen].flatMap(({ module }) => module ?? []));
  const idle = used ? needlessModules(index, reach, used).filter((module) => !unreachable.includes(module)) : [];
  return (['unreachable', 'idle'] as const).flatMap((grade) =>
    (grade === 'idle' ? idle : unreachable).map((module) =>
      finding(`${grade}-module`, sentenceFor(grade, 'module', module.name), placeInPuppetfile(index, module)),
    ),
  );
}

function isSilenced({ environment: { files } }: CodeIndex, { rule, place }: Unused): boolean {
  const text = rule.endsWith('-file') ? undefined : files.readText(place.file as string);
  return (
    !!text?.includes('pupc:') &&
    silencedIn({ source: new Source(place.file as string, text), tree: undefined })(rule, place)
  );
}
