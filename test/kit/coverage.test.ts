import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { openProject, realMachine } from '../../src/system/machine.js';
import { coverageOf, StepCounter, summarize, toLcov } from '../../src/testing/coverage/index.js';

const files = new MemoryFiles({
  '/m/manifests/init.pp': `class m ($size = 1) {
  if $size > 1 {
    notify { epp('m/note.epp'): }
  }
  case $size {
    1: { $name_of = 'one' }
    2: {
      $name_of = $size ? { 2 => 'two', default => 'never' }
    }
  }
}
`,
  '/m/manifests/unused.pp': 'class m::unused {\n  unless true { fail() }\n}\n',
  '/m/manifests/broken.pp': '\nclass m::broken { ] }',
  '/m/templates/note.epp': 'big',
  '/m/examples/init.pp': 'include m',
  '/m/spec/fixtures/modules/other/manifests/init.pp': 'class other {}',
});

function stepsFor(size) {
  const project = openProject({ directory: '/m' }, realMachine(files));
  const counter = new StepCounter();
  const request = project.requestFor({ code: `class { 'm': size => ${size} }` });
  expect(project.compile({ ...request, onStep: counter.onStep }).error).toBeUndefined();
  return JSON.parse(JSON.stringify(counter.take()));
}

test('counts from separate threads merge into one lcov file', () => {
  const lcov = toLcov(coverageOf(files, '/m', [...stepsFor(2), ...stepsFor(2), ...stepsFor(3)]), '/m');
  expect(lcov.split('end_of_record\n').map((record) => record.trim().replaceAll('\n', ' '))).toEqual([
    'TN: SF:manifests/broken.pp BRF:0 BRH:0 DA:2,0 LF:1 LH:0',
    'TN: SF:manifests/init.pp BRDA:2,0,0,3 BRDA:2,0,1,0 BRDA:5,1,0,0 BRDA:5,1,1,2 BRDA:5,1,2,1 BRDA:8,2,0,2 BRDA:8,2,1,0 BRF:7 BRH:4 DA:2,3 DA:3,3 DA:5,3 DA:6,0 DA:8,2 LF:5 LH:4',
    'TN: SF:manifests/unused.pp BRDA:2,0,0,- BRDA:2,0,1,- BRF:2 BRH:0 DA:2,0 LF:1 LH:0',
    'TN: SF:templates/note.epp BRF:0 BRH:0 DA:1,3 LF:1 LH:1',
    '',
  ]);
});

test('an if without an else has a branch for being passed by', () => {
  expect(summarize(coverageOf(files, '/m', stepsFor(1)))).toEqual({
    lines: { hit: 3, found: 8 },
    branches: { hit: 2, found: 9 },
  });
});
