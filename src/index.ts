export type { ErrorKind } from './base/errors.js';
export type { NodeOptions, PlainHash, ProjectOptions } from './compiler/options.js';
export type {
  Attributes,
  DeclaredResource,
  FileView,
  Platform,
  SkipKind,
  TypeEmitter,
  Workspace,
} from './emit/emitter.js';
export type { Manifest, TreeChanges } from './emit/manifest-format.js';
export type { Catalog, Log, Resource } from './library/catalog.js';
export { CompileError } from './library/compile-error.js';
export { type EmitOptions, emit, type FileTree } from './library/emit.js';
export { openProject, type Project } from './library/project.js';
export type { Plain } from './values/plain.js';
