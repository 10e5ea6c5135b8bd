// The parts of Puppet and Facter that run on an agent, for the specs of types, providers and facts.

import { searchLoadPath } from '../../plugins/api/load-path.js';
import { newTypeListeners, type TypeModel } from '../../plugins/resource-types/type.js';
import { INSTANCE_DEFINITIONS } from '../../plugins/validation/definitions.js';
import type { VM } from '../../ruby/index.js';
import { COMMAND_CLASSES } from './commands.js';
import { FACTER_API } from './facter/index.js';
import { LACKED_NAMES } from './lacked-names.js';
import { LEGACY_SCOPE_CLASSES } from './legacy-scope.js';
import { LOG_CLASSES } from './logs.js';
import { setUpVariables } from './machine.js';
import { FILE_RECORD_CLASSES } from './providers/file-records.js';
import { FILE_TYPE_CLASSES } from './providers/file-types.js';
import { PARSED_FILE_CLASSES } from './providers/parsed-file.js';
import { PROVIDER_API } from './providers/provider.js';
import { RESOURCE_API_PROVIDERS } from './providers/resource-api.js';
import { INSTANCE_CATALOG_CLASSES } from './types/catalog.js';
import { loadProviders, TYPE_CLASS_METHODS } from './types/classes.js';
import { dressCoreType } from './types/core-types.js';
import { dressDeclaredType } from './types/declared-types.js';
import { TYPE_GROUP_CLASSES } from './types/groups.js';
import { RESOURCE_CLASSES } from './types/instances.js';
import { LIST_PROPERTY_CLASSES } from './types/list-properties.js';
import { PROPERTY_CLASSES } from './types/properties.js';
import { REFERENCE_CLASSES } from './types/references.js';

/** Later ones add to earlier ones. */
const DEFINITIONS = [
  ...INSTANCE_DEFINITIONS,
  ...FACTER_API,
  LOG_CLASSES,
  COMMAND_CLASSES,
  TYPE_CLASS_METHODS,
  RESOURCE_CLASSES,
  REFERENCE_CLASSES,
  LEGACY_SCOPE_CLASSES,
  PROPERTY_CLASSES,
  LIST_PROPERTY_CLASSES,
  INSTANCE_CATALOG_CLASSES,
  TYPE_GROUP_CLASSES,
  PROVIDER_API,
  FILE_RECORD_CLASSES,
  FILE_TYPE_CLASSES,
  PARSED_FILE_CLASSES,
  RESOURCE_API_PROVIDERS,
  LACKED_NAMES,
];

function complete(vm: VM, model: TypeModel): void {
  // As in `Puppet::Type.newpackage`.
  const statics = vm.singletonClass(vm.classNamed('Puppet::Type'));
  const isFree = !statics.findMethod(`new${model.name}`);
  if (isFree) statics.defineNative(`new${model.name}`, [1, 1, (_vm, _self, args) => vm.send(model.klass, 'new', args)]);
  if (model.schema) dressCoreType(vm, model, model.schema);
  if (model.definition) dressDeclaredType(vm, model);
  if (!model.schema) loadProviders(vm, model);
}

export function installAgent(vm: VM): void {
  setUpVariables(vm);
  searchLoadPath(vm);
  for (const definitions of DEFINITIONS) vm.define(definitions);
  vm.state(newTypeListeners).push((model) => complete(vm, model));
}
