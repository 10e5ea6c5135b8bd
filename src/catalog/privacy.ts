import { Sensitive } from '../values/rich.js';
import { Hash, type Value } from '../values/value.js';
import type { CatalogResource } from './catalog.js';

function holdsSensitive(value: Value): boolean {
  if (Array.isArray(value) || value instanceof Hash)
    for (const part of value.values()) if (holdsSensitive(part)) return true;
  return value instanceof Sensitive;
}

/** True where the resource has a value that Puppet would keep out of its logs. */
export function isPrivate({ type, parameters, sensitiveParameters }: CatalogResource): boolean {
  if (sensitiveParameters.length > 0 || (type === 'User' && parameters.has('password'))) return true;
  return /^(false|no)$/.test(String(parameters.get('show_diff'))) || [...parameters.values()].some(holdsSensitive);
}
