// What one file says, with no regard to any other.
import type { PupcError } from '../../base/errors.js';
import type { Source, Span } from '../../base/source.js';
import type { Module } from '../../environment/module.js';
import type { DataFormat } from '../../hiera/backends/data-files.js';
import type { Definition, EppTemplate, Node, Program } from '../../syntax/index.js';
import type { Value } from '../../values/value.js';
import type { Occurrence, Role, SymbolKind } from '../symbols.js';

export type Language =
  | 'puppet'
  | 'epp'
  | 'erb'
  | 'ruby'
  /** A file in `facts.d`. */
  | 'facts'
  | 'data'
  /** A file among the data that no level can name. */
  | 'stray'
  | 'hiera'
  | 'metadata'
  | 'plan'
  | 'task';

/** A file, and what its place makes of it. */
export interface ProjectFile {
  readonly path: string;
  readonly language: Language;
  readonly module: Module | undefined;
  /** `loose` is a file that no compile would load. */
  readonly place: 'site' | 'manifests' | 'functions' | 'types' | 'templates' | 'lib' | 'other' | 'loose';
  /** What the path promises: a class, function or type, `module/path` for a template, or the path below `lib`. */
  readonly name: string;
  readonly format?: DataFormat;
  /** False for data behind a backend of the user's own, which may make anything of the file. */
  readonly holdsKeys?: boolean;
}

export interface Mention extends Occurrence {
  /** The string, call or definition that it stands in. */
  readonly node: Node | undefined;
  readonly owner: Definition | undefined;
  /** True where it is reached whenever its owner is. */
  readonly isCertain: boolean;
  /** True where the name may never be used as one, as in one branch of a selector. */
  readonly isTentative: boolean;
}

/** A name that is known only in part. `text` is any string with interpolation. */
export interface ComputedName {
  readonly kind: SymbolKind | 'text';
  readonly role: Role;
  /** The literal text around each unknown stretch, so there are two at least. */
  readonly parts: readonly string[];
  readonly span: Span;
}

/** A variable that ERB or Hiera's `%{...}` reads. */
export interface OuterRead {
  /** As written, so perhaps with a leading `::`. */
  readonly name: string;
  readonly form: 'instance' | 'scope' | 'interpolation';
  /** The name, and the whole expression that reads it. */
  readonly span: Span;
  readonly whole: Span;
  /** The literal keys that follow, each with the end of its access. */
  readonly keys: readonly { readonly text: string; readonly span: Span; readonly end: number }[];
  /** True where the template tests it for nil somewhere. */
  readonly isGuarded: boolean;
  /** True where the template sets it too. */
  readonly isOwn?: boolean;
  /** False where another expression cannot stand in its place. */
  readonly isReplaceable: boolean;
}

/** One resource comes before another. */
export interface Order {
  readonly from: string;
  readonly to: string;
  readonly span: Span;
  readonly owner: Definition | undefined;
  /** True where it follows from a class containing the resource. */
  readonly isContainment: boolean;
}

export interface DataEntry {
  readonly key: string;
  readonly value: Value;
  readonly span: Span;
  /** The strings of the value as they are written. */
  readonly texts: readonly { readonly text: string; readonly span: Span }[];
  /** True where the value holds a YAML anchor, for the sake of which the key may exist. */
  readonly hasAnchor: boolean;
}

export class Summary {
  /** For a file that does not parse, what could be made of it. */
  tree: Program | EppTemplate | undefined = undefined;
  failure: PupcError | undefined = undefined;
  readonly mentions: Mention[] = [];
  readonly computed: ComputedName[] = [];
  /** Strings that could become a name elsewhere. */
  readonly texts = new Set<string>();
  /** The last segment of each variable that is set or read. */
  readonly variables = new Set<string>();
  /** The names that the file asks about, as with `defined`. A variable keeps its `$`. */
  readonly probes = new Set<string>();
  readonly reads: OuterRead[] = [];
  readonly orders: Order[] = [];
  /** True for Ruby that sets variables in its caller's scope. */
  setsVariables = false;
  /** True for ERB that names a constant or requires a library. */
  usesLibraries = false;
  data: Value | undefined = undefined;
  readonly entries = new Map<string, DataEntry>();
  readonly repeatedKeys: { readonly key: string; readonly span: Span; readonly earlier: Span }[] = [];

  constructor(
    readonly file: ProjectFile,
    readonly source: Source,
  ) {}

  mention(kind: SymbolKind, name: string, role: Role, span: Span, context: Partial<Mention> = {}): void {
    const { node, owner, isCertain = false, isTentative = false } = context;
    this.mentions.push({ kind, name, role, span, node, owner, isCertain, isTentative });
  }

  noteText(text: string): void {
    if (text.length <= LONGEST_NAME) this.texts.add(text);
  }
}

const LONGEST_NAME = 300;

export function couldBe({ parts }: Pick<ComputedName, 'parts'>, name: string): boolean {
  const last = parts.length - 1;
  if (!name.startsWith(parts[0]) || !name.endsWith(parts[last])) return false;
  let at = parts[0].length;
  for (let i = 1; i < last && at >= 0; i++) {
    const found = name.indexOf(parts[i], at);
    at = found < 0 ? found : found + parts[i].length;
  }
  return at >= 0 && at <= name.length - parts[last].length;
}
