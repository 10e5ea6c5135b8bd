// What an embedder needs: make one image, then a VM for each run, and call it inside `protect`.

import { coreDefinitions } from './core/index.js';
import { mainMethods } from './core/module.js';
import { STANDARD_LIBRARIES } from './library/index.js';
import { Image, type ImageOptions } from './runtime/image.js';

export * from './api.js';
export type { ErbReads } from './erb/inputs.js';
export { type ErbListener, type ErbWrite, renderObserved } from './erb/observed.js';
export { parseTemplate, renderTemplate, type Template } from './erb/template.js';
export { returnEarly } from './interpreter/early-exit.js';
export { protect, toPupcError } from './runtime/boundary.js';
export { forgetCaches } from './runtime/caches.js';
export { Image, type ImageOptions } from './runtime/image.js';
export { evaluate, loadFile, loadPath, parseRuby, requireFeature } from './runtime/loading.js';
export { VM } from './runtime/vm.js';

/** Ruby's core and standard library, with what the embedder adds. */
export function createImage(options: ImageOptions = {}): Image {
  return new Image({
    mainMethods,
    ...options,
    definitions: [...coreDefinitions(), ...(options.definitions ?? [])],
    libraries: { ...STANDARD_LIBRARIES, ...options.libraries },
  });
}
