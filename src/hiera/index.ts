export { KEY_NOT_FOUND, LookupContext } from './context.js';
export type { BackendFunction, EyamlOptions, HieraHost, LookupSetup } from './host.js';
export { Lookups } from './lookups.js';
