// All that a native class or library needs.
export { Float, type Integer, isInteger, isNumeric, type Numeric } from '../values/value.js';
export * from './object/definition.js';
export * from './object/hash.js';
export { arityMessage, Method, type MethodBody, type Visibility } from './object/method.js';
export * from './object/module.js';
export * from './object/objects.js';
export type { Frame } from './runtime/frame.js';
export * from './runtime/protocols.js';
export type { Question, ReadObserver } from './runtime/reads.js';
export type { VM } from './runtime/vm.js';
