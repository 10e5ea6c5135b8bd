// From a parameter of a resource to the attribute, data or default that set it, and to those that it replaced.
import { textOf } from '../../base/source.js';
import { isHidden } from '../../catalog/privacy.js';
import type { Definition } from '../../evaluator/definition.js';
import type { Scope } from '../../evaluator/scope.js';
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import type { Resource } from '../../resources/resource.js';
import { extentOf, type Parameter } from '../../syntax/index.js';
import { Hash } from '../../values/value.js';
import { lookupInput, overriddenData } from '../data/lookups.js';
import { type Focus, type Input, inRole, type Lead, opened, partOf, under, WHOLE, wantedOf } from '../lead.js';
import { Recording } from '../recording/recording.js';
import { argumentsOf, defaultInput } from '../values/calls.js';
import { partInput } from '../values/expressions.js';
import { isSame, leadsAmong, placesOf } from '../values/matching.js';
import { labelOf, orderingLeads, settingLead, settingsOf } from './settings.js';

export function recordingOf({ declarer }: Resource): Recording | undefined {
  return declarer && Recording.of(declarer as Scope);
}

export function parameterLeads(resource: Resource, name: string, focus: Focus): Lead[] {
  const recording = recordingOf(resource);
  if (!recording) return [];
  const leads = rivalsFor(recording, resource, name, focus);
  const all = resource.type === 'Class' ? [...leads, ...passedOver(recording, resource, name, focus, leads)] : leads;
  const parameters = new Map(resource.parameterNames().map((one) => [one, opened(resource.get(one)) ?? null]));
  const isPrivate = isHidden({ parameters }, name);
  return all.map((lead) => ({ ...lead, isPrivate: isPrivate || lead.isPrivate, resource }));
}

export function parameterInput(resource: Resource, name: string): Input {
  return { value: resource.get(name), follow: (focus) => parameterLeads(resource, name, focus) };
}

/** The winner, then what it replaced. Where values were added together, each is a source. */
function rivalsFor(recording: Recording, resource: Resource, name: string, focus: Focus): Lead[] {
  const parameter = resource.parameters.get(name);
  const settings = settingsOf(recording, resource, name);
  const inputs = settings.map(
    (setting): Input => ({
      value: settingLead(setting, resource, name, WHOLE).value,
      follow: (inner) => [settingLead(setting, resource, name, inner)],
    }),
  );
  const orderings = orderingLeads(recording, resource, name);
  if (orderings.length > 0) return [...(inputs.at(-1)?.follow(WHOLE) ?? []), ...orderings];
  if (parameter?.appends)
    return leadsAmong(inputs, focus.path.length > 0 ? wantedOf(parameter.value, focus) : undefined, focus);
  const winner = inputs[settings.findLastIndex(({ operation }) => operation === parameter?.span)];
  const replaced = inputs.filter((input) => input !== winner && (winner || input.value !== null)).reverse();
  return [
    ...(winner?.follow(focus) ?? unwrittenLeads(recording, resource, name, focus)),
    ...inRole(
      'lost',
      replaced.flatMap((input) => input.follow({ path: focus.path })),
    ),
  ];
}

export function declaredParameter({ code }: Resource, name: string): Parameter | undefined {
  const node = (code as Definition | undefined)?.node;
  return node && 'parameters' in node ? node.parameters.find((one) => one.name === name) : undefined;
}

/** For a value that no attribute gave. */
function unwrittenLeads(recording: Recording, resource: Resource, name: string, focus: Focus): Lead[] {
  const value = resource.get(name);
  const known = { label: labelOf(resource, name), value, focus };
  const scope = recording.scopeOf(resource);
  const isClass = resource.type === 'Class';
  const lookup = isClass ? recording.parameterLookups.get(known.label.slice(1)) : undefined;
  const parameter = declaredParameter(resource, name);
  const declaration = recording.declarationOf(resource);
  if (lookup?.value !== undefined && (lookup.value !== null || !parameter?.defaultValue))
    return lookupInput(lookup, scope ?? recording.run.top).follow(focus);
  if (resource.exporter !== undefined)
    return [{ ...known, kind: 'export', remark: `was exported by ${resource.exporter}` }];
  if (isClass && !declaration && !lookup)
    return [{ ...known, kind: 'classifier', remark: 'comes from the classifier' }];

  // As `create_resources` and its kin take them: by title, or for all titles.
  const given = declaration ? argumentsOf(declaration) : [];
  const hashes = given.filter((input) => input.value instanceof Hash);
  const isPassed = hashes.some((input) =>
    [[name], [resource.givenTitle, name]].some((path) => (partOf(input.value, path) ?? null) !== null),
  );
  if (parameter?.defaultValue && (!isPassed || lookup)) {
    const fallback = defaultInput(scope && recording.defaults.get(scope.own), parameter);
    const remark = lookup ? 'by default, since Hiera has no value' : 'by default';
    const fits = fallback.value === undefined || typeof value === 'object' || isSame(fallback.value, value);
    if (fits) return [{ ...known, kind: 'default', remark, span: parameter, next: () => fallback.follow(focus) }];
  }
  const container = resource.declarer?.resource;
  if (!isPassed && METAPARAMETERS.has(name) && container && isSame(container.get(name), value))
    return parameterLeads(container, name, focus);
  if (!declaration || given.length === 0)
    return [{ ...known, kind: 'automatic', remark: 'is set by Puppet or by Ruby code' }];
  const next = (): Lead[] =>
    leadsAmong(isPassed ? hashes : given, wantedOf(value, focus), under([resource.title, name], focus));
  return [{ ...known, kind: 'attribute', span: extentOf(declaration.node), next }];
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
