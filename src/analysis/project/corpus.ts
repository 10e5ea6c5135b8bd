// The files that could take part in a catalog with the project's own, and what they say by name.
import { extname } from '../../base/paths.js';
import { entryOf } from '../../base/tables.js';
import type { Module } from '../../environment/module.js';
import {
  type ComputedName,
  couldBe,
  type Mention,
  type Order,
  type ProjectFile,
  type Summary,
} from '../summary/summary.js';
import type { SymbolKind } from '../symbols.js';
import { COMPUTED, keysFor, likenessOf, MENTIONS, ORDERS, OVERRIDES, TEXTS, WORDS } from './entries.js';
import { type Layout, SECTIONS, type Section } from './layout.js';
import type { Summaries } from './summaries.js';
import { type Entries, Table } from './table.js';

const READABLE = SECTIONS.filter((section) => section !== 'rest');

export class Corpus {
  private reached: readonly (Module | undefined)[] | undefined = undefined;
  private readonly members = new Map<Section, Set<Summary>>();
  private readonly tables = new Map<Section, Map<Entries<unknown>, Table<unknown>>>();
  private readonly loose = new Map<string, Summary>();

  constructor(
    readonly layout: Layout,
    private readonly summaries: Summaries,
  ) {}

  /** The environment itself, the project's own modules, and each module that those lead to. */
  get modules(): readonly (Module | undefined)[] {
    this.reached ??= this.reach();
    return this.reached;
  }

  /** Undefined for a file of no language that pupc knows. A loose file counts from the time that it is asked for. */
  summaryAt(path: string): Summary | undefined {
    const known = this.summaries.at(path);
    if (known && known.file.place !== 'templates' && known.file.place !== 'loose') return known;
    const listed = this.layout.fileAt(path);
    const file = listed ? this.withLanguage(listed) : this.layout.looseFileAt(path);
    const summary = file && this.summaries.of(file);
    if (summary && !listed && this.loose.get(path) !== summary) {
      this.loose.set(path, summary);
      if (file.language === 'puppet') this.replace('code', undefined, summary);
    }
    return summary;
  }

  /** Manifests say what language a template is in. Undefined where none does, and its ending does not either. */
  withLanguage(file: ProjectFile): ProjectFile | undefined {
    if (file.place !== 'templates' || extname(file.path) === '.erb') return file;
    const roles = this.mentions('template', file.name, ['code']).map(({ role }) => role);
    if (roles.includes('erb') && !roles.includes('epp')) return { ...file, language: 'erb' };
    return file.language === 'epp' ? file : undefined;
  }

  summariesIn(module: Module | undefined, section: Section): Summary[] {
    const files = Array.from(this.layout.filesOf(module, section).values(), (file) => this.withLanguage(file));
    return files.flatMap((file) => (file ? this.summaries.of(file) : []));
  }

  all(section: Section): ReadonlySet<Summary> {
    return entryOf(this.members, section, () => {
      const loose = section === 'code' ? [...this.loose.values()].filter(({ file }) => file.language === 'puppet') : [];
      return new Set([...this.modules.flatMap((module) => this.summariesIn(module, section)), ...loose]);
    });
  }

  /** Only the sections that are asked about are ever read. */
  mentions(kind: SymbolKind, name: string, sections: readonly Section[] = READABLE): readonly Mention[] {
    const entries = MENTIONS.get(kind) as Entries<Mention>;
    if (sections.length === 1) return this.table(sections[0], entries).get(name);
    return sections.flatMap((section) => this.table(section, entries).get(name));
  }

  names(kind: SymbolKind, section: Section): Iterable<string> {
    return this.table(section, MENTIONS.get(kind) as Entries<Mention>).keys();
  }

  /** The computed names that could come out as this one. */
  computed(kind: ComputedName['kind'], name: string, sections: readonly Section[] = READABLE): ComputedName[] {
    const tables = sections.map((section) => this.table(section, COMPUTED));
    return keysFor(kind, name).flatMap((key) =>
      tables.flatMap((table) => table.get(key).filter((one) => couldBe(one, name))),
    );
  }

