#!/usr/bin/env node
// Runs the bundle with V8's code cache, which saves parsing and compiling it on every start.
const fs = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');

const COMMANDS = ['compile', 'diff', 'install', 'test'];

const dist = path.join(__dirname, '../dist');
const bundle = path.join(dist, 'pupc.cjs');
if (!fs.existsSync(bundle)) {
  console.error('pupc is not built yet: run `npm install` in its folder.');
  process.exit(1);
}

// V8 checks only the length of the source, so the name also holds the time at which the bundle was written.
const stamp = `${process.version}-${process.arch}-${Math.trunc(fs.statSync(bundle).mtimeMs)}`;
const cacheOf = (name) => path.join(dist, `${stamp}-${name}.v8`);

// A cache holds the code that has run, so each command keeps its own. A worker has no arguments, and compiles.
const command = COMMANDS.includes(process.argv[2]) ? process.argv[2] : 'compile';
const cache = cacheOf(command);
const isCached = fs.existsSync(cache);
const nearest = isCached || command === 'install' ? cache : cacheOf('compile');
const cachedData = fs.existsSync(nearest) ? fs.readFileSync(nearest) : undefined;
const script = new Script(fs.readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });

function saveCache(status) {
  if (status === 1) return;
  const partial = `${cache}.${process.pid}`;
  try {
    fs.writeFileSync(partial, script.createCachedData());
    fs.renameSync(partial, cache);
  } catch {
    // An installation that cannot be written to still works, and starts more slowly.
    if (fs.existsSync(partial)) fs.rmSync(partial);
  }
}

// Help, a batch of snippets, or a fleet that workers compile would leave a poor cache.
const isTypical = command === process.argv[2] && !process.argv.some((one) => /^(-h|--help|--batch|--all)$/.test(one));
// The build adds to the cache over several runs.
const isExtended = process.env.PUPC_EXTEND_CODE_CACHE === '1' && command === process.argv[2];
if (isExtended || ((!isCached || script.cachedDataRejected) && isTypical)) process.once('exit', saveCache);
script.runInThisContext()(require, module, exports, __filename);
