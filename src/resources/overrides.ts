import { PupcError } from '../base/errors.js';
import { describePlace, lineOf, type Span } from '../base/source.js';
import { flatten } from '../values/value.js';
import type { Origin, Parameter, Parameters } from './parameter.js';
import type { Resource } from './resource.js';

/** New values for a resource that is declared elsewhere. */
export interface Override {
  readonly parameters: Parameters;
  readonly origin: Origin;
  readonly span: Span;
}

/** Raises, logs or drops a mistake, as the `strict` setting says. */
export type StrictCheck = (error: PupcError) => void;

export function applyOverride(resource: Resource, override: Override, strictly: StrictCheck): void {
  const { origin, span } = override;
  const declaredHere = [{ message: `${resource.reference} is declared here`, span: resource.span }];
  if (origin !== resource.origin && !origin.isChildOf(resource.origin)) {
    throw new PupcError('Only subclasses can override parameters', {
      span,
      notes: declaredHere,
      hint: `A collector can override from anywhere: ${resource.type} <| title == '${resource.title}' |> { ... }`,
    });
  }
  if (resource.evaluated) {
    const place = describePlace(resource.place);
    const message = `Attempt to override an already evaluated resource${place && `, defined at ${place},`} with new values`;
    strictly(new PupcError(message, { span, notes: declaredHere }));
  }
  for (const [name, parameter] of override.parameters) overrideParameter(resource, name, parameter);
}

function overrideParameter(resource: Resource, name: string, parameter: Parameter): void {
  const current = resource.parameters.get(name);
  if (!current) {
    resource.assign(name, parameter);
    return;
  }
  const defaults = resource.declarer?.defaults;
  // Puppet cannot tell a value from a default that equals it, and drops both.
  if (defaults?.isDefault(resource.type, name, parameter.value)) return;
  const replacesOwnDefault =
    parameter.origin === current.origin && defaults?.isDefault(resource.type, name, current.value);
  if (!parameter.origin?.isChildOf(current.origin) && !replacesOwnDefault) {
    const place = describePlace(lineOf(current.span));
    const by = current.origin?.name ? ` by ${current.origin.name}` : '';
    throw new PupcError(
      `Parameter '${name}' is already set on ${resource.reference}${by}${place && ` at ${place}`}; cannot redefine`,
      { span: parameter.span, notes: [{ message: 'first set here', span: current.span }] },
    );
  }
  const value = parameter.appends ? flatten([current.value, parameter.value]) : parameter.value;
  resource.assign(name, { ...parameter, value });
}
