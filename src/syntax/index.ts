export { describeNode, labelOfNode } from './labels.js';
export { checkHeredocSyntax, parseEpp, parseExpression, parseManifest } from './parse.js';
export type * from './tree.js';
export { checkModuleManifest } from './validation/definitions.js';
export { throwStrictWarnings } from './validation/findings.js';
export { extentOf, forEachChild, walk } from './walk.js';
