import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

// The same loader as the bundle's: a .wasm import is its bytes in base64.
const wasmAsBase64 = {
  name: 'wasm-as-base64',
  enforce: 'pre',
  load: (id) => (id.endsWith('.wasm') ? `export default '${readFileSync(id, 'base64')}'` : undefined),
};

export default defineConfig({
  plugins: [wasmAsBase64],
  test: {
    include: ['test/**/*.test.ts'],
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { inline: [/@ruby\/prism/] } },
  },
});
