// Ten times the input should cost at most twelve times the time. Each size runs in a new process, after a warm-up.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const each = (count, body) => `Integer[1, ${count}].each |$i| { ${body} }`;
const reduce = (count, start, step) =>
  `notice(Array(Integer[1, ${count}]).reduce(${start}) |$memo, $i| { ${step} }.size)`;

const table = (count) => `$h = Hash(Integer[1, ${count}].map |$i| { ["k$i", { x => $i }] })`;

const SHAPES = {
  resources: [
    4000,
    (n) => ({
      site: `define d { file { "/\${title}": require => Notify[a] } } notify { a: } ${each(n, 'd { "d$i": }')}`,
    }),
  ],
  'collectors by title': [
    2000,
    (n) => ({ site: each(n, '@notify { "n$i": } Notify <| title == "n$i" |> { message => $i }') }),
  ],
  'collectors by tag': [2000, (n) => ({ site: each(n, '@notify { "n$i": tag => "t$i" } Notify <| tag == "t$i" |>') })],
  'collectors that add a tag': [
    2000,
    (n) => ({ site: each(n, '@notify { "n$i": message => $i } Notify <| message == $i |> { tag +> "t$i" }') }),
  ],
  tags: [10000, (n) => ({ site: `notify { a: tag => Integer[1, ${n}].map |$i| { "t$i" } }` })],
  'Hiera keys': [5000, (n) => ({ site: each(n, 'lookup("key${$i - 1}")'), data: lines(n, (i) => `key${i}: [a, b]`) })],
  'reduce into a hash': [20000, (n) => ({ site: reduce(n, '{}', '$memo + { "k$i" => $i }') })],
  'reduce into an array': [20000, (n) => ({ site: reduce(n, '[]', '$memo << $i') })],
  'array entries': [
    20000,
    (n) => ({
      site: `$a = Integer[1, ${n}].map |$i| { "k$i" } notice(($a + $a - $a).size, ($a + $a).unique.sort.size)`,
    }),
  ],
  'hash entries': [
    10000,
    (n) => ({ site: `${table(n)} notice(($h + $h - $h.keys).size, deep_merge($h, $h).size, $h.values.unique.size)` }),
  ],
  'changes in Ruby between calls': [
    2000,
    (n) => ({
      site: `${table(n)} notice(template("m/t.erb"))`,
      template: '<% @h.each { |key, entry| entry["y"] = scope.call_function("upcase", [key]) } %>',
    }),
  ],
  'modules with a function': [200, (n) => ({ site: lines(n, (i) => `f${i}()`), modules: n })],
  'line length': [2000, (n) => ({ site: 'notice(1) '.repeat(n) })],
  'manifest size': [5000, (n) => ({ site: lines(n, (i) => `$v${i} = "text \${facts['kernel']} ${i}"`) })],
  'template size': [
    2000,
    (n) => ({ site: 'notice(template("m/t.erb").size)', template: lines(n, (i) => `line ${i} <%= @clientcert %>`) }),
  ],
};

function write(folder, { site, data = '{}', template = '', modules = 0 }) {
  const files = {
    'manifests/site.pp': site,
    'hiera.yaml': 'version: 5',
    'data/common.yaml': data,
    'modules/m/templates/t.erb': template,
  };
  for (let i = 0; i < modules; i++)
    files[`modules/m${i}/lib/puppet/functions/f${i}.rb`] =
      `Puppet::Functions.create_function(:f${i}) { def f${i}; end }`;
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    writeFileSync(`${folder}/${path}`, text);
  }
  return folder;
}

async function measure(warmUp, folder) {
  const { openProject } = await import('../dist/index.cjs');
  const compile = (directory) =>
    openProject({ directory, limits: { seconds: 600 } })
      .compile()
      .toJson();
  compile(warmUp);
  const before = process.cpuUsage();
  compile(folder);
  const { user, system } = process.cpuUsage(before);
  console.log((user + system) / 1000);
}

if (process.argv[2] === '--measure') await measure(process.argv[3], process.argv[4]);
else {
  const scratch = mkdtempSync(`${tmpdir()}/pupc-scaling-`);
  for (const [name, [size, make]] of Object.entries(SHAPES)) {
    const warmUp = write(`${scratch}/warm-up`, make(size / 2));
    const [small, large] = [size, size * 10].map((count) => {
      const args = [fileURLToPath(import.meta.url), '--measure', warmUp, write(`${scratch}/measured`, make(count))];
      return Number(execFileSync(process.execPath, args));
    });
    console.log(
      `${name}: ${size} in ${small.toFixed(0)} ms, ${size * 10} in ${large.toFixed(0)} ms of CPU: ${(large / small).toFixed(1)} times`,
    );
  }
  rmSync(scratch, { recursive: true });
}
