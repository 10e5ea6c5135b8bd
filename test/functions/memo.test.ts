import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { openProject, realMachine } from '../../src/system/machine.js';

function notices(code, files = {}) {
  const project = openProject(
    { directory: '/env' },
    realMachine(new MemoryFiles({ '/env/hiera.yaml': 'version: 5', ...files })),
  );
  const { logs, error } = project.compile(project.requestFor({ code }));
  return error?.message ?? logs.flatMap(({ level, message }) => (level === 'notice' ? message : [])).join(' ');
}

test.each([
  [
    '$h = {z => 0} notice([a, b, a].reduce($h) |$m, $k| { merge($m, {$k => 1}) }, $h)',
    '{z => 0, a => 1, b => 1} {z => 0}',
  ],
  ['notice([1, 2, 3].reduce({}) |$m, $n| { $m.stdlib::merge({$n => $m[1]}, undef) })', '{1 => , 2 => , 3 => }'],
  ['$a = [0] notice(Integer[1, 3].reduce($a) |$m, $n| { concat($m, [$n], $n) }, $a)', '[0, 1, 1, 2, 2, 3, 3] [0]'],
  ['notice([1, 2, 3].reduce([]) |$m, $n| { concat($m, [$m]) })', '[[], [[]], [[], [[]]]]'],
  ['notice(delete([1, 1.0, 2, a, b, [3], 4], [1, a, [3], 4.0]))', '[2, b]'],
])('%s', (code, expected) => {
  expect(notices(code)).toBe(expected);
});

test("a module's own merge gets the whole memo, and may keep it", () => {
  const merge = 'Puppet::Functions.create_function(:merge) { def merge(a, b); a.merge(b).merge("was" => a); end }';
  const code = 'notice([1, 2].reduce({}) |$m, $n| { merge($m, {$n => 0}) })';
  expect(notices(code, { '/env/modules/m/lib/puppet/functions/merge.rb': merge })).toBe(
    '{1 => 0, was => {1 => 0, was => {}}, 2 => 0}',
  );
});
