// Many of Puppet's objects are only a handle here. What every Ruby object answers must not describe the handle.
import { textOf } from '../../base/source.js';
import { Handle } from '../../plugins/bridge/wrappers.js';
import { MANY, type Methods, type ModuleDefinition, type RValue, str, toS, type VM } from '../../ruby/index.js';
import { type Around, wrap } from '../surroundings/wrap.js';
import { isSpecCode } from './session.js';

/** A class whose objects pass for those of a real one. The real class's methods here expect another kind of handle. */
export function standingFor(real: string, methods: Methods<never>): ModuleDefinition {
  const identity: Methods = {
    class: [0, 0, (vm) => vm.classNamed(real)],
    'instance_of?': [1, 1, (vm, _self, [klass]) => klass === vm.classNamed(real)],
    to_s: [0, 0, (vm, self) => str(vm.addressed(self).replace(vm.className(self), real))],
  };
  return {
    superclass: real,
    methods: [identity, methods],
    setup(vm, klass) {
      for (const name of [...vm.classNamed(real).ownMethodNames()].filter((one) => !klass.ownMethod(one))) {
        klass.defineNative(name, [0, MANY, () => refuse(vm, real, name)]);
      }
    },
  };
}

function refuse(vm: VM, className: string, method: string): never {
  throw vm.unsupported(`method ${className}#${method} in a spec`);
}

/** What each part of the value's class says that it lacks, where the spec itself asks about a handle. */
function lacksOf(vm: VM, value: RValue): string[] {
  if (!(value instanceof Handle) || !isSpecCode(vm, vm.span)) return [];
  const parts = vm.classOf(value).ancestors().slice(0, -vm.classes.object.ancestors().length);
  return parts.flatMap(({ definitions }) => definitions.flatMap(({ lacks }) => lacks?.methods ?? []));
}

function guard(name: string, isTrue: (answer: RValue, lacks: string[], vm: VM) => boolean = () => false): Around {
  return (vm, _args, original, self) => {
    const answer = original();
    const lacks = lacksOf(vm, self);
    if (lacks.includes('*') && !isTrue(answer, lacks, vm)) refuse(vm, toS(vm, vm.send(self, 'class')), name);
    return answer;
  };
}

/** RSpec inspects a value for its messages too, and no verdict rests on those. */
const isForMessage = (vm: VM): boolean => !vm.span || !/inspect|send/.test(textOf(vm.span));

export function guardStandIns(vm: VM): void {
  const kernel = vm.moduleNamed('Kernel');
  const listings = 'instance_variables methods public_methods protected_methods private_methods singleton_methods';
  for (const name of listings.split(' ')) wrap(kernel, name, guard(name));
  wrap(vm.classes.object, 'to_json', guard('to_json'));
  const partly: Record<string, Parameters<typeof guard>[1]> = {
    inspect: (_answer, _lacks, within) => isForMessage(within),
    instance_variable_get: (answer) => answer !== null,
    'instance_variable_defined?': (answer) => answer === true,
    // Where the real methods are listed, a no is known to be right.
    'respond_to?': (answer, lacks) => answer === true || lacks.some((names) => names !== '*'),
  };
  for (const [name, isTrue] of Object.entries(partly)) wrap(kernel, name, guard(name, isTrue));
}
