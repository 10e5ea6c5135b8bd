// From a parameter of a resource to the attribute, data or default that set it, and to those that it replaced.
import { textOf } from '../../base/source.js';
import { referenceOfType } from '../../calls/legacy.js';
import { isHidden } from '../../catalog/privacy.js';
import type { Definition } from '../../evaluator/definition.js';
import type { Scope } from '../../evaluator/scope.js';
import { Collector } from '../../resources/collectors.js';
import type { Resource } from '../../resources/resource.js';
import { type AttributeOperation, extentOf, type Parameter } from '../../syntax/index.js';
import { ResourceType } from '../../types/index.js';
import { flatten, Hash } from '../../values/value.js';
import { lookupInput, overriddenData } from '../data/lookups.js';
import {
  type Focus,
  type Input,
  inRole,
  type Lead,
  opened,
  partOf,
  type StepKind,
  under,
  WHOLE,
  wantedOf,
} from '../lead.js';
import type { Evaluation } from '../recording/evaluation.js';
import { Recording } from '../recording/recording.js';
import { argumentsOf, defaultInput } from '../values/calls.js';
import { partInput } from '../values/expressions.js';
import { isSame, leadsAmong, placesOf } from '../values/matching.js';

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

export function recordingOf({ declarer }: Resource): Recording | undefined {
  return declarer && Recording.of(declarer as Scope);
}

function labelOf(resource: Resource, name: string): string {
  return resource.type === 'Class' ? `$${resource.title.toLowerCase()}::${name}` : `${resource.reference}.${name}`;
}

export function parameterLeads(resource: Resource, name: string, focus: Focus): Lead[] {
  const recording = recordingOf(resource);
  if (!recording) return [];
  const parameter = resource.parameters.get(name);
  const settings = settingsOf(recording, resource, name);
  const winning = settings.findLast(({ operation }) => operation === parameter?.span);
  const replaced = settings.filter((setting) => setting !== winning);
  let leads: Lead[];
  if (winning && parameter?.appends) {
    const inputs = settings.map((setting) => ({
      value: settingLead(setting, resource, name, WHOLE).value,
      follow: (inner: Focus) => [settingLead(setting, resource, name, inner)],
    }));
    leads = leadsAmong(inputs, focus.path.length > 0 ? wantedOf(parameter.value, focus) : undefined, focus);
  } else {
    const lost = replaced.map((setting) => settingLead(setting, resource, name, { path: focus.path }));
    const won = winning
      ? [settingLead(winning, resource, name, focus)]
      : unwrittenLeads(recording, resource, name, focus);
    leads = [...won, ...inRole('lost', lost.filter(({ value }) => winning || value !== null).reverse())];
  }
  const all = resource.type === 'Class' ? [...leads, ...passedOver(recording, resource, name, focus, leads)] : leads;
  const parameters = new Map(resource.parameterNames().map((one) => [one, opened(resource.get(one)) ?? null]));
  const isPrivate = isHidden({ parameters }, name);
  return all.map((lead) => ({ ...lead, isPrivate, resource }));
}

export function parameterInput(resource: Resource, name: string): Input {
  return { value: resource.get(name), follow: (focus) => parameterLeads(resource, name, focus) };
}

