// Short ways to declare native methods, constants and classes.
import {
  type Definitions,
  MANY,
  type Methods,
  type ModuleDefinition,
  type NativeMethod,
  type RObject,
  type RProc,
  type RString,
  type RValue,
  str,
  type VM,
} from '../api.js';

/** A method that changes its receiver and returns it. */
export function changing<Self extends RObject>(
  least: number,
  most: number,
  change: (vm: VM, self: Self, args: RValue[], block: RProc | undefined) => unknown,
): NativeMethod<Self> {
  return [
    least,
    most,
    (vm, self, args, block) => {
      self.modify(vm);
      change(vm, self, args, block);
      return self;
    },
  ];
}

/** A method for each of the names, which are parted by spaces. */
export function methodsNamed<Self = RValue>(
  names: string,
  methodFor: (name: string) => NativeMethod<Self>,
): Methods<Self> {
  return Object.fromEntries(names.split(' ').map((name) => [name, methodFor(name)]));
}

/** A method that stops the compile. `what` is as for `vm.unsupported`. */
export function refused(what: string): NativeMethod {
  return [
    0,
    MANY,
    (vm) => {
      throw vm.unsupported(what);
    },
  ];
}

/** A method to which Ruby allows more arguments. To pass those stops the compile, and is no `ArgumentError`. */
export function partly<Self = RValue>(name: string, [least, most, body]: NativeMethod<Self>): NativeMethod<Self> {
  return [
    least,
    MANY,
    (vm, self, args, block) => {
      if (args.length > most) throw vm.unsupported(`${name} with that many arguments`);
      return body(vm, self, args, block);
    },
  ];
}

/** The `lacks` of a module of which pupc has only a small part. */
export const LACKS_THE_REST: ModuleDefinition['lacks'] = { methods: '*', statics: '*', constants: '*' };

export function numberConstants(numbers: Readonly<Record<string, number>>, prefix = ''): Record<string, () => number> {
  return Object.fromEntries(Object.entries(numbers).map(([name, value]) => [prefix + name, () => value]));
}

export function textConstant(text: string): () => RString {
  return () => str(text).freeze();
}

/** Error classes that have nothing of their own, by their superclass. */
export function errorClasses(families: Readonly<Record<string, string>>): Definitions {
  const entries = Object.entries(families).flatMap(([superclass, names]) =>
    names.split(' ').map((name) => [name, { superclass }]),
  );
  return Object.fromEntries(entries);
}
