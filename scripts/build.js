// Bundles src/ into dist/. Unbundled, importing Chevrotain alone costs half a second.

import { isAscii } from 'node:buffer';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { noticesFor } from './build/notices.js';
import { warmCodeCache } from './build/warm.js';
import { wasmBeside } from './build/wasm-beside.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const IDENTITY = 'PUPC-BUILD-DIGEST';

const common = {
  absWorkingDir: root,
  write: false,
  metafile: true,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  supported: { 'dynamic-import': false },
  // Without comments the bundle is ASCII, which V8 reads and holds at a byte a character.
  minifyWhitespace: !process.argv.includes('--readable'),
  legalComments: 'none',
  mainFields: ['module', 'main'],
  loader: { '.wasm': 'base64' },
  define: { PUPC_BUILD: JSON.stringify(IDENTITY) },
  logLevel: 'warning',
};
const builds = await Promise.all([
  build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/pupc.cjs',
    // V8 interns every name as it reads the code cache. Methods keep theirs, so a stack trace still says enough.
    minifyIdentifiers: common.minifyWhitespace,
    // bin/pupc.js compiles it as it stands: to wrap it there would copy the whole text.
    banner: { js: '(function (require, __filename, loader) {' },
    footer: { js: '})' },
    plugins: [wasmBeside(`${root}/dist`)],
  }),
  build({ ...common, entryPoints: ['scripts/build/library.ts'], outfile: 'dist/library.cjs' }),
  // Vitest can only be imported, and the user's own copy must answer.
  build({
    ...common,
    entryPoints: ['src/library/vitest-setup.ts'],
    outfile: 'dist/vitest-setup.js',
    format: 'esm',
    external: ['vitest'],
  }),
]);
const outputFiles = builds.flatMap((one) => one.outputFiles);
const command = outputFiles[0].contents;
if (common.minifyWhitespace && !isAscii(command)) throw new Error('The command is read as Latin-1, and is not ASCII');

const identity = createHash('sha256').update(command).digest('hex').slice(0, 16);
mkdirSync(`${root}/dist`, { recursive: true });
for (const name of readdirSync(`${root}/dist`)) if (name.endsWith('.v8')) rmSync(`${root}/dist/${name}`);
for (const { path, text } of outputFiles) writeFileSync(path, text.replace(IDENTITY, identity));

writeFileSync(
  `${root}/dist/NOTICES.md`,
  noticesFor(
    root,
    builds.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  ),
);

// The bundle is CommonJS. Without this, TypeScript takes its declarations for those of an ES module, which `require` refuses.
mkdirSync(`${root}/dist/types`, { recursive: true });
writeFileSync(`${root}/dist/types/package.json`, '{ "type": "commonjs" }\n');

// The entry points share one bundle, so that both throw the same CompileError. Node finds names only in this form.
for (const [entry, exported] of Object.entries(createRequire(import.meta.url)('../dist/library.cjs'))) {
  const lines = Object.keys(exported).map((name) => `exports.${name} = library.${name};\n`);
  writeFileSync(`${root}/dist/${entry}.cjs`, `const library = require('./library.cjs').${entry};\n${lines.join('')}`);
}

warmCodeCache(root);
