export { JsonBuffer } from './json-buffer.js';
export { catalogFromJson, resourceFromData } from './json-reader.js';
export {
  type CatalogJsonOptions,
  catalogToJson,
  writeCatalog,
  writeResources,
} from './json-writer.js';
