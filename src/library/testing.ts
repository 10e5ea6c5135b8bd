// The entry point `pupc/testing`.
import type { NodeOptions, PlainHash, ProjectOptions } from '../compiler/options.js';
import { Code, classDeclaration, defineDeclaration, literal } from '../testing/kit/literal.js';
import type { Plain } from '../values/plain.js';
import type { Catalog } from './catalog.js';
import { publicly } from './compile-error.js';
import { TestCompiler } from './testing-compiler.js';

export { CompileError } from './compile-error.js';

/** Each class's parameters, by its name. The output of `pupc types` fills it in. */
// biome-ignore lint/suspicious/noEmptyInterface: declarations merge only into an interface
export interface Classes {}

/** Each define's parameters, by its name. The output of `pupc types` fills it in. */
// biome-ignore lint/suspicious/noEmptyInterface: declarations merge only into an interface
export interface Defines {}

declare const made: unique symbol;

export interface Expression {
  readonly [made]: 'expression';
}

export interface SensitiveValue<T = Value> {
  readonly [made]: readonly [T];
}

/** What a parameter may be given. Null is undef. */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | string
  | Expression
  | SensitiveValue<unknown>
  | readonly Value[]
  | ReadonlyMap<Value, Value>
  | { readonly [key: string]: Value | undefined };

/** Puppet code in place of a value, for what JavaScript cannot say: `1.0`, `File['/a']`, `Deferred('f')`. */
export function expression(code: string): Expression {
  return new Code(code) as unknown as Expression;
}

export function sensitive<const T extends Value>(value: T): SensitiveValue<T> {
  return new Code(publicly(() => `Sensitive(${literal(value)})`)) as unknown as SensitiveValue<T>;
}

/** What a test may give, for one compile or as a default for all of a project's. */
export interface TestOptions
  extends Pick<NodeOptions, 'node' | 'facts' | 'os' | 'factOverrides' | 'trustedExtensions'> {
  /** Hiera data that comes before all the project's own. */
  readonly hiera?: PlainHash | undefined;
  /** By function: its result, or a JavaScript function that is given the arguments. */
  readonly stubs?: Readonly<Record<string, Plain | ((...args: Plain[]) => Plain)>> | undefined;
  /** The fleet that queries and collectors see, by certname, in place of the project's inventory. */
  readonly nodes?:
    | Readonly<Record<string, Pick<NodeOptions, 'os' | 'classes'> & { readonly facts?: PlainHash }>>
    | undefined;
  /** Puppet code that runs before the class or define. */
  readonly preCondition?: string | undefined;
  /** False leaves out what an agent would check: the types' own rules, deferred calls and cycles. */
  readonly validate?: boolean | undefined;
}

/** `Type[title]`, with or without quotes round the title. */
type Reference = `${string}[${string}]`;

/** Each `assert` method throws an AssertionError, or a TypeError for a type, class or parameter that does not exist. */
export interface TestCatalog extends Catalog {
  /** Other parameters may be there too. A RegExp matches text, null means not set, and asymmetric matchers apply. */
  assertResource(reference: Reference, parameters?: { readonly [name: string]: unknown }): void;
  assertNoResource(reference: Reference): void;
  /** Each is applied before the next: by relationships, written or automatic, and not by the order of the code alone. */
  assertOrder(first: Reference, second: Reference, ...later: Reference[]): void;
  /** Directly, through containers, or through another refresh. */
  assertRefreshes(changed: Reference, refreshed: Reference): void;
  /** The text that `pupc emit` would write at a path. Only its secret parts are hidden. Throws where there is no file. */
  fileText(path: string, options?: { readonly showSecrets?: boolean }): string;
  /** Every resource as text, with no secrets and no paths of this machine. */
  snapshot(): string;
}

type Metaparameter = 'alias' | 'before' | 'loglevel' | 'noop' | 'notify' | 'require' | 'schedule' | 'subscribe' | 'tag';

/** Until `pupc types` has filled a table in, any name and any parameters will do. */
type Known<Table> = keyof Table extends never ? Record<string, Record<string, Value | undefined>> : Table;

type Given<Own, More extends string> = Own & { readonly [name in Metaparameter | More]?: Value };

type OptionsWith<Parameters> = object extends Parameters
  ? [options?: TestOptions & { readonly parameters?: Parameters }]
  : [options: TestOptions & { readonly parameters: Parameters }];

/** Each method throws a `CompileError` where Puppet or its agent would fail. */
export interface TestProject {
  /** Without `parameters` the class is included. */
  compileClass<Name extends keyof Known<Classes> & string>(
    name: Name,
    ...options: OptionsWith<Given<Known<Classes>[Name], 'stage'>>
  ): TestCatalog;
  compileDefine<Name extends keyof Known<Defines> & string>(
    name: Name,
    title: string,
    ...options: OptionsWith<Given<Known<Defines>[Name], 'name'>>
  ): TestCatalog;
  /** With the site manifest. */
  compileNode(certname: string, options?: Omit<TestOptions, 'node' | 'preCondition'>): TestCatalog;
  compileCode(code: string, options?: TestOptions): TestCatalog;
}

type Loose = TestOptions & { readonly parameters?: unknown };

/** Opens a module or a control repository. The default is the current folder. It reads each file once. */
export function openTestProject(options: Omit<ProjectOptions, 'stubs'> & TestOptions = {}): TestProject {
  const compiler = publicly(() => new TestCompiler(options));
  return {
    compileClass: (name: string, given: Loose = {}) =>
      publicly(() => compiler.compile(classDeclaration(name, given.parameters), given)),
    compileDefine: (name: string, title: string, given: Loose = {}) =>
      publicly(() => compiler.compile(defineDeclaration(name, title, given.parameters), given)),
    compileNode: (node, given) => publicly(() => compiler.compile(undefined, { ...given, node })),
    compileCode: (code, given = {}) => publicly(() => compiler.compile(code, given)),
  };
}
