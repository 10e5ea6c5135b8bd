// The interface between the planner and each resource type. It is public: library users implement it too.
import type { Plain } from '../values/plain.js';

/** Why a resource is not in the tree, or is only partly there. */
export const SKIP_KINDS = [
  'action',
  'unsupported',
  'deferred',
  'source',
  'missing',
  'noop',
  'partly',
  'fails',
] as const;
export type SkipKind = (typeof SKIP_KINDS)[number];

/** A resource of the catalog. Unless secrets are shown, a Sensitive value reads as a placeholder. */
export interface DeclaredResource {
  /** Capitalised, such as `File_line`. */
  readonly type: string;
  readonly title: string;
  /** The `name` parameter, or `path` for a file; otherwise the title. */
  readonly name: string;
  has(parameter: string): boolean;
  value(parameter: string): Plain | undefined;
  /** The value as text. Of a list, the first item, which is what Puppet sets. */
  text(parameter: string): string | undefined;
  texts(parameter: string): string[];
  flag(parameter: string, byDefault?: boolean): boolean;
  /** True where the value reads as a placeholder. */
  isHidden(parameter: string): boolean;
}

export interface Attributes {
  readonly mode?: number | undefined;
  /** A name, or a number as text. */
  readonly owner?: string | undefined;
  readonly group?: string | undefined;
}

/** A file, directory or link: in the tree so far, or behind a `source`. */
export interface FileView {
  readonly kind: 'file' | 'directory' | 'link';
  readonly mode: number;
  readonly target: string | undefined;
  content(): string | Uint8Array;
  children(): [name: string, child: FileView][];
}

export interface Platform {
  /** The `os.family` fact. */
  readonly family: string;
  readonly systemd: boolean;
}

/** The machine as the resources applied so far have left it. Paths are the machine's, and links resolve inside it. */
export interface Workspace {
  readonly platform: Platform;
  /** True where the machine starts with a base's files, and not empty. */
  readonly hasBase: boolean;
  /** The resources of a type, in the catalog's order. */
  declared(type: string): readonly DeclaredResource[];
  inspect(path: string, followLinks?: boolean): FileView | undefined;
  /** The path with every link resolved. */
  realPath(path: string): string;
  /** A file's text, in order to edit it. Skips the resource where the content could not be made. */
  read(path: string): string | undefined;
  /** What a `source` URL names. Skips the resource where that cannot be known. */
  source(url: string, followLinks: boolean): FileView | undefined;
  /** Replaces a file's whole content. Like the other changes, it makes the folders above. */
  write(path: string, content: string | Uint8Array, attributes?: Attributes): void;
  /** Stores an edit of what `read` gave. Without a base, a file that was not there is marked as partial. */
  edit(path: string, content: string, attributes?: Attributes): void;
  makeDirectory(path: string, attributes?: Attributes): void;
  link(path: string, target: string, attributes?: Attributes): void;
  setAttributes(path: string, attributes: Attributes): void;
  remove(path: string): void;
  /** Lists the resource among the packages or services that the machine should have. */
  want(list: 'packages' | 'services', details: Readonly<Record<string, string | undefined>>): void;
  /** Says that the outcome also stands for another resource, as a concat target does for a fragment. */
  include(other: DeclaredResource): void;
  /** Records something that is left out, and goes on. */
  note(kind: SkipKind, reason: string): void;
  /** Gives up on the resource. What it has changed stays. */
  skip(kind: SkipKind, reason: string): never;
}

/** Turns the resources of one type into files. */
export interface TypeEmitter {
  /** The type's name, in any case. */
  readonly type: string;
  /** True to run after all other resources, when every file is in place. */
  readonly last?: boolean;
  /** The file whose content is unknown when the resource is skipped, so that nothing edits it as if it were empty. */
  pathOf?(resource: DeclaredResource): string | undefined;
  emit(resource: DeclaredResource, workspace: Workspace): void;
}
