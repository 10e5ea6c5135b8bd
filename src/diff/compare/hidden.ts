// The parameters that Puppet keeps out of its own logs although they are not Sensitive.
import type { CatalogResource } from '../../catalog/catalog.js';

const PASSWORD = /password(_hash)?$/;
/** What a file, or an edit of one, would show in a diff. */
const TEXTS: ReadonlySet<string> = new Set(['content', 'value', 'line', 'changes']);

export function hidesText({ parameters }: CatalogResource): boolean {
  const showsDiff = !['false', 'no', 'md5'].includes(String(parameters.get('show_diff')));
  return !showsDiff || String(parameters.get('secret')) === 'true';
}

export function isHidden(resource: CatalogResource, parameter: string): boolean {
  if (PASSWORD.test(parameter)) return typeof resource.parameters.get(parameter) === 'string';
  return TEXTS.has(parameter) && hidesText(resource);
}
