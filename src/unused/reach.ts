// What the code can reach from where a compile starts. Wherever it is in doubt, a thing counts as reached.
import type { CodeIndex, ComputedName, DataEntry, Mention, Summary } from '../analysis/index.js';
import { argumentsOf } from '../analysis/summary/literals.js';
import { pluginAt } from '../analysis/summary/ruby.js';
import { quietly } from '../base/errors.js';
import type { Span } from '../base/source.js';
import type { Module } from '../environment/module.js';
import type { Definition, Expression } from '../syntax/index.js';
import { isText } from '../values/strings.js';
import { Hash, type Value } from '../values/value.js';
import { isFree } from './free-names.js';
import { DOCUMENT, type Item, type Space } from './items.js';
import { HOLE, Names } from './names.js';

const SPACES: ReadonlySet<string> = new Set(['class', 'type', 'function', 'template', 'file', 'key']);
/** Ruby that has these words may use a string that it is given as such a name. */
const OPENERS: readonly [Space, RegExp][] = [
  ['class', /['":_](include|contain|require|create_resources|defined)\b/],
  ['type', /create_resources|ensure_resource|['":_]defined\b|Resource/],
  ['function', /(call_function|\bfunction|send)\(\s*[a-z"]/],
  ['template', /template|\bepp\b/i],
  ['key', /\blookup\b|hiera/i],
];
const QUOTED = /'([^'\n]+)'|"([^"\n]+)"|(?<![\w:]):(\w+)|\bfunction_(\w+)|(\w+::[\w:]+)\(/g;
const LOOKUP_IN_DATA = /%\{\s*(?:lookup|hiera|alias)\(['"](.+?)['"]\)/g;

export class Reach {
  readonly live = new Set<Item>();
  readonly modules = new Set<Module>();
  /** The places where a name could be anything, so that nothing of its kind is unreachable. */
  readonly freeNames: { readonly space: Space; readonly span: Span }[] = [];
  readonly names: Names;
  /** The variables and facts that live code reads. */
  readonly variables = new Set<string>();
  private readonly pending: Item[] = [];
  private readonly read = new Set<Summary>();
  private readonly classLists = new Set<string>();

  constructor(
    private readonly index: CodeIndex,
    private readonly items: readonly Item[],
  ) {
    this.names = new Names(items, (item) => this.add(item));
  }

  add(item: Item): void {
    if (this.live.has(item)) return;
    this.live.add(item);
    this.pending.push(item);
  }

  /** Code that runs whatever names it: a site manifest, or a `hiera.yaml`. */
  addFile(summary: Summary): void {
    this.follow(summary, (owner) => !owner || owner.kind === 'nodeDefinition');
    if (summary.file.language === 'hiera') for (const text of summary.texts) this.names.use('function', text);
  }

  /** For text whose language is not read: any word of it may be a name. */
  addWords(path: string, isCode: boolean): void {
    for (const word of new Set(this.textAt(path).match(/[\w:./-]*\w/g))) {
      this.names.note(word);
      if (isCode) for (const space of SPACES) if (space !== 'file') this.names.use(space as Space, word);
    }
  }

  /** Follows all that has been added. */
  settle(): void {
    for (let item = this.pending.pop(); item; item = this.pending.pop()) this.visit(item);
  }

  private visit({ space, name, path, module, definition, entry }: Item): void {
    if (module) this.addModule(module);
    if (entry) this.followEntry(entry);
    else if (space === 'file' || space === 'document') {
      if (DOCUMENT.test(path)) this.addWords(path, false);
    } else {
      const summary = this.index.summaryAt(path);
      if (summary) this.follow(summary, (owner) => !definition || !owner || owner === definition);
      if (
        !definition &&
        summary?.file.language !== 'epp' &&
        (!summary || summary.failure || summary.file.language === 'ruby')
      )
        this.scan(this.textAt(path), module);
    }
    if (definition?.kind === 'classDefinition')
      for (const parameter of definition.parameters) this.names.use('key', `${name}::${parameter.name}`);
  }

  /** Any plugin of a module may load its other Ruby. */
  private addModule(module: Module): void {
    if (this.modules.has(module)) return;
    this.modules.add(module);
    const { layout } = this.index.joins.corpus;
    for (const { path, language } of layout.filesOf(module, 'data').values())
      if (language === 'hiera') this.addFile(this.index.summaryAt(path) as Summary);
    for (const { path, name, language } of layout.filesOf(module, 'plugins').values())
      if (language === 'ruby' && !pluginAt(name) && !/^(facter|puppet\/provider)\//.test(name))
        this.scan(this.textAt(path), module);
  }

  private follow(summary: Summary, isLive: (owner: Definition | undefined) => boolean): void {
    for (const mention of summary.mentions)
      if (mention.role !== 'definition' && isLive(mention.owner)) this.followMention(mention);
    if (this.read.has(summary)) return;
    this.read.add(summary);
    if (summary.failure && summary.tree) this.addWords(summary.file.path, true);
    for (const text of summary.texts) this.names.note(text);
    for (const name of summary.variables) this.variables.add(name);
    for (const name of summary.probes)
      for (const space of ['class', 'type', 'function'] as const) this.names.use(space, name);
    for (const computed of summary.computed) this.followComputed(computed, summary);
  }

  private followMention({ kind, name, role, node }: Mention): void {
    if (kind === 'fact') this.variables.add(name);
    if (SPACES.has(kind)) this.names.use(kind as Space, name);
    if (role === 'classes' && !this.classLists.has(name)) {
      this.classLists.add(name);
      for (const { entry } of this.items) if (entry?.key === name) this.followEntry(entry);
    }
    const isProbe =
      kind === 'function' && /defined|_exists?$/.test(name) && (node?.kind === 'call' || node?.kind === 'methodCall');
    if (isProbe && argumentsOf(node).some((one) => one.kind === 'variable' || one.kind === 'interpolation'))
      for (const space of ['class', 'type', 'function'] as const) this.names.open(space);
  }

  private followComputed({ kind, role, parts: written, span }: ComputedName, summary: Summary): void {
    const parts = kind === 'type' ? written.with(0, written[0].replace(/^@+/, '')) : written;
    if (kind === 'text') this.names.note(parts.join(HOLE));
    if (!SPACES.has(kind) || role === 'reference') return;
    const space = kind as Space;
    if (role === 'classes') this.names.open('class');
    if (space === 'template' || space === 'file') this.names.usePath(parts.join(HOLE));
    if (parts.join('') !== '') this.names.use(space, parts.join(HOLE));
    if (role === 'epp' && parts.join('') !== '') this.names.use(space, `${parts.join(HOLE)}.epp`);
    if (/[a-z]/i.test(parts.join(''))) return;
    this.names.open(space);
    // A fact that names a file is a path on the server, and no file of a module.
    const isAnything =
      parts.join('') !== '' || (space !== 'file' && 'kind' in span && isFree(span as Expression, summary));
    if (!isAnything) return;
    this.freeNames.push({ space, span });
    this.names.use(space, parts.join(HOLE));
  }

  private followEntry({ key, value }: DataEntry): void {
    const visit = (part: Value): void => {
      if (Array.isArray(part) || part instanceof Hash)
        for (const inner of part instanceof Hash ? [...part].flat() : part) visit(inner);
      if (!isText(part)) return;
      const text = String(part);
      if (this.classLists.has(key)) this.names.use('class', text.replace(/%\{[^}]*\}/g, HOLE));
      for (const [, name] of text.matchAll(LOOKUP_IN_DATA)) this.names.use('key', name);
      for (const [name] of text.matchAll(/(?<=%\{)[^}]*/g))
        for (const word of name.match(/\w+/g) ?? []) this.variables.add(word);
      if (text.includes('<%')) this.scan(text, undefined);
      else this.names.note(text);
    };
    if (key !== 'lookup_options') visit(value);
  }

  /** For Ruby, and for a template that has no summary. */
  private scan(text: string, module: Module | undefined): void {
    const code = text.replace(/^\s*#(?!\{).*/gm, '');
    for (const [space, words] of OPENERS) if (words.test(code)) this.names.open(space);
    for (const match of code.matchAll(QUOTED)) {
      const string = match.slice(1).join('');
      this.names.note(string);
      if (!string.includes('#{')) this.names.use('function', string);
      if (module && (string === 'files' || string === 'templates')) this.names.note(`${module.name}/${string}/`);
    }
  }

  private textAt(path: string): string {
    return quietly(() => this.index.environment.files.readText(path)) ?? '';
  }
}
