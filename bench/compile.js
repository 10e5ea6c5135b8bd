// Compiles a fleet with pupc and with Puppet, checks that the catalogs agree, and prints how their speeds compare.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { assertAgree } from './compile/agreement.js';
import { PUPC, startPupc, startPuppet, startPuppetServer } from './compile/compilers.js';
import { generateFleet } from './compile/fleet.js';

const USAGE = `npm run bench -- [DIR] [OPTIONS]

DIR is a directory environment. Without it, a fleet is generated.
  --inventory DIR      a file <certname>.json of facts for each node (default: DIR/inventory)
  --hiera-config FILE  the global layer's hiera.yaml
  --no-strict          let unknown variables and the like pass, as Puppet 7 did
  --allow-exec         let pupc run the commands that the code asks for, as Puppet does
  --nodes N            how many nodes to compile (default: 60, and 2000 for --memory and --workers)
  --server             compare with Debian's puppetserver instead of the puppet on the PATH
  --warm-up N          compiles before --server starts to measure, on both sides (default: 300)
  --memory             follow pupc's memory through the compiles, with no peer (Linux)
  --workers            compare two workers with one, with no peer
  --one-node           compare a whole process, with the cache warm, with Puppet's first catalog
  --start-up           compare a one-resource compile with \`node -e 0\``;

const flag = { type: 'boolean' };
const text = { type: 'string' };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    inventory: text,
    'hiera-config': text,
    'no-strict': flag,
    'allow-exec': flag,
    nodes: text,
    'warm-up': text,
    server: flag,
    memory: flag,
    workers: flag,
    'one-node': flag,
    'start-up': flag,
    help: flag,
  },
});

function count(name, usual) {
  const value = Number(options[name] ?? usual);
  if (!Number.isInteger(value) || value < 2) throw new Error(`--${name} takes a whole number, at least 2.`);
  return value;
}

function prepare(scratch) {
  const nodes = count('nodes', options.memory || options.workers ? 2000 : 60);
  const environment = join(scratch, 'environments/production');
  mkdirSync(join(scratch, 'environments'));
  if (positionals[0]) symlinkSync(resolve(positionals[0]), environment);
  else generateFleet(environment, nodes);
  const inventory = resolve(options.inventory ?? join(environment, 'inventory'));
  const files = readdirSync(inventory).filter((name) => name.endsWith('.json'));
  if (files.length < 2) throw new Error(`${inventory} needs the facts of at least two nodes, as <certname>.json.`);
  const hieraConfig = options['hiera-config'] && resolve(options['hiera-config']);
  const settings = options['no-strict'] ? { strict: 'warning', strict_variables: false } : {};
  const requests = files
    .sort()
    .slice(0, nodes)
    .map((file) => {
      const node = basename(file, '.json');
      const facts = JSON.parse(readFileSync(join(inventory, file), 'utf8'));
      return {
        node,
        environment,
        hiera_config: hieraConfig,
        settings,
        facts: { clientcert: node, ...(facts.values ?? facts) },
      };
    });
  const permissions = options['allow-exec'] ? ['--allow-exec'] : [];
  return { scratch, environment, inventory, hieraConfig, settings, permissions, nodes, requests };
}

async function using(start, fleet, work) {
  const compiler = await start(fleet);
  try {
    return await work(compiler);
  } finally {
    await compiler.stop();
  }
}

/** Times are milliseconds since `started`. The steady rate is that of the second half. */
async function timeAll(compiler, requests, started) {
  const replies = [];
  const at = [];
  for (const request of requests) {
    replies.push(await compiler.compile(request));
    at.push(performance.now() - started);
  }
  const middle = (at.length - 1) >> 1;
  return { replies, cold: at[0], whole: at.at(-1), steady: (at.at(-1) - at[middle]) / (at.length - 1 - middle) };
}

function fromStart(start, fleet) {
  const started = performance.now();
  return using(start, fleet, (compiler) => timeAll(compiler, fleet.requests, started));
}

function whenWarm(start, fleet) {
  const { requests } = fleet;
  return using(start, fleet, async (compiler) => {
    for (let done = 0; done < count('warm-up', 300); done++) await compiler.compile(requests[done % requests.length]);
    execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', '0', String(compiler.pid)]);
    const { replies, whole } = await timeAll(compiler, requests, performance.now());
    return { replies, warm: whole / requests.length };
  });
}

