// What a comparison asks of one catalog. Each part is worked out only once something needs it.

import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { RelationshipGraph } from '../../catalog/graph.js';
import { isFragmentType, isJoinedType, knownType } from '../../catalog/known-modules.js';
import { hidesText, isHidden } from '../../catalog/privacy.js';
import { findCoreSchema, RELATIONSHIP_PARAMETERS } from '../../resources/core-schemas.js';
import type { Redactor } from '../../text/secrets.js';
import { Hash, type Value } from '../../values/value.js';
import { canonical } from './comparable.js';
import { assembleConcats, type Concats } from './concats.js';
import type { Fetched } from './contents.js';
import { NAMEVARS } from './matching.js';

/** A resource with the parameters that count, and with what is behind its URLs. */
export interface Compared {
  readonly resource: CatalogResource;
  readonly parameters: ReadonlyMap<string, Value>;
  isSecret(parameter: string): boolean;
}

/** Attributes that a diff makes up. No parameter has a space in its name. */
const MISSING_SOURCE = 'source file';
const SERVED_FILES = 'served files';

const STRUCTURE: ReadonlySet<string> = new Set(['Class', 'Node', 'Stage']);
const ACTING_ON_A_CLASS: ReadonlySet<string> = new Set(['stage', 'noop', 'schedule']);

export function isRelationship(parameter: string): boolean {
  return RELATIONSHIP_PARAMETERS.has(parameter);
}

export function isStructure({ type }: CatalogResource): boolean {
  return STRUCTURE.has(type);
}

export class CatalogView {
  private built: RelationshipGraph | undefined = undefined;
  private found: CatalogResource[][] | undefined = undefined;
  private assembled: Concats | undefined = undefined;
  private carriers: Set<CatalogResource> | undefined = undefined;

  constructor(
    readonly catalog: Catalog,
    readonly fetched: Fetched | undefined,
    /** Knows what the compile found to be secret. A saved catalog has none. */
    private readonly known: Redactor | undefined,
  ) {}

  get graph(): RelationshipGraph {
    this.built ??= new RelationshipGraph(this.catalog);
    return this.built;
  }

  get cycles(): readonly CatalogResource[][] {
    this.found ??= this.graph.cycles();
    return this.found;
  }

  get concats(): Concats {
    this.assembled ??= assembleConcats(this.catalog.resources, (resource) => this.withText(resource));
    return this.assembled;
  }

  /** The containers at any height, the nearest first. */
  above(resource: CatalogResource): Set<CatalogResource> {
    const above = new Set(this.graph.containersOf(resource));
    for (const container of above) for (const higher of this.graph.containersOf(container)) above.add(higher);
    return above;
  }

  /** True for what an agent does nothing with, but to pass on order and refreshes. */
  isIndirect(resource: CatalogResource): boolean {
    const { type, parameters } = resource;
    if (type === 'Anchor') return !parameters.has('noop') && !parameters.has('schedule');
    if (isFragmentType(type)) return this.concats.absorbed.has(resource);
    return this.graph.isContainer(resource);
  }

  /** Equal for two resources that are served the same. */
  digestOf(resource: CatalogResource): string {
    const named = this.fetched?.named.get(resource)?.values() ?? [];
    return (this.fetched?.copied.get(resource)?.digest ?? '') + Array.from(named, ({ digest }) => digest).join();
  }

  /** The parameters, with `content` in place of a `source` that does just what that would. */
  withText(resource: CatalogResource): ReadonlyMap<string, Value> {
    const { parameters } = resource;
    const { content, unknown } = this.fetched?.copied.get(resource) ?? {};
    // A source makes a file whatever `ensure` says, and another server may have another file.
    const isPlain =
      ['undefined', 'file', 'present', 'absent'].includes(String(parameters.get('ensure'))) &&
      !/puppet:\/\/[^/]/.test(String(parameters.get('source')));
    if (content === undefined || content instanceof Hash || unknown?.length || !isPlain) return parameters;
    return new Map([...parameters].filter(([name]) => name !== 'source')).set('content', content);
  }

