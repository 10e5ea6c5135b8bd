// A program of its own for pool.test.ts, since workers need a bundle to run.
import { threadId } from 'node:worker_threads';
import { MemoryFiles } from '../../src/base/files.js';
import { openProject, realMachine } from '../../src/system/machine.js';
import { serveTasks } from '../../src/system/pool/worker.js';
import { runTask } from '../../src/system/pool.js';
import { isPoolWorker, setWorkerEntry } from '../../src/system/threads.js';

const BOTH_SIDES = {
  name: 'both sides',
  nodeOf: (node) => node,
  start: (sides) => (node) => {
    if (node === 'fatal') process.exit(3);
    const titles = sides.map((side) => side.compile(side.requestFor({ node })).catalog.resources.at(-1).title);
    return { titles, inWorker: threadId !== 0 };
  },
};

function sideOf(word) {
  const files = new MemoryFiles({
    '/env/manifests/site.pp': `@@notify { "${word} \${clientcert}": } Notify <<| |>>`,
    '/env/facts/a.json': '{"n": 1}',
    '/env/facts/b.json': '{"n": 2}',
  });
  return openProject({ directory: '/env', inventory: '/env/facts' }, realMachine(files));
}

async function main() {
  setWorkerEntry(__filename);
  const sides = [sideOf('old'), sideOf('new')];
  const many = await runTask(BOTH_SIDES, sides, ['fatal', 'a', 'fatal', 'b'], { jobs: 2 });
  const one = await runTask(BOTH_SIDES, sides, ['a'], { jobs: 2 });
  // With this many, a worker holds its next job when it dies.
  const long = await runTask(BOTH_SIDES, sides, ['fatal', ...Array(10).fill(['a', 'b', 'b']).flat()], { jobs: 2 });
  console.log(JSON.stringify([...many, ...one, ...long].map(({ value, error }) => value ?? error.message)));
}

if (isPoolWorker()) serveTasks({ 'both sides': async () => BOTH_SIDES });
else main();
