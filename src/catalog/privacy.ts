// What Puppet keeps out of its own logs: Sensitive values, passwords, and texts under `show_diff => false`.
import { Sensitive } from '../values/rich.js';
import { Hash, type Value } from '../values/value.js';
import type { CatalogResource } from './catalog.js';

const PASSWORD = /password(_hash)?$/;
/** What a file, or an edit of one, would show in a diff. */
const TEXTS: ReadonlySet<string> = new Set(['content', 'value', 'line', 'changes']);

export function hidesText({ parameters }: Pick<CatalogResource, 'parameters'>): boolean {
  const showsDiff = !['false', 'no', 'md5'].includes(String(parameters.get('show_diff')));
  return !showsDiff || String(parameters.get('secret')) === 'true';
}

export function isHidden(resource: Pick<CatalogResource, 'parameters'>, parameter: string): boolean {
  if (PASSWORD.test(parameter)) return typeof resource.parameters.get(parameter) === 'string';
  return TEXTS.has(parameter) && hidesText(resource);
}

function holdsSensitive(value: Value): boolean {
  if (Array.isArray(value) || value instanceof Hash)
    for (const part of value.values()) if (holdsSensitive(part)) return true;
  return value instanceof Sensitive;
}

export function isPrivate(resource: CatalogResource): boolean {
  const { parameters, sensitiveParameters } = resource;
  return (
    sensitiveParameters.length > 0 ||
    [...parameters].some(([name, value]) => isHidden(resource, name) || holdsSensitive(value))
  );
}
