// Which items a name, a computed name or a mere string could stand for.
import { posix } from 'node:path';
import { rootOfKey } from '../analysis/summary/calls.js';
import { couldBe } from '../analysis/summary/summary.js';
import { basename } from '../base/paths.js';
import { appendTo, entryOf } from '../base/tables.js';
import { plainName } from '../syntax/names.js';
import { DOCUMENT, type Item, type Space } from './items.js';

/** Stands for an unknown stretch of a name. */
export const HOLE = '\0';

const MODULE_URL = /puppet:\/\/[^/]*\/+modules\/+([^\s'"]*)/;
const IN_MODULE = /(?:^|\/)([\w\0]*)\/(files|templates)(\/.*|$)/;
const QUALIFIED = /^[\w:.\0-]*$/;

export class Names {
  /** The items that nothing has named yet. A file is also under each of its folders. */
  private readonly waiting = new Map<Space, Map<string, Item[]>>();
  private readonly tried = new Set<string>();
  /** Strings wait here until some code turns out to take such a name from a variable. */
  private readonly held = new Map<Space, string[]>(
    (['class', 'type', 'function', 'template', 'key'] as const).map((space) => [space, []]),
  );
  private readonly texts = new Set<string>();

  constructor(
    items: readonly Item[],
    private readonly onNamed: (item: Item) => void,
  ) {
    for (const item of items) {
      const names = entryOf(this.waiting, item.space, () => new Map());
      appendTo(names, item.name, item);
      for (
        let end = item.name.lastIndexOf('/');
        item.space === 'file' && end > 0;
        end = item.name.lastIndexOf('/', end - 1)
      )
        appendTo(names, item.name.slice(0, end), item);
    }
  }

  /** A name that code uses, perhaps with holes. */
  use(space: Space, written: string): void {
    const names = this.waiting.get(space);
    const name = normalised(space, written);
    if (!names || this.tried.has(space + name)) return;
    this.tried.add(space + name);
    const parts = name.split(/\0+/);
    for (const found of parts.length === 1 ? [name] : [...names.keys()].filter((one) => couldBe({ parts }, one))) {
      for (const item of names.get(found) ?? []) this.onNamed(item);
      names.delete(found);
    }
  }

  /** A path on the server, which may lead into a module's files or templates. */
  usePath(path: string): void {
    const [, module, folder, rest] = IN_MODULE.exec(path) ?? [];
    if (folder) this.use(folder === 'files' ? 'file' : 'template', (module || HOLE) + (rest || `/${HOLE}`));
  }

  /** From now on any string may be such a name. */
  open(space: Space): void {
    const held = this.held.get(space) ?? [];
    this.held.delete(space);
    for (const name of held) this.use(space, name);
  }

  hasText(text: string): boolean {
    return this.texts.has(text);
  }

  /** A string of live code or data, which may be passed on and become a name elsewhere. */
  note(given: string): void {
    if (this.texts.has(given)) return;
    this.texts.add(given);
    // A format has holes, and so has a prefix or suffix that is joined to something.
    const text = given.replace(/%[sd]|%<\w+>s|%\{[^}]*\}|#\{[^}]*\}?/g, HOLE).replace(/(?<=::|\/)$/, HOLE);
    const url = MODULE_URL.exec(text)?.[1];
    if (url !== undefined && /[^\0]/.test(url)) this.use('file', url);
    if (/\s/.test(text) || !/[a-z]/i.test(text)) return;
    if (/[a-z]/i.test(text.replace(/\/(files|templates)\b/, ''))) this.usePath(text);
    if (DOCUMENT.test(text) && /[a-z]/i.test(basename(text).replace(DOCUMENT, '')))
      this.use('document', basename(text));
    if (/^\w+\//.test(text)) this.use('file', text);
    if (/^\w+\//.test(text) || /^\0.*\.(erb|epp)$/.test(text))
      for (const name of [text, `${text}.epp`]) this.hold('template', name);
    const name = text.replace(/^@+/, '');
    if (!name.includes(HOLE)) this.hold('key', name);
    if (!QUALIFIED.test(name) || (name.includes(HOLE) && !name.includes('::'))) return;
    for (const space of ['class', 'type', 'function', 'key'] as const) this.hold(space, name);
  }

  private hold(space: Space, name: string): void {
    const held = this.held.get(space);
    if (held) held.push(name);
    else this.use(space, name);
  }
}

function normalised(space: Space, name: string): string {
  if (space === 'key') return rootOfKey(name);
  if (space === 'template' || space === 'file') return posix.normalize(name).replace(/\/+$/, '');
  return space === 'document' ? name : plainName(name);
}
