// Kernel#Integer and Kernel#Float.
import { requireFloat, requireInteger } from '../../../text/numbers.js';
import {
  arityMessage,
  asDouble,
  asInt,
  asInteger,
  describeType,
  Float,
  type Integer,
  isInteger,
  isNumeric,
  type Methods,
  type NativeMethod,
  type RValue,
  takeKeywords,
  tryString,
  type VM,
} from '../../api.js';

function cannotConvert(vm: VM, value: RValue, target: string): RValue {
  return vm.error('TypeError', `can't convert ${describeType(vm, value)} into ${target}`);
}

export function convertToInteger(vm: VM, value: RValue, radix: RValue = null): Integer {
  const text = isNumeric(value) ? undefined : tryString(vm, value)?.text;
  if (text !== undefined) return requireInteger(text, radix === null ? 0 : asInt(vm, radix));
  if (radix !== null) throw vm.error('ArgumentError', 'base specified for non string value');
  if (isNumeric(value)) return asInteger(vm, value);
  for (const method of value === null ? [] : ['to_int', 'to_i']) {
    const converted = vm.respondsTo(value, method, true) ? vm.send(value, method) : null;
    if (isInteger(converted)) return converted;
  }
  throw cannotConvert(vm, value, 'Integer');
}

export function convertToDouble(vm: VM, value: RValue): number {
  if (isNumeric(value)) return asDouble(vm, value);
  const text = tryString(vm, value)?.text;
  if (text !== undefined) return requireFloat(text);
  const converted = value !== null && vm.respondsTo(value, 'to_f', true) ? vm.send(value, 'to_f') : null;
  if (converted instanceof Float) return converted.value;
  throw cannotConvert(vm, value, 'Float');
}

/** A conversion that gives nil for an error when it is passed `exception: false`. */
export function conversion(most: number, convert: (vm: VM, args: RValue[]) => RValue): NativeMethod {
  return [
    1,
    most + 1,
    (vm, _self, args) => {
      const isQuiet = args.length > 1 && takeKeywords(vm, args, ['exception'])?.option('exception') === false;
      if (args.length > most) throw vm.error('ArgumentError', arityMessage(args.length, 1, most));
      try {
        return convert(vm, args);
      } catch (thrown) {
        if (isQuiet && vm.rescuable(thrown)) return null;
        throw thrown;
      }
    },
  ];
}

export const conversionFunctions: Methods = {
  Integer: conversion(2, (vm, [value, radix]) => convertToInteger(vm, value, radix)),
  Float: conversion(1, (vm, [value]) => new Float(convertToDouble(vm, value))),
};
