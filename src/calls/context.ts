// What a function may ask of its caller. The evaluator supplies it, and never hands out a scope or itself.

import type { Host } from '../base/host.js';
import type { NameMap } from '../base/name-map.js';
import type { Source, Span } from '../base/source.js';
import type { ResourceName, Witness } from '../base/witness.js';
import type { Environment } from '../environment/environment.js';
import type { Settings } from '../environment/settings.js';
import type { HieraHost, Lookups } from '../hiera/index.js';
import type { Queries } from '../inventory/index.js';
import type { ErbListener } from '../ruby/erb/observed.js';
import type { Signature, TypeContext } from '../types/index.js';
import type { Identities } from '../values/identities.js';
import type { Callable, Type } from '../values/rich.js';
import type { Text } from '../values/strings.js';
import type { Hash, Value } from '../values/value.js';

/** A function, whether built in or written in Puppet or Ruby. */
export interface PuppetFunction {
  readonly name: string;
  /** The declared return type of each signature that has one. */
  readonly returnTypes?: readonly Type[] | undefined;
  /** For a check without a compile: the ways to call a built-in or a function in Ruby, where it declares them. */
  readonly signatures?: readonly Signature[] | undefined;
  /** In their place for the 3.x API: the number of arguments, or `-(least + 1)` for no upper bound. */
  readonly legacyArity?: number | undefined;
  /** Lets a Deferred value be checked against a parameter's type. */
  accepts?(args: readonly Value[]): boolean;
  readonly isStub?: true;
  readonly isBuiltin?: true;
  /** The same in two compiles only for the same code. Without it, no call that comes to this function is reused. */
  readonly identity?: string | undefined;
  call(context: CallContext, args: Value[], block: Callable | undefined): Value;
  /** As `call`, but it may give undefined for a missing key, which is quicker than to throw `KEY_NOT_FOUND`. */
  callAsBackend?(context: CallContext, args: Value[]): Value | undefined;
}

/** One call, from one scope. */
export interface CallContext {
  /** The call in the source. Undefined for the top scope outside any call. */
  readonly span: Span | undefined;
  readonly compile: CompileContext;
  readonly scope: ScopeView;
  readonly catalog: CatalogView;
  /** This scope as Hiera sees it, for `compile.lookups`. */
  readonly hieraHost: HieraHost;
  /** Loads types and calls functions for `new`, `String()` and the type parser. */
  readonly types: TypeContext;

  /** Calls from this scope. An unknown function is an error. */
  call(name: string, args: Value[], block?: Callable): Value;
  findFunction(name: string): PuppetFunction | undefined;
  /** The same call as seen from the top scope: a Ruby function's `closure_scope`. */
  atTopScope(): CallContext;
  /** The same call as seen from the node scope, or from the top scope outside any node. */
  atGlobalScope(): CallContext;
  /** The same call as seen from the declaring scope, if there is one. */
  atParentScope(): CallContext | undefined;
  /** `name` is as given to `epp()`. The result is Sensitive where the template rendered such a value. */
  renderEppFile(name: string, parameters: Hash | undefined): Value;
  renderEppText(text: string, parameters: Hash | undefined): Value;
  /** `path` is a file that exists. */
  renderErbFile(path: string): Text;
  renderErbText(text: string): Text;
}

/** Told of each template in a traced compile. */
export interface TemplateObserver {
  /** Runs `work`. ERB gives the listener each part that it writes. */
  render<T extends Value>(source: Source, work: (listener: ErbListener) => T): T;
}

/** What stays the same throughout one compile. */
export interface CompileContext {
  readonly host: Host;
  readonly environment: Environment;
  readonly settings: Settings;
  readonly nodeName: string;
  readonly lookups: Lookups;
  readonly identities: Identities;
  /** The server's own facts, where the project gives them. */
  readonly facter: Hash | undefined;
  readonly reuse?: Witness | undefined;
  /** Undefined without an inventory. */
  readonly queries: Queries | undefined;
  readonly observer?: TemplateObserver | undefined;
  /** The calls under way in Puppet code, innermost first. */
  callStack(): readonly Span[];
  /** Logs a warning the first time that this compile meets the key. */
  warnOnce(key: string, message: string, span?: Span): void;
}

type NamedValues = ReadonlyMap<string, Value>;

/** Takes a type and the scope's own defaults for it. Gives all that apply, and the scope's own from then on. */
export type DefaultsDecider = (type: string, own: NamedValues) => { all: NamedValues; own: NamedValues };

