import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { BIN, pupc, quietVariables, scratch } from '../cli/run.js';

vi.setConfig({ testTimeout: 120_000 });

const contents = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, 'utf8')]));

function fleet(site, more = {}) {
  const facts = ['a', 'b', 'c'].map((name, rank) => [`facts/${name}.json`, JSON.stringify({ rank })]);
  const files = {
    'pupc.yaml': 'inventory: facts\nseed: same',
    'manifests/site.pp': site,
    ...Object.fromEntries(facts),
    ...more,
  };
  const cwd = scratch(files);
  return { cwd, run: (...args) => pupc(args, { cwd }) };
}

test('files and messages are the same for any --jobs, and a failure stops no other node', () => {
  const { cwd, run } = fleet(`
    function deep($n) { if $n > 0 { deep($n - 1) } }
    deep(2000)
    warning('old')
    if $rank == 1 { fail('broken') }
    @@notify { $clientcert: message => stubbed() }
    Notify <<| |>>`);
  const [one, three] = ['1', '3'].map((jobs) =>
    run(
      'compile',
      '--all',
      '--out',
      jobs,
      '--jobs',
      jobs,
      '--limit',
      'call-depth=3000',
      '--stub',
      'stubbed={"2":1.0,"1":9007199254740993}',
    ),
  );
  expect([one.status, three.status, three.stderr]).toEqual([1, 1, one.stderr]);
  expect(one.stderr).toMatch(/warning: old.*\n {2}on 3 nodes: a, b and c\n/);
  expect(one.stderr).toMatch(/Resources of b may be missing.*\n {2}on 2 nodes: a and c\n/);
  expect(one.stderr).toMatch(/error: broken\n[\s\S]*on 1 node: b\n\nCompiled 2 of 3 nodes; 1 failed, from 1 cause.\n$/);
  expect(contents(`${cwd}/3`)).toEqual(contents(`${cwd}/1`));
  expect(Object.keys(contents(`${cwd}/3`))).toEqual(['a.json', 'c.json']);
  expect(contents(`${cwd}/3`)['a.json']).toMatch(/"title": "a"[\s\S]*"2": 1.0,\s*"1": 9007199254740993/);
});

test('a worker that runs out of memory fails its own node only', () => {
  const { cwd, run } = fleet(
    'if $rank == 0 { $all = Integer[1, 5000].map |$a| { Integer[1, 5000].map |$b| { [$a, $b] } } }',
  );
  const { status, stderr } = run('compile', '--all', '--out', 'out', '--jobs', '2', '--worker-memory', '64');
  // Our own check and V8's race each other here.
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/(needs too much memory|out of memory \(the limit is 64 MB\))[\s\S]*on 1 node: a\n/),
  ]);
  expect(readdirSync(`${cwd}/out`)).toEqual(['b.json', 'c.json']);
});

test('--catalogs gives the exports and aliases of an earlier run, without their secrets', () => {
  const { cwd, run } = fleet(`
    @@file { $clientcert: path => "/\${clientcert}", content => Sensitive('hunter22'), mode => '0600' }
    if $rank == 0 { File <<| title != 'a' |>> }`);
  run('compile', '--all', '--out', 'old', '--jobs', '1');
  expect(contents(`${cwd}/old`)['b.json']).not.toContain('hunter22');
  const settled = run('compile', '--node', 'a', '--jobs', '1').stdout;
  expect(settled).toBe(contents(`${cwd}/old`)['a.json']);
  const site = `${cwd}/manifests/site.pp`;
  writeFileSync(site, `${readFileSync(site, 'utf8')} else { fail('compiled') }`);
  expect(run('compile', '--node', 'a', '--catalogs', 'old')).toMatchObject({ stdout: settled, stderr: '' });
  const container = 'edges[source_title] { certname = "b" and target_type = "File" }';
  expect(run('query', container, '--catalogs', 'old').stdout).toBe('source_title\nmain\n');
  writeFileSync(`${cwd}/old/b.json`, contents(`${cwd}/old`)['b.json'].replace('{"version":1,', '{"version":2,'));
  expect(run('query', container, '--catalogs', 'old').stderr).toContain('is not of version 1');
});

test('without a seed, what a node exports by chance is what every other collects', () => {
  const site = "@@notify { $clientcert: message => inline_template('<%= rand(10**15) %>') } Notify <<| |>>";
  const { cwd, run } = fleet(site, { 'pupc.yaml': 'inventory: facts' });
  const drawn = (out) => {
    run('compile', '--all', '--out', out, '--jobs', '2');
    const messagesIn = (text) => JSON.parse(text).resources.flatMap(({ parameters }) => parameters?.message ?? []);
    return Object.values(contents(`${cwd}/${out}`)).map((text) => messagesIn(text).sort().join());
  };
  const [first, second] = [drawn('1'), drawn('2')];
  expect([first.length, new Set(first).size, new Set([...first, ...second]).size]).toEqual([3, 1, 2]);
});

test('--nodes takes a query about resources', () => {
  const { cwd, run } = fleet('class db {} if $rank > 0 { include db }');
  run('compile', '--nodes', 'Class[Db] and rank<2', '--nodes', 'a', '--out', 'out', '--jobs', '2');
  expect(readdirSync(`${cwd}/out`)).toEqual(['a.json', 'b.json']);
});

