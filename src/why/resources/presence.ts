// Why a resource is in the catalog: its declaration, and the way to that from the node.
import type { Span } from '../../base/source.js';
import type { Definition } from '../../evaluator/definition.js';
import { Collector, Realization } from '../../resources/collectors.js';
import type { Resource } from '../../resources/resource.js';
import { extentOf } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { flatten } from '../../values/value.js';
import { choosers, inRole, type Lead, WHOLE } from '../lead.js';
import type { Evaluation } from '../recording/evaluation.js';
import type { Recording } from '../recording/recording.js';
import { argumentsOf, nameOfCall } from '../values/calls.js';
import { conditionsAround } from '../values/conditions.js';
import { leadsAmong } from '../values/matching.js';
import { recordingOf, titleLeads } from './parameters.js';

const INCLUDES = /^(include|contain|require)$/;

export function presenceLeads(resource: Resource): Lead[] {
  const recording = recordingOf(resource);
  const label = resource.reference;
  if (!recording || resource.title === 'Settings') return [{ kind: 'automatic', label, remark: 'is in every catalog' }];
  if (resource.type === 'Node') {
    const remark = `matches ${recording.node.name}`;
    return [
      {
        kind: 'declaration',
        label: 'The node definition',
        remark,
        span: firstLine((resource.code as Definition).node),
      },
    ];
  }
  const collectors = collectorLeads(recording, resource);
  if (resource.exporter !== undefined)
    return [{ kind: 'export', label, remark: `was exported by ${resource.exporter}`, next: () => collectors }];
  const declaration = recording.declarationOf(resource);
  const heir = resource.type === 'Class' ? heirOf(recording, resource) : undefined;
  if (heir) {
    const span = firstLine((heir.code as Definition).node);
    return [
      {
        kind: 'declaration',
        label,
        remark: `is inherited by ${heir.reference}`,
        span,
        next: () => presenceLeads(heir),
      },
    ];
  }
  if (!declaration) return [{ kind: 'classifier', label, remark: 'is named by the classifier' }];
  const isIncluded = resource.type === 'Class' && declaration.node.kind !== 'resource';
  const how = resource.exported ? 'is exported' : isIncluded ? 'is included' : 'is declared';
  const owner = declaration.scope.resource;
  return [
    {
      kind: 'declaration',
      label,
      remark: `${how} by ${nameOfOwner(owner)}`,
      span: firstLine(extentOf(declaration.node)),
      next: () => [...inRole('note', collectors), ...choosers(namedBy(resource, declaration)), ...reachOf(declaration)],
    },
  ];
}

function nameOfOwner({ type, declarer, reference }: Resource): string {
  return type === 'Node' ? 'the node definition' : declarer ? reference : 'the site manifest';
}

function firstLine(span: Span): Span {
  return { source: span.source, start: span.start, end: span.start };
}

/** How the compile came to run a statement. */
function reachOf(statement: Evaluation): Lead[] {
  const { resource } = statement.scope;
  return [...conditionsAround(statement), ...(resource.declarer ? presenceLeads(resource) : [])];
}

/** Where a title or a class's name comes from. */
function namedBy(resource: Resource, declaration: Evaluation): Lead[] {
  const given = argumentsOf(declaration);
  return resource.type === 'Class' && given.length > 0
    ? leadsAmong(given, resource.title.toLowerCase(), { path: [0] })
    : titleLeads(resource, WHOLE).flatMap((lead) => lead.next?.() ?? []);
}

/** The class whose declaration brought its parent along. */
function heirOf(recording: Recording, parent: Resource): Resource | undefined {
  const classes = recording.run.draft.table.ofType('Class');
  const next = classes[classes.indexOf(parent) + 1];
  const isHeir = next && (next.code as Definition | undefined)?.findParent() === parent.code;
  return isHeir && recording.declarationOf(next) === recording.declarationOf(parent) ? next : undefined;
}

function collectorLeads({ amendments, run }: Recording, resource: Resource): Lead[] {
  const lead = { kind: 'collector', label: resource.reference } as const;
  const collected = amendments
    .filter(({ value }) => value instanceof Collector && value.collected.has(resource))
    .map((one): Lead => ({ ...lead, remark: 'is collected', span: extentOf(one.node), next: () => reachOf(one) }));
  const realized = run.draft.collectors.flatMap((one): Lead[] =>
    one instanceof Realization && one.collected.has(resource)
      ? [{ ...lead, remark: 'is realized', span: one.span }]
      : [],
  );
  return [...collected, ...realized];
}

/** A class stays for as long as anything includes it. */
export function otherIncludes(recording: Recording, resource: Resource): Lead[] {
  const name = resource.title.toLowerCase();
  const first = recording.declarationOf(resource);
  const names = (call: Evaluation): string[] =>
    flatten(argumentsOf(call).map(({ value }) => value ?? null)).map((one) => plainName(String(one)));
  return recording
    .everyEvaluation()
    .filter((one) => one !== first && INCLUDES.test(nameOfCall(one)) && names(one).includes(name))
    .map((call) => ({
      kind: 'declaration',
      role: 'note',
      label: resource.reference,
      remark: `is also included by ${nameOfOwner(call.scope.resource)}`,
      span: extentOf(call.node),
      next: () => reachOf(call),
    }));
}
