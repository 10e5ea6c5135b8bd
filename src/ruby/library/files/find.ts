import { type Library, MANY, NativeProc, type RProc, str, symbol, type VM } from '../../api.js';
import { diskOf } from '../../core/io/disk.js';
import { asPath } from '../../core/io/paths.js';

/** Depth first, in order of name, and not through links. */
function visit(vm: VM, path: string, block: RProc): void {
  const disk = diskOf(vm);
  const yieldPath = (): true => {
    block.call1(str(path));
    return true;
  };
  const isEntered = vm.send(vm.main, 'catch', [symbol('prune')], new NativeProc(yieldPath));
  if (isEntered !== true || disk.linkTarget(path) !== undefined) return;
  for (const name of disk.list(path) ?? []) visit(vm, path.endsWith('/') ? path + name : `${path}/${name}`, block);
}

export const findLibrary: Library = {
  definitions: {
    Find: {
      functions: {
        find: [
          0,
          MANY,
          (vm, self, args, block) => {
            if (!block) return vm.send(self, 'enum_for', [symbol('find'), ...args]);
            const paths = args.map((path) => asPath(vm, path));
            for (const path of paths) diskOf(vm).existing(path, '');
            for (const path of paths) visit(vm, path, block);
            return null;
          },
        ],
        prune: [0, 0, (vm) => vm.send(vm.main, 'throw', [symbol('prune')])],
      },
    },
  },
};
