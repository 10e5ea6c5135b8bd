export { describeNode, labelOfNode } from './labels.js';
export {
  checkHeredocSyntax,
  parseEpp,
  parseExpression,
  parseManifest,
  type Recovered,
  recoverEpp,
  recoverManifest,
} from './parse.js';
export type * from './tree.js';
export { checkModuleManifest } from './validation/definitions.js';
export { throwStrictWarnings } from './validation/findings.js';
export { extentOf, forEachChild, walk } from './walk.js';
