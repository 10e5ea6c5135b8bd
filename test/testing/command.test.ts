import { spawn } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, pupc, quietVariables, scratch } from '../cli/run.js';

const SITE = 'fixtures/specs/site';
const OWN_FACTS = ['--facterdb', 'builtin'];

const report = (...args) => JSON.parse(pupc(['test', ...args, ...OWN_FACTS, '--format', 'json']).stdout);
const ids = (...args) => report(...args, '-j1').examples.map(({ id }) => id);

function copyOfSite(edit = (text) => text) {
  const folder = scratch();
  cpSync(SITE, folder, { recursive: true });
  writeFileSync(`${folder}/manifests/page.pp`, edit(readFileSync(`${folder}/manifests/page.pp`, 'utf8')));
  return folder;
}

test('threads and shards share out the same examples', () => {
  const whole = report(SITE, '--jobs', '2');
  expect(whole.summary).toMatchObject({ example_count: 9, failure_count: 0, errors_outside_of_examples_count: 0 });
  expect(whole.not_run).toEqual(['./spec/acceptance/serving_spec.rb']);
  const shards = ['1/2', '2/2'].flatMap((shard) => ids(SITE, '--shard', shard));
  expect(shards.sort()).toEqual(whole.examples.map(({ id }) => id).sort());
});

test.each([
  [[SITE, 'spec/type_aliases/port_spec.rb:5'], ['./spec/type_aliases/port_spec.rb[1:2]']],
  [[`${SITE}/spec/classes/site_spec.rb[1:2:1]`], ['./spec/classes/site_spec.rb[1:2:1]']],
  [[SITE, '--example', 'site::url'], ['./spec/functions/url_spec.rb[1:1]']],
  [
    ['fixtures/specs/control', '--tag', 'nightly'],
    ['./spec/onceover.yaml[1:1:1]', './spec/onceover.yaml[3:1:1]'],
  ],
])('%j picks its examples', (args, expected) => {
  expect(ids(...args)).toEqual(expected);
});

test('a control repository runs its matrix and the specs of its modules', () => {
  const { examples, summary_line } = report('fixtures/specs/control', '-j1');
  expect(summary_line).toBe('4 examples, 0 failures');
  expect(examples.at(-1).id).toBe('./site/profile/spec/classes/web_spec.rb[1:1]');
});

test('no examples at all is a failure', () => {
  expect(pupc(['test', scratch()])).toMatchObject({ status: 1, stdout: expect.stringContaining('No examples found') });
});

test('a failure shows the spec line, a diff and the manifest line, and --fail-fast stops there', () => {
  const folder = copyOfSite((text) => text.replace('content => $body', 'content => "<${body}>"'));
  const { status, stdout } = pupc([
    'test',
    folder,
    '--fail-fast',
    '-j1',
    '-f',
    'junit',
    '-o',
    `${folder}/out.xml`,
    ...OWN_FACTS,
  ]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/-Hello\n +\+<Hello>\n +content is set at \.\/manifests\/page\.pp:2\n/);
  expect(stdout).toContain('# ./spec/defines/page_spec.rb:7');
  const xml = readFileSync(`${folder}/out.xml`, 'utf8');
  expect(xml).toContain('tests="5" skipped="0" failures="1"');
  expect(xml).toContain('+&#60;Hello&#62;');
});

test('--coverage names untouched resources and writes lcov', () => {
  const folder = copyOfSite();
  expect(pupc(['test', folder, '--coverage', '-j1', ...OWN_FACTS]).stdout).toMatch(
    /Untouched resources:\n {2}File\[\/etc\/site\]\n/,
  );
  expect(readFileSync(`${folder}/coverage/lcov.info`, 'utf8')).toContain('SF:manifests/init.pp');
});

test('--watch runs again only what a change affects', async () => {
  const folder = copyOfSite();
  const child = spawn(process.execPath, [BIN, 'test', folder, '--watch', '-j1', '-f', 'json', ...OWN_FACTS], {
    env: quietVariables(),
  });
  onTestFinished(() => void child.kill());
  let output = '';
  child.stderr.once('data', () => writeFileSync(`${folder}/manifests/page.pp`, 'define site::page ($body) {}'));
  for await (const chunk of child.stdout) {
    output += chunk;
    if (output.split('\n').length > 2) break;
  }
  const runs = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).summary_line);
  expect(runs).toEqual(['9 examples, 0 failures', '1 example, 1 failure']);
});
