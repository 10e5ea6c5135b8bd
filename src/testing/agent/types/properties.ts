// How a property compares the state of a machine with what is wanted, changes it, and words the change.
import { type Handle, handle } from '../../../plugins/bridge/wrappers.js';
import { allowedValues, managerOf, matchValue } from '../../../plugins/resource-types/attribute.js';
import { rescuing } from '../../../plugins/validation/attributes.js';
import {
  type Definitions,
  equal,
  inspect,
  MANY,
  type Methods,
  RArray,
  type RClass,
  type RObject,
  RRegexp,
  type RValue,
  str,
  strings,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { asks, ivar, methodsFor, passedTo } from '../natives.js';

const ABSENT = symbol('absent');

const nameOf = (vm: VM, self: RValue): string => toS(vm, vm.send(self, 'name'));

function isInSync(vm: VM, self: RObject, current: RValue): boolean {
  const wanted = ivar(self, '@should');
  if (!(wanted instanceof RArray)) throw vm.error('Puppet::DevError', `${nameOf(vm, self)}'s should is not array`);
  if (wanted.items.length === 0) return true;
  if (!asks(vm, self, 'match_all?'))
    return wanted.items.some((one) => asks(vm, self, 'property_matches?', current, one));
  const asText = strings(wanted.items.map((one) => toS(vm, one)));
  return current instanceof RArray && (equal(vm, current, wanted) || equal(vm, current, asText));
}

/** A value with code of its own runs that, and any other goes to the provider. */
function set(vm: VM, self: RObject, value: RValue): RValue {
  const match = matchValue(vm, vm.classOf(self), value);
  if (match?.block && match.name instanceof RRegexp) return match.block.callAs(self, [self]);
  const method = match && toS(vm, match.options?.option('method') ?? str(`set_${toS(vm, match.name)}`));
  if (!method || !vm.classOf(self).findMethod(method)) return vm.send(self, 'call_provider', [value]);
  return rescuing(
    vm,
    () => vm.send(self, method),
    (raised, message) =>
      vm.isA(raised, 'Puppet::Error')
        ? undefined
        : vm.error('Puppet::ResourceError', `Could not set '${toS(vm, value)}' on ${nameOf(vm, self)}: ${message}`),
  );
}

function callProvider(vm: VM, self: RObject, value: RValue): RValue {
  const [name, provider] = [nameOf(vm, self), vm.send(self, 'provider')];
  if (!provider) throw vm.error('Puppet::Error', `${name} cannot handle values of type ${inspect(vm, value)}`);
  if (vm.respondsTo(provider, `${name}=`)) return vm.send(provider, `${name}=`, [value]);
  throw vm.error('Puppet::Error', `The ${nameOf(vm, vm.classOf(provider))} provider can not handle attribute ${name}`);
}

const shown = (vm: VM, self: RObject, side: 'is' | 'should', value: RValue): string =>
  toS(vm, vm.send(self, `${side}_to_s`, [value]));

function changed(vm: VM, self: RObject, from: RValue, to: RValue): string {
  return `${nameOf(vm, self)} changed ${shown(vm, self, 'is', from)} to ${shown(vm, self, 'should', to)}`;
}

const propertyMethods: Methods<RObject> = {
  'insync?': [1, 1, (vm, self, [current]) => isInSync(vm, self, current)],
  'safe_insync?': [1, 1, (vm, self, args) => !ivar(self, '@should') || vm.send(self, 'insync?', args)],
  'property_matches?': [
    2,
    2,
    (vm, _self, [current, wanted]) => equal(vm, current, wanted) || equal(vm, current, str(toS(vm, wanted))),
  ],
  'idempotent?': [0, 0, (vm, self) => ivar(vm.classOf(self), '@idempotent') ?? true],
  retrieve: [0, 0, (vm, self) => vm.send(vm.send(self, 'provider'), nameOf(vm, self))],
  set: [1, 1, (vm, self, [value]) => set(vm, self, value)],
  call_provider: [1, 1, (vm, self, [value]) => callProvider(vm, self, value)],
  sync: [
    0,
    0,
    (vm, self) => {
      if (!asks(vm, self, 'should')) throw vm.error('Puppet::DevError', 'Got a nil value for should');
      return vm.send(self, 'set', [vm.send(self, 'should')]);
    },
  ],
  ...methodsFor<RObject>('is_to_s should_to_s', () => [
    1,
    1,
    (vm, self, args) => vm.send(vm.classOf(self), 'format_value_for_display', args),
  ]),
  change_to_s: [
    2,
    2,
    (vm, self, [from, to]) => {
      if (from === ABSENT) return str(`defined '${nameOf(vm, self)}' as ${shown(vm, self, 'should', to)}`);
      if (to !== ABSENT && !equal(vm, to, new RArray([ABSENT]))) return str(changed(vm, self, from, to));
      return str(`undefined '${nameOf(vm, self)}' from ${shown(vm, self, 'is', from)}`);
    },
  ],
};

const ensureMethods: Methods<RObject> = {
  retrieve: [
    0,
    0,
    (vm, self) => {
      const manager = managerOf(vm, self, 'exists?');
      if (vm.respondsTo(manager, 'exists?')) return asks(vm, manager, 'exists?') ? symbol('present') : ABSENT;
      throw vm.error('Puppet::DevError', `No ability to determine if ${nameOf(vm, vm.classOf(manager))} exists`);
    },
  ],
  change_to_s: [
    2,
    2,
    (vm, self, [from, to]) =>
      str(from === ABSENT || from === null ? 'created' : to === ABSENT ? 'removed' : changed(vm, self, from, to)),
  ],
};

const parameterMethods: Methods<RObject> = {
  ...passedTo<RObject>((_vm, self) => ivar(self, '@resource'), 'noop log'),
  path: [0, 0, (vm, self) => str(`${toS(vm, vm.send(ivar(self, '@resource'), 'path'))}/${nameOf(vm, self)}`)],
  // Puppet hides Kernel's `format` here with one that redacts.
  format: [
    1,
    MANY,
    (vm, self, [pattern, ...args]) =>
      vm.send(pattern, '%', [
        strings(args.map((arg) => (truthy(self.getIvar('@sensitive')) ? '[redacted]' : toS(vm, arg)))),
      ]),
  ],
};

const namesOf = (vm: VM, attribute: RClass, isPattern: boolean): RValue[] =>
  allowedValues(vm, attribute).flatMap(({ name }) => (name instanceof RRegexp === isPattern ? [name] : []));

const collectionMethods: Methods<Handle<RClass>> = {
  values: [0, 0, (vm, { target }) => new RArray(namesOf(vm, target, false))],
  regexes: [0, 0, (vm, { target }) => strings(namesOf(vm, target, true).map((name) => inspect(vm, name)))],
  'empty?': [0, 0, (vm, { target }) => allowedValues(vm, target).length === 0],
};

const COLLECTION = 'Puppet::Parameter::ValueCollection';

export const PROPERTY_CLASSES: Definitions = {
  'Puppet::Parameter': {
    methods: parameterMethods,
    statics: { value_collection: [0, 0, (vm, self) => handle(vm, COLLECTION, self)] },
    lacks: { methods: 'pathbuilder remove tags version' },
  },
  [COLLECTION]: { superclass: 'Object', allocate: null, methods: collectionMethods, lacks: { methods: '*' } },
  'Puppet::Property': {
    methods: propertyMethods,
    statics: {
      value_name: [1, 1, (vm, self: RClass, [value]) => matchValue(vm, self, value)?.name ?? null],
    } as Methods<RClass>,
    lacks: { methods: 'event event_name insync_values?' },
  },
  'Puppet::Property::Ensure': { methods: ensureMethods },
};
