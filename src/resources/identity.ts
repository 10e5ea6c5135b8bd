// The names under which a resource is known, beside its title.
import { PupcError } from '../base/errors.js';
import type { Value } from '../values/value.js';
import type { ResourceSchema } from './schema.js';

/** The parameter that `name` stands for. */
export function namevarOf(schema: ResourceSchema | undefined): string {
  return schema?.keyAttributes.length === 1 ? schema.keyAttributes[0] : 'name';
}

/** True where the title gives the namevar as it stands, and nothing else. */
export function isVerbatimTitle(schema: ResourceSchema | undefined, title: string): boolean {
  return !schema?.titlePatterns || schema.titlePatterns[0]?.isVerbatim?.(title) === true;
}

/** The parameters that a title gives. */
export function parseTitle(schema: ResourceSchema | undefined, title: string): ReadonlyMap<string, Value> {
  if (!schema?.titlePatterns) return new Map<string, Value>().set(namevarOf(schema), title);
  for (const pattern of schema.titlePatterns) {
    const parameters = pattern.parse(title);
    if (parameters) return parameters;
  }
  throw new PupcError(`No set of title patterns matched the title "${title}".`);
}

/** The values of the namevars, by name: two resources of a type with the same key are duplicates. */
export function uniquenessKey(
  schema: ResourceSchema | undefined,
  title: string,
  fromTitle: ReadonlyMap<string, Value>,
  given: (name: string) => Value | undefined,
): Value[] {
  if (!schema) return [given('name') ?? title];
  const find = (name: string): Value => given(name) ?? fromTitle.get(name) ?? null;
  const namevar = namevarOf(schema);
  const name = find(namevar) ?? find('name') ?? title;
  if (schema.keyAttributes.length === 1) return [name];
  return schema.keyAttributes.toSorted().map((key) => (key === 'name' ? name : find(key)));
}
