export { CodeIndex } from './code-index.js';
export type { Binding, CallTarget, FileAnalysis, Joins } from './inference/analysis.js';
export type { Example, Frame, Variable } from './inference/scope.js';
export {
  classesListedIn,
  definitionsOf,
  occurrencesAt,
  occurrencesIn,
  occurrencesOf,
  parameterOfKey,
} from './occurrences.js';
export { type Typed, typeAt, variablesAt, variablesOfClass } from './places.js';
export type { Defined } from './project/definitions.js';
export { SECTIONS, type Section } from './project/layout.js';
export type { Classified, IndexSetup } from './project/setup.js';
export type { ComputedName, DataEntry, Mention, Order, OuterRead, ProjectFile, Summary } from './summary/summary.js';
export type { Occurrence, Role, SymbolKind, SymbolName } from './symbols.js';
