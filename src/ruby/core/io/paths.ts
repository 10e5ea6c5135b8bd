import { asText, RString, type RValue, type VM } from '../../api.js';

export function asPath(vm: VM, value: RValue): string {
  const hasPath = !(value instanceof RString) && vm.respondsTo(value, 'to_path');
  const path = asText(vm, hasPath ? vm.send(value, 'to_path') : value);
  if (path.includes('\0')) throw vm.error('ArgumentError', 'path name contains null byte');
  return path;
}
