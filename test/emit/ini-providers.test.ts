import { expect, test } from 'vitest';
import { recogniseIniType } from '../../src/emit/types/ini-providers.js';

const provider = (body, parent = ':openstack_config).provider(:ruby') =>
  `Puppet::Type.type(:app).provide(\n  :ini,\n  :parent => Puppet::Type.type(${parent})\n) do\n${body}\nend`;
const PATH = 'def self.file_path # fixed\n  "/etc/a  b.conf"\nend\n';

test('layout, quotes and comments do not matter', () => {
  const type = `Puppet::Type.newtype(:app) do
    newproperty(:value) { munge { |value| value.capitalize! if value =~ /^(true|false)$/i; value } }
    newparam :ensure_absent_val do
      desc 'One ' + 'two'
      defaultto "<NONE>"
    end
  end`;
  expect(recogniseIniType(provider(`${PATH}def separator() ' = ' end`), type)).toMatchObject({
    path: '/etc/a  b.conf',
    separator: ' = ',
    absentValue: '<NONE>',
    capitalizesBooleans: true,
    takesLists: true,
  });
});

test.each([
  ['a path that is computed', provider("def self.file_path; '/etc/' + name; end")],
  ['another method', provider(`${PATH}def value; 1; end`)],
  ['another way to split the name', provider(`${PATH}def section; resource[:name].split('/', 3).first; end`)],
  ['no way to split the name', provider(PATH, ':ini_setting).provider(:ruby')],
  ['another parent', provider(PATH, ':other).provider(:ruby')],
  ['a syntax error', provider(`${PATH}def`)],
])('a provider with %s is not recognised', (_, code) => {
  expect(recogniseIniType(code, '')).toBeUndefined();
});
