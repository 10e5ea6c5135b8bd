export { JsonBuffer } from './json-buffer.js';
export { catalogFromJson, resourceFromData } from './json-reader.js';
export {
  type CatalogJsonOptions,
  catalogToJson,
  resourcesToJson,
  writeCatalog,
  writeResources,
} from './json-writer.js';
