// Plain values go straight to text. Only a rich one takes the way through rich data.
import { BoundedCache } from '../base/bounded-cache.js';
import { PupcError } from '../base/errors.js';
import { generateJson, quoteJson } from '../formats/json/generate.js';
import { toRichData } from '../types/data/index.js';
import type { Value } from '../values/value.js';
import { type Catalog, type CatalogResource, type Edge, referenceOf } from './catalog.js';
import { CLOSE_BRACE, COMMA, JsonBuffer } from './json-buffer.js';
import { ParameterTable } from './parameter-table.js';

export interface CatalogJsonOptions {
  readonly pretty?: boolean | undefined;
  /** Takes the complaint about a Ruby object that has to become a string. Without it, that is an error. */
  readonly warn?: Warn;
}

type Warn = ((message: string) => void) | undefined;

const TAGS = Buffer.from(',"tags":[');
const SOURCE = Buffer.from('{"source":');
const TARGET = Buffer.from(',"target":');
const LINE = Buffer.from(',"line":');
const PARAMETERS = Buffer.from(',"parameters":{');

export function catalogToJson(catalog: Catalog, { pretty, warn }: CatalogJsonOptions = {}): string {
  const json = new JsonBuffer();
  writeCatalog(json, catalog, warn);
  return (pretty ? json.indented() : json).written.toString();
}

export function writeCatalog(json: JsonBuffer, catalog: Catalog, warn?: Warn): void {
  json.json(`{"tags":${JSON.stringify(catalog.tags)},"name":`);
  json.string(catalog.name);
  json.json(`,"version":${JSON.stringify(catalog.version)},"code_id":null`);
  json.json(`,"catalog_uuid":${JSON.stringify(catalog.uuid)},"catalog_format":2,"environment":`);
  json.string(catalog.environment);
  json.ascii(',"resources":');
  writeResources(json, catalog.resources, warn);
  json.ascii(',"edges":[');
  writeEdges(json, catalog.edges);
  json.json(`],"classes":${JSON.stringify(catalog.classes)}}`);
}

function writeEdges(json: JsonBuffer, edges: readonly Edge[]): void {
  let start = 0;
  let end = 0;
  edges.forEach(({ source, target }, i) => {
    if (i > 0) json.byte(COMMA);
    if (i > 0 && source === edges[i - 1].source) json.repeat(start, end);
    else {
      start = json.length;
      json.encoded(SOURCE);
      json.string(source);
      json.encoded(TARGET);
      end = json.length;
    }
    json.string(target);
    json.byte(CLOSE_BRACE);
  });
}

export function writeResources(json: JsonBuffer, resources: readonly CatalogResource[], warn?: Warn): void {
  const writer = new ResourceWriter(json, warn);
  json.ascii('[');
  resources.forEach((resource, i) => {
    if (i > 0) json.byte(COMMA);
    try {
      writer.write(resource);
    } catch (error) {
      if (error instanceof PupcError && resource.line)
        error.place ??= { file: resource.file || undefined, line: resource.line };
      throw error;
    }
  });
  json.ascii(']');
}

/** Encodes the JSON for a key once, and copies those bytes from then on. */
class Repeats<Key> {
  private readonly ranges = new Map<Key, { readonly start: number; readonly end: number }>();

  constructor(
    private readonly json: JsonBuffer,
    private readonly encode: (key: Key) => void,
  ) {}

  write(key: Key): void {
    const { json } = this;
    const range = this.ranges.get(key);
    if (range) {
      json.repeat(range.start, range.end);
      return;
    }
    const start = json.length;
    this.encode(key);
    this.ranges.set(key, { start, end: json.length });
  }
}

/** Most of a resource's JSON repeats that of an earlier one. */
class ResourceWriter {
  private tags: readonly string[] = [];
  /** Where each of the last resource's tags starts, counted from its last. The first entry is where they end. */
  private readonly tagOffsets: number[] = [0];
  private readonly types: Repeats<string>;
  private readonly files: Repeats<string>;
  private readonly kinds: Repeats<string>;