test.each([
  [['compile', '--all', '-e', ' ', 'manifests'], 'there is no inventory'],
  [['compile', '--nodes', 'z*'], "No node of the inventory matches 'z*'"],
  [['compile', '--nodes', 'facts[name] {}'], 'gives no certname'],
  [['compile', '--shard', '3/2'], 'It must look like 2/5'],
  [['compile', '--all', '--node', 'a'], 'describe one node'],
  [['compile', '--all', '--catalogs', 'nowhere'], 'There are no catalogs at'],
  [
    ['query', '["from", "nodes", ["=", "x"]]'],
    `1 | ["from", "nodes", ["=", "x"]]\n  | ${' '.repeat(18)}${'^'.repeat(10)}\n`,
  ],
  [['query', 'nods[certname] {}'], "Did you mean 'nodes'?"],
])('%j is refused', (args, message) => {
  expect(fleet('').run(...args)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
});

test('a query on facts needs no working code, and text in a table cannot steer the terminal', () => {
  const { run } = fleet('not ( puppet', { 'facts/d.json': '{"rank": "x\\u001b[2J"}' });
  const query = 'facts[certname, value] { name = "rank" and certname ~ "[cd]" }';
  expect(run('query', query)).toMatchObject({
    stderr: '',
    stdout: 'certname  value\nc         2\nd         x\\x1b[2J\n',
  });
});

test.skipIf(process.platform === 'win32')('classifier output is saved, and another environment is an error', () => {
  const { cwd, run } = fleet('class role($n) { notify { "role ${n} in ${environment}": } }', {
    'enc.sh': `#!/bin/sh
      case $1 in a) echo 'classes: {role: {n: 1}}' ;; b) echo '{environment: staging, classes: {role: {n: 2}}}' ;; c) exit 3 ;; esac`,
    'facts/enc/c.yaml': 'classes: {role: {n: 0}}',
  });
  const classified = run('inventory', 'classify', '--enc', './enc.sh', '--jobs', '2');
  expect(classified.status).toBe(1);
  expect(classified.stderr).toMatch(/environment 'staging', not 'production'\n {2}on 1 node: b\n.*returned 3/);
  const { stderr } = run('compile', '--all', '--out', 'out', '--jobs', '2');
  expect(stderr).toMatch(/puts b in the environment 'staging'[\s\S]*Compiled 2 of 3 nodes/);
  expect(contents(`${cwd}/out`)).toEqual({
    'a.json': expect.stringContaining('role 1 in production'),
    'c.json': expect.stringContaining('role 0 in production'),
  });
  expect(run('compile', '--node', 'b', '--environment', 'staging').stdout).toContain('role 2 in staging');
});

const CI_EXAMPLES = {
  'github-actions.yml': ({ jobs }) => ({
    commandsOf: (job) => jobs[job].steps.flatMap(({ run }) => (run && !run.startsWith('npm') ? run : [])),
    shards: jobs.shards.strategy.matrix.shard.map((shard) => ({ SHARD: String(shard) })),
  }),
  'gitlab-ci.yml': (jobs) => ({
    commandsOf: (job) => jobs[job].script,
    shards: Array.from({ length: jobs.shards.parallel }, (_, index) => ({
      CI_NODE_INDEX: String(index + 1),
      CI_NODE_TOTAL: String(jobs.shards.parallel),
    })),
  }),
};

test.skipIf(process.platform === 'win32').each(Object.keys(CI_EXAMPLES))('the shards of %s make the fleet', (name) => {
  const { commandsOf, shards } = CI_EXAMPLES[name](parse(readFileSync(`docs/ci/${name}`, 'utf8')));
  const cwd = scratch();
  cpSync('fixtures/fleet', cwd, { recursive: true });
  appendFileSync(`${cwd}/pupc.yaml`, 'seed: same\n');
  const runJob = (job, variables) => {
    const script = commandsOf(job).join('\n').replaceAll('npx --no pupc', `'${process.execPath}' '${BIN}'`);
    const { status, stderr } = spawnSync('sh', ['-ec', script], { cwd, env: { ...quietVariables(), ...variables } });
    expect(status, String(stderr)).toBe(0);
  };
  runJob('fleet', {});
  expect(existsSync(`${cwd}/out`)).toBe(false);
  for (const variables of shards) runJob('shards', variables);
  expect(Object.keys(contents(`${cwd}/out`))).toHaveLength(5);
  expect(contents(`${cwd}/out`)).toEqual(contents(`${cwd}/.catalogs`));
});

test('--profile names classes, templates and lookups', () => {
  const { run } = fleet('include m', {
    'modules/m/manifests/init.pp': "class m { notice(epp('m/t.epp'), lookup('some::key', undef, undef, 1)) }",
    'modules/m/templates/t.epp': 'text',
  });
  const { status, stderr } = run('compile', '--node', 'a', '--profile');
  expect([status, stderr]).toEqual([0, expect.stringMatching(/Classes\n(.*\n)?.* m\n[\s\S]*t\.epp[\s\S]*some::key/)]);
});

test('a shard with no nodes still makes its folder', () => {
  const { cwd, run } = fleet('');
  expect(run('compile', '--shard', '1/1000', '--out', 'out')).toMatchObject({
    status: 0,
    stderr: 'Compiled 0 nodes.\n',
  });
  expect(readdirSync(`${cwd}/out`)).toEqual([]);
});