  compared(resource: CatalogResource): Compared {
    const parameters = new Map<string, Value>();
    for (const [name, value] of this.withText(resource)) {
      if (isRelationship(name)) {
        const references = [...new Set([value].flat().map(String))].sort();
        if (references.length > 0) parameters.set(name, references);
      } else if (counts(resource, name)) parameters.set(name, canonical(value));
    }
    const text = isJoinedType(resource.type) ? this.concats.texts.get(resource) : undefined;
    if (text !== undefined) parameters.set('content', text);
    this.addServed(resource, parameters);
    return { resource, parameters, isSecret: (name) => this.isSecret(resource, name) };
  }

  private addServed(resource: CatalogResource, parameters: Map<string, Value>): void {
    const { content, links, modes, failure, unknown } = this.fetched?.copied.get(resource) ?? {};
    if (content !== undefined) parameters.set('content', content);
    if (links) parameters.set('source links', links);
    if (modes) parameters.set('source modes', modes);
    if (failure) parameters.set(MISSING_SOURCE, 'missing');
    const isWhollyKnown = content instanceof Hash && unknown?.length === 0;
    if (isWhollyKnown && !/puppet:\/\/[^/]/.test(String(parameters.get('source')))) parameters.delete('source');
    const named = this.fetched?.named.get(resource);
    if (named)
      parameters.set(
        SERVED_FILES,
        new Hash(Array.from(named, ([url, one]) => [url, one.content ?? (one.failure ? '(missing)' : '(unknown)')])),
      );
  }

  private isSecret(resource: CatalogResource, name: string): boolean {
    const { sensitiveParameters: sensitive } = resource;
    const text = name === 'content' && sensitive.length > 0 && resource.parameters.get(name);
    const showsTheRest = typeof text === 'string' && this.known?.isPartlySecret(text);
    if ((sensitive.includes(name) && !showsTheRest) || isHidden(resource, name)) return true;
    if (name === SERVED_FILES) return sensitive.length > 0 || hidesText(resource);
    if (name === 'content' && sensitive.includes('source')) return true;
    return !isRelationship(name) && this.hiding.has(resource) && (name === 'content' || this.isIndirect(resource));
  }

  /** A Sensitive fragment that could not be told from the rest of its target's text. */
  private isUnknownSecret({ type, parameters, sensitiveParameters }: CatalogResource): boolean {
    if (!isFragmentType(type) || !sensitiveParameters.includes('content')) return false;
    return this.known?.isIn(String(parameters.get('content'))) === false;
  }

  /** The fragments, targets and defines through which a text passes that must not show. */
  private get hiding(): Set<CatalogResource> {
    if (this.carriers) return this.carriers;
    const { targets } = this.concats;
    const hides = (resource: CatalogResource): boolean =>
      hidesText(resource) ||
      this.isUnknownSecret(resource) ||
      resource.sensitiveParameters.includes('source') ||
      [...resource.parameters.keys()].some((name) => isHidden(resource, name));
    const carriers = new Set<CatalogResource>();
    for (const resource of this.catalog.resources) {
      const target = targets.get(resource);
      if (!hides(resource) && !(target && hides(target))) continue;
      if (target) carriers.add(target).add(resource);
      for (const container of this.above(resource)) carriers.add(container);
    }
    this.carriers = carriers;
    return carriers;
  }
}

function counts(resource: CatalogResource, name: string): boolean {
  if (isStructure(resource)) return ACTING_ON_A_CLASS.has(name);
  const { type, kind, exported, parameters } = resource;
  // A collector selects by tag, and a module's type may read it. What concat does with its own shows in the text.
  if (name === 'tag') return exported || (kind === 'compilable_type' && !isTagUnused(type));
  return name !== 'alias' && !(name === NAMEVARS.get(type) && typeof parameters.get(name) === 'string');
}

function isTagUnused(type: string): boolean {
  return (!!knownType(type) && !isFragmentType(type)) || !!findCoreSchema(type.toLowerCase());
}
