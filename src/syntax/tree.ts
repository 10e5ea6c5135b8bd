// The syntax tree of Puppet and EPP. Apart from `source`, a node is plain read-only data.
//
// `start` is the offset that Puppet gives the node, which is not always its first character: the
// exceptions are noted below. `end` is the end of the node's text. `extentOf` gives the true extent.
import type { Span } from '../base/source.js';

interface Tagged<Kind extends string> extends Span {
  readonly kind: Kind;
}

/** A node whose text begins before both its `start` and its children. */
interface Preceded {
  readonly first: number;
}

/** Statements in order. Their value is that of the last one, or undef where there is none. */
export type Block = readonly Expression[];

/** Also a double-quoted string with nothing to interpolate, and a bare word that is no name, such as `a-b`. */
export interface StringLiteral extends Tagged<'string'> {
  readonly value: string;
}

export interface IntegerLiteral extends Tagged<'integer'> {
  /** A number while it is a safe integer. */
  readonly value: number | bigint;
  readonly radix: 8 | 10 | 16;
}

export interface FloatLiteral extends Tagged<'float'> {
  readonly value: number;
}

export interface BooleanLiteral extends Tagged<'boolean'> {
  readonly value: boolean;
}

export type UndefLiteral = Tagged<'undef'>;

export type DefaultLiteral = Tagged<'default'>;

export interface RegexLiteral extends Tagged<'regex'> {
  /** The text between the slashes, with `\/` turned into `/`. */
  readonly pattern: string;
}

/** A bare word such as `present` or `apache::vhost`, as written. It evaluates to a string. */
export interface Name extends Tagged<'name'> {
  readonly value: string;
}

/** A capitalised name such as `File` or `Stdlib::Port`, as written. */
export interface TypeName extends Tagged<'typeName'> {
  readonly value: string;
}

/** `attr` or `private`. Validation refuses it. */
export interface ReservedWord extends Tagged<'reserved'> {
  readonly word: string;
}

export interface Variable extends Tagged<'variable'> {
  /** Without the `$`; a leading `::` is kept. All digits for a match variable. */
  readonly name: string;
}

/** A string with interpolation. Literal stretches are `string` nodes, and none is empty. */
export interface Interpolation extends Tagged<'interpolation'> {
  readonly parts: readonly Expression[];
}

/** Its own stretch is that of the tag, `@(END)`. */
export interface Heredoc extends Tagged<'heredoc'> {
  /** The tag after the colon, such as `json`; empty where there is none. */
  readonly syntax: string;
  readonly text: StringLiteral | Interpolation;
}

export interface ArrayLiteral extends Tagged<'array'> {
  readonly items: readonly Expression[];
}

/** Also a run of `key => value` among arguments, access keys or array items. */
export interface HashLiteral extends Tagged<'hash'> {
  readonly entries: readonly HashEntry[];
}

/** Starts at the arrow. */
export interface HashEntry extends Tagged<'hashEntry'> {
  readonly key: Expression;
  readonly value: Expression;
}

export interface Parenthesized extends Tagged<'parenthesized'> {
  readonly operand: Expression;
}

export interface Not extends Tagged<'not'> {
  readonly operand: Expression;
}

export interface Negate extends Tagged<'negate'> {
  readonly operand: Expression;
}

/** `*$values`. */
export interface Splat extends Tagged<'splat'> {
  readonly operand: Expression;
}

/** Starts at the operator. */
interface Operation<Kind extends string, Operator extends string> extends Tagged<Kind> {
  readonly operator: Operator;
  readonly left: Expression;
  readonly right: Expression;
}

export type Arithmetic = Operation<'arithmetic', '+' | '-' | '*' | '/' | '%' | '<<' | '>>'>;
export type Comparison = Operation<'comparison', '==' | '!=' | '<' | '<=' | '>' | '>='>;
export type Match = Operation<'match', '=~' | '!~'>;
export type In = Operation<'in', 'in'>;
export type And = Operation<'and', 'and'>;
export type Or = Operation<'or', 'or'>;
export type Relationship = Operation<'relationship', '->' | '~>' | '<-' | '<~'>;
/** Validation leaves only `=`, with a variable or a (nested) array of variables on the left. */
export type Assignment = Operation<'assignment', '=' | '+=' | '-='>;

