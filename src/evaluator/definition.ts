import { PupcError } from '../base/errors.js';
import { type Shape, shapeOf } from '../base/name-map.js';
import { oncePer } from '../base/once-per.js';
import type { Profiler } from '../base/profiler.js';
import { Jump } from '../calls/control.js';
import { toResourceValue } from '../calls/legacy.js';
import { METAPARAMETERS } from '../resources/core-schemas.js';
import { Origin } from '../resources/parameter.js';
import type { Resource, ResourceCode, ResourceImplementation } from '../resources/resource.js';
import type { ClassDefinition, DefineDefinition, NodeDefinition, Parameter } from '../syntax/index.js';
import { rubyToS } from '../values/printing.js';
import { capitalizeName } from '../values/reference.js';
import { Binding } from './binding.js';
import { type Code, via } from './code.js';
import { compileBlock, compileBody } from './expressions/compile.js';
import { hintForClass } from './loading/hints.js';
import { parameterMismatch } from './parameter-mismatch.js';
import { ParameterList, type TypedParameter } from './parameters.js';
import type { Run } from './run.js';
import { RESERVED_VARIABLES, Scope, SET_BEFORE_PARAMETERS } from './scope.js';
import { bindVariable } from './variables.js';
import { ScopeForHiera } from './views/hiera-host.js';

export type DefinitionNode = ClassDefinition | DefineDefinition | NodeDefinition;

interface Compiled {
  readonly parameters: ParameterList;
  readonly names: ReadonlySet<string>;
  /** A parameter whose name the scope has already taken, or that nothing may assign. */
  readonly clash: string | undefined;
  /** The parameters that bear the name of one. */
  readonly metaparameters: readonly Parameter[];
  readonly body: Code<unknown>;
  /** The variables that every body starts with. */
  readonly automatic: Shape;
  /** By the names that are given. */
  readonly bindings: WeakMap<Shape, Binding>;
}

const AUTOMATIC_VARIABLES = ['module_name', 'caller_module_name', ...RESERVED_VARIABLES];

const compile = oncePer((node: DefinitionNode): Compiled => {
  const declared = node.kind === 'nodeDefinition' ? [] : node.parameters;
  const parameters = new ParameterList(declared);
  const names = new Set(parameters.names);
  const metaparameters = declared.filter(({ name }) => METAPARAMETERS.has(name));
  const clash = AUTOMATIC_VARIABLES.find((name) => names.has(name));
  const automatic = shapeOf(SET_BEFORE_PARAMETERS);
  return {
    parameters,
    names,
    automatic,
    clash,
    metaparameters,
    body: node.kind === 'nodeDefinition' ? compileBlock(node.body) : compileBody(node.body),
    bindings: new WeakMap(),
  };
});

/** A class, define or node, as one compile knows it. */
export class Definition implements ResourceImplementation, ResourceCode {
  readonly type: string;
  /** The title of a class's or node's resource. */
  readonly title: string;
  readonly schema = undefined;
  readonly code: ResourceCode;
  readonly origin: Origin;
  /** The groups of the regular expression that chose this node. */
  match: readonly (string | undefined)[] | undefined = undefined;
  private parent: Definition | undefined = undefined;
  private readonly compiled: Compiled;

  constructor(
    private readonly run: Run,
    readonly node: DefinitionNode,
    /** In lower case. */
    readonly name: string,
    moduleName: string,
  ) {
    this.type =
      node.kind === 'defineDefinition' ? capitalizeName(name) : node.kind === 'nodeDefinition' ? 'Node' : 'Class';
    this.title = node.kind === 'classDefinition' ? capitalizeName(name) : name;
    this.code = this;
    this.compiled = compile(node);
    this.origin = new Origin(name, moduleName);
  }

  get metaparameters(): readonly Parameter[] {
    return this.compiled.metaparameters;
  }

  describeParameters(): readonly TypedParameter[] {
    return this.compiled.parameters.describe(this.run.top);
  }

  findParent(): Definition | undefined {
    const { node, run } = this;
    if (this.parent || node.kind !== 'classDefinition' || node.parent === undefined) return this.parent;
    const parent = run.definitions.findClass(node.parent);
    if (!parent) {
      const name = node.parent.replace(/^(::)?/, '::');
      const message = `Could not find parent resource type '${name}' of type hostclass in ${run.environment.name}`;
      throw new PupcError(message, { span: node, hint: hintForClass(run, node.parent) });
    }
    for (let ancestor: Definition | undefined = parent; ancestor; ancestor = ancestor.parent) {
      if (ancestor === this) throw new PupcError(`Class '${this.name}' inherits from itself`, { span: node });
    }
    this.origin.parent = parent.origin;
    this.parent = parent;
    return parent;
  }

  accepts(name: string): boolean {
    return this.compiled.names.has(name) || name === 'name' || METAPARAMETERS.has(name);
  }

  evaluate(resource: Resource): void {
    const { profiler } = this.run;
    if (profiler) this.measure(resource, profiler);
    else this.evaluateBody(resource);
  }

