// Turns a target into the leads that answer it, or into an error that names the nearest things that exist.
import type { CodeIndex } from '../analysis/index.js';
import { textFromBytes } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import { nearestWords } from '../base/spelling.js';
import { counted, listOfNames } from '../base/wording.js';
import type { Catalog } from '../catalog/catalog.js';
import { entryAt, plannedFile } from '../emit/planned-file.js';
import { fileServerOf, planForProject, type TreeOptions } from '../emit/project-plan.js';
import { findVariable, splitName, visibleVariables } from '../evaluator/variables.js';
import type { Resource } from '../resources/resource.js';
import { walk } from '../syntax/index.js';
import { REDACTED } from '../text/secrets.js';
import type { ResourceReference } from '../values/reference.js';
import type { Value } from '../values/value.js';
import { FileLines } from './files/lines.js';
import { emittedRange } from './files/numbering.js';
import { entriesOf, type Focus, type Lead, partOf, WHOLE } from './lead.js';
import { Absence } from './resources/absence.js';
import { couldHaveMade } from './resources/candidates.js';
import { parameterLeads, titleLeads } from './resources/parameters.js';
import { otherIncludes, presenceLeads } from './resources/presence.js';
import type { Target } from './targets.js';
import type { NodeTrace } from './trace.js';
import { assigns, endOf, variableLeads } from './values/variables.js';

export interface QuestionOptions extends Pick<TreeOptions, 'mounts' | 'showSecrets'> {
  /** Called only for something absent. Without it, that is an error. */
  readonly index?: (() => CodeIndex) | undefined;
}

export interface Finding {
  readonly isPresent: boolean;
  readonly value?: Value | undefined;
  readonly focus?: Focus | undefined;
  readonly leads: readonly Lead[];
  /** Of something absent, the names that are nearly the same. */
  readonly nearest?: readonly string[] | undefined;
}

export class Questions {
  constructor(
    private readonly trace: NodeTrace,
    private readonly options: QuestionOptions,
  ) {}

  ask(target: Target): Finding {
    if (target.kind === 'line') return this.line(target.file, target.line);
    if (target.kind === 'variable') return this.variable(target.name, target.path);
    const { recording } = this.trace;
    const resource = recording.run.draft.find(target.reference);
    if (!resource) return this.absentResource(target.reference);
    if (target.kind === 'parameter') return parameterOf(resource, target.name, target.path);
    const leads = [
      ...presenceLeads(resource),
      ...(resource.type === 'Class' ? otherIncludes(recording, resource) : []),
    ];
    if (!resource.virtual) return { isPresent: true, leads };
    const remark = resource.exported
      ? 'is exported, and this node does not collect it'
      : 'is virtual, and nothing realizes it';
    return { isPresent: false, leads: [{ kind: 'absent', label: resource.reference, remark, next: () => leads }] };
  }

  private absence(): Absence | undefined {
    const index = this.options.index?.();
    return index && new Absence(this.trace.recording, index);
  }

  private absentResource(reference: ResourceReference): Finding {
    const { recording } = this.trace;
    const absence = this.absence();
    const leads = !absence
      ? []
      : reference.type === 'Class'
        ? absentClass(absence, reference.title)
        : couldHaveMade(recording, absence, reference);
    const { all } = recording.run.draft.table;
    const titles = all.flatMap(({ type, title }) => (type === reference.type ? title : []));
    const alike = all.filter(
      ({ type, title }) => title === reference.title || (type === reference.type && title.includes(reference.title)),
    );
    const nearest = [
      ...new Set([
        ...nearestWords(reference.title, titles).map((title) => `${reference.type}[${title}]`),
        ...alike.slice(0, 3).map(String),
      ]),
    ];
    if (leads.length > 0) return { isPresent: false, leads, nearest };
    throw unknown(`${reference} is not in the catalog, and no declaration was found that could make it`, nearest);
  }

