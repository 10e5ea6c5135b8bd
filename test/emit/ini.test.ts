import { expect, test } from 'vitest';
import { planTree } from '../../src/emit/plan.js';
import { compile, skipsOf, textAt } from './planning.js';

const TEXT = '[a]|k = 1|k = 2|[b]|y = 1||[c]|x=1|j=1|i=1|j=2|';
const DIALECTS = {
  '5.4.0': { takesLists: false, dropsHeading: 'empty' },
  '6.2.0': { takesLists: false, dropsHeading: 'blank' },
  lists: { takesLists: true, dropsHeading: 'never' },
  none: undefined,
};

// Each change is what real Puppet made with that inifile.
test.each([
  ['5.4.0', 'a', 'k', 'ensure => absent', ['k = 1|', '']],
  ['5.4.0', 'a', 'k', 'value => 2', ['', '']],
  ['5.4.0', 'a', 'k', 'value => [3, 4]', ['k = 1|k = 2', 'k = 3|k = 3']],
  ['5.4.0', 'b', 'y', 'ensure => absent', ['y = 1|', '']],
  ['5.4.0', 'c', 'j', 'ensure => absent', undefined],
  ['6.2.0', 'b', 'y', 'ensure => absent', ['[b]|y = 1||', '']],
  ['lists', 'a', 'k', 'ensure => absent', ['k = 1|k = 2|', '']],
  ['lists', 'a', 'k', 'value => 2', ['k = 1|', '']],
  ['lists', 'a', 'k', 'value => [3, 4]', ['k = 1|k = 2', 'k = 3|k = 4']],
  ['lists', 'a', 'n', 'value => [5, 6]', ['k = 2|', 'k = 2|n = 5|n = 6|']],
  ['none', 'a', 'k', 'value => 3', undefined],
  ['none', 'b', 'y', 'value => [3, 4]', undefined],
  ['none', 'b', 'y', 'value => 3', ['y = 1', 'y = 3']],
])('inifile %s on [%s] %s with %s', (release, section, setting, parameters, change) => {
  const { catalog } = compile(`file { '/f': content => '${TEXT.replaceAll('|', '\n')}' }
    -> ini_setting { it: path => '/f', section => ${section}, setting => ${setting}, ${parameters} }`);
  const planned = planTree(catalog, { iniDialect: () => DIALECTS[release] });
  expect(textAt(planned, '/f').replaceAll('\n', '|')).toBe(change ? TEXT.replace(...change) : TEXT);
  expect(skipsOf(planned)).toEqual(change ? [] : ['unsupported it']);
});
