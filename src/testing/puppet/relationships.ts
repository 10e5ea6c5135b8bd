// What `that_requires` and its kin count as a relationship. This is looser than the agent's graph: any container of
// either resource may hold it, but a chain counts only while it keeps to one parameter.
import { appendTo } from '../../base/tables.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import type { AutomaticRelationship, RelationshipKind } from '../../catalog/graph.js';
import { automaticRelationships } from '../../compiler/validate/index.js';
import { capitalizeName, ResourceReference } from '../../values/reference.js';
import { flatten } from '../../values/value.js';
import type { SpecCatalog } from './catalog.js';

/** A name that an automatic relationship gives counts even where no resource has it. */
type Target = CatalogResource | string;

const KINDS: readonly RelationshipKind[] = ['require', 'subscribe', 'notify', 'before'];

export class Relationships {
  private readonly containers = new Map<string, string[]>();
  private readonly automatic = new Map<CatalogResource, readonly AutomaticRelationship[]>();
  private readonly steps = new Map<RelationshipKind, Map<CatalogResource, Target[]>>();

  constructor(private readonly catalog: SpecCatalog) {
    for (const { source, target } of catalog.catalog.edges) {
      appendTo(this.containers, target, source);
    }
  }

  resolve(text: string): CatalogResource | undefined {
    const reference = ResourceReference.parse(text);
    if (!reference) return undefined;
    const { catalog } = this;
    const isNamed = (resource: CatalogResource): boolean =>
      resource.kind === 'compilable_type' && catalog.keyOf(resource) === reference.title;
    return catalog.find(reference) ?? [...catalog.ofType(reference.type).values()].find(isNamed);
  }

  /** `with_all_deps` is stricter than Puppet: a reference must spell a title, a lone alias or a namevar exactly. */
  findInexactReference(): string | undefined {
    const { catalog } = this;
    for (const resource of catalog.resources) {
      if (!KINDS.some((kind) => resource.parameters.has(kind))) continue;
      for (const value of flatten(KINDS.map((kind) => catalog.parametersOf(resource).get(kind) ?? null))) {
        if (!(value instanceof ResourceReference)) continue;
        const others = catalog.ofType(value.type);
        const isNamed = (other: CatalogResource): boolean =>
          other.parameters.get('alias') === value.title || catalog.keyOf(other) === value.title;
        if (others.has(value.title) || [...others.values()].some(isNamed)) continue;
        return `${value} used at ${resource.file ?? ''}:${resource.line ?? ''} in ${referenceOf(resource)}`;
      }
    }
    return undefined;
  }

  precedes(first: CatalogResource, second: CatalogResource): boolean {
    const later = this.withContainers(second).map((resource) => [resource, this.reach(resource, 'require')] as const);
    return this.withContainers(first).some((earlier) => {
      const ahead = [...this.reach(earlier, 'before'), ...this.reach(earlier, 'notify')];
      // rspec-puppet reads `subscribe` from the earlier resource, so a subscription alone is no requirement.
      const watched = this.reach(earlier, 'subscribe');
      return later.some(
        ([resource, required]) =>
          required.has(earlier) ||
          watched.has(earlier) ||
          ahead.some((target) => target === resource || required.has(target) || watched.has(target)),
      );
    });
  }

  notifies(first: CatalogResource, second: CatalogResource): boolean {
    const [sources, targets] = [this.withContainers(first), this.withContainers(second)];
    const links = (from: CatalogResource[], kind: RelationshipKind, to: CatalogResource[]): boolean =>
      from.some((resource) => {
        const reached = this.reach(resource, kind);
        return to.some((other) => reached.has(other));
      });
    return links(sources, 'notify', targets) || links(targets, 'subscribe', sources);
  }

  private withContainers(resource: CatalogResource): CatalogResource[] {
    const references = new Set([referenceOf(resource)]);
    for (const reference of references) for (const outer of this.containers.get(reference) ?? []) references.add(outer);
    return [...references].flatMap((text) => (text === 'Class[main]' ? this.main() : this.resolve(text)) ?? []);
  }

  private main(): CatalogResource | undefined {
    return this.catalog.ofType('Class').get('main');
  }

  private reach(start: CatalogResource, kind: RelationshipKind): Set<Target> {
    const reached = new Set(this.stepsFrom(start, kind));
    for (const target of reached) {
      if (typeof target !== 'string') for (const next of this.stepsFrom(target, kind)) reached.add(next);
    }
    return reached;
  }

  private automaticOf(resource: CatalogResource): readonly AutomaticRelationship[] {
    if (resource.kind !== 'compilable_type') return [];
    const edges =
      this.automatic.get(resource) ?? automaticRelationships(this.catalog.run, this.catalog.catalog, resource);
    this.automatic.set(resource, edges);
    return edges;
  }

  private stepsFrom(resource: CatalogResource, kind: RelationshipKind): Target[] {
    const table = this.steps.get(kind) ?? new Map<CatalogResource, Target[]>();
    this.steps.set(kind, table);
    let steps = table.get(resource);
    if (!steps) {
      const written = flatten([resource.parameters.get(kind) ?? []]).map(String);
      const automatic = this.automaticOf(resource).flatMap((edge) =>
        edge.kind === kind ? `${capitalizeName(edge.type)}[${edge.name}]` : [],
      );
      steps = [...written, ...automatic].map((text) => this.resolve(text) ?? text);
      table.set(resource, steps);
    }
    return steps;
  }
}
