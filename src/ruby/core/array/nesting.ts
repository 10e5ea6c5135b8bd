import { RArray, RObject, RString, type RValue, str, toS, tryArray, tryString, type VM } from '../../api.js';
import { append, ascii, like } from '../string/text.js';

/** A negative depth has no bound. */
export function flattenItems(vm: VM, array: RArray, depth: number): RValue[] {
  const flat: RValue[] = [];
  const open: RArray[] = [];
  const add = (source: RArray): void => {
    if (depth < 0 && open.includes(source)) throw vm.error('ArgumentError', 'tried to flatten recursive array');
    open.push(source);
    for (const item of source.items) {
      const inner = depth < 0 || open.length <= depth ? tryArray(vm, item) : undefined;
      if (inner) add(inner);
      else flat.push(item);
    }
    open.pop();
    vm.checkSize(flat.length);
  };
  add(array);
  return flat;
}

export function joinItems(vm: VM, array: RArray, separator: RString | undefined, open: RArray[] = []): RString {
  if (open.includes(array)) throw vm.error('ArgumentError', 'recursive array join');
  let joined: RString | undefined;
  for (const item of array.items) {
    const part = item instanceof RString ? item : partOf(vm, item, separator, [...open, array]);
    if (!joined) joined = item instanceof RString ? like(part, part.text) : append(vm, ascii(''), part);
    else append(vm, separator ? append(vm, joined, separator) : joined, part);
  }
  return joined ?? ascii('');
}

function partOf(vm: VM, item: RValue, separator: RString | undefined, open: RArray[]): RString {
  const converted = item instanceof RObject ? (tryArray(vm, item) ?? tryString(vm, item)) : undefined;
  return converted instanceof RArray ? joinItems(vm, converted, separator, open) : (converted ?? str(toS(vm, item)));
}
