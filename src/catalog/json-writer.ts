// Plain values go straight to text. Only a rich one takes the way through rich data.
import { isValidText } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import { generateJson, quoteJson } from '../formats/json/generate.js';
import { hasPlainKeys, toRichData } from '../types/data/index.js';
import { Float, Hash, type Value } from '../values/value.js';
import { type Catalog, type CatalogResource, referenceOf } from './catalog.js';

export interface CatalogJsonOptions {
  readonly pretty?: boolean | undefined;
  /** Takes the complaint about a Ruby object that has to become a string. Without it, that is an error. */
  readonly warn?: ((message: string) => void) | undefined;
}

export function catalogToJson(catalog: Catalog, options: CatalogJsonOptions = {}): string {
  let edges = '';
  for (const { source, target } of catalog.edges) {
    edges += `${edges && ','}{"source":${quoteJson(source)},"target":${quoteJson(target)}}`;
  }
  const json =
    `{"tags":${JSON.stringify(catalog.tags)},"name":${quoteJson(catalog.name)},"version":${JSON.stringify(catalog.version)}` +
    `,"code_id":null,"catalog_uuid":${JSON.stringify(catalog.uuid)},"catalog_format":2` +
    `,"environment":${quoteJson(catalog.environment)},"resources":${resourceList(catalog.resources, options)}` +
    `,"edges":[${edges}],"classes":${JSON.stringify(catalog.classes)}}`;
  return options.pretty ? indented(json) : json;
}

export function resourcesToJson(resources: readonly CatalogResource[], options: CatalogJsonOptions = {}): string {
  const json = resourceList(resources, options);
  return options.pretty ? indented(json) : json;
}

function resourceList(resources: readonly CatalogResource[], options: CatalogJsonOptions): string {
  let json = '';
  for (const resource of resources) {
    try {
      json += (json && ',') + resourceJson(resource, options);
    } catch (error) {
      if (error instanceof PupcError && resource.line)
        error.place ??= { file: resource.file || undefined, line: resource.line };
      throw error;
    }
  }
  return `[${json}]`;
}

function resourceJson(resource: CatalogResource, { warn }: CatalogJsonOptions): string {
  const { file, line, parameters, sensitiveParameters } = resource;
  let json = `{"type":${quoteJson(resource.type)},"title":${quoteJson(resource.title)},"tags":${JSON.stringify(resource.tags)}`;
  if (file !== undefined) json += `,"file":${quoteJson(file)}`;
  if (line !== undefined) json += `,"line":${line}`;
  json += `,"exported":${resource.exported},"kind":"${resource.kind}"`;
  let separator = ',"parameters":{';
  for (const [name, value] of parameters) {
    const text =
      plainJson(value) ??
      generateJson(toRichData(value, { warn, prefix: `${referenceOf(resource)}['${name}']` }), { maxNesting: 0 });
    json += `${separator}${quoteJson(name)}:${text}`;
    separator = ',';
  }
  if (parameters.size > 0) json += '}';
  if (sensitiveParameters.length > 0) json += `,"sensitive_parameters":${JSON.stringify(sensitiveParameters)}`;
  return `${json}}`;
}

const NEEDS_ESCAPE = /["\\\0-\x1f\udc80-\udcff]/;

/** Undefined where the value holds anything that JSON has no form for. */
function plainJson(value: Value): string | undefined {
  if (typeof value === 'string') {
    if (!NEEDS_ESCAPE.test(value)) return `"${value}"`;
    return isValidText(value) ? JSON.stringify(value) : undefined;
  }
  if (typeof value !== 'object' || value === null) return String(value);
  let json = '';
  if (Array.isArray(value)) {
    for (const element of value) {
      const text = plainJson(element);
      if (text === undefined) return undefined;
      json += (json && ',') + text;
    }
    return `[${json}]`;
  }
  if (value instanceof Float) return generateJson(value);
  if (!(value instanceof Hash) || !hasPlainKeys(value)) return undefined;
  for (const [key, entry] of value) {
    const text = plainJson(entry);
    if (text === undefined) return undefined;
    json += `${json && ','}${quoteJson(key as string)}:${text}`;
  }
  return `{${json}}`;
}

/** Lays out compact JSON without reading its numbers, which would lose the `.0` of a float. */
function indented(json: string): string {
  let margin = '\n';
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\[\]|\{\}|[[\]{},:]/g, (token) => {
    if (token.length > 1) return token;
    if (token === ':') return ': ';
    if (token === '[' || token === '{') margin += '  ';
    else if (token !== ',') {
      margin = margin.slice(0, -2);
      return margin + token;
    }
    return token + margin;
  });
}
