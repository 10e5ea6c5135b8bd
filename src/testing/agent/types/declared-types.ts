// Types of the Resource API, which list what is on a machine through their provider's `get`.
import type { TypeModel } from '../../../plugins/resource-types/type.js';
import { canonicalized, hasApiFeature } from '../../../plugins/validation/resource-api.js';
import {
  asHash,
  equal,
  inspect,
  type Methods,
  RArray,
  RHash,
  type RObject,
  type RValue,
  splat,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { deepCopy } from '../../gems/deep-copy.js';
import { ivar, passedTo, refused } from '../natives.js';
import { complainOfProvider } from '../providers/resource-api.js';

const WHAT = 'a type of the Resource API';

function instanceFor(vm: VM, model: TypeModel, state: RHash): RValue {
  const type = vm.send(model.klass, 'type_definition');
  const keys = splat(vm, vm.send(type, 'namevars'));
  vm.send(type, 'check_schema', [state]);
  if (keys.length > 1 && !state.option('title'))
    throw vm.unsupported(`instances of ${WHAT} with several namevars and no title`);
  const resource = vm.send(model.klass, 'new', [
    RHash.of({ title: state.option('title') ?? state.get(keys[0]) }),
  ]) as RObject;
  resource.setIvar('@rsapi_current_state', state);
  const canonical = canonicalized(vm, model, asHash(vm, deepCopy(state)));
  if (!equal(vm, state, canonical))
    complainOfProvider(vm, `${toS(vm, resource)}#get has not provided canonicalized values: ${inspect(vm, state)}`);
  return resource;
}

function instances(vm: VM, model: TypeModel): RArray {
  const filter = hasApiFeature(vm, model.definition, 'simple_get_filter') ? [new RArray()] : [];
  const states = vm.send(vm.send(model.klass, 'my_provider'), 'get', [vm.send(model.klass, 'context'), ...filter]);
  return new RArray(splat(vm, states).map((state) => instanceFor(vm, model, asHash(vm, state))));
}

const methods: Methods<RObject> = {
  ...refused('retrieve flush currentpropvalues', WHAT),
  ...passedTo<RObject>((vm, self) => vm.classOf(self), 'type_definition my_provider context'),
  name: [0, 0, (vm, self) => vm.send(self, 'title')],
  rsapi_current_state: [0, 0, (vm, self) => ivar(self, '@rsapi_current_state') ?? vm.send(self, 'retrieve')],
};

const ensureMethods: Methods = {
  'insync?': [1, 1, (vm, self, [current]) => toS(vm, vm.send(self, 'rs_value')) === toS(vm, current)],
};

export function dressDeclaredType(vm: VM, model: TypeModel): void {
  const { klass, properties, definition } = model;
  klass.addMethods(methods);
  vm.singletonClass(klass).addMethods({
    instances: [0, 0, () => instances(vm, model)],
    type_definition: [0, 0, () => vm.send(vm.send(klass, 'context'), 'type')],
  });
  properties.get('ensure')?.addMethods(ensureMethods);
  if (hasApiFeature(vm, definition, 'custom_insync'))
    for (const one of properties.values()) one.addMethods(refused('insync?', WHAT));
}
