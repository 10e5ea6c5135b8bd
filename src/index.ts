export type { ErrorKind } from './base/errors.js';
export type { NodeOptions, PlainHash, ProjectOptions } from './compiler/options.js';
export type { Catalog, Log, Resource } from './library/catalog.js';
export { CompileError } from './library/compile-error.js';
export { openProject, type Project } from './library/project.js';
export type { Plain } from './values/plain.js';
