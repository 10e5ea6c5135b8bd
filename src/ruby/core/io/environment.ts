import {
  asText,
  type Definitions,
  inspect,
  MANY,
  type Methods,
  RHash,
  RObject,
  type RValue,
  str,
  strOrNil,
  type VM,
} from '../../api.js';
import { methodsNamed } from '../declarations.js';

function snapshot(vm: VM): RHash {
  return new RHash(Array.from(vm.host.variables, ([name, value]) => [str(name), str(value).freeze()]));
}

function assign(vm: VM, name: RValue, value: RValue): RValue {
  if (value === null) vm.host.variables.delete(asText(vm, name));
  else vm.host.variables.set(asText(vm, name), asText(vm, value));
  return value;
}

const variable = (vm: VM, name: RValue): RValue => strOrNil(vm.host.variables.get(asText(vm, name)))?.freeze() ?? null;

const READERS =
  'keys values size length empty? each each_pair each_key each_value to_a to_h to_hash key value? has_value? values_at select filter reject slice except invert assoc inspect';
const WRITERS = 'clear replace update merge! delete_if keep_if reject! select! filter! shift';

/** Hash's methods of those names, on a copy. */
function throughHash(names: string, writes: boolean): Methods {
  return methodsNamed(names, (name) => [
    0,
    MANY,
    (vm, self, args, block) => {
      const hash = snapshot(vm);
      const result = vm.send(hash, name, args, block);
      if (writes) {
        vm.host.variables.clear();
        for (const { key, value } of hash.entries()) assign(vm, key, value);
      }
      return result === hash && !name.startsWith('to_') ? self : result;
    },
  ]);
}

const environmentMethods = (): Methods => ({
  ...throughHash(READERS, false),
  ...throughHash(WRITERS, true),
  '[]': [1, 1, (vm, _self, [name]) => variable(vm, name)],
  '[]= store': [2, 2, (vm, _self, [name, value]) => assign(vm, name, value)],
  'key? has_key? include? member?': [1, 1, (vm, _self, [name]) => variable(vm, name) !== null],
  fetch: [
    1,
    2,
    (vm, _self, [name, fallback], block) => {
      const value = variable(vm, name) ?? (block ? block.call1(name) : fallback);
      if (value === undefined) throw vm.error('KeyError', `key not found: ${inspect(vm, name)}`).with('key', name);
      return value;
    },
  ],
  delete: [
    1,
    1,
    (vm, _self, [name], block) => {
      const value = variable(vm, name);
      assign(vm, name, null);
      return value ?? block?.call1(name) ?? null;
    },
  ],
  to_s: [0, 0, () => str('ENV')],
});

let methods: Methods | undefined;

function makeEnvironment(vm: VM): RObject {
  const environment = new RObject(vm.classes.object);
  const singleton = vm.singletonClass(environment);
  methods ??= environmentMethods();
  singleton.addMethods(methods);
  singleton.include(vm.moduleNamed('Enumerable'));
  return environment;
}

export const environmentConstant: Definitions = { Object: { constants: { ENV: makeEnvironment } } };
