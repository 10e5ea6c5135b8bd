// Resource expressions, resource defaults and overrides.

import { interned } from '../../base/interning.js';
import { referenceOfType } from '../../calls/legacy.js';
import type { Parameter, Parameters } from '../../resources/parameter.js';
import type { Resource as Declared } from '../../resources/resource.js';
import type { Expression, Resource, ResourceBody, ResourceDefaults, ResourceOverride } from '../../syntax/index.js';
import { ClassType, ResourceType } from '../../types/index.js';
import { labelOf } from '../../values/printing.js';
import { capitalizeName } from '../../values/reference.js';
import { DEFAULT } from '../../values/rich.js';
import { unboxed } from '../../values/strings.js';
import { flatten, type Value } from '../../values/value.js';
import { type Code, failure, generalTypeOf, locate, located } from '../code.js';
import { declareResource, declareResources } from '../declare.js';
import type { Scope } from '../scope.js';
import { compileAttributes, compileParameters } from './attributes.js';
import { compileExpression } from './compile.js';

/** Most are statements, whose value is never used. */
export function compileResource(node: Resource, isValueUsed: boolean): Code {
  const typeName = compileResourceType(node.type);
  const repeated = (name: string): Error => failure(`The attribute '${name}' has already been set`, node);
  const bodies = node.bodies.map((body) => ({
    body,
    title: compileExpression(body.title),
    parameters: compileParameters(body.operations, repeated),
  }));
  const only = bodies.length === 1 ? bodies[0].parameters : undefined;
  const declareAll = (scope: Scope, type: string, first: Value): Declared[] => {
    const used = new Set<Value>();
    let defaults: Parameters | undefined;
    const evaluated = bodies.map(({ body, title, parameters }, i) => {
      const hadDefault = used.has(DEFAULT);
      const titles = checkTitles(i === 0 ? first : title(scope), used, body, node);
      const own = parameters(scope);
      if (!hadDefault && used.has(DEFAULT)) defaults = own;
      return { titles, own };
    });
    const declared: Declared[] = [];
    evaluated.forEach(({ titles, own }) => {
      const resources = declareResources(scope, type, titles, defaults?.with(own) ?? own, node.form, node);
      for (let i = 0; i < resources.length; i++) declared.push(resources[i]);
    });
    return declared;
  };
  return (scope) => {
    try {
      const type = typeName(scope);
      const { run } = scope;
      if (node.form === 'exported' && !run.settings.storeconfigs) {
        run.warnAt(node, 'You cannot collect exported resources without storeconfigs being set; the export is ignored');
      }
      const first = bodies[0].title(scope);
      const declared =
        only && typeof first === 'string' && first !== ''
          ? [declareResource(scope, type, first, only(scope), node.form, node)]
          : declareAll(scope, type, first);
      return isValueUsed ? declared.map(typeOfResource) : null;
    } catch (thrown) {
      throw locate(thrown, node);
    }
  };
}

function typeOfResource({ type, title }: Declared): Value {
  return new ResourceType(type, title);
}

/** The titles of one body, without `default`. */
function checkTitles(value: Value, used: Set<Value>, body: ResourceBody, node: Resource): Value[] {
  const span = body.title;
  if (value === null) throw failure('Missing title. The title expression resulted in undef', span);
  const titles: Value[] = [];
  const written = Array.isArray(value) ? flatten(value) : [value];
  for (let index = 0; index < written.length; index++) {
    const title = unboxed(written[index]);
    if (title === null) {
      throw failure(`Missing title at index ${index}. The title expression resulted in an undef title`, span);
    }
    if (title === '') {
      throw failure(`Empty string title at ${index}. Title strings must have a length greater than zero.`, span);
    }
    if (typeof title === 'string') titles.push(written[index]);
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
  if (node.kind === 'name') {
    const name = interned(node.value);
    return () => name;
  }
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
  const attributes = compileAttributes(node.operations, (given: [string, Parameter][], name, parameter) =>
    given.push([name, parameter]),
  );
  return (scope) => {
    const type = typeCode(scope);
    if (!(type instanceof ResourceType) || type.resourceType === undefined || type.title !== undefined) {
      throw illegalType(generalTypeOf(type), node.type);
    }
    const typeName = capitalizeName(type.resourceType.toLowerCase());
    scope.run.reuse?.refuseEvenInLoading('the catalog');
    for (const [name, parameter] of attributes(scope, [])) scope.defaults.define(typeName, name, parameter);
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
