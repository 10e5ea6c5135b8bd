import { PupcError } from '../../base/errors.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import type { Run } from '../../evaluator/run.js';
import { CallSite } from '../../evaluator/views/call-site.js';
import { Deferred } from '../../types/index.js';
import { Sensitive } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';

function holds(value: Value, kind: typeof Deferred | typeof Sensitive): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof kind) return true;
  if (value instanceof Sensitive) return holds(value.value, kind);
  if (Array.isArray(value)) return value.some((item) => holds(item, kind));
  return value instanceof Hash && [...value].some(([key, entry]) => holds(key, kind) || holds(entry, kind));
}

function resolve(site: CallSite, value: Value): Value {
  if (value instanceof Sensitive) return new Sensitive(resolve(site, value.value));
  if (Array.isArray(value)) return value.map((item) => resolve(site, item));
  if (value instanceof Hash) return new Hash(Array.from(value, ([key, entry]) => [key, resolve(site, entry)]));
  if (!(value instanceof Deferred)) return value;
  const { name } = value;
  const args = resolve(site, value.arguments ?? []) as Value[];
  if (!name.startsWith('$')) return site.call(name, args);
  if (!/^\$(::)?(facts|trusted)$/.test(name)) throw new PupcError(`Unknown variable: '${name.slice(1)}'.`);
  const variable = site.call('getvar', [name.slice(1)]);
  return args.length === 0 ? variable : site.call('dig', [variable, ...args]);
}

function resolveResource(site: CallSite, resource: CatalogResource): CatalogResource {
  if (![...resource.parameters.values()].some((value) => holds(value, Deferred))) return resource;
  const parameters = new Map(resource.parameters);
  const sensitive = new Set(resource.sensitiveParameters);
  for (const [name, given] of resource.parameters) {
    if (!holds(given, Deferred)) continue;
    try {
      const value = resolve(site, given);
      if (value instanceof Sensitive || holds(given, Sensitive)) sensitive.add(name);
      const plain = value instanceof Sensitive ? value.value : value;
      if (plain === null) parameters.delete(name);
      else parameters.set(name, plain);
    } catch (error) {
      if (error instanceof PupcError && !error.span) error.place ??= { file: resource.file, line: resource.line };
      throw error;
    }
  }
  return { ...resource, parameters, sensitiveParameters: [...sensitive] };
}

/** Calls each `Deferred` function, as an agent does before it applies anything. Throws what a call throws. */
export function resolveDeferred(run: Run, catalog: Catalog): Catalog {
  const site = new CallSite(run.top, undefined);
  return { ...catalog, resources: catalog.resources.map((resource) => resolveResource(site, resource)) };
}
