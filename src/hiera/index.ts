export { DATA_FUNCTIONS, DATA_PARSERS, keySpan, NEEDS_PATH, readDataFile } from './backends/data-files.js';
export { eyamlLookupKey } from './backends/eyaml.js';
export type { HieraConfig, LevelConfig } from './config/config.js';
export { parseHieraConfig } from './config/read.js';
export { ForeignData, KEY_NOT_FOUND, LookupContext } from './context.js';
export { DeepMerge } from './deep-merge.js';
export { lookupError } from './errors.js';
export { type Explanation, originsOf, type RenderOptions, renderExplanation, type Step } from './explanation.js';
export {
  type BackendFunction,
  type EyamlOptions,
  type HieraHost,
  type LookupSetup,
  workingDirectoryOf,
} from './host.js';
export { assertUsableIn, type LayerKind } from './layers.js';
export { type LookupRequest, Lookups } from './lookups.js';
