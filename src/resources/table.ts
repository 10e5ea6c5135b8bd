import { PupcError } from '../base/errors.js';
import { describePlace } from '../base/source.js';
import { appendTo } from '../base/tables.js';
import { rubyInspect } from '../values/printing.js';
import { isText, unboxed } from '../values/strings.js';
import { flatten, keyOf, type Value } from '../values/value.js';
import { isVerbatimTitle, parseTitle, uniquenessKey } from './identity.js';
import type { Resource } from './resource.js';
import type { ResourceSchema } from './schema.js';

interface OfType {
  readonly resources: Resource[];
  /** Titles, aliases and uniqueness keys share one table, and so can collide. */
  readonly byName: Map<string, Resource>;
  /** For a type with several namevars: the resources that have only `name`, by that name. */
  readonly byBareKey: Map<string, Resource>;
}

const NONE: readonly Resource[] = [];

function nameOf(key: readonly Value[]): string {
  const parts = flatten(key);
  return parts.length === 1 && isText(parts[0]) ? unboxed(parts[0]) : `\0${keyOf(parts)}`;
}

/** The `name` in a key of several parts, where the others are undef. */
function bareNameOf(schema: ResourceSchema | undefined, key: readonly Value[]): string | undefined {
  if (!schema || key.length === 1) return undefined;
  const parts = flatten(key);
  const name = parts[schema.keyAttributes.toSorted().indexOf('name')];
  const isBare = parts.length === key.length && parts.filter((part) => part !== null).length === 1;
  return isBare && isText(name) ? unboxed(name) : undefined;
}

/** True where it sets none of its namevars, and one of them is `name`. */
function hasBareKey(resource: Resource, { keyAttributes }: ResourceSchema): boolean {
  for (let i = 0; i < keyAttributes.length; i++) if ((resource.get(keyAttributes[i]) ?? null) !== null) return false;
  return keyAttributes.includes('name');
}

/** Resources in the order of their declaration, and by every name that they have. */
export class ResourceTable {
  readonly all: Resource[] = [];
  /** How often a resource was tagged after its declaration. */
  retaggings = 0;
  private readonly types = new Map<string, OfType>();

  add(resource: Resource): void {
    let ofType = this.types.get(resource.type);
    if (!ofType) {
      ofType = { resources: [], byName: new Map(), byBareKey: new Map() };
      this.types.set(resource.type, ofType);
    }
    const existing = ofType.byName.get(resource.title);
    if (existing) throw duplicate(resource, existing);
    ofType.byName.set(resource.title, resource);
    ofType.resources.push(resource);
    this.all.push(resource);
    resource.table = this;
    this.addAliases(resource);
    const { schema, title } = resource;
    if (schema && !schema.isomorphic) return;
    if (resource.hasVerbatimTitle) {
      if (!schema || schema.keyAttributes.length === 1) {
        if ((resource.get(resource.namevar) ?? title) === title) return;
      } else if (hasBareKey(resource, schema) && !ofType.byBareKey.has(title)) {
        ofType.byBareKey.set(title, resource);
        return;
      }
    }
    const key = uniquenessKey(schema, title, resource.fromTitle, (name) => resource.get(name));
    const isTitle = key.length === 1 && key[0] === title;
    if (!isTitle && key.some((part) => part !== null)) this.alias(resource, key, bareNameOf(schema, key));
  }

  addAliases(resource: Resource): void {
    const slot = resource.layout.alias;
    if (slot < 0) return;
    for (const alias of flatten([resource.parameters.values[slot]])) if (alias !== null) this.alias(resource, alias);
  }

  /** `type` is capitalised, as is the title of a class. */
  find(type: string, title: string): Resource | undefined {
    const ofType = this.types.get(type);
    if (!ofType) return undefined;
    const named = ofType.byName.get(title);
    const { schema } = ofType.resources[0];
    if (named || !schema) return named;
    if (isVerbatimTitle(schema, title)) return ofType.byBareKey.get(title);
    const key = uniquenessKey(schema, title, parseTitle(schema, title), () => undefined);
    const bareName = bareNameOf(schema, key);
    return bareName === undefined ? ofType.byName.get(nameOf(key)) : ofType.byBareKey.get(bareName);
  }

  ofType(type: string): readonly Resource[] {
    return this.types.get(type)?.resources ?? NONE;
  }

  /** The other titles that each resource answers to. */
  aliases(): Map<Resource, string[]> {
    const aliases = new Map<Resource, string[]>();
    for (const { byName, resources } of this.types.values()) {
      if (byName.size === resources.length) continue;
      byName.forEach((resource, name) => {
        if (name !== resource.title && name[0] !== '\0') appendTo(aliases, resource, name);
      });
    }
    return aliases;
  }

  private alias(resource: Resource, key: Value, bareName?: string): void {
    const { byName, byBareKey } = this.types.get(resource.type) as OfType;
    const table = bareName === undefined ? byName : byBareKey;
    const name = bareName ?? nameOf([key]);
    const existing = table.get(name);
    if (existing && existing !== resource) throw aliasTaken(resource, key, existing);
    table.set(name, resource);
  }
}

function duplicate(resource: Resource, existing: Resource): PupcError {
  const first = describePlace(existing.place);
  const included = existing.type === 'Class' && existing.kind !== 'class';
  return new PupcError(
    `Duplicate declaration: ${resource.reference} is already declared${first && ` at ${first}`}; cannot redeclare`,
    {
      rubyClass: 'Puppet::Resource::Catalog::DuplicateResourceError',
      span: resource.span,
      notes: existing.span ? [{ message: 'first declared here', span: existing.span }] : [],
      hint: included
        ? `${existing.declarer?.resource.reference} included the class first. Declare it before that, or set its parameters in Hiera.`
        : undefined,
    },
  );
}

function aliasTaken(resource: Resource, key: Value, existing: Resource): PupcError {
  const here = describePlace(resource.place);
  const there = describePlace(existing.place);
  const taken = rubyInspect(flatten([resource.type, key]));
  return new PupcError(
    `Cannot alias ${resource.reference} to ${rubyInspect(key)}${here && ` at ${here}`}; ` +
      `resource ${taken} already declared${there && ` ${there}`}`,
    { notes: [{ message: `${existing.reference} has that name`, span: existing.span }] },
  );
}
