// A side that is not compiled: one catalog's file, or a folder of them.
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { basename } from '../../base/paths.js';
import { catalogFromJson } from '../../catalog/json.js';
import { savedJsonSource } from '../../inventory/index.js';
import type { Comparable } from '../compare/comparable.js';

const SIGNS_OF_CODE = ['environment.conf', 'manifests', 'modules', 'metadata.json', 'Puppetfile', 'pupc.yaml'];

/** Reads Puppet's JSON or PuppetDB's. */
export function readSavedCatalog(files: Files, path: string): Comparable {
  const source = savedJsonSource(path, files.read(path) ?? new Uint8Array());
  const { text } = source;
  const catalog = catalogFromJson(source);
  if (catalog.resources.length === 0) throw new PupcError(`The catalog in ${path} has no resources`, { kind: 'input' });
  // Only PuppetDB says what kind each edge is.
  const isFromPuppetDb =
    /"relationship"\s*:\s*"contains"/.test(text) || (!/"classes"\s*:\s*\[/.test(text) && /"certname"\s*:/.test(text));
  return isFromPuppetDb
    ? { catalog, exported: catalog.resources.filter(({ exported }) => exported), isFromPuppetDb }
    : { catalog };
}

/** Each node's file. Undefined where the path is a folder of code. */
export function findSavedCatalogs(files: Files, path: string): Map<string, string> | undefined {
  if (files.kind(path) === 'file')
    return new Map([[readSavedCatalog(files, path).catalog.name || basename(path, '.json'), path]]);
  if (SIGNS_OF_CODE.some((name) => files.kind(`${path}/${name}`))) return undefined;
  const folder = files.kind(`${path}/catalogs`) === 'directory' ? `${path}/catalogs` : path;
  const names = (files.list(folder) ?? []).filter((name) => /^[^.].*\.json$/i.test(name));
  if (names.length === 0) throw new PupcError(`${path} holds neither Puppet code nor catalogs`, { kind: 'input' });
  // An export puts a digest after the certname.
  return new Map(names.map((name) => [name.replace(/(-[\da-f]{40})?\.json$/i, ''), `${folder}/${name}`]));
}
