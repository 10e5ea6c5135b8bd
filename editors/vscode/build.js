// Bundles the extension, with the licences of all that goes into it.
const { copyFileSync, writeFileSync } = require('node:fs');
const { buildSync } = require('esbuild');

const { metafile } = buildSync({
  entryPoints: ['src/extension.ts'],
  outfile: 'dist/extension.js',
  bundle: true,
  minify: true,
  metafile: true,
  platform: 'node',
  external: ['vscode'],
});
copyFileSync('../../LICENSE', 'dist/LICENSE');
import('../../scripts/build/notices.js').then(({ packageNotices }) =>
  writeFileSync('dist/NOTICES.md', packageNotices(__dirname, Object.keys(metafile.inputs))),
);