export type BinaryOperation = Arithmetic | Comparison | Match | In | And | Or | Relationship | Assignment;

/** `target[keys]`. Starts where the target does, or as the right side of a type alias, where the alias does. */
export interface Access extends Tagged<'access'> {
  readonly target: Expression;
  readonly keys: readonly Expression[];
}

/** `f(a)`, the statement `include a`, and `Type(a)`, which means `new(Type, a)`. Starts where the callee does. */
export interface Call extends Tagged<'call'> {
  /** After validation: a name, a type name, or an access on one such as `Array[Integer]`. */
  readonly callee: Expression;
  readonly args: readonly Expression[];
  readonly lambda: Lambda | undefined;
}

/** `receiver.name(args)`. Starts at the opening parenthesis, or at the dot where there is none. */
export interface MethodCall extends Tagged<'methodCall'> {
  readonly receiver: Expression;
  readonly name: string;
  readonly nameSpan: Span;
  readonly args: readonly Expression[];
  readonly lambda: Lambda | undefined;
}

export interface Lambda extends Tagged<'lambda'> {
  readonly parameters: readonly Parameter[];
  readonly returnType: Expression | undefined;
  readonly body: Block;
}

/** Starts at the variable, not at the type. */
export interface Parameter extends Tagged<'parameter'>, Preceded {
  readonly name: string;
  readonly type: Expression | undefined;
  readonly defaultValue: Expression | undefined;
  readonly capturesRest: boolean;
}

/** An `elsif` is an `if` that is alone in `otherwise`. */
export interface Conditional extends Tagged<'if' | 'unless'> {
  readonly test: Expression;
  readonly body: Block;
  readonly otherwise: Block;
}

export interface Case extends Tagged<'case'> {
  readonly test: Expression;
  readonly options: readonly CaseOption[];
}

/** Starts at the colon. */
export interface CaseOption extends Tagged<'caseOption'> {
  readonly values: readonly Expression[];
  readonly body: Block;
}

/** Starts where the test does. */
export interface Selector extends Tagged<'selector'> {
  readonly test: Expression;
  readonly options: readonly SelectorOption[];
}

/** Starts at the arrow. */
export interface SelectorOption extends Tagged<'selectorOption'> {
  readonly match: Expression;
  readonly value: Expression;
}

export type ResourceForm = 'regular' | 'virtual' | 'exported';

/** `file { 'a': ...; 'b': ... }`. Starts at the `@` where there is one. */
export interface Resource extends Tagged<'resource'> {
  readonly form: ResourceForm;
  /** Mostly a `name` (`class` too), but any expression that gives a type will do. */
  readonly type: Expression;
  readonly bodies: readonly ResourceBody[];
}

/** Puppet gives a body no place of its own: it starts where its resource expression does. */
export interface ResourceBody extends Tagged<'resourceBody'> {
  readonly title: Expression;
  readonly operations: readonly AttributeOperation[];
}

/** `File { ... }`. Validation leaves only the regular form. */
export interface ResourceDefaults extends Tagged<'resourceDefaults'> {
  readonly form: ResourceForm;
  readonly type: TypeName;
  readonly operations: readonly AttributeOperation[];
}

/** `File['a'] { ... }`, and also `Resource[File] { ... }`. Validation leaves only the regular form. */
export interface ResourceOverride extends Tagged<'resourceOverride'> {
  readonly form: ResourceForm;
  readonly resources: Access;
  readonly operations: readonly AttributeOperation[];
}

export interface Attribute extends Tagged<'attribute'> {
  readonly name: string;
  readonly operator: '=>' | '+>';
  readonly value: Expression;
}

/** `* => $hash`. */
export interface AttributeSplat extends Tagged<'attributeSplat'> {
  readonly value: Expression;
}

export type AttributeOperation = Attribute | AttributeSplat;

/** `File <| query |> { ... }`, or with `<<| |>>` where it is exported. */
export interface Collector extends Tagged<'collector'> {
  /** A type name, after validation. */
  readonly type: Expression;
  readonly exported: boolean;
  /** After validation: `comparison` (== and !=), `and`, `or` and `parenthesized`, over simple operands. */
  readonly query: Expression | undefined;
  readonly operations: readonly AttributeOperation[];
}

