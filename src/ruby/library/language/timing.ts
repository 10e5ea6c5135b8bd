import { Float, type Library, needBlock } from '../../api.js';
import { errorClasses } from '../../core/declarations.js';

/** The block is never interrupted: the compile's own deadline bounds it. */
export const timeoutLibrary: Library = {
  definitions: {
    Timeout: { functions: { timeout: [1, 3, (vm, _self, [seconds], block) => needBlock(vm, block).call1(seconds)] } },
    ...errorClasses({ RuntimeError: 'Timeout::Error' }),
  },
};

export const benchmarkLibrary: Library = {
  definitions: {
    Benchmark: {
      functions: {
        realtime: [
          0,
          0,
          (vm, _self, _args, block) => {
            const start = vm.host.now();
            needBlock(vm, block).call([]);
            return new Float((vm.host.now() - start) / 1000);
          },
        ],
      },
    },
  },
};
