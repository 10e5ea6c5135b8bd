// Reads every YAML file under a folder with pupc's reader and with the yaml package, twice: cold, then warm.
//   node bench/yaml.js DIR
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { parse } from 'yaml';

const contents = "export * from './src/formats/index.js'; export * from './src/base/source.js';";
buildSync({ stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', outfile: 'dist/formats.cjs' });
const { parseYaml, Source } = createRequire(import.meta.url)('../dist/formats.cjs');

const texts = readdirSync(process.argv[2], { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile() && /\.(e?yaml|yml)$/.test(entry.name))
  .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
const megabytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / 1e6;
console.log(`${texts.length} files, ${megabytes.toFixed(1)} MB`);

const readers = {
  pupc: (text) => parseYaml(new Source('', text)),
  yaml: (text) => parse(text, { version: '1.1', uniqueKeys: false, logLevel: 'error', maxAliasCount: -1 }),
};
for (const [name, read] of Object.entries(readers)) {
  for (const round of ['cold', 'warm']) {
    const before = process.cpuUsage();
    let refused = 0;
    for (const text of texts) {
      try {
        read(text);
      } catch {
        refused++;
      }
    }
    const { user, system } = process.cpuUsage(before);
    console.log(
      `${name}, ${round}: ${(megabytes / ((user + system) / 1e6)).toFixed(1)} MB a CPU second, ${refused} refused`,
    );
  }
}
