// Keeps WebAssembly out of the command's bundle, where every start would read it and hold it twice.
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename } from 'node:path';

export function wasmBeside(dist) {
  return {
    name: 'wasm-beside',
    setup(build) {
      build.onLoad({ filter: /\.wasm$/ }, ({ path }) => {
        mkdirSync(dist, { recursive: true });
        copyFileSync(path, `${dist}/${basename(path)}`);
        // `__filename` is that of bin/pupc.js.
        const place = `require('node:path').join(__filename, '../../dist/${basename(path)}')`;
        return { contents: `export default require('node:fs').readFileSync(${place});` };
      });
    },
  };
}
