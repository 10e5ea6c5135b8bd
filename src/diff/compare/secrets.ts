import type { CatalogResource } from '../../catalog/catalog.js';
import { Sensitive } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { canonical, isPlainData } from './comparable.js';

/** What the resources themselves mark as secret, which is all that a saved catalog can tell. */
export function secretsIn(resources: readonly CatalogResource[]): string[] {
  const secrets: string[] = [];
  const search = (value: Value, isSecret: boolean): void => {
    if (value instanceof Sensitive) search(value.value, true);
    else if (Array.isArray(value) || value instanceof Hash) for (const part of value.values()) search(part, isSecret);
    else if (isSecret && value !== null && typeof value !== 'boolean') secrets.push(String(value));
  };
  for (const { parameters, sensitiveParameters } of resources)
    parameters.forEach((value, name) => {
      const isSecret = sensitiveParameters.length > 0 && sensitiveParameters.includes(name);
      if (isSecret || !isPlainData(value)) search(canonical(value), isSecret);
    });
  return secrets;
}
