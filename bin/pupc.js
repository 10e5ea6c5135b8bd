#!/usr/bin/env node
// Runs the bundle with V8's code cache, which saves parsing and compiling it on every start.
const fs = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');

const COMMANDS = ['compile', 'diff', 'install', 'test'];

const dist = path.join(__dirname, '../dist');
const filename = path.join(dist, 'pupc.cjs');
const built = fs.statSync(filename, { throwIfNoEntry: false });
if (!built) {
  console.error('pupc is not built yet: run `npm install` in its folder.');
  process.exit(1);
}

// V8 checks only the length of the source, so the name also holds the time at which the bundle was written.
const stamp = `${process.version}-${process.arch}-${Math.trunc(built.mtimeMs)}`;
// A cache holds the code that has run, so each command keeps its own. A worker has no arguments, and compiles.
const command = COMMANDS.includes(process.argv[2]) ? process.argv[2] : 'compile';
// Help, a batch of snippets, or a fleet that workers compile would leave a poor cache.
const isTypical = command === process.argv[2] && !process.argv.some((one) => /^(-h|--help|--batch|--all)$/.test(one));
// The build adds to the cache over several runs.
const isExtended = process.env.PUPC_EXTEND_CODE_CACHE === '1' && command === process.argv[2];

function saveCache(script, cache) {
  const partial = `${cache}.${process.pid}`;
  try {
    fs.writeFileSync(partial, script.createCachedData());
    fs.renameSync(partial, cache);
  } catch {
    // An installation that cannot be written to still works, and starts more slowly.
    if (fs.existsSync(partial)) fs.rmSync(partial);
  }
}

const [cache, usual] = [command, 'compile'].map((user) => path.join(dist, `${stamp}-${user}.v8`));
const isCached = fs.existsSync(cache);
const nearest = isCached || command === 'install' ? cache : usual;
const cachedData = fs.existsSync(nearest) ? fs.readFileSync(nearest) : undefined;
const script = new Script(fs.readFileSync(filename, 'latin1'), { filename, cachedData });
if (isExtended || ((!isCached || script.cachedDataRejected) && isTypical))
  process.once('exit', (status) => status === 1 || saveCache(script, cache));

const builtins = new Map();
// The command replaces `around`, as Node's own code caches hold only under the flags that V8 started with.
const loader = { around: (load) => load() };
const requireBuiltin = (name) =>
  builtins.get(name) ??
  builtins
    .set(
      name,
      loader.around(() => require(name)),
    )
    .get(name);
script.runInThisContext()(requireBuiltin, __filename, loader);
