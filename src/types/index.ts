export { isAssignable, typesEqual } from './algebra/assignable.js';
export { commonType } from './algebra/common.js';
export { isCallableType } from './algebra/elements.js';
export { generalize } from './algebra/generalize.js';
export { inferType } from './algebra/inference.js';
export { normalize } from './algebra/normalize.js';
export { nameOfType, printExpanded } from './algebra/printing.js';
export { builtinType } from './build/builtins.js';
export { typeFromReference } from './build/by-name.js';
export { defineType, typeFromTree } from './build/from-tree.js';
export { parameterize } from './build/operator.js';
export { internalType, parseSignature, parseType, withLocalTypes } from './build/parse.js';
export { hasTitle } from './build/references.js';
export { BUILTINS_ONLY, type TypeContext, type TypeResolver } from './context.js';
export * from './conversion/index.js';
export * from './data/index.js';
export { formatValue } from './format/index.js';
export { iterableOf, ListIterator, PuppetIterator } from './iteration.js';
export * from './mismatch/index.js';
export { TypeAlias, TypeReference } from './model/alias.js';
export { ClassType, ResourceType } from './model/catalog.js';
export * from './model/collections.js';
export { type KnownType, known, unaliased } from './model/known.js';
export * from './model/reflective.js';
export * from './model/rich-scalars.js';
export * from './model/scalars.js';
export * from './model/simple.js';
export * from './model/wrappers.js';
export {
  callMember,
  Deferred,
  ObjectInstance,
  objectFromHash,
  objectSignatures,
} from './objects/instance.js';
export { ObjectType } from './objects/object-type.js';
export { TypeSet } from './objects/type-set.js';
export * from './scalars/index.js';
export { type BlockParameter, findSignature, Signature } from './signatures/signature.js';
