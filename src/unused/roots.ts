// Where compiles start, and all else that counts as used without being named.
import type { CodeIndex, Summary } from '../analysis/index.js';
import { placeOf } from '../base/source.js';
import { appendTo } from '../base/tables.js';
import { silencedIn } from '../check/silence.js';
import type { Item } from './items.js';
import { HOLE } from './names.js';
import { Reach } from './reach.js';
import { kindOf } from './rules.js';

const PRIVATE = /\bassert_private\b|@api\s+private/;

export interface Reached {
  readonly reach: Reach;
  /** Sentences on what could not be judged. */
  readonly doubts: readonly string[];
}

/** `seen` is what the inventory's nodes really used, and is undefined where none was compiled. */
export function reachOf(index: CodeIndex, items: readonly Item[], seen: ReadonlySet<Item> | undefined): Reached {
  const { corpus } = index.joins;
  const { layout } = corpus;
  const reach = new Reach(index, items);
  const doubts: string[] = [];
  const site = corpus.summariesIn(undefined, 'code').filter(({ file }) => file.place === 'site');
  const configs = corpus.summariesIn(undefined, 'data').filter(({ file }) => file.language === 'hiera');
  for (const summary of [...site, ...configs]) reach.addFile(summary);
  for (const module of layout.ownModules)
    for (const { path, language } of layout.filesOf(module, 'rest').values())
      if (language === 'plan' || language === 'task') reach.addWords(path, language === 'plan');
  for (const item of items) if (item.isGiven || seen?.has(item) || isKept(index, item)) reach.add(item);

  const classified = index.setup.classified();
  for (const name of classified?.classes ?? []) reach.names.use('class', name);
  reach.settle();
  const namesNoClass = ![...reach.live].some(({ space }) => space === 'class');
  if (!layout.isLibrary && (namesNoClass || (!classified && !seen))) {
    const cause = namesNoClass
      ? 'Neither the site manifest nor a known classifier names a class'
      : 'A classifier may name any class';
    doubts.push(`${cause}, so every class counts as used. Give the classifier's output with --enc or --inventory.`);
    reach.names.use('class', HOLE);
  }
  followLinks(index, items, reach);
  return { reach, doubts };
}

/** The public parts of a module on its own are for its users, and a comment keeps anything. */
function isKept(index: CodeIndex, item: Item): boolean {
  const { layout } = index.joins.corpus;
  const { space, path, module, span } = item;
  if ((module && !layout.ownModules.has(module)) || space === 'file' || space === 'document') return false;
  const text = index.environment.files.readText(path) ?? '';
  const isCode = space === 'class' || space === 'type' || space === 'function';
  if (layout.isLibrary && isCode && !PRIVATE.test(text)) return true;
  const summary: Summary | undefined = text.includes('pupc:') ? index.summaryAt(path) : undefined;
  return !!summary && silencedIn(summary)(`unreachable-${kindOf(item)}`, span ? placeOf(span) : { file: path });
}

/** A file that is reached through a link is reached. */
function followLinks({ environment: { files } }: CodeIndex, items: readonly Item[], reach: Reach): void {
  const wholeFiles = items.filter(({ span }) => !span);
  const byRealPath = new Map<string, Item[]>();
  for (const item of wholeFiles) appendTo(byRealPath, files.realPath(item.path) ?? item.path, item);
  for (let size = -1; size !== reach.live.size; ) {
    reach.settle();
    size = reach.live.size;
    for (const same of byRealPath.values())
      if (same.some((item) => reach.live.has(item))) for (const item of same) reach.add(item);
  }
}
