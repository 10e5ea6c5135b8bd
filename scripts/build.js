// Bundles src/ into dist/. Unbundled, importing Chevrotain alone costs half a second.

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { lateImports } from './build/late-imports.js';
import { noticesFor } from './build/notices.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const IDENTITY = 'PUPC-BUILD-DIGEST';

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: { pupc: 'src/cli/main.ts', library: 'scripts/build/library.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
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
  plugins: [lateImports(root)],
  logLevel: 'warning',
});

const identity = createHash('sha256').update(outputFiles[0].contents).digest('hex').slice(0, 16);
mkdirSync(`${root}/dist`, { recursive: true });
for (const name of readdirSync(`${root}/dist`)) if (name.endsWith('.v8')) rmSync(`${root}/dist/${name}`);
for (const { path, text } of outputFiles) writeFileSync(path, text.replace(IDENTITY, identity));

writeFileSync(`${root}/dist/NOTICES.md`, noticesFor(root, Object.keys(metafile.inputs)));

// The bundle is CommonJS. Without this, TypeScript takes its declarations for those of an ES module, which `require` refuses.
mkdirSync(`${root}/dist/types`, { recursive: true });
writeFileSync(`${root}/dist/types/package.json`, '{ "type": "commonjs" }\n');

// The entry points share one bundle, so that both throw the same CompileError. Node finds names only in this form.
for (const [entry, exported] of Object.entries(createRequire(import.meta.url)('../dist/library.cjs'))) {
  const lines = Object.keys(exported).map((name) => `exports.${name} = library.${name};\n`);
  writeFileSync(`${root}/dist/${entry}.cjs`, `const library = require('./library.cjs').${entry};\n${lines.join('')}`);
}

// One compile of the example leaves V8's compiled code beside the bundle, for every later start.
const warmUp = ['bin/pupc.js', 'compile', 'fixtures/example', '--node', 'proxy1.example.com'];
spawnSync(process.execPath, warmUp, { cwd: root, stdio: 'ignore' });
