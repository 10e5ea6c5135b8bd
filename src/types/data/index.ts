export { fromRichData } from './from-data.js';
export { UnresolvedData } from './tags.js';
export { hasPlainKeys, type RichDataOptions, toRichData } from './to-data.js';
