import type { Methods, NativeMethod, RObject } from '../../ruby/index.js';

/** As `attr_accessor` makes them, for names parted by spaces. */
export function accessors(names: string): Methods<RObject> {
  const table: Record<string, NativeMethod<RObject>> = {};
  for (const name of names.split(' ')) {
    const ivar = `@${name}`;
    table[name] = [0, 0, (_vm, self) => self.getIvar(ivar) ?? null];
    table[`${name}=`] = [
      1,
      1,
      (_vm, self, [value]) => {
        self.setIvar(ivar, value);
        return value;
      },
    ];
  }
  return table;
}
