export type { ErrorKind } from './base/errors.js';
export type { Limits } from './base/limits.js';
export type { NodeOptions, PlainHash, ProjectOptions } from './compiler/options.js';
export type {
  Attributes as ResourceAttributes,
  DeclaredResource,
  FileView,
  Platform,
  SkipKind,
  TypeEmitter,
  Workspace as EmitWorkspace,
} from './emit/emitter.js';
export type {
  Manifest as TreeManifest,
  ManifestPath,
  ManifestResource,
  ManifestSkip,
  ManifestWanted,
  TreeChanges,
  WriteOptions,
} from './emit/manifest-format.js';
export type { Catalog, Log as LogEntry, Resource } from './library/catalog.js';
export { CompileError } from './library/compile-error.js';
export { type EmitOptions, emit, type FileTree } from './library/emit.js';
export { openProject, type Project } from './library/project.js';
export type { Plain } from './values/plain.js';
