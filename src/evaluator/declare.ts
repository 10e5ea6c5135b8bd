// Puts resources and classes in the catalog, for resource expressions, `include` and `create_resources`.

import { PupcError } from '../base/errors.js';
import type { Span } from '../base/source.js';
import { Parameters } from '../resources/parameter.js';
import { Resource, type ResourceImplementation } from '../resources/resource.js';
import type { ResourceForm } from '../syntax/index.js';
import { rubyToS } from '../values/printing.js';
import type { Value } from '../values/value.js';
import type { Definition } from './definition.js';
import { hintForClass, hintForType } from './loading/hints.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';

export function declareResources(
  scope: Scope,
  type: string,
  titles: readonly Value[],
  parameters: Parameters,
  form: ResourceForm,
  span: Span | undefined,
): Resource[] {
  if (titles.length === 0) implementationOf(scope, type, form);
  return titles.map((title) => declareResource(scope, type, title, parameters.copy(), form, span));
}

/** The parameters become the resource's own. */
export function declareResource(
  scope: Scope,
  type: string,
  title: Value,
  parameters: Parameters,
  form: ResourceForm,
  span: Span | undefined,
): Resource {
  const implementation = implementationOf(scope, type, form);
  if (!implementation) return declareClass(scope, rubyToS(title), parameters, span);
  const { reuse, recordedDraft } = scope.run;
  reuse?.noteDeclaration(scope, type, title, parameters, form, span);
  const resource = new Resource(implementation, title, scope, span, parameters).declare();
  resource.virtual = form !== 'regular';
  resource.exported = form === 'exported';
  recordedDraft.add(resource);
  reuse?.noteDeclared(scope, resource);
  return resource;
}

/** Undefined for `class`. */
function implementationOf({ run }: Scope, type: string, form: ResourceForm): ResourceImplementation | undefined {
  if (type.length === 5 && type.toLowerCase() === 'class') {
    if (form !== 'regular') throw new PupcError('Classes are not virtualizable');
    return undefined;
  }
  const implementation = run.resourceTypes.find(type);
  if (implementation) return implementation;
  throw new PupcError(`Unknown resource type: '${type}'`, { rubyClass: 'ArgumentError', hint: hintForType(run, type) });
}

function declareClass(scope: Scope, title: string, parameters: Parameters, span: Span | undefined): Resource {
  const { definitions, reuse } = scope.run;
  reuse?.refuseEvenInLoading('the catalog');
  const definition = definitions.findClass(title);
  if (!definition)
    throw new PupcError(`Could not find declared class ${title}`, { hint: hintForClass(scope.run, title) });
  const resource = new Resource(definition, definition.title, scope, span, parameters).declare();
  resource.kind = 'class';
  addClassResource(scope, definition, resource);
  resource.evaluate();
  return resource;
}

/** All the classes enter the catalog before the first is evaluated. Those already started come first in the result. */
export function includeClasses(scope: Scope, definitions: readonly Definition[]): Resource[] {
  if (definitions.length === 1) {
    const resource = scope.run.classScopes.get(definitions[0].name)?.resource ?? ensureInCatalog(scope, definitions[0]);
    resource.evaluate();
    return [resource];
  }
  const started: Resource[] = [];
  const added: Resource[] = [];
  for (const definition of definitions) {
    const classScope = scope.run.classScopes.get(definition.name);
    if (classScope) started.push(classScope.resource);
    else added.push(ensureInCatalog(scope, definition));
  }
  for (const resource of added) resource.evaluate();
  return started.concat(added);
}

export function hasStarted({ classScopes, reuse }: Run, name: string): boolean {
  const has = classScopes.get(name)?.resource.type === 'Class';
  reuse?.note({ kind: 'started class', name }, has);
  return has;
}

export function findClassOrFail({ run }: Scope, name: string): Definition {
  const definition = run.definitions.findClass(name);
  if (definition) return definition;
  throw new PupcError(`Could not find class ${name} for ${run.nodeName}`, {
    rubyClass: 'Puppet::Error',
    hint: hintForClass(run, name),
  });
}

/** The resource of a class or node. With parameters it is always a new one, and so may be a duplicate. */
export function ensureInCatalog(scope: Scope, definition: Definition, parameters?: Parameters): Resource {
  const { draft, calls } = scope.run;
  const existing = parameters ? undefined : draft.table.find(definition.type, definition.title);
  if (existing) return existing;
  const given = parameters ?? new Parameters(definition.origin);
  const resource = new Resource(definition, definition.title, scope, undefined, given).declare();
  resource.origin = definition.origin;
  resource.includedAt = calls.at(-1);
  addClassResource(scope, definition, resource);
  return resource;
}

function addClassResource(scope: Scope, definition: Definition, resource: Resource): void {
  const parent = definition.findParent();
  if (parent) ensureInCatalog(scope, parent);
  const { draft } = scope.run;
  draft.tags.merge(resource.tagSet);
  draft.add(resource);
}
