import { type Note, PupcError } from '../base/errors.js';
import { lineOf, type Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { METAPARAMETERS } from '../resources/core-schemas.js';
import type { Resource } from '../resources/resource.js';
import { ANY, type Deferred, describeParameterMismatch, type StructMember } from '../types/index.js';
import { rubyInspect } from '../values/printing.js';
import type { Type } from '../values/rich.js';
import type { Value } from '../values/value.js';
import type { Definition } from './definition.js';
import { membersOf } from './parameters.js';
import type { Scope } from './scope.js';
import { ScopeForHiera } from './views/hiera-host.js';

/** Puppet's error for the parameters of a class or define, with the place that each bad value came from. */
export function parameterMismatch(definition: Definition, resource: Resource, scope: Scope): PupcError | undefined {
  const declared = membersOf(definition.describeParameters());
  const implicit = ['name', ...METAPARAMETERS].filter((name) => !declared.some((member) => member.name === name));
  const members = [...implicit.map((name): StructMember => ({ name, optional: true, type: ANY })), ...declared];
  const given = new Map<string, Value>();
  for (const name of [...declared.map((member) => member.name), ...resource.parameters.keys()]) {
    const value = resource.parameters.value(name);
    if (value !== undefined) given.set(name, value);
  }
  const deferredType = (value: Deferred): Type | undefined => resultTypeOf(value, scope);
  const message = describeParameterMismatch(resource.reference, members, given, { deferredType });
  if (message === undefined) return undefined;

  const notes: Note[] = [];
  let hint: string | undefined;
  for (const name of given.keys()) {
    if (resource.accepts(name)) continue;
    hint ??= spellingHint(name, [...declared.map((member) => member.name), ...METAPARAMETERS]);
    notes.push({ message: `'${name}' is given here`, span: resource.parameters.get(name)?.span });
  }
  for (const { name, type, optional } of declared) {
    const value = given.get(name);
    if (value === undefined ? optional : type.isInstance(value)) continue;
    const { node } = definition;
    const declaration = node.kind === 'nodeDefinition' ? undefined : node.parameters.find((one) => one.name === name);
    const supplied = value === undefined ? undefined : sourceOf(name, definition, resource, scope);
    if (supplied) notes.push({ message: `the value of '${name}' comes from here`, span: supplied });
    notes.push({ message: `'${name}' is declared here`, span: declaration });
    if (value === undefined && resource.type === 'Class')
      hint ??= `Pass it, or set '${definition.name}::${name}' in Hiera.`;
  }
  const error = new PupcError(message, { notes: notes.filter(({ span }) => span), hint });
  if (resource.type !== 'Class') [error.span, error.place] = [resource.span, lineOf(resource.span)];
  return error;
}

function sourceOf(name: string, definition: Definition, resource: Resource, scope: Scope): Span | undefined {
  const written = resource.parameters.get(name)?.span;
  if (written || resource.type !== 'Class') return written;
  return scope.run.lookups.originOf(`${definition.name}::${name}`, new ScopeForHiera(scope, undefined));
}

function resultTypeOf(deferred: Deferred, { run }: Scope): Type | undefined {
  const found = run.functions.find(deferred.name);
  const args = deferred.arguments ?? [];
  if (found?.accepts?.(args) === false) {
    throw new PupcError(`No matching arity found for ${deferred.name} with arguments ${rubyInspect(args)}`);
  }
  return found?.returnTypes?.[0];
}
