// What an embedder needs: make one image, then a VM for each run, and call it inside `protect`.
import { mainMethods } from './core/module.js';
import { objectDefinitions } from './core/object-classes.js';
import { VALUE_CLASSES } from './core/value-classes.js';
import { FORMAT_LIBRARIES } from './library/format-libraries.js';
import { SYSTEM_LIBRARIES } from './library/system-libraries.js';
import { VALUE_LIBRARIES } from './library/value-libraries.js';
import { Image, type ImageOptions } from './runtime/image.js';

export * from './api.js';
export { parseTemplate, renderTemplate, type Template } from './erb/template.js';
export { protect, toPupcError } from './runtime/boundary.js';
export { Image, type ImageOptions } from './runtime/image.js';
export { evaluate, loadFile, loadPath, parseRuby, requireFeature } from './runtime/loading.js';
export { VM } from './runtime/vm.js';

/** Ruby's core and standard library, with what the embedder adds. */
export function createImage(options: ImageOptions = {}): Image {
  return new Image({
    mainMethods,
    ...options,
    definitions: [...objectDefinitions(), ...VALUE_CLASSES, ...(options.definitions ?? [])],
    libraries: { ...SYSTEM_LIBRARIES, ...VALUE_LIBRARIES, ...FORMAT_LIBRARIES, ...options.libraries },
  });
}