async function compare(fleet, peer, start, measure) {
  const { replies: ourReplies, ...ours } = await measure(startPupc, fleet);
  const { replies, ...theirs } = await measure(start, fleet);
  for (const [index, { node }] of fleet.requests.entries()) assertAgree(node, peer, ourReplies[index], replies[index]);
  const resources = replies.reduce((sum, reply) => sum + JSON.parse(reply).catalog.resources.length, 0);
  console.log(`${replies.length} catalogs agree, of ${Math.round(resources / replies.length)} resources on average.`);
  for (const [name, time] of Object.entries(ours)) {
    const ratio = (theirs[name] / time).toFixed(1);
    console.log(`${name}: ${peer} ${theirs[name].toFixed(0)} ms, pupc ${time.toFixed(1)} ms, ${ratio} times as fast`);
  }
}

function followMemory(fleet) {
  const { nodes, requests } = fleet;
  return using(startPupc, fleet, async (compiler) => {
    for (let done = 1; done <= nodes; done++) {
      const request = requests[done % requests.length];
      const { error } = JSON.parse(await compiler.compile(request));
      if (error) throw new Error(`pupc failed on ${request.node}: ${error.message}`);
      if (done % Math.ceil(nodes / 8) !== 0) continue;
      const status = readFileSync(`/proc/${compiler.pid}/status`, 'utf8');
      const megabytes = (field) => status.match(new RegExp(`${field}:\\s*(\\d+)`))[1] >> 10;
      console.log(`after ${done} compiles: ${megabytes('VmRSS')} MB resident, peak ${megabytes('VmHWM')} MB`);
    }
  });
}

async function compareOneNode(fleet) {
  const [request] = fleet.requests;
  const replies = new Map();
  const time = async (start) => {
    const started = performance.now();
    const answered = await using(start, fleet, async (compiler) => {
      replies.set(start, await compiler.compile(request));
      return performance.now();
    });
    return (start === startPupc ? performance.now() : answered) - started;
  };
  const filling = await time(startPupc);
  const [theirs, ours] = await mediansInTurn(7, [startPuppet, startPupc], time);
  assertAgree(request.node, 'Puppet', replies.get(startPupc), replies.get(startPuppet));
  console.log(`pupc with an empty cache: ${filling.toFixed(0)} ms`);
  console.log(
    `Puppet ${theirs.toFixed(0)} ms, pupc ${ours.toFixed(0)} ms, ${(theirs / ours).toFixed(1)} times as fast`,
  );
}

async function compareWorkers({ scratch, environment, inventory, hieraConfig, permissions }) {
  const out = join(scratch, 'catalogs');
  const time = (jobs) => {
    rmSync(out, { recursive: true, force: true });
    const args = ['compile', environment, '--all', '--inventory', inventory, '--jobs', jobs, '--out', out];
    if (hieraConfig) args.push('--hiera-config', hieraConfig);
    if (options['no-strict']) args.push('--no-strict');
    const started = performance.now();
    execFileSync(process.execPath, [PUPC, ...args, ...permissions], {
      stdio: 'inherit',
      env: { ...process.env, PUPC_CACHE_DIR: mkdtempSync(`${scratch}/cache-`) },
    });
    return (performance.now() - started) / 1000;
  };
  const [one, two] = await mediansInTurn(5, ['1', '2'], time);
  console.log(`one worker ${one.toFixed(1)} s, two ${two.toFixed(1)} s, ${(one / two).toFixed(2)} times the rate`);
}

async function mediansInTurn(count, subjects, time) {
  const times = subjects.map(() => []);
  for (let round = 0; round < count; round++)
    for (const [which, subject] of subjects.entries()) times[which].push(await time(subject));
  return times.map((own) => own.sort((a, b) => a - b)[count >> 1]);
}

async function compareStartUp(scratch) {
  const commands = [
    ['-e', '0'],
    [PUPC, 'compile', '-e', "notify { 'hello': }"],
  ];
  const time = (args) => {
    const started = performance.now();
    // Reading extra certificates can take Node longer than all the rest of its start, which would flatter pupc.
    execFileSync(process.execPath, args, { cwd: scratch, env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined } });
    return performance.now() - started;
  };
  const [bare, ours] = await mediansInTurn(31, commands, time);
  console.log(`node -e 0 ${bare.toFixed(0)} ms, pupc ${ours.toFixed(0)} ms, ${(ours / bare).toFixed(1)} times as long`);
}

async function run(scratch) {
  if (options.help) return console.log(USAGE);
  console.log(`Node ${process.version} on ${cpus().length} x ${cpus()[0].model}`);
  if (options['start-up']) return compareStartUp(scratch);
  const fleet = prepare(scratch);
  if (options.memory) return followMemory(fleet);
  if (options['one-node']) return compareOneNode(fleet);
  if (options.workers) return compareWorkers(fleet);
  if (options.server) return compare(fleet, 'Puppet Server', startPuppetServer, whenWarm);
  return compare(fleet, 'Puppet', startPuppet, fromStart);
}

const scratch = mkdtempSync(join(tmpdir(), 'pupc-bench-'));
try {
  await run(scratch);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
