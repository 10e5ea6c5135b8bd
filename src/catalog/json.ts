export { catalogFromJson, resourceFromData } from './json-reader.js';
export { type CatalogJsonOptions, catalogToJson, resourcesToJson } from './json-writer.js';
