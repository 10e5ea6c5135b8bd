import { PupcError } from '../base/errors.js';
import type { Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { rubyToS } from '../values/printing.js';
import { ResourceReference } from '../values/reference.js';
import type { Value } from '../values/value.js';
import { Collector, parseReference } from './collectors.js';
import type { DraftCatalog } from './draft.js';
import type { Resource } from './resource.js';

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

export function arrowBetween(draft: DraftCatalog, first: Resource, second: Resource): Relationship | undefined {
  const names = (references: ResourceReference[], resource: Resource): boolean =>
    references.some((one) => draft.find(one) === resource);
  return draft.relationships.find(
    ({ source, target }) => names(expandSource(source), first) && names(expand(target), second),
  );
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

/** Every reference in a relationship parameter must name a resource. */
export function checkReferences(draft: DraftCatalog): void {
  draft.table.all.forEach((resource) => {
    if (resource.virtual) return;
    const slots = resource.layout.relationships;
    for (let i = 0; i < slots.length; i++)
      checkReference(draft, resource, slots[i], resource.parameters.values[slots[i]]);
  });
}

function checkReference(draft: DraftCatalog, resource: Resource, slot: number, value: Value): void {
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) checkReference(draft, resource, slot, value[i]);
    return;
  }
  if (value === null) return;
  const reference = value instanceof ResourceReference ? value : ResourceReference.parse(rubyToS(value));
  if (reference && draft.find(reference)) return;
  const { parameters } = resource;
  const { span } = parameters.at(slot);
  const text = rubyToS(value);
  const role = `in parameter '${parameters.shape.names[slot]}'`;
  throw missing(draft, reference ?? parseReference(text, span), role, span ?? resource.span, !!span, text);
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
