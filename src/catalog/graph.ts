import { appendTo } from '../base/tables.js';
import { counted } from '../base/wording.js';
import { type AutomaticRule, BuiltInRelationships, type RelationshipKind } from './automatic.js';
import { type Catalog, type CatalogResource, referenceOf } from './catalog.js';
import { ResourceNames, textsOf } from './graph-names.js';
import { cyclePaths, lowestFirstOrder, type Successors } from './graph-walks.js';
import { TargetFinder } from './target-finder.js';

export type { AutomaticRelationship, AutomaticRule, RelationshipKind } from './automatic.js';
export { nameOf } from './graph-names.js';

/** `source` is applied before `target`. Either may be a class or another container. */
export interface Relationship {
  readonly source: CatalogResource;
  readonly target: CatalogResource;
  /** True for `notify` and `subscribe`. */
  readonly refreshes: boolean;
  readonly automatic: boolean;
}

/** A relationship parameter that names nothing in the catalog. */
export interface DanglingReference {
  readonly resource: CatalogResource;
  readonly kind: RelationshipKind;
  readonly reference: string;
}

export interface GraphOptions {
  /** More automatic relationships, such as those of a module's own types. */
  readonly automatic?: AutomaticRule | undefined;
  /** False leaves out the `File` that concat generates for a target, as rspec-puppet's `compile` does. */
  readonly generated?: boolean | undefined;
}

const KINDS: readonly RelationshipKind[] = ['require', 'subscribe', 'before', 'notify'];
const CONTAINING_TYPES: ReadonlySet<string> = new Set(['Class', 'Stage', 'Node']);
const REFRESHING_TYPES: ReadonlySet<string> = new Set(['Service', 'Exec', 'Mount', 'Package', 'Anchor']);
const INERT_TYPES: ReadonlySet<string> = new Set(
  `File Concat_file Concat_fragment File_line User Group Notify Cron Host Tidy Yumrepo Sshkey Ssh_authorized_key
  Augeas Ini_subsetting Mailalias Filebucket Schedule Resources`.split(/\s+/),
);

/** A vertex and the edges that leave it. A container has two: where it starts, and where it is complete. */
interface Vertex {
  readonly resource: CatalogResource;
  readonly isBoundary: boolean;
  readonly next: number[];
  readonly refreshed: number[];
}

/** The graph that an agent would build from a catalog. */
export class RelationshipGraph {
  readonly relationships: Relationship[] = [];
  readonly dangling: DanglingReference[] = [];
  private readonly names: ResourceNames;
  private readonly containers = new Map<CatalogResource, CatalogResource[]>();
  private readonly contents = new Map<CatalogResource, CatalogResource[]>();
  private readonly vertices: Vertex[] = [];
  private services: TargetFinder | undefined = undefined;
  private readonly firstVertex = new Map<CatalogResource, number>();
  private readonly related = new Set<number>();

  constructor(catalog: Pick<Catalog, 'resources' | 'edges'>, options: GraphOptions = {}) {
    const { resources } = catalog;
    this.names = new ResourceNames(resources);
    for (const edge of catalog.edges) {
      const container = this.resolve(edge.source);
      const content = this.resolve(edge.target);
      if (!container || !content) continue;
      appendTo(this.contents, container, content);
      appendTo(this.containers, content, container);
    }
    for (const resource of resources) this.addVertices(resource);
    for (const resource of resources) {
      this.addContainment(resource);
      this.addWritten(resource);
    }
    const builtIn = new BuiltInRelationships(resources, this.names, options.generated ?? true);
    for (const resource of resources) {
      const own = builtIn.of(resource);
      for (const { kind, type, name } of options.automatic ? [...own, ...options.automatic(resource)] : own) {
        const other = builtIn.find(type, name);
        // An automatic relationship gives way to one in either direction.
        if (other && !this.related.has(this.pairKey(resource, other))) this.relate(resource, kind, other, true);
      }
    }
  }

  /** By title, alias or namevar. The type is capitalised, as in `Apache::Vhost`. */
  find(type: string, name: string): CatalogResource | undefined {
    return this.names.find(type, name);
  }

  /** Takes `Type[name]`. */
  resolve(reference: string): CatalogResource | undefined {
    return this.names.resolve(reference);
  }

  /** A class may have several: its stage, and each class that says `contain`. */
  containersOf(resource: CatalogResource): readonly CatalogResource[] {
    return this.containers.get(resource) ?? [];
  }

  contentsOf(container: CatalogResource): readonly CatalogResource[] {
    return this.contents.get(container) ?? [];
  }

  /** True for a stage, a class, a node or an instance of a define. */
  isContainer(resource: CatalogResource): boolean {
    const { type, kind } = resource;
    return kind === 'defined_type' || CONTAINING_TYPES.has(type) || this.contents.has(resource);
  }

  /** Every resource but the containers, as an agent would apply them. Those in or behind a cycle are missing. */
  order(): CatalogResource[] {
    return lowestFirstOrder(this.vertices.map(({ next }) => next))
      .map((index) => this.vertices[index])
      .filter(({ isBoundary }) => !isBoundary)
      .map(({ resource }) => resource);
  }

  /** A shortest path round each knot of the graph, with its first resource again at the end. */
  cycles(): CatalogResource[][] {
    return cyclePaths(this.vertices.map(({ next }) => next)).map((path) =>
      path.map((index) => this.vertices[index].resource),
    );
  }