  private measure(resource: Resource, profiler: Profiler): void {
    profiler.measure(resource.kind === 'defined_type' ? 'define' : 'class', this.name, () =>
      this.evaluateBody(resource),
    );
  }

  private evaluateBody(resource: Resource): void {
    const { run } = this;
    run.accumulator.expose();
    const inherited = this.evaluateParent();
    const scope = new Scope(run, resource, this.origin, inherited ?? (resource.declarer as Scope), inherited);
    if (this.node.kind !== 'defineDefinition') run.draft.addClass(this.name);
    const { compiled } = this;
    this.bindParameters(resource, scope, compiled);
    if (this.type === 'Class') addToStage(resource, run);
    scope.match = this.match;
    try {
      compiled.body(scope);
    } catch (thrown) {
      const endsBody = thrown instanceof Jump && thrown.kind !== 'break' && this.type !== 'Node';
      if (!endsBody) throw via(thrown, resource.reference, resource.declaredAt);
    } finally {
      scope.match = undefined;
    }
  }

  validate(resource: Resource): void {
    const { parameters } = resource;
    const fits = (declared: TypedParameter): boolean => {
      const value = parameters.value(declared.name);
      return value !== undefined && declared.accepts(value);
    };
    if (parameters.keys().every((name) => this.accepts(name)) && this.describeParameters().every(fits)) return;
    const error = parameterMismatch(this, resource, this.run.top);
    if (!error) return;
    error.span ??= resource.declaredAt;
    error.place = {};
    throw error;
  }

  private evaluateParent(): Scope | undefined {
    const parent = this.findParent();
    if (!parent) return undefined;
    this.run.draft.table.find('Class', parent.title)?.evaluate();
    const scope = this.run.classScopes.get(parent.name);
    if (scope) return scope;
    throw new PupcError(`Could not find scope for ${parent.name}`);
  }

  private bindParameters(resource: Resource, scope: Scope, { parameters, automatic, bindings, clash }: Compiled): void {
    const { variables } = scope.own;
    const { identities } = this.run;
    const moduleName = this.origin.moduleName ?? '';
    const callerModuleName = scope.parent?.origin.moduleName ?? '';
    if (this.type === 'Class') {
      variables.set('module_name', moduleName);
      variables.set('caller_module_name', callerModuleName);
      if (parameters.names.length > 0) this.lookUpParameters(resource, scope, parameters);
      variables.set('title', identities.fresh(this.name));
      variables.set('name', identities.fresh(rubyToS(resource.get('name') ?? resource.givenTitle).toLowerCase()));
    } else {
      const { givenTitle } = resource;
      variables.shape = automatic;
      variables.values = [moduleName, callerModuleName, givenTitle, resource.get('name') ?? givenTitle];
    }
    if (this.node.kind !== 'defineDefinition') this.run.classScopes.set(this.name, scope);
    if (clash) bindVariable(scope, clash, null);

    const given = resource.parameters;
    let binding = bindings.get(given.shape);
    if (binding?.before !== variables.shape) {
      binding = new Binding(variables.shape, parameters.names, given.keys());
      bindings.set(given.shape, binding);
    }
    binding.bind(variables, given.values);
    const { slots } = binding;
    const { values } = variables;
    let fits = binding.namesFit;
    const described = parameters.describe(this.run.top);
    const literals = this.run.onStep || identities.isRetry ? undefined : parameters.literals;
    for (let i = 0; i < described.length; i++) {
      const parameter = described[i];
      let value = values[slots[i]];
      if ((value === undefined || value === null) && parameter.optional) {
        value = literals?.[i];
        if (value === undefined)
          value = identities.fresh(toResourceValue(parameters.evaluateDefault(i, resource, scope)));
        resource.set(parameter.name, value);
        values[slots[i]] = value;
      }
      if (value === undefined || !parameter.accepts(value)) fits = false;
    }
    const error = fits ? undefined : parameterMismatch(this, resource, scope);
    if (error) throw error;
    resource.validated = true;
  }

  /** Automatic parameter lookup. An undef in the data does not replace a default. */
  private lookUpParameters(resource: Resource, scope: Scope, { declared, names }: ParameterList): void {
    const { lookups, profiler } = this.run;
    const hieraHost = new ScopeForHiera(scope, resource.declaredAt);
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      if ((resource.get(name) ?? null) !== null) continue;
      const value = profiler
        ? profiler.measure('lookup', `${this.name}::${name}`, () => lookups.classParameter(this.name, name, hieraHost))
        : lookups.classParameter(this.name, name, hieraHost);
      if (value !== undefined && (value !== null || !declared[i].defaultValue)) resource.set(name, value);
    }
  }
}

/** A class is in the stage of the class that declared it, unless it names another. */
function addToStage(resource: Resource, { draft }: Run): void {
  const own = resource.get('stage') ?? null;
  const title = rubyToS(own || resource.declarer?.resource.get('stage') || 'main');
  const stage = draft.table.find('Stage', title);
  if (!stage) throw new PupcError(`Could not find stage ${own || 'main'} specified by ${resource.reference}`);
  if (!own && title !== 'main') resource.set('stage', stage.title);
  draft.contain(stage, resource);
}
