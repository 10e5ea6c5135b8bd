import type { Span } from '../../base/source.js';
import type * as Tree from '../../syntax/index.js';
import { ANY, type Signature } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import type { Annotations } from '../project/annotations.js';
import type { Corpus } from '../project/corpus.js';
import type { Defined, Definitions } from '../project/definitions.js';
import type { FoundFunction, Loader } from '../project/loader.js';
import type { Supplies } from '../project/supplies.js';
import type { TopScope } from '../project/top-scope.js';
import type { AnyCall } from '../summary/literals.js';
import type { Summary } from '../summary/summary.js';
import type { Example, Frame, Variable } from './scope.js';

/** What joins the files of a project. */
export interface Joins {
  readonly corpus: Corpus;
  readonly definitions: Definitions;
  readonly loader: Loader;
  readonly annotations: Annotations;
  readonly supplies: Supplies;
  readonly top: TopScope;
  /** True where reading a variable that is not set is an error. */
  readonly isStrict: boolean;
}

/** What a variable's name stands for at one place. */
export type Binding =
  | { readonly kind: 'variable'; readonly variable: Variable; readonly examples: readonly Example[] }
  /** No code sets it, so it is a fact, a classifier's variable or a mistake. `frame` is where it was looked for. */
  | { readonly kind: 'top'; readonly frame: Frame | undefined }
  /** The class exists, and has no such variable. */
  | { readonly kind: 'missing'; readonly frame: Frame }
  | { readonly kind: 'no-class'; readonly name: string }
  /** A match group or a setting, or a name in a scope that is not wholly known. */
  | { readonly kind: 'opaque' };

export interface CallTarget {
  readonly found: FoundFunction;
  /** Undefined where the function checks its own arguments. */
  readonly signatures: readonly Signature[] | undefined;
}

/** What the analysis of one file may ask of others. */
export interface Elsewhere {
  /** The variables of a class in another file, or of one that comes later in this file. */
  frameOf(defined: Defined<Tree.ClassDefinition>): Frame;
  /** The type of an argument that a manifest gives to this template, or of what a function's body gives. */
  typeOf(node: Tree.Expression): Type;
}

/** The variables and types of one manifest or EPP template. */
export class FileAnalysis {
  /** For an expression, its type; for a lambda's parameter, what it is given; for a function, what its body gives. */
  readonly types = new Map<Tree.Node, Type>();
  readonly bindings = new Map<Tree.Variable, Binding>();
  readonly targets = new Map<AnyCall, CallTarget>();
  /** What the data has for a call of `lookup`. */
  readonly lookedUp = new Map<AnyCall, readonly Example[]>();
  /** Each comes after the one around it. */
  readonly frames: Frame[] = [];
  /** The top frame of each class whose body has been gone through. */
  readonly classes = new Map<Tree.ClassDefinition, Frame>();
  readonly reassignments: { readonly node: Tree.Variable; readonly earlier: Span | undefined }[] = [];
  /** Reads of a variable that only some of the ways to them set. */
  readonly uncertain = new Set<Tree.Variable>();
  /** For a selector without a default, what of its test no option takes. */
  readonly unmatched = new Map<Tree.Selector, Type>();

  constructor(readonly summary: Summary) {}

  typeOf(node: Tree.Node): Type {
    return this.types.get(node) ?? ANY;
  }

  /** Values that an expression really has on some way through the code. */
  examplesOf(node: Tree.Expression): readonly Example[] {
    switch (node.kind) {
      case 'variable': {
        const binding = this.bindings.get(node);
        return binding?.kind === 'variable' ? binding.examples : [];
      }
      case 'call':
      case 'methodCall':
        return this.lookedUp.get(node) ?? [];
      case 'parenthesized':
        return this.examplesOf(node.operand);
      case 'selector':
        return node.options.flatMap(({ value }) => this.examplesOf(value));
      case 'string':
      case 'name':
      case 'integer':
      case 'float':
      case 'boolean':
      case 'undef':
      case 'interpolation':
      case 'array':
      case 'hash':
        return [{ type: this.typeOf(node), span: node }];
      default:
        return [];
    }
  }

  /** The innermost frame around an offset. */
  frameAt(offset: number): Frame | undefined {
    return this.frames.findLast(({ node }) => node.start <= offset && offset <= node.end) ?? this.frames[0];
  }
}
