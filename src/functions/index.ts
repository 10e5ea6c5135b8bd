import type { PuppetFunction } from '../calls/context.js';
import type { Builtin } from '../calls/declare.js';
import { functionOf } from '../calls/dispatch.js';
import { ANNOTATION_FUNCTIONS } from './core/annotations.js';
import { COLLECTION_FUNCTIONS } from './core/collections.js';
import { CONTROL_FUNCTIONS } from './core/control.js';
import { DECLARATION_FUNCTIONS } from './core/declarations.js';
import { DIGGING_FUNCTIONS } from './core/digging.js';
import { FILE_FUNCTIONS } from './core/files.js';
import { ITERATION_FUNCTIONS } from './core/iteration.js';
import { LOGGING_FUNCTIONS } from './core/logging.js';
import { NUMBER_FUNCTIONS } from './core/numbers.js';
import { ORDERING_FUNCTIONS } from './core/ordering.js';
import { OPENVOX_REGSUBST, PATTERN_FUNCTIONS } from './core/patterns.js';
import { STRING_FUNCTIONS } from './core/strings.js';
import { TEMPLATE_FUNCTIONS } from './core/templates.js';
import { TREE_FUNCTIONS } from './core/trees.js';
import { TYPING_FUNCTIONS } from './core/typing.js';
import { HIERA_FUNCTIONS } from './hiera.js';
import { PUPPETDB_FUNCTIONS } from './puppetdb.js';

/** Puppet's own functions, by topic. */
export const BUILTINS: readonly (readonly [topic: string, functions: readonly Builtin[]])[] = [
  ['Classes and resources', DECLARATION_FUNCTIONS],
  ['Data lookup', HIERA_FUNCTIONS],
  ['Fleet queries', PUPPETDB_FUNCTIONS],
  ['Templates', TEMPLATE_FUNCTIONS],
  ['Files and programs', FILE_FUNCTIONS],
  ['Iteration', [...ITERATION_FUNCTIONS, ...TREE_FUNCTIONS]],
  ['Control', CONTROL_FUNCTIONS],
  ['Arrays and hashes', [...COLLECTION_FUNCTIONS, ...DIGGING_FUNCTIONS]],
  ['Strings', [...STRING_FUNCTIONS, ...PATTERN_FUNCTIONS]],
  ['Numbers', NUMBER_FUNCTIONS],
  ['Ordering', ORDERING_FUNCTIONS],
  ['Types', [...TYPING_FUNCTIONS, ...ANNOTATION_FUNCTIONS]],
  ['Messages', LOGGING_FUNCTIONS],
];

let byName: ReadonlyMap<string, PuppetFunction> | undefined;

function table(): ReadonlyMap<string, PuppetFunction> {
  byName ??= new Map(BUILTINS.flatMap(([, functions]) => functions).map((each) => [each.name, functionOf(each)]));
  return byName;
}

export function findBuiltin(name: string, isOpenVox = false): PuppetFunction | undefined {
  return isOpenVox && name === OPENVOX_REGSUBST.name ? functionOf(OPENVOX_REGSUBST) : table().get(name);
}

export function builtinNames(): string[] {
  return [...table().keys()];
}