  /** True where all of `first` is applied before any of `second`, by however many steps. */
  precedes(first: CatalogResource, second: CatalogResource): boolean {
    const goal = this.startOf(second);
    const reached = new Set(this.vertices[this.endOf(first)].next);
    for (const index of reached) {
      if (index === goal) return true;
      for (const next of this.vertices[index].next) reached.add(next);
    }
    return false;
  }

  /**
   * What is refreshed when a resource changes, directly, through containers or through another refresh.
   * A catalog does not say whether a module's own type can refresh: one counts where it has `refreshonly`,
   * or where a relationship names it rather than its container.
   */
  refreshedBy(changed: CatalogResource): CatalogResource[] {
    const reached = new Set([this.endOf(changed)]);
    for (const index of reached) for (const next of this.vertices[index].refreshed) reached.add(next);
    return [...reached]
      .sort((a, b) => a - b)
      .map((index) => this.vertices[index])
      .filter(({ isBoundary, resource }) => !isBoundary && resource !== changed)
      .map(({ resource }) => resource);
  }

  /** The services among `refreshedBy`, in no order. It may be asked of every resource of a long chain. */
  servicesRefreshedBy(changed: CatalogResource): CatalogResource[] {
    const { vertices } = this;
    this.services ??= new TargetFinder(
      vertices.map(({ refreshed }) => refreshed),
      new Set(vertices.flatMap(({ resource }, index) => (resource.type === 'Service' ? index : []))),
    );
    const services = this.services.from(this.endOf(changed)).map((index) => vertices[index].resource);
    return services.filter((service) => service !== changed);
  }

  /**
   * For each vertex, those that wait for it, or those that it may refresh. Unlike `refreshedBy`, this takes every
   * type that is not known to be inert as able to refresh.
   */
  successors(kind: 'order' | 'refresh'): Successors {
    return this.vertices.map(({ resource, isBoundary, next, refreshed }, index) => {
      if (kind === 'order') return next;
      if (!isBoundary || this.startOf(resource) !== index) return refreshed;
      return next.filter((first) => first !== index + 1 && !INERT_TYPES.has(this.resourceAt(first).type));
    });
  }

  resourceAt(vertex: number): CatalogResource {
    return this.vertices[vertex].resource;
  }

  /** A resource's vertex, or the first of a container's two. */
  startOf(resource: CatalogResource): number {
    const index = this.firstVertex.get(resource);
    if (index === undefined) throw new Error(`${referenceOf(resource)} is not of this graph's catalog`);
    return index;
  }

  private addVertices(resource: CatalogResource): void {
    const isBoundary = this.isContainer(resource);
    this.firstVertex.set(resource, this.vertices.length);
    this.vertices.push({ resource, isBoundary, next: [], refreshed: [] });
    if (isBoundary) this.vertices.push({ resource, isBoundary, next: [], refreshed: [] });
  }

  private endOf(resource: CatalogResource): number {
    const start = this.startOf(resource);
    return this.vertices[start].isBoundary ? start + 1 : start;
  }

  private connect(from: number, to: number, refreshes: boolean): void {
    this.vertices[from].next.push(to);
    if (refreshes) this.vertices[from].refreshed.push(to);
  }

  private addContainment(container: CatalogResource): void {
    const start = this.startOf(container);
    if (!this.vertices[start].isBoundary) return;
    const end = start + 1;
    const contents = this.contentsOf(container);
    if (contents.length === 0) this.connect(start, end, false);
    for (const content of contents) {
      const first = this.startOf(content);
      const { isBoundary } = this.vertices[first];
      const refreshes = isBoundary || REFRESHING_TYPES.has(content.type) || content.parameters.has('refreshonly');
      this.connect(start, first, refreshes);
      this.connect(isBoundary ? first + 1 : first, end, true);
    }
  }

  private addWritten(resource: CatalogResource): void {
    for (const kind of KINDS) {
      const references = resource.parameters.get(kind);
      if (references === undefined) continue;
      for (const reference of textsOf(references)) {
        const other = this.resolve(reference);
        if (other) this.relate(resource, kind, other, false);
        else this.dangling.push({ resource, kind, reference });
      }
    }
  }

  private relate(resource: CatalogResource, kind: RelationshipKind, other: CatalogResource, automatic: boolean): void {
    const comesFirst = kind === 'before' || kind === 'notify';
    const source = comesFirst ? resource : other;
    const target = comesFirst ? other : resource;
    const refreshes = kind === 'notify' || kind === 'subscribe';
    this.relationships.push({ source, target, refreshes, automatic });
    this.related.add(this.pairKey(source, target));
    this.connect(this.endOf(source), this.startOf(target), refreshes && !INERT_TYPES.has(target.type));
  }

  private pairKey(one: CatalogResource, other: CatalogResource): number {
    const a = this.startOf(one);
    const b = this.startOf(other);
    return Math.min(a, b) * this.vertices.length + Math.max(a, b);
  }
}

/** Puppet's phrase for the cycles that `cycles` found. */
export function describeCycles(cycles: readonly (readonly CatalogResource[])[]): string {
  const paths = cycles.map((path) => `(${path.map(referenceOf).join(' => ')})`);
  return `Found ${counted(cycles.length, 'dependency cycle')}:\n${paths.join('\n')}`;
}
