export { type CompactCatalog, compactCatalog } from './compact-catalog.js';
export { type CatalogSupplier, compactCatalogs, FleetDatabase } from './database.js';
export { type Classification, parseClassification } from './files/classification.js';
export { type FactsOptions, parseFacts, readFacts, type SavedFacts } from './files/facts.js';
export { addLegacyFacts } from './files/legacy-facts.js';
export { decodeSavedText, parseSavedData, savedJsonSource } from './files/saved-text.js';
export {
  Inventory,
  type InventoryFile,
  type InventoryNode,
  inventoryOf,
  isDocument,
  isSafeCertname,
  listInventory,
  readInventory,
} from './inventory.js';
export { parseAnyQuery } from './languages/any-query.js';
export { parseNodeQuery } from './languages/node-query.js';
export { facterFacts, hasOsFacts, isInFacterdb, osFacts, osNames } from './os-facts/index.js';
export type { FleetDefaults } from './query/fact-entities.js';
export type { Asked, CollectedResource, CollectorFilter, Queries, Question } from './question.js';
export {
  parseStoredCatalog,
  type StoredCatalog,
  type StoredResource,
  storeCatalog,
  storedAliases,
} from './stored-catalog.js';