  constructor(
    private readonly json: JsonBuffer,
    private readonly warn: Warn,
  ) {
    this.types = new Repeats(json, (type) => json.json(`{"type":${quoteJson(type)},"title":`));
    this.files = new Repeats(json, (file) => json.json(`,"file":${quoteJson(file)}`));
    this.kinds = new Repeats(json, (kind) => json.json(`,"exported":false,"kind":${quoteJson(kind)}`));
  }

  write(resource: CatalogResource): void {
    const { json } = this;
    const { file, line, kind, parameters, sensitiveParameters } = resource;
    this.types.write(resource.type);
    json.string(resource.title);
    this.writeTags(resource.tags);
    if (file !== undefined) this.files.write(file);
    if (line !== undefined) {
      json.encoded(LINE);
      json.ascii(String(line));
    }
    if (resource.exported) json.json(`,"exported":true,"kind":${quoteJson(kind)}`);
    else this.kinds.write(kind);
    if (parameters instanceof ParameterTable) this.writeTable(resource, parameters);
    else if (parameters.size > 0) this.writeParameters(resource);
    if (sensitiveParameters.length > 0) json.json(`,"sensitive_parameters":${JSON.stringify(sensitiveParameters)}`);
    json.byte(CLOSE_BRACE);
  }

  private writeTags(tags: readonly string[]): void {
    const { json, tags: earlier, tagOffsets } = this;
    const most = Math.min(tags.length, earlier.length);
    let shared = 0;
    while (shared < most && tags[tags.length - 1 - shared] === earlier[earlier.length - 1 - shared]) shared++;
    const sharedStart = tagOffsets[shared];
    while (tagOffsets.length <= tags.length) tagOffsets.push(0);
    json.encoded(TAGS);
    for (let left = tags.length; left > shared; left--) {
      tagOffsets[left] = json.length;
      json.string(tags[tags.length - left]);
      if (left > 1) json.byte(COMMA);
    }
    const shift = json.length - sharedStart;
    json.repeat(sharedStart, tagOffsets[0]);
    for (let i = 0; i <= shared; i++) tagOffsets[i] += shift;
    json.ascii(']');
    this.tags = tags;
  }

  private writeTable(resource: CatalogResource, { names, slots }: ParameterTable): void {
    const { json } = this;
    const keys = names.json;
    let isFirst = true;
    for (let slot = 0; slot < slots.length; slot++) {
      const value = slots[slot];
      if (value === null) continue;
      if (isFirst) json.encoded(PARAMETERS);
      else json.byte(COMMA);
      isFirst = false;
      keys[slot] ??= encodedKey(names.list[slot]);
      json.encoded(keys[slot]);
      this.writeValue(resource, names.list[slot], value);
    }
    if (!isFirst) json.byte(CLOSE_BRACE);
  }

  private writeParameters(resource: CatalogResource): void {
    const { json } = this;
    let isFirst = true;
    resource.parameters.forEach((value, name) => {
      if (isFirst) json.encoded(PARAMETERS);
      else json.byte(COMMA);
      isFirst = false;
      json.encoded(encodedKey(name));
      this.writeValue(resource, name, value);
    });
    json.byte(CLOSE_BRACE);
  }

  private writeValue(resource: CatalogResource, name: string, value: Value): void {
    const { json, warn } = this;
    const start = json.length;
    if (json.plain(value)) return;
    json.length = start;
    const data = toRichData(value, { warn, prefix: `${referenceOf(resource)}['${name}']` });
    json.json(generateJson(data, { maxNesting: 0 }));
  }
}

const encodedKeys = new BoundedCache<string, Uint8Array>(20_000);

function encodedKey(name: string): Uint8Array {
  return encodedKeys.get(name) ?? encodedKeys.set(name, Buffer.from(`${quoteJson(name)}:`));
}
