// Plain values go straight to text. Only a rich one takes the way through rich data.
import { PupcError } from '../base/errors.js';
import { generateJson } from '../formats/json/generate.js';
import { toRichData } from '../types/data/index.js';
import { type Catalog, type CatalogResource, referenceOf } from './catalog.js';
import { JsonBuffer } from './json-buffer.js';

export interface CatalogJsonOptions {
  readonly pretty?: boolean | undefined;
  /** Takes the complaint about a Ruby object that has to become a string. Without it, that is an error. */
  readonly warn?: Warn;
}

type Warn = ((message: string) => void) | undefined;

export function catalogToJson(catalog: Catalog, options: CatalogJsonOptions = {}): string {
  return textOf(writeCatalog, catalog, options);
}

export function resourcesToJson(resources: readonly CatalogResource[], options: CatalogJsonOptions = {}): string {
  return textOf(writeResources, resources, options);
}

function textOf<T>(
  write: (json: JsonBuffer, subject: T, warn: Warn) => void,
  subject: T,
  { pretty, warn }: CatalogJsonOptions,
): string {
  const json = new JsonBuffer();
  write(json, subject, warn);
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
  catalog.edges.forEach(({ source, target }, i) => {
    json.ascii(i > 0 ? ',{"source":' : '{"source":');
    json.string(source);
    json.ascii(',"target":');
    json.string(target);
    json.ascii('}');
  });
  json.json(`],"classes":${JSON.stringify(catalog.classes)}}`);
}

export function writeResources(json: JsonBuffer, resources: readonly CatalogResource[], warn?: Warn): void {
  const writer = new ResourceWriter(json, warn);
  json.ascii('[');
  resources.forEach((resource, i) => {
    if (i > 0) json.ascii(',');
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

/** Tags and paths are nearly half of a catalog, and mostly repeat those of the resource before. */
class ResourceWriter {
  private tags: readonly string[] = [];
  /** Where each of the last resource's tags starts, counted from its last. The first entry is where they end. */
  private readonly tagOffsets: number[] = [0];
  private file: string | undefined = undefined;
  private fileStart = 0;
  private fileEnd = 0;

  constructor(
    private readonly json: JsonBuffer,
    private readonly warn: Warn,
  ) {}

  write(resource: CatalogResource): void {
    const { json } = this;
    const { file, line, sensitiveParameters } = resource;
    json.ascii('{"type":');
    json.string(resource.type);
    json.ascii(',"title":');
    json.string(resource.title);
    this.writeTags(resource.tags);
    if (file !== undefined) this.writeFile(file);
    if (line !== undefined) json.ascii(`,"line":${line}`);
    json.ascii(resource.exported ? ',"exported":true,"kind":' : ',"exported":false,"kind":');
    json.string(resource.kind);
    if (resource.parameters.size > 0) this.writeParameters(resource);
    if (sensitiveParameters.length > 0) json.json(`,"sensitive_parameters":${JSON.stringify(sensitiveParameters)}`);
    json.ascii('}');
  }

  private writeTags(tags: readonly string[]): void {
    const { json, tags: earlier, tagOffsets } = this;
    const most = Math.min(tags.length, earlier.length);
    let shared = 0;
    while (shared < most && tags[tags.length - 1 - shared] === earlier[earlier.length - 1 - shared]) shared++;
    const sharedStart = tagOffsets[shared];
    while (tagOffsets.length <= tags.length) tagOffsets.push(0);
    json.ascii(',"tags":[');
    for (let left = tags.length; left > shared; left--) {
      tagOffsets[left] = json.length;
      json.string(tags[tags.length - left]);
      if (left > 1) json.ascii(',');
    }
    const shift = json.length - sharedStart;
    json.repeat(sharedStart, tagOffsets[0]);
    for (let i = 0; i <= shared; i++) tagOffsets[i] += shift;
    json.ascii(']');
    this.tags = tags;
  }

  private writeFile(file: string): void {
    const { json } = this;
    if (file === this.file) {
      json.repeat(this.fileStart, this.fileEnd);
      return;
    }
    this.file = file;
    this.fileStart = json.length;
    json.ascii(',"file":');
    json.string(file);
    this.fileEnd = json.length;
  }

  private writeParameters(resource: CatalogResource): void {
    const { json, warn } = this;
    let separator = ',"parameters":{';
    resource.parameters.forEach((value, name) => {
      json.ascii(separator);
      json.string(name);
      json.ascii(':');
      separator = ',';
      const start = json.length;
      if (json.plain(value)) return;
      json.length = start;
      const data = toRichData(value, { warn, prefix: `${referenceOf(resource)}['${name}']` });
      json.json(generateJson(data, { maxNesting: 0 }));
    });
    json.ascii('}');
  }
}
