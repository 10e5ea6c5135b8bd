import { expect, test } from 'vitest';
import { withCauses } from '../../src/diff/causes/causes.js';
import { mergeReports } from '../../src/diff/grouping.js';
import { renderReport } from '../../src/diff/reports/formats.js';
import { parseReport } from '../../src/diff/reports/json.js';
import { HIERA } from '../why/estate.js';
import { diff, NODES } from './world.js';

const CODE = {
  'hiera.yaml': HIERA,
  'manifests/site.pp': '# The site\ninclude web\n',
  'data/common.yaml': 'unrelated: 1\nweb::port: 80\nweb::limits:\n  files: 10\n  procs: 20\nweb::extras: false\n',
  'data/nodes/db1.example.com.yaml': '# db1\nweb::mode: "0600"\nother: 1\n',
  'data/nodes/web1.example.com.yaml': 'other: 1\n',
  'modules/web/manifests/init.pp': `class web ($port, $limits, $extras, $mode = '0644') {
  file { '/conf': content => template('web/conf.erb'), mode => $mode }
  file { '/copy': source => 'puppet:///modules/web/copy' }
  if $extras {
    include web::extras
  }
  notify { 'hello': message => web::greet($trusted['certname'].length + fqdn_rand(1000)) }
  concat_file { '/parts': }
  concat_fragment { 'a': target => '/parts', content => "a\\n" }
}
`,
  'modules/web/manifests/extras.pp': "class web::extras { package { 'extra': } }",
  'modules/web/templates/conf.erb':
    'head\nport <%= @port %>\n<% @limits.each do |k, v| -%>\n<%= k %> <%= v %>\n<% end -%>\ntail\n',
  'modules/web/files/copy': 'one\ntwo\n',
  'modules/web/lib/puppet/functions/web/greet.rb':
    'Puppet::Functions.create_function(:\'web::greet\') do\n  def greet(n)\n    "hello #{n}"\n  end\nend\n',
  'modules/web/lib/puppet/type/concat_file.rb': 'Puppet::Type.newtype(:concat_file) { newparam(:path, namevar: true) }',
  'modules/web/lib/puppet/type/concat_fragment.rb':
    'Puppet::Type.newtype(:concat_fragment) { %i[name target content].each { |p| newparam(p) } }',
};
const [COMMON, INIT, TEMPLATE] = [
  'data/common.yaml',
  'modules/web/manifests/init.pp',
  'modules/web/templates/conf.erb',
];

function edited(...edits) {
  const files = { ...CODE, [COMMON]: CODE[COMMON].replace('unrelated: 1', 'unrelated: 2') };
  for (const [path, from, to] of edits) files[path] = files[path].replace(from, to);
  return files;
}

async function explained(from, to, names) {
  const { report, nodes, sides } = await diff(from, to, { names });
  return withCauses(report, nodes, sides, '/code', 0);
}

const causesIn = ({ groups }) =>
  groups.flatMap(({ changes }) =>
    changes
      .filter(({ indirect, type }) => !indirect && type !== 'Class')
      .map(
        ({ title, causes = [] }) =>
          `${title} ${causes.map(({ file, line, removed }) => `${removed ? '-' : ''}${file}:${line}`)}`,
      ),
  );

test.each([
  ['a key', [COMMON, '80', '81'], `/conf ${COMMON}:2`],
  ['a nested key', [COMMON, '20', '21'], `/conf ${COMMON}:5`],
  ['a nested key that goes', [COMMON, '  procs: 20\n', ''], `/conf -${COMMON}:5`],
  [
    'a key that goes, for a default',
    ['data/nodes/db1.example.com.yaml', /web::mode.*\n/, ''],
    '/conf -data/nodes/db1.example.com.yaml:2',
  ],
  ['the text of a template', [TEMPLATE, 'tail', 'end'], `/conf ${TEMPLATE}:6`],
  ['the code of a template', [TEMPLATE, '@limits.each', '@limits.sort.reverse.each'], `/conf ${TEMPLATE}:3`],
  ['a source', ['modules/web/files/copy', 'two', '2'], '/copy modules/web/files/copy:2'],
  ['a condition', [COMMON, 'false', 'true'], `extra ${COMMON}:6`],
  [
    'a new fragment',
    [INIT, /\}\n$/, "  concat_fragment { 'b': target => '/parts', content => \"b\\n\" }\n}\n"],
    `/parts ${INIT}:10`,
  ],
  [
    'a function in Ruby',
    ['modules/web/lib/puppet/functions/web/greet.rb', 'hello', 'hi'],
    'hello modules/web/lib/puppet/functions/web/greet.rb:3',
  ],
])('a change is traced to %s, and not to an edit beside it', async (_, edit, cause) => {
  expect(causesIn(await explained(CODE, edited(edit)))).toEqual([cause]);
});

test('a resource that goes is traced on the old side', async () => {
  expect(causesIn(await explained(edited([COMMON, 'false', 'true']), edited()))).toEqual([`extra ${COMMON}:6`]);
});

test('one change with a cause for each node names them all', async () => {
  const files = NODES.slice(0, 2).map((name) => `data/nodes/${name}.yaml`);
  const to = edited(...files.map((path) => [path, 'other: 1', 'web::port: 81']));
  expect(causesIn(await explained(CODE, to, NODES))).toEqual([`/conf ${files[0]}:3,${files[1]}:1`]);
});

test('many nodes with values of their own all get the cause of a single edit', async () => {
  const names = Array.from({ length: 25 }, (_, at) => `n${at}.example.com`);
  const to = { ...CODE, [INIT]: CODE[INIT].replace('1000', '99999') };
  expect(new Set(causesIn(await explained(CODE, to, names)))).toEqual(new Set([`hello ${INIT}:7`]));
});

test('reports show the cause, and keep it when they are merged', async () => {
  const report = await explained(CODE, edited([COMMON, '80', '81']));
  const merged = mergeReports([parseReport('report.json', Buffer.from(JSON.stringify(report)))]);
  for (const format of ['text', 'markdown', 'html'])
    expect(renderReport(format, merged, [], { isColored: false })).toContain(`because of ${COMMON}:2`);
});
