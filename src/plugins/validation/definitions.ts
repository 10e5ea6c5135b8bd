import type { Definitions } from '../../ruby/index.js';
import { ATTRIBUTE_INSTANCES } from './attributes.js';
import { TYPE_CONSTRUCTION } from './construction.js';
import { TYPE_INSTANCES } from './instances.js';
import { METAPARAMETER_CLASSES } from './metaparameters.js';
import { PROVIDER_INSTANCES } from './providers.js';
import { RESOURCE_API_INSTANCES } from './resource-api.js';

/** What a Ruby needs before it can make instances of resource types. */
export const INSTANCE_DEFINITIONS: readonly Definitions[] = [
  ATTRIBUTE_INSTANCES,
  TYPE_INSTANCES,
  TYPE_CONSTRUCTION,
  METAPARAMETER_CLASSES,
  PROVIDER_INSTANCES,
  RESOURCE_API_INSTANCES,
];