  private variable(name: string, path: readonly Value[]): Finding {
    const { run } = this.trace.recording;
    const scopes = [...run.classScopes.values()];
    const global = scopes.find(({ resource }) => resource.type === 'Node') ?? run.top;
    const value = findVariable(global, name);
    if (value !== undefined) {
      assertHas(`$${name}`, value, path);
      return { isPresent: true, value, focus: { path }, leads: variableLeads(endOf(global), name, { path }) };
    }
    const [className, leaf] = splitName(name);
    const known = scopes.flatMap(({ own, origin }) => own.variables.keys().map((one) => `$${origin.name}::${one}`));
    const everyName = [...known, ...Array.from(visibleVariables(global).keys(), (one) => `$${one}`)];
    const nearest = [
      ...new Set([
        ...nearestWords(`$${name}`, everyName),
        ...known.filter((one) => one.endsWith(`::${leaf}`)).slice(0, 3),
      ]),
    ];
    const absence = className === '' ? undefined : this.absence();
    const leads = !absence
      ? []
      : run.classScopes.has(className)
        ? unassigned(absence, className, leaf)
        : absentClass(absence, className);
    if (leads.length > 0) return { isPresent: false, leads, nearest };
    throw unknown(
      `$${name} is not set on ${run.nodeName}`,
      nearest,
      `For a Hiera key, try: pupc lookup ${name} --compile --explain`,
    );
  }

  private line(file: string, line: number): Finding {
    const { project, recording, secrets } = this.trace;
    const node = { catalog: this.trace.catalog as Catalog, facts: recording.node.facts, secrets };
    const plan = planForProject(project, node, this.options);
    const nearest = (): string[] => nearestWords(file, plan.entries.keys());
    if (!plan.entries.has(file) && nearest().length > 0 && !entryAt(plan, file))
      throw unknown(`The catalog makes no file at ${file}`, nearest());
    const emitted = plannedFile(plan, file);
    const open = emitted.redacted
      ? plannedFile(planForProject(project, node, { ...this.options, showSecrets: true }), file)
      : emitted;
    const [shown, text] = [textFromBytes(emitted.content), textFromBytes(open.content)];
    const lines = shown.replace(/\n$/, '').split('\n');
    if (line < 1 || line > lines.length || shown === '')
      throw new PupcError(`${file} has ${counted(shown === '' ? 0 : lines.length, 'line')}`, { kind: 'input' });
    const range = emittedRange(lines, text, line);
    const leads = new FileLines(recording, fileServerOf(project, this.options)).leadsOf(plan, open, range);
    return {
      isPresent: true,
      value: lines[line - 1],
      leads: lines[line - 1] === REDACTED ? leads.map((lead) => ({ ...lead, isPrivate: true })) : leads,
    };
  }
}

function parameterOf(resource: Resource, written: string, path: readonly Value[]): Finding {
  const name = written === resource.namevar && !resource.parameters.has(written) ? 'name' : written;
  const value = resource.get(name);
  if (name === 'title' || (name === 'name' && value === undefined))
    return { isPresent: true, value: resource.givenTitle, leads: titleLeads(resource, WHOLE) };
  if (value === undefined) {
    const names = resource.parameterNames();
    const near = nearestWords(name, names).map((one) => `${resource}.${one}`);
    throw unknown(
      `Nothing sets '${name}' of ${resource}`,
      near,
      names.length > 0 ? `It has ${listOfNames(names)}.` : undefined,
    );
  }
  assertHas(`${resource}.${name}`, value, path);
  return { isPresent: true, value, focus: { path }, leads: parameterLeads(resource, name, { path }) };
}

function assertHas(subject: string, value: Value, path: readonly Value[]): void {
  const missing = path.findIndex((_, at) => partOf(value, path.slice(0, at + 1)) === undefined);
  if (missing < 0) return;
  const keys = entriesOf(partOf(value, path.slice(0, missing))).map(([key]) => String(key));
  throw unknown(`${subject} has nothing under '${path[missing]}'`, nearestWords(String(path[missing]), keys));
}

function absentClass(absence: Absence, name: string): Lead[] {
  const defined = absence.index.joins.definitions.find('classDefinition', name.toLowerCase());
  const reason = defined && absence.ofOwner(defined.node);
  return reason ? [reason.lead] : [];
}

function unassigned(absence: Absence, className: string, name: string): Lead[] {
  const defined = absence.index.joins.definitions.find('classDefinition', className);
  const leads: Lead[] = [];
  if (!defined) return leads;
  walk(defined.node, (node) => {
    const reason = node.kind === 'assignment' && assigns(node.left, name) && absence.ofStatement(node);
    if (reason)
      leads.push({
        kind: 'variable',
        label: `$${className}::${name}`,
        remark: 'could be set here',
        span: node,
        next: () => [reason.lead],
      });
  });
  return leads;
}

function unknown(message: string, nearest: readonly string[], otherwise?: string): PupcError {
  const hint = nearest.length > 0 ? `Did you mean ${nearest.map((name) => `'${name}'`).join(' or ')}?` : otherwise;
  return new PupcError(message, { kind: 'input', hint });
}
