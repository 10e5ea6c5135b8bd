// The language server beside a whole `check` of the same repository, in CPU time of all threads. Nothing is written to it.
// Usage: node bench/lsp.js DIR [--edits N] [--files N] [-- OPTIONS OF BOTH COMMANDS]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import glob from 'fast-glob';
import { BIN, Client } from '../test/lsp/client.js';

const options = { edits: { type: 'string', default: '1000' }, files: { type: 'string', default: '20' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [root, args] = [realpathSync(positionals[0]), positionals.slice(1)];
const nodeArgs = ['--expose-gc', '--require', fileURLToPath(new URL('lsp/probe.cjs', import.meta.url))];

function wholeCheck(cache) {
  const how = { cwd: root, env: { ...process.env, PUPC_CACHE_DIR: cache }, stdio: ['ignore', 'ignore', 'pipe'] };
  const { stderr } = spawnSync(process.execPath, [...nodeArgs, BIN, 'check', ...args], how);
  return Number(/^probe (\S+)/m.exec(stderr)[1]);
}

/** Spread evenly over the files that match. */
function sample(pattern, content) {
  const all = glob.sync(pattern, { cwd: root, ignore: ['**/spec/**', '**/{vendor,core}_modules/**'] }).sort();
  const fitting = all.filter((path) => content.test(readFileSync(`${root}/${path}`, 'utf8')));
  return fitting.filter((_, at) => at % Math.ceil(fitting.length / values.files) === 0);
}

const cache = mkdtempSync(`${tmpdir()}/pupc-bench-`);
const [cold, warm] = [wholeCheck(cache), wholeCheck(cache)];
rmSync(cache, { recursive: true });
console.log(`A whole check: ${cold.toFixed(0)} ms, and ${warm.toFixed(0)} ms with its cache of parsed files`);

const client = await Client.start(root, { args, nodeArgs });
const lines = createInterface(client.child.stderr)[Symbol.asyncIterator]();
async function probe(signal = 'SIGUSR2') {
  client.child.kill(signal);
  for (;;) {
    const figure = /^probe (\S+)/.exec((await lines.next()).value)?.[1];
    if (figure) return Number(figure);
  }
}
console.log(`The first index, with every file's diagnostics: ${(await probe()).toFixed(0)} ms`);

const times = new Map();
async function timed(name, work) {
  const before = await probe();
  await work();
  times.set(name, [...(times.get(name) ?? []), (await probe()) - before]);
}

const HEAD = /^(?:class|define) [\w:]+\s*\(/m;
const manifests = sample('**/manifests/**/*.pp', new RegExp(`${HEAD.source}[^]*\\$\\w[^]*\\}\\s*$(?![^])`, 'm'));
const withBody = (text, code) => text.replace(/\}\s*$/, (end) => `${code}\n${end}`);
for (const path of manifests) {
  const text = client.document(path).getText();
  const use = `${text.slice(0, text.lastIndexOf('$') + 1)}‸`;
  await client.type(path);
  await timed('an edit of a body', () => client.type(path, withBody(text, '$added = $unknown')));
  await timed('an edit of the parameters', () => client.type(path, text.replace(HEAD, '$&String $added,')));
  await client.type(path, text);
  await timed('definition', () => client.at('definition', path, use));
  await timed('hover', () => client.at('hover', path, use));
  await timed('completion of a variable', () => client.at('completion', path, use));
  await client.type(path, withBody(text, 'include pr'));
  await timed('completion of a class', () => client.at('completion', path, 'include pr‸\n'));
  await client.type(path, text);
  await client.close(path);
}
for (const path of sample('**/{data,hieradata}/**/*.yaml', /^\w+::[\w:]+: \w+$/m)) {
  const text = client.document(path).getText();
  await client.type(path);
  await timed('an edit of data', () => client.type(path, text.replace(/^(\w+::[\w:]+): \w+$/m, '$1: [other]')));
  await client.type(path, text);
  await client.close(path);
}
console.table(
  Array.from(times, ([name, all]) => {
    const [median, most] = [all.sort((a, b) => a - b)[all.length >> 1], all.at(-1)].map((ms) => Number(ms.toFixed(1)));
    const mean = Number((all.reduce((a, b) => a + b) / all.length).toFixed(1));
    return { name, median, mean, most, 'mean of a check': `1/${(Math.min(cold, warm) / mean).toFixed(0)}` };
  }),
);

const edited = manifests.slice(0, 5).map((path) => [path, client.document(path).getText()]);
for (let done = 0; done <= values.edits; done++) {
  const [path, text] = edited[done % edited.length];
  await client.type(path, withBody(text, `notify { 'edit ${done}': message => $unknown${done} }`));
  if (done % Math.ceil(values.edits / 4) === 0)
    console.log(`The index's heap after ${done} edits: ${(await probe('SIGHUP')).toFixed(1)} MB`);
}
await client.stop();
