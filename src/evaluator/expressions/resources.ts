// Resource expressions, resource defaults and overrides.
import { toResourceValue } from '../../calls/legacy.js';
import { type Parameter, parameterOf } from '../../resources/parameter.js';
import type {
  AttributeOperation,
  Expression,
  Resource,
  ResourceBody,
  ResourceDefaults,
  ResourceOverride,
} from '../../syntax/index.js';
import { ClassType, ResourceType } from '../../types/index.js';
import { labelOf, rubyToS } from '../../values/printing.js';
import { capitalizeName } from '../../values/reference.js';
import { DEFAULT } from '../../values/rich.js';
import { flatten, Hash, type Value } from '../../values/value.js';
import { type Code, failure, generalTypeOf, locate, located } from '../code.js';
import { declareResources, referenceOfType } from '../declare.js';
import type { Scope } from '../scope.js';
import { compileExpression } from './compile.js';

type Accept = (name: string, parameter: Parameter) => void;

/** Evaluates attributes in order, and hands over each parameter that they give. */
function compileAttributes(operations: readonly AttributeOperation[]): (scope: Scope, accept: Accept) => void {
  const values = operations.map((operation) => compileExpression(operation.value));
  return (scope, accept) => {
    for (let i = 0; i < operations.length; i++) {
      const operation = operations[i];
      const value = values[i](scope);
      if (operation.kind === 'attribute') {
        accept(operation.name, parameterFrom(value, operation, scope));
      } else if (value instanceof Hash) {
        for (const [name, entry] of value) accept(rubyToS(name), parameterFrom(entry, operation, scope));
      } else throw failure(`Expected value of type Hash, got ${generalTypeOf(value)}`, operation.value);
    }
  };
}

function parameterFrom(value: Value, operation: AttributeOperation, scope: Scope): Parameter {
  try {
    const appends = operation.kind === 'attribute' && operation.operator === '+>';
    return parameterOf(toResourceValue(value), scope.origin, operation, appends);
  } catch (thrown) {
    throw locate(thrown, operation);
  }
}

/** `onRepeat` gives the error for a name that is set twice. */
export function compileParameters(
  operations: readonly AttributeOperation[],
  onRepeat: (name: string) => Error,
): Code<Map<string, Parameter>> {
  const attributes = compileAttributes(operations);
  return (scope) => {
    const parameters = new Map<string, Parameter>();
    attributes(scope, (name, parameter) => {
      if (parameters.has(name)) throw onRepeat(name);
      parameters.set(name, parameter);
    });
    return parameters;
  };
}

export function compileResource(node: Resource): Code {
  const typeName = compileResourceType(node.type);
  const repeated = (name: string): Error => failure(`The attribute '${name}' has already been set`, node);
  const bodies = node.bodies.map((body) => ({
    body,
    title: compileExpression(body.title),
    parameters: compileParameters(body.operations, repeated),
  }));
  return located(node, (scope) => {
    const type = typeName(scope);
    const { run } = scope;
    if (node.form === 'exported' && !run.settings.storeconfigs) {
      run.warnAt(node, 'You cannot collect exported resources without storeconfigs being set; the export is ignored');
    }
    const used = new Set<Value>();
    let defaults: Map<string, Parameter> | undefined;
    const evaluated = bodies.map(({ body, title, parameters }) => {
      const hadDefault = used.has(DEFAULT);
      const titles = checkTitles(title(scope), used, body, node);
      const own = parameters(scope);
      if (!hadDefault && used.has(DEFAULT)) defaults = own;
      return { titles, own };
    });
    const references: Value[] = [];
    for (const { titles, own } of evaluated) {
      const parameters = defaults ? new Map([...defaults, ...own]) : own;
      for (const resource of declareResources(scope, type, titles, parameters, node.form, node)) {
        references.push(new ResourceType(resource.type, resource.title));
      }
    }
    return references;
  });
}

/** The titles of one body, without `default`. */
function checkTitles(value: Value, used: Set<Value>, body: ResourceBody, node: Resource): string[] {
  const span = body.title;
  if (value === null) throw failure('Missing title. The title expression resulted in undef', span);
  const titles: string[] = [];
  for (const [index, title] of (Array.isArray(value) ? flatten(value) : [value]).entries()) {
    if (title === null) {
      throw failure(`Missing title at index ${index}. The title expression resulted in an undef title`, span);
    }
    if (title === '') {
      throw failure(`Empty string title at ${index}. Title strings must have a length greater than zero.`, span);
    }
    if (typeof title === 'string') titles.push(title);
    else if (title !== DEFAULT) {
      throw failure(`Illegal title type at index ${index}. Expected String, got ${generalTypeOf(title)}`, span);
    }
    if (used.has(title)) throw failure(`The title '${title}' has already been used in this resource expression`, node);
    used.add(title);
  }
  return titles;
}

function illegalType(actual: string, node: Expression): Error {
  const message = `Illegal Resource Type expression, expected result to be a type name, or untitled Resource, got ${actual}`;
  return failure(message, node);
}

function compileResourceType(node: Expression): Code<string> {
  if (node.kind === 'name') return () => node.value;
  const code = compileExpression(node);
  const isWrittenAsType = (node.kind === 'access' ? node.target : node).kind === 'typeName';
  return (scope) => {
    const type = code(scope);
    if (isWrittenAsType && type instanceof ClassType) {
      if (type.className === undefined) return 'class';
    } else if (isWrittenAsType && type instanceof ResourceType) {
      if (type.title === undefined) return type.resourceType ?? '';
    } else throw illegalType(generalTypeOf(type), node);
    throw illegalType(type.toString(), node);
  };
}

export function compileDefaults(node: ResourceDefaults): Code {
  const typeCode = compileExpression(node.type);
  const attributes = compileAttributes(node.operations);
  return (scope) => {
    const type = typeCode(scope);
    if (!(type instanceof ResourceType) || type.resourceType === undefined || type.title !== undefined) {
      throw illegalType(generalTypeOf(type), node.type);
    }
    const typeName = capitalizeName(type.resourceType.toLowerCase());
    const given: [string, Parameter][] = [];
    attributes(scope, (name, parameter) => given.push([name, parameter]));
    for (const [name, parameter] of given) scope.defaults.define(typeName, name, parameter);
    return type;
  };
}

export function compileOverride(node: ResourceOverride): Code {
  const targetsCode = compileExpression(node.resources);
  const parametersCode = compileParameters(node.operations, (name) =>
    failure(
      `Duplicate parameter '${name}' for on ${node.source.text.slice(node.resources.start, node.resources.end)}`,
      node,
    ),
  );
  return located(node, (scope) => {
    const targets = targetsCode(scope);
    const override = { parameters: parametersCode(scope), origin: scope.origin, span: node };
    for (const target of flatten([targets])) {
      if (!(target instanceof ResourceType)) {
        throw failure(`Resource Override can only operate on resources, got: ${labelOf(target)}`, node);
      }
      scope.run.draft.override(referenceOfType(target), override);
    }
    return targets;
  });
}
