import { createImage, type Image, type Library, loadPath, str } from '../ruby/index.js';
import type { Identities } from '../values/identities.js';
import { ACCOUNT_CLASSES } from './api/accounts.js';
import { CATALOG_CLASSES } from './api/catalog.js';
import { DEEP_MERGE_CLASSES, deepMergeLibraries } from './api/deep-merge.js';
import { ERROR_CLASSES } from './api/errors.js';
import { FACTER_CLASSES } from './api/facter.js';
import { pluginFolders } from './api/load-path.js';
import { LOGGING_CLASSES } from './api/logging.js';
import { LOOKUP_CLASSES } from './api/lookup.js';
import { MODULE_CLASSES } from './api/modules.js';
import { forgiveMissingKeys, PUPPET_CLASSES } from './api/puppet.js';
import { REAL_METHODS } from './api/real-methods.js';
import { isOnPuppetServer, PRELOADED_LIBRARIES, puppetFiles } from './api/real-puppet.js';
import { SCOPE_CLASSES } from './api/scope.js';
import { TYPE_CLASSES } from './api/types.js';
import { UTIL_CLASSES } from './api/util.js';
import { VALUE_CLASSES } from './api/values.js';
import { DATA_TYPE_CLASSES } from './data-types.js';
import { LEGACY_FUNCTION_CLASSES } from './functions/legacy.js';
import { MODERN_FUNCTION_CLASSES } from './functions/modern.js';
import { SIGNATURE_CLASSES } from './functions/signatures.js';
import { ATTRIBUTE_CLASSES } from './resource-types/attribute.js';
import { PROVIDER_CLASSES } from './resource-types/provider.js';
import { RESOURCE_API_CLASSES } from './resource-types/resource-api.js';
import { RESOURCE_TYPE_CLASSES } from './resource-types/type-methods.js';
import { Runtime, type World } from './runtime.js';
import { TEMPLATE_CLASSES } from './templates.js';

/** Providers require it as they load, and use it only on an agent. */
const UNUSED_CSV: Library = {
  definitions: { CSV: { superclass: 'Object', lacks: { methods: '*', statics: '*', constants: '*' } } },
};

let image: Image | undefined;

function puppetImage(): Image {
  const alreadyThere: Library = {};
  const files = puppetFiles();
  return createImage({
    definitions: [
      PUPPET_CLASSES,
      FACTER_CLASSES,
      ERROR_CLASSES,
      LOGGING_CLASSES,
      UTIL_CLASSES,
      ACCOUNT_CLASSES,
      DEEP_MERGE_CLASSES,
      MODULE_CLASSES,
      SCOPE_CLASSES,
      CATALOG_CLASSES,
      VALUE_CLASSES,
      LOOKUP_CLASSES,
      TYPE_CLASSES,
      TEMPLATE_CLASSES,
      SIGNATURE_CLASSES,
      MODERN_FUNCTION_CLASSES,
      LEGACY_FUNCTION_CLASSES,
      DATA_TYPE_CLASSES,
      ATTRIBUTE_CLASSES,
      RESOURCE_TYPE_CLASSES,
      RESOURCE_API_CLASSES,
      PROVIDER_CLASSES,
      REAL_METHODS,
    ],
    libraries: {
      ...Object.fromEntries(files.map((name) => [name, alreadyThere])),
      ...deepMergeLibraries(),
      csv: UNUSED_CSV,
    },
    preloaded: [...PRELOADED_LIBRARIES.split(/\s+/), ...files],
    lacksFeature: isOnPuppetServer,
  });
}

export function startRuntime(world: World, identities?: Identities): Runtime {
  image ??= puppetImage();
  const runtime = new Runtime(world, image, identities);
  forgiveMissingKeys(runtime);
  loadPath(runtime).items.push(...pluginFolders(world.environment).map(str));
  return runtime;
}