/** In the order in which they applied. */
function settingsOf(recording: Recording, resource: Resource, name: string): Setting[] {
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

function settingLead({ operation, evaluation }: Setting, resource: Resource, name: string, focus: Focus): Lead {
  const input = partInput(evaluation, operation.value);
  const keys = operation.kind === 'attribute' ? [] : [name];
  const [kind, remark] = KINDS[evaluation.node.kind];
  const value = keys.length > 0 ? (opened(input.value) as Hash).get(name) : input.value;
  const next = (): Lead[] => input.follow(under(keys, focus));
  return { kind, label: labelOf(resource, name), remark, span: operation, value, focus, next };
}

export function declaredParameter({ code }: Resource, name: string): Parameter | undefined {
  const node = (code as Definition | undefined)?.node;
  return node && 'parameters' in node ? node.parameters.find((one) => one.name === name) : undefined;
}

/** For a value that no attribute gave. */
function unwrittenLeads(recording: Recording, resource: Resource, name: string, focus: Focus): Lead[] {
  const value = resource.get(name);
  const label = labelOf(resource, name);
  const scope = recording.scopeOf(resource);
  const lookup = resource.type === 'Class' ? recording.parameterLookups.get(label.slice(1)) : undefined;
  const parameter = declaredParameter(resource, name);
  if (lookup?.value !== undefined && (lookup.value !== null || !parameter?.defaultValue))
    return lookupInput(lookup, scope ?? recording.run.top).follow(focus);
  const fallback = parameter?.defaultValue && defaultInput(scope && recording.defaults.get(scope.own), parameter);
  const declaration = recording.declarationOf(resource);
  const given = declaration ? argumentsOf(declaration) : [];
  const isPassed = given.some((input) => placesOf(name, input.value).some(({ isKey }) => isKey));
  if (resource.exporter !== undefined && value !== null)
    return [{ kind: 'export', label, remark: `was exported by ${resource.exporter}`, value, focus }];
  if (!declaration && !lookup && resource.type === 'Class' && value !== undefined)
    return [{ kind: 'classifier', label, remark: 'comes from the classifier', value, focus }];
  const inputs = given.filter((input) => input.value instanceof Hash);
  const fromCall = (): Lead[] =>
    leadsAmong(inputs.length > 0 ? inputs : given, wantedOf(value, focus), under([resource.title, name], focus));
  const passesIt = (): boolean =>
    isPassed &&
    given.some((input) =>
      placesOf(value ?? null, input.value).some(
        ({ path }) => path.at(-1) === name && (path.length === 1 || path.at(-2) === resource.title),
      ),
    );
  if (
    parameter &&
    fallback &&
    (fallback.value === undefined || typeof value === 'object' || isSame(fallback.value, value)) &&
    !passesIt()
  ) {
    const remark = lookup ? 'by default, since Hiera has no value' : 'by default';
    return [{ kind: 'default', label, remark, span: parameter, value, focus, next: () => fallback.follow(focus) }];
  }
  if (declaration && given.length > 0)
    return [{ kind: 'attribute', label, span: extentOf(declaration.node), value, focus, next: fromCall }];
  return [{ kind: 'automatic', label, remark: 'is set by Puppet or by Ruby code', value, focus }];
}

/** What a class's parameter would have been without its winner. */
function passedOver(
  recording: Recording,
  resource: Resource,
  name: string,
  focus: Focus,
  [winner]: readonly Lead[],
): Lead[] {
  const label = labelOf(resource, name);
  const parameter = declaredParameter(resource, name);
  const scope = recording.scopeOf(resource) ?? (resource.declarer as Scope);
  if (!parameter || !winner || winner.kind === 'default') return [];
  const data = winner.kind === 'data' ? [] : overriddenData(label.slice(1), scope, focus);
  const { defaultValue } = parameter;
  // A default that looks up the parameter's own key is no rival to the data.
  if (!defaultValue || defaultValue.kind === 'undef' || textOf(extentOf(defaultValue)).includes(label.slice(1)))
    return data;
  const { value } = partInput(undefined, defaultValue);
  return [...data, { kind: 'default', role: 'lost', label, remark: 'by default', span: parameter, value }];
}

export function titleLeads(resource: Resource, focus: Focus): Lead[] {
  const label = `the title of ${resource.reference}`;
  const value = resource.givenTitle;
  const declaration = recordingOf(resource)?.declarationOf(resource);
  if (!declaration)
    return resource.exporter ? [{ kind: 'export', label, remark: `was exported by ${resource.exporter}`, value }] : [];
  const { node } = declaration;
  const titles = node.kind === 'resource' ? node.bodies.map(({ title }) => title) : [];
  const written = titles.find((title) => placesOf(value, partInput(declaration, title).value).length > 0);
  const inputs = written ? [partInput(declaration, written)] : argumentsOf(declaration);
  const next = (): Lead[] =>
    leadsAmong(inputs, resource.title, { path: [resource.title], isKey: true, range: focus.range });
  return [{ kind: 'attribute', label, span: extentOf(written ?? node), value, focus, next }];
}
