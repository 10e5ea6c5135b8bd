import { oncePer } from '../../base/once-per.js';
import { Source } from '../../base/source.js';
import type { CatalogView, Declaration, DefinitionKind, ResourceView } from '../../calls/context.js';
import { Realization } from '../../resources/collectors.js';
import { Parameters } from '../../resources/parameter.js';
import type { Resource } from '../../resources/resource.js';
import { plainName } from '../../syntax/names.js';
import { ResourceReference } from '../../values/reference.js';
import { declareResource, declareResources, findClassOrFail, hasStarted, includeClasses } from '../declare.js';
import type { Run } from '../run.js';
import type { Scope } from '../scope.js';

// Puppet's call stack has this name for code that came from no file.
const namedUnknown = oncePer((source: Source) => new Source('unknown', source.text));

export class CatalogFromScope implements CatalogView {
  private readonly run: Run;

  constructor(private readonly scope: Scope) {
    this.run = scope.run;
  }

  include(names: readonly string[]): ResourceView[] {
    // To include a class that has started changes nothing, and many functions do it.
    if (this.run.reuse?.isRecording && !names.every((name) => hasStarted(this.run, name)))
      this.run.reuse.refuse('the catalog');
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
    const name = plainName(type);
    return this.run.draft.find(new ResourceReference(name, name === 'class' ? plainName(title) : title));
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
    const { definitions, resourceTypes, reuse } = this.run;
    reuse?.refuse('the catalog');
    if (kind === 'class') return name === '' || definitions.findClass(name) !== undefined;
    return (kind === 'define' ? definitions.findDefine(name) : resourceTypes.find(name)?.schema) !== undefined;
  }
}
