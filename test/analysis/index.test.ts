import { expect, test } from 'vitest';
import { definitionsOf, occurrencesAt, occurrencesOf, typeAt, variablesAt } from '../../src/analysis/index.js';
import { MemoryFiles } from '../../src/base/files.js';
import { textOf } from '../../src/base/source.js';
import { ownFiles } from '../../src/check/check.js';
import { Checker } from '../../src/check/checker.js';
import { openIndex } from '../../src/check/open.js';
import { BUILTINS } from '../../src/functions/index.js';
import { resultTypeOf } from '../../src/functions/results.js';
import { stdlibFunctionNames } from '../../src/functions/stdlib/index.js';
import { openProject, realMachine } from '../../src/system/machine.js';

const INIT = 'modules/m/manifests/init.pp';
const FILES = {
  'hiera.yaml': 'version: 5',
  'data/common.yaml': 'm::port: 1\nclasses: ["m::heir"]\nurl: "é:%{m::port}/%{lookup(\'host\')}"\nhost: a',
  'manifests/site.pp': "$top = 'a'\nclass { 'm': port => 2 }\nnotice(lookup('url'))",
  [INIT]: `class m (M::Port $port = 80, Optional[String] $note = undef) {
  $names = ['a', 'b'].map |$item| { "\${item}:\${port}" }
  if $note { notice($note, m::twice($port), m::ruby()) }
  m::site { 'a': root => template('m/a.erb') }
  notice(epp('m/b.epp', { size => $facts['processors']['count'] }), $::top, inline_epp('<%= $port %>'))
}`,
  'modules/m/manifests/heir.pp': 'class m::heir inherits ::m { notice($port, $m::heir::port) }',
  'modules/m/manifests/site.pp': 'define m::site ($root) { $port = $root }',
  'modules/m/types/port.pp': 'type M::Port = Integer[1, 65535]',
  'modules/m/functions/twice.pp': 'function m::twice(Integer $n) >> Integer { $n * 2 }',
  'modules/m/lib/puppet/functions/m/ruby.rb': "Puppet::Functions.create_function(:'m::ruby') do\n  def ruby = 1\nend",
  'modules/m/templates/a.erb': "𝄞 <%= @port %> <%= scope['m::port'] %> <%= @top %>",
  'modules/m/templates/b.epp': '<%- | Integer $size | -%><%= $size %> <%= $m::port %>',
};

function open() {
  const placed = Object.entries(FILES).map(([path, text]) => [`/code/${path}`, text]);
  const machine = realMachine(new MemoryFiles(Object.fromEntries(placed)));
  const index = openIndex(openProject({ directory: '/code' }, machine));
  return { index, checker: new Checker(index, machine) };
}

const { index } = open();
const at = (path, text) => [index, `/code/${path}`, FILES[path].indexOf(text.replace('|>', '')) + text.indexOf('|>')];
const shown = (found) => found.map(({ role, span }) => `${span.source.path.split('/').at(-1)} ${role} ${textOf(span)}`);

test.each([
  [
    '$|>port = 80',
    [
      'common.yaml declaration port',
      'common.yaml use port',
      'site.pp declaration port',
      'heir.pp use port',
      'heir.pp use port',
      'init.pp definition port',
      'init.pp use port',
      'init.pp use port',
      'init.pp use port',
      'a.erb use port',
      'a.erb use port',
      'b.epp use port',
    ],
  ],
  ['$|>item|', ['init.pp definition item', 'init.pp use item']],
  ['$::|>top', ['site.pp definition top', 'init.pp use top', 'a.erb use top']],
  ['|>root =>', ['init.pp declaration root', 'site.pp definition root', 'site.pp use root']],
  ['|>size =>', ['init.pp declaration size', 'b.epp definition size', 'b.epp use size']],
  ['|>M::Port', ['init.pp use M::Port', 'port.pp definition M::Port']],
  ['|>m::twice', ['init.pp use m::twice', 'twice.pp definition m::twice']],
  ['|>m::ruby', ['init.pp use m::ruby', 'ruby.rb definition m::ruby']],
  ['|>m/a.erb', ['init.pp erb m/a.erb']],
])('finds each occurrence of %s', (place, expected) => {
  const [symbol] = occurrencesAt(...at(INIT, place));
  expect(shown(occurrencesOf(index, symbol))).toEqual(expected);
  expect(definitionsOf(index, symbol)).toHaveLength(1);
});

test('finds classes and keys in data', () => {
  expect(shown(occurrencesOf(index, { kind: 'class', name: 'm::heir' }))).toEqual([
    'common.yaml include m::heir',
    'heir.pp definition m::heir',
    'heir.pp use m::heir',
  ]);
  expect(shown(occurrencesOf(index, { kind: 'key', name: 'host' })).sort()).toEqual([
    'common.yaml definition host',
    'common.yaml use host',
  ]);
});

test.each([
  [INIT, '$|>names', 'Array[String[1]]'],
  [INIT, 'if $|>note', 'Optional[String]'],
  [INIT, 'notice($|>note', 'String'],
  [INIT, 'm::tw|>ice', 'Integer'],
  [INIT, "['count'|>]", 'String'],
  [INIT, "['count']|>", 'Integer'],
  ['modules/m/templates/a.erb', '@|>port', 'M::Port = Integer[1, 65535]'],
])('infers the type in %s at %s', (path, place, type) => {
  expect(String(typeAt(...at(path, place)).type)).toBe(type);
});

test('lists the variables in scope', () => {
  const namesAt = (path, place) => variablesAt(...at(path, place)).map(({ name }) => name);
  expect(namesAt(INIT, '"|>${item}')).toEqual(expect.arrayContaining(['item', 'port', 'title', 'top', 'facts']));
  expect(namesAt(INIT, '|>if $note')).not.toContain('item');
  expect(namesAt('modules/m/templates/a.erb', '|>@top')).toContain('names');
});

test('follows unsaved text into other files, and back', () => {
  const { index: edited, checker } = open();
  const brief = () =>
    checker.findingsOf(ownFiles(edited)).map(({ rule, place }) => `${rule} ${place.file.split('/').at(-1)}`);
  expect(brief()).toEqual([]);
  edited.update('/code/modules/m/types/port.pp', 'type M::Port = String');
  expect(brief()).toEqual([
    'wrong-data-type common.yaml',
    'wrong-type site.pp',
    'wrong-default init.pp',
    'wrong-type init.pp',
  ]);
  edited.update('/code/modules/m/types/port.pp', undefined);
  edited.update('/code/manifests/site.pp', 'include m::extra');
  expect(brief()).toContain('unknown-class site.pp');
  edited.update('/code/modules/m/manifests/extra.pp', 'class m::extra { $a = 1\n notice($a, ');
  expect(brief()).not.toContain('unknown-class site.pp');
  expect(variablesAt(edited, '/code/modules/m/manifests/extra.pp', 30).map(({ name }) => name)).toContain('a');
});

test('every built-in declares what it returns', () => {
  const names = [...BUILTINS.flatMap(([, functions]) => functions.map(({ name }) => name)), ...stdlibFunctionNames()];
  expect(names.filter((name) => !resultTypeOf(name))).toEqual([]);
});