export interface ClassDefinition extends Tagged<'classDefinition'> {
  /** With the names of enclosing classes in front; otherwise as written. */
  readonly name: string;
  readonly nameSpan: Span;
  readonly parameters: readonly Parameter[];
  /** As written, so perhaps with a leading `::`. */
  readonly parent: string | undefined;
  readonly parentSpan: Span | undefined;
  readonly body: Block;
}

/** `define name { ... }`. */
export interface DefineDefinition extends Tagged<'defineDefinition'> {
  /** With the names of enclosing classes in front; otherwise as written. */
  readonly name: string;
  readonly nameSpan: Span;
  readonly parameters: readonly Parameter[];
  readonly body: Block;
}

export interface NodeDefinition extends Tagged<'nodeDefinition'> {
  /** After validation: `string`, `regex` and `default` nodes. */
  readonly matches: readonly Expression[];
  /** Validation refuses a parent. */
  readonly parent: Expression | undefined;
  readonly body: Block;
}

export interface FunctionDefinition extends Tagged<'functionDefinition'> {
  readonly name: string;
  readonly nameSpan: Span;
  readonly parameters: readonly Parameter[];
  readonly returnType: Expression | undefined;
  readonly body: Block;
}

/**
 * `type Name = ...`, which starts at the name. The short forms are spelt out: `= {...}` is `Object[{...}]`, `= TypeSet {...}` is
 * `TypeSet[{...}]`, and `= Parent {...}` is `Object[{..., parent => Parent}]`.
 */
export interface TypeAlias extends Tagged<'typeAlias'>, Preceded {
  readonly name: string;
  readonly type: Expression;
}

/** `type Runtime[ruby, 'A::B'] = Type`. */
export interface TypeMapping extends Tagged<'typeMapping'>, Preceded {
  readonly type: Expression;
  readonly mapping: Expression;
}

/** `type Name { ... }`, which Puppet parses and validation refuses. */
export interface TypeDefinition extends Tagged<'typeDefinition'> {
  readonly name: string;
  readonly parent: string | undefined;
  readonly body: Block;
}

/** A template's text between tags. */
export interface RenderText extends Tagged<'renderText'> {
  readonly value: string;
}

/** `<%= expression %>`, which renders the value of its body. Starts where the text before it does. */
export interface Render extends Tagged<'render'>, Preceded {
  readonly body: Block;
}

export type Definition =
  ClassDefinition | DefineDefinition | NodeDefinition | FunctionDefinition | TypeAlias | TypeMapping | TypeDefinition;

/** A definition stays among the statements, where it evaluates to undef. */
export type Expression =
  | StringLiteral
  | IntegerLiteral
  | FloatLiteral
  | BooleanLiteral
  | UndefLiteral
  | DefaultLiteral
  | RegexLiteral
  | Name
  | TypeName
  | ReservedWord
  | Variable
  | Interpolation
  | Heredoc
  | ArrayLiteral
  | HashLiteral
  | Parenthesized
  | Not
  | Negate
  | Splat
  | BinaryOperation
  | Access
  | Call
  | MethodCall
  | Conditional
  | Case
  | Selector
  | Resource
  | ResourceDefaults
  | ResourceOverride
  | Collector
  | Definition
  | RenderText
  | Render;

/** A finding of validation that does not stop a compile by itself. */
export interface SyntaxWarning extends Span {
  readonly message: string;
  /** `strict`: an error, a warning or nothing, as the `strict` setting says. */
  readonly severity: 'warning' | 'deprecation' | 'strict';
}

export interface WholeFile extends Span {
  /** In order, each with its marks: `#`, `/*` or `<%#`. */
  readonly comments: readonly Span[];
  readonly warnings: readonly SyntaxWarning[];
}

export interface Program extends Tagged<'program'>, WholeFile {
  readonly body: Block;
  /** In the order in which they end, so a nested class comes before the class around it. */
  readonly definitions: readonly Definition[];
}

export interface EppTemplate extends Tagged<'epp'>, WholeFile {
  /** Undefined where the template declares no parameter list; empty for `<% || %>`. */
  readonly parameters: readonly Parameter[] | undefined;
  readonly body: Block;
}

export type Node =
  | Expression
  | HashEntry
  | Lambda
  | Parameter
  | CaseOption
  | SelectorOption
  | ResourceBody
  | AttributeOperation
  | Program
  | EppTemplate;

export type NodeKind = Node['kind'];
