import { asInt, guardRecursion, inspect, type Library, RArray, RHash, type RValue, str, type VM } from '../../api.js';
import { readGlobal } from '../../runtime/globals.js';

/** A value that starts at `column`, with `after` characters that must follow it on its last line. */
function layOut(vm: VM, value: RValue, width: number, indent: number, column: number, after: number): string {
  const flat = inspect(vm, value);
  if (column + flat.length + after <= width) return flat;
  const list = <T>(open: string, items: T[], close: string, show: (item: T, after: number) => string): string =>
    guardRecursion(vm, 'pp', value, `${open}...${close}`, () => {
      const lines = items.map((item, i) => show(item, i === items.length - 1 ? after + 1 : 1));
      return open + lines.join(`,\n${' '.repeat(indent + 1)}`) + close;
    });
  if (value instanceof RArray)
    return list('[', value.items, ']', (item, rest) => layOut(vm, item, width, indent + 1, indent + 1, rest));
  if (!(value instanceof RHash)) return flat;
  return list('{', [...value.entries()], '}', (entry, rest) => {
    const key = `${inspect(vm, entry.key)}=>`;
    const shown = inspect(vm, entry.value);
    if (indent + 1 + key.length + shown.length + rest <= width) return key + shown;
    return `${key}\n${' '.repeat(indent + 2)}${layOut(vm, entry.value, width, indent + 2, indent + 2, rest)}`;
  });
}

function hasSpecialLayout(vm: VM, value: RValue): boolean {
  if (value instanceof RArray)
    return guardRecursion(vm, 'pp?', value, false, () => value.items.some((item) => hasSpecialLayout(vm, item)));
  if (value instanceof RHash)
    return guardRecursion(vm, 'pp?', value, false, () =>
      [...value.keys(), ...value.values()].some((item) => hasSpecialLayout(vm, item)),
    );
  return /^#<|^".*\\n./.test(inspect(vm, value));
}

function pretty(vm: VM, value: RValue, width = 79): string {
  if (hasSpecialLayout(vm, value)) throw vm.unsupported('pretty printing of objects and of strings with several lines');
  return `${layOut(vm, value, width, 0, 0, 0)}\n`;
}

export const ppLibrary: Library = {
  definitions: {
    PP: {
      superclass: 'Object',
      statics: {
        pp: [
          1,
          3,
          (vm, _self, [value, target = readGlobal(vm, '$stdout') ?? null, width = 79]) =>
            vm.send(target, '<<', [str(pretty(vm, value, asInt(vm, width)))]),
        ],
      },
    },
    Kernel: { methods: { pretty_inspect: [0, 0, (vm, self) => str(pretty(vm, self))] } },
  },
};