export interface ScopeView {
  /** The module whose code is running; undefined for the site manifest. */
  readonly moduleName: string | undefined;
  /** The name of the class, define or node whose body is running; empty at the top. */
  readonly sourceName: string;
  /** Where that class, define or node is defined. */
  readonly sourceSpan: Span | undefined;
  readonly sourceKind: 'class' | 'define' | 'node';
  /** The class, define instance or node that this scope belongs to. */
  readonly resource: ResourceView;
  /** The same object for each view of one body. */
  readonly owner: object;
  /** Takes any variable name, without `$`. Undefined where it is not set, with no warning. */
  find(name: string): Value | undefined;
  /** A variable without `::` that is set and not undef: what a template's `@name` reads. */
  findLocal(name: string): Value | undefined;
  /** The name of a fact such as `foo-bar`, which a template reads as `@foo_bar`. */
  oddlyNamed(plainName: string): string | undefined;
  /** As `$name` does: an unset variable is an error or a warning, as the settings say. */
  get(name: string): Value;
  /** As an assignment does: a second one is an error. */
  set(name: string, value: Value): void;
  /** Replaces a variable of the top scope, for a spec that mocks it. */
  overwrite(name: string, value: Value): void;
  /** Every visible variable that is not undef, by its unqualified name: `scope.to_hash`. */
  variables(): Map<string, Value>;
  /** The same, of this body and its lambdas alone. */
  ownVariables(): Map<string, Value>;
  /** True where the innermost body or lambda has set the variable. */
  binds(name: string): boolean;
  /** Runs code with more variables, as in a lambda. */
  withLocals<T>(variables: ReadonlyMap<string, Value>, body: () => T): T;
  /** The resource defaults in force here for a type. */
  defaultsFor(type: string): ReadonlyMap<string, Value>;
  /** From now on the defaults of this scope, and of those declared from it, are what `decide` says. */
  decideDefaults(decide: DefaultsDecider): void;
  /** Puppet's `Scope(Class[Name])`. */
  describe(): string;
}

/** A resource of the catalog under construction. */
export interface ResourceView {
  readonly type: string;
  readonly title: string;
  readonly virtual: boolean;
  readonly exported: boolean;
  readonly span: Span | undefined;
  readonly tags: ReadonlySet<string>;
  /** The scope that declared it, where one did. */
  readonly declarer: { readonly resource: ResourceView } | undefined;
  /** Takes `name` for the namevar. */
  get(parameter: string): Value | undefined;
  set(parameter: string, value: Value): void;
  /** Changes the value of a parameter that is set, and not who set it. */
  replace(parameter: string, value: Value): void;
  parameterNames(): string[];
  /** Adds a tag and its segments. An invalid tag is an error. */
  tag(name: string): void;
}

export interface Declaration {
  /** As written, such as `class` or `apache::vhost`. */
  readonly type: string;
  /** Strings, but for what the keys of a hash give `create_resources`. */
  readonly titles: readonly Value[];
  /** They become the resources' own. */
  readonly parameters: NameMap<Value>;
  readonly form: 'regular' | 'virtual' | 'exported';
}

export type DefinitionKind = 'class' | 'define' | 'type';

/** The catalog under construction, as seen from the calling scope. */
export interface CatalogView {
  /** As `include` does. Takes class names without a leading `::`, and returns their resources. */
  include(names: readonly string[]): ResourceView[];
  /** Makes the calling scope's resource contain another. */
  contain(resource: ResourceView): void;
  /** As a resource expression does, at the place of the call. */
  declare(declaration: Declaration): ResourceView[];
  /** Realizes virtual resources by reference, when they come to exist. */
  realize(references: readonly string[]): void;
  /** By title or alias, virtual ones included. The type's case does not matter. */
  find(type: string, title: string): ResourceView | undefined;
  /** As `find`, for a caller that needs no more than the name and `parameterOf`. That leaves its code reusable. */
  identify(type: string, title: string): ResourceName | undefined;
  /** The calling scope's resource, as `identify` would give it. */
  readonly own: ResourceName;
  parameterOf(resource: ResourceName, name: string): Value | undefined;
  resources(): readonly ResourceView[];
  classes(): readonly string[];
  tags(): readonly string[];
  /** Whether a class, define or resource type of this name can be loaded. */
  hasDefinition(kind: DefinitionKind, name: string): boolean;
}
