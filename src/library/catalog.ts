import type { CatalogResource } from '../catalog/catalog.js';
import { catalogToJson } from '../catalog/json.js';
import type { Compiled, LogEntry } from '../compiler/compile.js';
import { toRichData } from '../types/index.js';
import { type Plain, toPlain } from '../values/plain.js';
import { ResourceReference } from '../values/reference.js';
import { publicly } from './compile-error.js';

export interface Resource {
  /** Capitalised, such as `File` or `Apache::Vhost`. */
  readonly type: string;
  readonly title: string;
  readonly tags: readonly string[];
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly exported: boolean;
  /** As in Puppet's JSON, but JavaScript cannot tell 1.0 from 1. `Catalog.toJson` loses nothing. */
  readonly parameters: { readonly [name: string]: Plain };
  readonly sensitiveParameters: readonly string[];
}

export interface Log {
  readonly level: string;
  readonly message: string;
}

/** One node's catalog. */
export interface Catalog {
  readonly name: string;
  readonly environment: string;
  readonly classes: readonly string[];
  readonly resources: readonly Resource[];
  /** What the node exports, whether or not it also collects it. */
  readonly exported: readonly Resource[];
  readonly logs: readonly Log[];
  /** By title or alias. The case of the type does not matter. */
  resource(type: string, title: string): Resource | undefined;
  /** Puppet's JSON. */
  toJson(): string;
}

function publicResource(resource: CatalogResource): Resource {
  const { type, title, tags, file, line, exported, sensitiveParameters } = resource;
  const entries = Array.from(resource.parameters, ([name, value]) => [
    name,
    toPlain(toRichData(value, { warn: () => {} })),
  ]);
  return {
    type,
    title,
    tags,
    file: file || undefined,
    line,
    exported,
    parameters: Object.fromEntries(entries),
    sensitiveParameters,
  };
}

/** @internal */
export function publicCatalog({ catalog, exported }: Compiled, logs: readonly LogEntry[]): Catalog {
  const resources = catalog.resources.map(publicResource);
  return {
    name: catalog.name,
    environment: catalog.environment,
    classes: catalog.classes,
    resources,
    exported: exported.map(publicResource),
    logs: logs.map(({ level, message }) => ({ level, message })),
    resource(typeName, name) {
      const { type, title } = new ResourceReference(
        typeName.toLowerCase(),
        /^class$/i.test(typeName) ? name.toLowerCase() : name,
      );
      const isNamed = (one: CatalogResource): boolean =>
        one.type === type && (one.title === title || !!one.aliases?.includes(title));
      return resources[catalog.resources.findIndex(isNamed)];
    },
    toJson: () => publicly(() => catalogToJson(catalog)),
  };
}
