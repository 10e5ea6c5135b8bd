import { PupcError } from '../base/errors.js';
import type { Shape } from '../base/name-map.js';
import { oncePer } from '../base/once-per.js';
import type { Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { rubyToS } from '../values/printing.js';
import { ResourceReference } from '../values/reference.js';
import { flatten, type Value } from '../values/value.js';
import { Collector, parseReference } from './collectors.js';
import type { DraftCatalog } from './draft.js';
import type { Resource } from './resource.js';

export const RELATIONSHIP_PARAMETERS: ReadonlySet<string> = new Set(['require', 'subscribe', 'before', 'notify']);

export type Operand = ResourceReference | Collector;

/** One arrow between two operands. */
export interface Relationship {
  readonly source: Operand;
  readonly target: Operand;
  readonly parameter: 'before' | 'notify';
  readonly span: Span;
}

/** Turns each arrow into a `before` or `notify` on its source. */
export function applyArrows(draft: DraftCatalog): void {
  for (const { source, target, parameter, span } of draft.relationships) {
    const targets = expand(target);
    for (const from of expandSource(source)) {
      for (const to of targets) {
        const resource = draft.find(from);
        if (!resource) throw missing(draft, from, `for relationship on '${to}'`, span, false);
        if (!draft.find(to)) throw missing(draft, to, `for relationship from '${from}'`, span, false);
        listToExtend(resource, parameter).push(to.toString());
      }
    }
  }
}

// Resources declared together share their parameters. Puppet appends to a shared array in place, and so do we.
function listToExtend(resource: Resource, name: string): Value[] {
  const current = resource.get(name) ?? null;
  if (Array.isArray(current)) return current;
  const list = current === null ? [] : [current];
  const { validated } = resource;
  resource.set(name, list);
  resource.validated = validated;
  return list;
}

function expand(operand: Operand): ResourceReference[] {
  if (!(operand instanceof Collector)) return [operand];
  return Array.from(operand.collected, ({ type, title }) => new ResourceReference(type, title));
}

function expandSource(operand: Operand): ResourceReference[] {
  if (!(operand instanceof Collector) || operand.collected.size > 0) return expand(operand);
  return (operand.whenEmpty ?? []).flatMap(expandSource);
}

const relationshipSlots = oncePer((shape: Shape) =>
  Array.from(RELATIONSHIP_PARAMETERS, (name) => shape.slotOf(name))
    .filter((slot) => slot >= 0)
    .sort((a, b) => a - b),
);

/** Every reference in a relationship parameter must name a resource. */
export function checkReferences(draft: DraftCatalog): void {
  for (const resource of draft.table.all) {
    if (resource.virtual) continue;
    const { shape, values } = resource.parameters;
    const slots = relationshipSlots(shape);
    for (let i = 0; i < slots.length; i++) {
      const name = shape.names[slots[i]];
      const { value, span } = values[slots[i]];
      for (const item of flatten([value])) {
        if (item === null) continue;
        const reference = item instanceof ResourceReference ? item : parseReference(rubyToS(item), span);
        if (draft.find(reference)) continue;
        throw missing(draft, reference, `in parameter '${name}'`, span ?? resource.span, !!span, rubyToS(item));
      }
    }
  }
}

function missing(
  draft: DraftCatalog,
  reference: ResourceReference,
  role: string,
  span: Span | undefined,
  puppetKnowsPlace: boolean,
  written = reference.toString(),
): PupcError {
  const candidates = draft.table.ofType(reference.type).map((resource) => resource.reference);
  return new PupcError(`Could not find resource '${written}' ${role}`, {
    span,
    place: puppetKnowsPlace ? undefined : {},
    hint: spellingHint(reference.toString(), candidates),
  });
}
