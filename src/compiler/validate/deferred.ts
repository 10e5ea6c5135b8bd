import { PupcError } from '../../base/errors.js';
import type { CatalogView, PuppetFunction } from '../../calls/context.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { LanguageFunction } from '../../evaluator/closures.js';
import { Run } from '../../evaluator/run.js';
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
  if (!/^\$(::)?facts$/.test(name)) throw new PupcError(`Unknown variable: '${name.slice(1)}'.`);
  const variable = site.call('getvar', [name.slice(1)]);
  return args.length === 0 ? variable : site.call('dig', [variable, ...args]);
}

const isDeferred = ({ parameters }: CatalogResource): boolean =>
  [...parameters.values()].some((value) => holds(value, Deferred));

function resolveResource(site: CallSite, resource: CatalogResource): CatalogResource {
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

/** An agent has the modules' functions and `$facts`. It has none of the compile's variables, and no catalog to consult. */
class AgentSite extends CallSite {
  constructor({ setup, codebase, top }: Run) {
    const agent = new Run({ ...setup, site: codebase.site('\n'), onStep: undefined });
    agent.top.own.variables.set('facts', top.find('facts') ?? null);
    super(agent.top, undefined);
  }

  override findFunction(name: string): PuppetFunction | undefined {
    const found = super.findFunction(name);
    if (!(found instanceof LanguageFunction)) return found;
    const hint = 'An agent is given only the functions that are written in Ruby.';
    throw new PupcError(`Unknown function '${name}'`, { rubyClass: 'ArgumentError', hint });
  }

  override get catalog(): CatalogView {
    const message = "undefined method `catalog' for Puppet::Parser::ScriptCompiler";
    throw new PupcError(message, { rubyClass: 'NoMethodError', hint: 'A deferred call cannot use the catalog.' });
  }
}

/** Calls each `Deferred` function, as an agent does before it applies anything. Throws what a call throws. */
export function resolveDeferred(run: Run, catalog: Catalog): Catalog {
  if (!catalog.resources.some(isDeferred)) return catalog;
  const site = new AgentSite(run);
  return {
    ...catalog,
    resources: catalog.resources.map((one) => (isDeferred(one) ? resolveResource(site, one) : one)),
  };
}
