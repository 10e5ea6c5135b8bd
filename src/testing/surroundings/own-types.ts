// Resource types that a spec defines or extends. A compile reads any other type once, apart from the spec's Ruby.
import { oncePer } from '../../base/once-per.js';
import type { Environment } from '../../environment/environment.js';
import { schemaOf } from '../../plugins/resource-types/schema.js';
import { modelOf, newTypeListeners, type TypeModel } from '../../plugins/resource-types/type.js';
import type { Runtime } from '../../plugins/runtime.js';
import type { ResourceSchema } from '../../resources/schema.js';
import { symbol, type VM } from '../../ruby/index.js';
import { isSpecCode } from '../puppet/session.js';
import { type Around, wrap } from './wrap.js';

const newOwnTypes = (): Map<string, TypeModel> => new Map();

function attributesOf(vm: VM, name: string): unknown {
  const model = vm.state(newOwnTypes).get(name);
  return model && [model.klass, ...model.parameters.keys(), ...model.properties.keys()];
}

export function watchOwnTypes(vm: VM): void {
  const note = (model: TypeModel): void => {
    if (!model.schema && isSpecCode(vm, vm.span)) vm.state(newOwnTypes).set(model.name, model);
  };
  const noting: Around = (_vm, _args, original, klass) => {
    note(modelOf(vm, klass));
    return original();
  };
  const statics = vm.singletonClass(vm.classNamed('Puppet::Type'));
  for (const name of ['newparam', 'newproperty', 'ensurable', 'provide']) wrap(statics, name, noting);
  vm.state(newTypeListeners).push(note);
}

const soundTypesOf = oncePer((_environment: Environment) => new Set<string>());

/**
 * Puppet loads a type's providers with it, so a broken one fails the first compile that names the type.
 * What has loaded once on a thread is not loaded for each later file.
 */
export function tryProviders(vm: Runtime, name: string): void {
  const { environment } = vm.world;
  const sound = soundTypesOf(environment);
  if (sound.has(name)) return;
  try {
    const hasProviders = environment
      .autoloadFolders()
      .some((folder) => environment.files.kind(`${folder}/puppet/provider/${name}`));
    if (hasProviders) vm.send(vm.constant('Puppet::Type'), 'type', [symbol(name)]);
  } catch (thrown) {
    if (vm.rescuable(thrown)) throw thrown;
  }
  sound.add(name);
}

export function ownSchema(vm: Runtime, name: string): ResourceSchema | undefined {
  vm.reads?.note(attributesOf, vm, name);
  const model = vm.state(newOwnTypes).get(name);
  return model && vm.enter(undefined, () => schemaOf(vm, model));
}
