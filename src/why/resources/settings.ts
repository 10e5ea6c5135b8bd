// The attributes, defaults, overrides, collectors and arrows that spoke of a parameter of a resource.
import type { Span } from '../../base/source.js';
import { referenceOfType } from '../../calls/legacy.js';
import type { Scope } from '../../evaluator/scope.js';
import { Collector } from '../../resources/collectors.js';
import type { Operand } from '../../resources/relationships.js';
import type { Resource } from '../../resources/resource.js';
import { type AttributeOperation, extentOf } from '../../syntax/index.js';
import { ResourceType } from '../../types/index.js';
import { flatten, type Hash } from '../../values/value.js';
import { type Focus, type Lead, opened, partOf, type StepKind, under } from '../lead.js';
import type { Evaluation } from '../recording/evaluation.js';
import type { Recording } from '../recording/recording.js';
import { nameOfCall } from '../values/calls.js';
import { literalAt, partInput } from '../values/expressions.js';

const KINDS: Readonly<Record<string, [StepKind, string | undefined]>> = {
  resource: ['attribute', undefined],
  resourceDefaults: ['resource-default', 'by a resource default'],
  resourceOverride: ['override', 'by an override'],
  collector: ['collector', 'by a collector'],
};

/** An attribute that spoke of the parameter, in the expression that ran it. */
interface Setting {
  readonly operation: AttributeOperation;
  readonly evaluation: Evaluation;
}

export function labelOf(resource: Resource, name: string): string {
  return resource.type === 'Class' ? `$${resource.title.toLowerCase()}::${name}` : `${resource.reference}.${name}`;
}

/** In the order in which they applied. */
export function settingsOf(recording: Recording, resource: Resource, name: string): Setting[] {
  const declaration = recording.declarationOf(resource);
  const amendments = recording.amendments.filter((amendment) => reaches(amendment, resource, declaration));
  const ofKind = (kind: string): Evaluation[] => amendments.filter(({ node }) => node.kind === kind);
  const evaluations = [
    ...ofKind('resourceDefaults'),
    ...(declaration ? [declaration] : []),
    ...ofKind('resourceOverride'),
    ...ofKind('collector'),
  ];
  const settings = evaluations.flatMap((evaluation) =>
    operationsOf(evaluation, resource)
      .filter((one) =>
        one.kind === 'attribute'
          ? one.name === name
          : partOf(partInput(evaluation, one.value).value, [name]) !== undefined,
      )
      .map((operation) => ({ operation, evaluation })),
  );
  // A collector brings the defaults of its own scope along.
  const span = resource.parameters.get(name)?.span;
  if (!span || settings.some(({ operation }) => operation === span)) return settings;
  const evaluation = recording.amendments.find((one) =>
    operationsOf(one, resource).some((operation) => operation === span),
  );
  return evaluation ? [...settings, { operation: span as AttributeOperation, evaluation }] : settings;
}

function reaches(
  { node, value, scope, serial }: Evaluation,
  resource: Resource,
  declaration: Evaluation | undefined,
): boolean {
  if (value instanceof Collector) return value.collected.has(resource);
  const types = flatten([value ?? null]).filter((type) => type instanceof ResourceType);
  if (node.kind === 'resourceOverride')
    return types.some((type) => scope.run.draft.find(referenceOfType(type)) === resource);
  if (types[0]?.resourceType?.toLowerCase() !== resource.type.toLowerCase()) return false;
  let from = resource.declarer as Scope | undefined;
  while (from && from !== scope) from = from.parent;
  return from !== undefined && serial < (declaration?.serial ?? Number.POSITIVE_INFINITY);
}

function operationsOf(evaluation: Evaluation, { title }: Resource): readonly AttributeOperation[] {
  const { node } = evaluation;
  if (node.kind !== 'resource') return 'operations' in node ? node.operations : [];
  if (node.bodies.length === 1) return node.bodies[0].operations;
  const titled = (wanted: string): readonly AttributeOperation[] =>
    node.bodies.flatMap((body) => {
      const titles = flatten([partInput(evaluation, body.title).value ?? null]);
      return titles.some((one) => String(one).toLowerCase() === wanted.toLowerCase()) ? body.operations : [];
    });
  return [...(title === 'default' ? [] : titled('default')), ...titled(title)];
}

export function settingLead({ operation, evaluation }: Setting, resource: Resource, name: string, focus: Focus): Lead {
  const input = partInput(evaluation, operation.value);
  const keys = operation.kind === 'attribute' ? [] : [name];
  const [kind, remark] = KINDS[evaluation.node.kind];
  const value = keys.length > 0 ? (opened(input.value) as Hash).get(name) : input.value;
  const next = (): Lead[] => input.follow(under(keys, focus));
  return { kind, label: labelOf(resource, name), remark, span: operation, value, focus, next };
}

/** The arrows, and the calls of `require`, that added to a relationship. */
export function orderingLeads(recording: Recording, resource: Resource, name: string): Lead[] {
  const { draft } = recording.run;
  const lead = { kind: 'attribute', label: labelOf(resource, name) } as const;
  const isIt = (operand: Operand): boolean =>
    operand instanceof Collector ? operand.collected.has(resource) : draft.find(operand) === resource;
  const arrows = draft.relationships.filter(({ source, parameter }) => parameter === name && isIt(source));
  const calls =
    name === 'require' && resource.code
      ? recording.everyEvaluation().filter((one) => one.scope.resource === resource && nameOfCall(one) === 'require')
      : [];
  return [
    ...arrows.map(({ span }): Lead => ({ ...lead, remark: 'by an arrow', span })),
    ...calls.map(({ node }): Lead => ({ ...lead, remark: 'by require()', span: extentOf(node) })),
  ].map((one) => ({ ...one, next: () => [literalAt(one.span as Span, undefined)] }));
}