  /** As `computed`, with one place for all that are written alike, which keeps a large project's answer short. */
  patterns(kind: ComputedName['kind'], name: string, sections: readonly Section[] = READABLE): ComputedName[] {
    const lists = sections.flatMap((section) =>
      keysFor(kind, name).map((key) => this.table(section, COMPUTED).distinct(key, likenessOf)),
    );
    return lists.flatMap((list) => list.filter((one) => couldBe(one, name)));
  }

  /** Whether defaults, an override or a collector sets an attribute. */
  isOverridden(attribute: string): boolean {
    return this.table('code', OVERRIDES).get(attribute).length > 0;
  }

  ordersFrom(name: string): readonly Order[] {
    return this.table('code', ORDERS).get(name);
  }

  /** The files that hold just this string, other than as the title of a reference. */
  holdersOf(text: string, sections: readonly Section[] = READABLE): Summary[] {
    return sections.flatMap((section) => this.table(section, TEXTS).get(text));
  }

  /** Whether a run of letters occurs in any string. */
  hasWord(word: string): boolean {
    return READABLE.some((section) => this.table(section, WORDS).get(word).length > 0);
  }

  /** After an edit. Gives the file's summaries from before and after, where it had been read. */
  update(path: string): [before: Summary, after: Summary] | undefined {
    const before = this.summaries.forget(path);
    if (!before) return undefined;
    const after = this.summaries.of(before.file);
    if (this.loose.has(path)) this.loose.set(path, after);
    for (const [section, members] of this.members) if (members.has(before)) this.replace(section, before, after);
    const leadsElsewhere = (summary: Summary): string =>
      [...this.ledTo(summary)]
        .filter((module) => !this.layout.ownModules.has(module))
        .map(({ name }) => name)
        .sort()
        .join();
    if (leadsElsewhere(before) !== leadsElsewhere(after)) {
      this.reached = undefined;
      this.drop(SECTIONS);
    } else if (oddTemplates(before) !== oddTemplates(after)) this.drop(['templates']);
    return [before, after];
  }

  private drop(sections: readonly Section[]): void {
    for (const section of sections) {
      this.members.delete(section);
      this.tables.delete(section);
    }
  }

  private replace(section: Section, before: Summary | undefined, after: Summary): void {
    if (before) this.members.get(section)?.delete(before);
    this.members.get(section)?.add(after);
    for (const table of this.tables.get(section)?.values() ?? []) {
      if (before) table.remove(before);
      table.add(after);
    }
  }

  private table<T>(section: Section, entries: Entries<T>): Table<T> {
    const known = this.tables.get(section)?.get(entries);
    if (known) return known as Table<T>;
    const table = new Table(entries, this.all(section));
    entryOf(this.tables, section, () => new Map()).set(entries, table);
    return table;
  }

  private reach(): (Module | undefined)[] {
    const { ownModules, environment } = this.layout;
    const reached = new Set([undefined, ...ownModules]);
    for (const module of reached) {
      if (reached.size > environment.modules.length) break;
      const isOwn = !module || ownModules.has(module);
      for (const summary of [...this.summariesIn(module, 'code'), ...(isOwn ? this.summariesIn(module, 'data') : [])]) {
        for (const other of this.ledTo(summary)) reached.add(other);
      }
      for (const name of module?.dependencies ?? []) reached.add(environment.module(name));
    }
    return [undefined, ...environment.modules.filter((module) => reached.has(module))];
  }

  /** Any string of the data may be the name of a class. */
  private ledTo({ mentions, texts, file }: Summary): Set<Module> {
    const named = mentions.filter(
      ({ kind }) => kind === 'class' || kind === 'type' || kind === 'function' || kind === 'key' || kind === 'template',
    );
    const names = [...named.map(({ name }) => name), ...(file.language === 'data' ? texts : [])];
    const first = new Set(names.map((name) => /^(?:::)?(\w*)/.exec(name)?.[1] ?? ''));
    return new Set([...first].flatMap((name) => this.layout.environment.installed(name) ?? []));
  }
}

/** The files that are ERB only because this one renders them. */
function oddTemplates({ mentions }: Summary): string {
  return mentions.flatMap(({ role, name }) => (role === 'erb' && !name.endsWith('.erb') ? name : [])).join();
}
