#!/usr/bin/env node
// Runs the bundle with V8's code cache, which saves parsing and compiling it on every start.
const fs = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');

const dist = path.join(__dirname, '../dist');
const bundle = path.join(dist, 'pupc.cjs');
if (!fs.existsSync(bundle)) {
  console.error('pupc is not built yet: run `npm install` in its folder.');
  process.exit(1);
}
// A code cache holds only under the flags that it was made with, so they come first. Later V8s have other flags.
const V8_11_FLAGS = [
  // Optimising later saves a sixth of the CPU time of 23 real nodes.
  '--interrupt-budget=1500000',
  // Optimising Ruby's parser took a fifth of a first compile.
  '--wasm-tiering-budget=2000000000',
  '--semi-space-growth-factor=16',
  // By default the heap grows to four times what is live, which passed 500 MB on a large repository.
  '--heap-growing-percent=100',
];
if (process.versions.v8.startsWith('11.')) require('node:v8').setFlagsFromString(V8_11_FLAGS.join(' '));

// V8 checks only the length of the source, so the name also holds the time at which the bundle was written.
const cache = path.join(dist, `${process.version}-${process.arch}-${Math.trunc(fs.statSync(bundle).mtimeMs)}.v8`);
const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
const source = `(function (require, module, exports, __filename) {${fs.readFileSync(bundle, 'utf8')}\n})`;
const script = new Script(source, { filename: bundle, cachedData });

function saveCache() {
  const partial = `${cache}.${process.pid}`;
  try {
    fs.writeFileSync(partial, script.createCachedData());
    fs.renameSync(partial, cache);
  } catch {
    // An installation that cannot be written to still works, and starts more slowly.
    if (fs.existsSync(partial)) fs.rmSync(partial);
  }
}

// Only what has run is in the cache, so a run that compiles no catalog would leave a poor one.
if (!cachedData && process.argv[2] === 'compile' && !process.argv.includes('--help')) process.once('exit', saveCache);
script.runInThisContext()(require, module, exports, __filename);
