import type { Source } from '../base/source.js';
import type { EppTemplate, Expression, Program } from './tree.js';

export type * from './tree.js';
export { extentOf, forEachChild, walk } from './walk.js';

/** Parses and validates, and throws the first error. */
export declare function parseManifest(source: Source): Program;

export declare function parseEpp(source: Source): EppTemplate;

/** Text that is one expression, such as a type. */
export declare function parseExpression(source: Source): Expression;

/** Puppet's rule for a module's manifest: it holds only definitions, all within the name that its path stands for. */
export declare function checkModuleManifest(program: Program, expectedName: string): void;

/** Puppet's name for a kind of node in messages, such as `Literal Integer` or `'+' expression`. */
export declare function labelOfNode(node: import('./tree.js').Node): string;
