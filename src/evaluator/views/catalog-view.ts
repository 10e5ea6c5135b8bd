import { oncePer } from '../../base/once-per.js';
import { Source } from '../../base/source.js';
import type { ResourceName } from '../../base/witness.js';
import type { CatalogView, Declaration, DefinitionKind, ResourceView } from '../../calls/context.js';
import { Realization } from '../../resources/collectors.js';
import { Parameters } from '../../resources/parameter.js';
import type { Resource } from '../../resources/resource.js';
import { plainName } from '../../syntax/names.js';
import { ResourceReference } from '../../values/reference.js';
import type { Value } from '../../values/value.js';
import { declareResource, declareResources, findClassOrFail, hasStarted, includeClasses } from '../declare.js';
import type { Run } from '../run.js';
import type { Scope } from '../scope.js';

// Puppet's call stack has this name for code that came from no file.
const namedUnknown = oncePer((source: Source) => new Source('unknown', source.text));

function referenceTo(type: string, title: string): ResourceReference {
  const name = plainName(type);
  return new ResourceReference(name, name === 'class' ? plainName(title) : title);
}

export class CatalogFromScope implements CatalogView {
  private readonly run: Run;

  constructor(private readonly scope: Scope) {
    this.run = scope.run;
  }

  include(names: readonly string[]): ResourceView[] {
    // To include a class that has started changes nothing, and many functions do it.
    if (this.run.reuse?.isRecording && !names.every((name) => hasStarted(this.run, name)))
      this.run.reuse.refuseEvenInLoading('the catalog');
    // `::` names the main class, which has always started.
    const others = names.includes('') ? names.filter((name) => name !== '') : names;
    const definitions = others.map(
      (name) =>
        this.run.definitions.findClass(name) ?? findClassOrFail(this.scope, name.startsWith('::') ? name : `::${name}`),
    );
    const included = includeClasses(this.scope, definitions);
    return others.length < names.length ? [this.run.top.resource, ...included] : included;
  }

  contain(resource: ResourceView): void {
    this.run.draft.contain(this.scope.resource, resource as Resource);
  }

  declare({ type, titles, parameters, form }: Declaration): ResourceView[] {
    const given = new Parameters(this.scope.origin, parameters.shape, parameters.values);
    const call = this.run.calls.at(-1);
    const span = call?.source.path === '' ? { ...call, source: namedUnknown(call.source) } : call;
    if (titles.length === 1) return [declareResource(this.scope, type, titles[0], given, form, span)];
    return declareResources(this.scope, type, titles, given, form, span);
  }

  realize(references: readonly string[]): void {
    this.run.draft.collectors.push(new Realization(references, this.run.calls.at(-1)));
  }

  find(type: string, title: string): ResourceView | undefined {
    return this.run.draft.find(referenceTo(type, title));
  }

  identify(type: string, title: string): ResourceName | undefined {
    const { reuse, recordedDraft } = this.run;
    const reference = referenceTo(type, title);
    return reuse ? reuse.askForResource(reference.type, reference.title) : recordedDraft.find(reference);
  }

  get own(): ResourceName {
    this.run.reuse?.noteOwnResource(this.scope);
    return this.scope.resource;
  }

  parameterOf(resource: ResourceName, name: string): Value | undefined {
    const value = (resource as Resource).get(name);
    this.run.reuse?.noteParameter(resource, name, value);
    return value;
  }

  resources(): readonly ResourceView[] {
    return this.run.draft.table.all;
  }

  classes(): readonly string[] {
    return this.run.draft.classes;
  }

  tags(): readonly string[] {
    return this.run.draft.tags.list;
  }

  hasDefinition(kind: DefinitionKind, name: string): boolean {
    const { reuse } = this.run;
    const has = reuse ? reuse.loading(() => this.canLoad(kind, name)) : this.canLoad(kind, name);
    reuse?.note({ kind: 'definition', of: kind, name }, has);
    return has;
  }

  private canLoad(kind: DefinitionKind, name: string): boolean {
    const { definitions, resourceTypes } = this.run;
    if (kind === 'class') return name === '' || definitions.findClass(name) !== undefined;
    return (kind === 'define' ? definitions.findDefine(name) : resourceTypes.find(name)?.schema) !== undefined;
  }
}
