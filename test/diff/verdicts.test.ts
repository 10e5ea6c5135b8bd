// Pairs of catalogs, with whether an agent does anything else on the second. `puppet apply` agrees with each.
import { describe, expect, test } from 'vitest';
import { exitCodeOf } from '../../src/diff/report.js';
import { renderReport } from '../../src/diff/reports/formats.js';
import { diff, NODES, outline } from './world.js';

const site = (code, files = {}) => ({
  'manifests/site.pp': code,
  ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`modules/m/${path}`, content])),
});
const edited = (code, files, changes) => [site(code, files), site(code, { ...files, ...changes })];
const swapped = (before, a, b) => [`${before} ${a} ${b}`, `${before} ${b} ${a}`];
const absent = (one, other) => [one, other].map((more) => `file { '/a': ensure => absent, ${more} }`);
const line = (name, more = '') => `file_line { ${name}: path => '/c', line => ${name}, ${more} }`;
const type = (name, body = '') => `${body}\nPuppet::Type.newtype(:${name}) { newparam(:name); newparam(:value) }`;
const CONCAT = {
  'lib/puppet/type/concat_file.rb':
    'Puppet::Type.newtype(:concat_file) { newparam(:path, namevar: true); newparam(:show_diff) }',
  'lib/puppet/type/concat_fragment.rb':
    'Puppet::Type.newtype(:concat_fragment) { %i[name target content source order].each { |p| newparam(p) } }',
};
const PART = "define part ($text, $quiet = hush) { concat_fragment { $title: target => '/c', content => $text } }";

describe('a change is seen in', () => {
  test.each([
    ['noop on an absent file', absent('noop => true', ''), 'changed File[/a] noop'],
    ['replace on an absent file', absent('replace => false', ''), 'changed File[/a] replace'],
    [
      'the mode of an absent folder that recurses',
      absent("recurse => true, mode => '0600'", "recurse => true, mode => '0644'"),
      'changed File[/a] mode',
    ],
    [
      'a command as a list',
      ["exec { e: command => '/bin/a b' }", "exec { e: command => ['/bin/a b'] }"],
      'changed Exec[e] command',
    ],
    [
      "a list for a module's type",
      ["t { a: value => 'x' }", "t { a: value => ['x'] }"].map((code) =>
        site(code, { 'lib/puppet/type/t.rb': type('t') }),
      ),
      'changed T[a] value',
    ],
    [
      "the order of a Deferred's hash",
      ['a => 1, b => 2', 'b => 2, a => 1'].map((hash) => `notify { n: message => Deferred('keys', [{${hash}}]) }`),
      'changed Notify[n] message:key-order',
    ],
    [
      'a Deferred path',
      ['/a', '/b'].map((path) => `file { f: path => Deferred('strip', ['${path}']) }`),
      'changed File[f] path.arguments',
    ],
    ["an export's tag", ['a', 'b'].map((tag) => `@@notify { n: tag => ${tag} }`), 'changed @@Notify[n] tag'],
    ['two execs', swapped('', "exec { '/bin/a': }", "exec { '/bin/b': }"), 'changed Exec[/bin/a] order of application'],
    [
      'an exec and a file',
      swapped('', "exec { '/bin/a': }", "file { '/f': content => x }"),
      'changed Exec[/bin/a] order of application',
    ],
    [
      'two edits of a file',
      swapped("file { '/c': content => '' }", line('a'), line('b')),
      'changed File_line[a] order of application,edited file./c',
    ],
    [
      'two edits of a file that is not known',
      swapped('', line('a', "match => '^a'"), line('b', "match => '^b'")),
      'changed File_line[a] order of application',
    ],
    [
      'two users without numbers',
      swapped('', 'user { a: ensure => present }', 'user { b: ensure => present }'),
      'changed User[a] order of application',
    ],
    [
      'a copy and its original',
      swapped('', "file { '/a': content => x }", "file { '/b': source => '/a' }"),
      'changed File[/a] order of application',
    ],
    [
      'an edit and a copy of a file that is not known',
      swapped('', line('a'), "file { '/b': source => '/c' }"),
      'changed File_line[a] order of application',
    ],
    [
      'an edit and the removal of its folder',
      swapped('', "file_line { a: path => '/d/c', line => a }", "file { '/d': ensure => absent, force => true }"),
      'changed File_line[a] order of application',
    ],
    [
      'an alias that moves',
      ['alias => x } notify { b: ', '} notify { b: alias => x'].map(
        (middle) => `service { s: subscribe => Notify[x] } notify { a: ${middle} }`,
      ),
      'changed Service[s] comes after,comes after,refreshed by,refreshed by',
    ],
    [
      'a class that is no longer contained',
      ['contain', 'include'].map(
        (word) => `class i { notify { i: } } class o { ${word} i } include o Class[o] -> notify { n: }`,
      ),
      'changed Class[I] contained in',
    ],
    [
      'a later source',
      edited("file { '/f': source => ['/local', 'puppet:///modules/m/f'] }", { 'files/f': '1' }, { 'files/f': '2' }),
      'changed File[/f] content',
    ],
    [
      "a source of a module's type",
      edited(
        "t { a: value => ['puppet:///modules/m/f'] }",
        { 'files/f': '1', 'lib/puppet/type/t.rb': type('t') },
        { 'files/f': '2' },
      ),
      'changed T[a] served files.puppet:///modules/m/f',
    ],
    [
      'a Sensitive source',
      edited("file { '/f': source => Sensitive('puppet:///modules/m/f') }", { 'files/f': '1' }, { 'files/f': '2' }),
      'changed File[/f] content:secret',
    ],
    ['a new fact', edited('', { x: '' }, { 'lib/facter/role.rb': '1' }), 'added Agent_code[m/lib/facter/role.rb]'],
    [
      'an external fact',
      edited('', { 'facts.d/a.txt': 'a=1' }, { 'facts.d/a.txt': 'a=2' }),
      'changed Agent_code[m/facts.d/a.txt] content:agent-code',
    ],
    [
      'a provider',
      edited('t { a: }', { 'lib/puppet/type/t.rb': type('t') }, { 'lib/puppet/provider/t/x.rb': '1' }),
      'added Agent_code[m/lib/puppet/provider/t/x.rb]',
    ],
    [
      "a provider's library",
      edited(
        't { a: }',
        {
          'lib/puppet/type/t.rb': type('t'),
          'lib/puppet/provider/t/x.rb': "require 'puppet_x/m/api'",
          'lib/puppet_x/m/api.rb': '1',
        },
        { 'lib/puppet_x/m/api.rb': '2' },
      ),
      'changed Agent_code[m/lib/puppet_x/m/api.rb] content:agent-code',
    ],
    [
      'the template of a Deferred',
      edited(
        "notify { n: message => Deferred('epp', ['m/t']) }",
        { 'templates/t.epp': '1' },
        { 'templates/t.epp': '2' },
      ),
      'changed Agent_code[m/templates/t.epp] content:agent-code',
    ],
    [
      'a function that a Deferred template calls',
      edited(
        "notify { n: message => Deferred('inline_epp', ['<%= m::f() %>']) }",
        { 'functions/f.pp': 'function m::f() { 1 }' },
        { 'functions/f.pp': 'function m::f() { 2 }' },
      ),
      'changed Agent_code[m/functions/f.pp] content:agent-code',
    ],
  ])('%s', async (_, [from, to], expected) => {
    const result = await diff(from, to, { filters: ['AbsentFile'] });
    expect(outline(result, true)).toEqual([expected]);
    expect(exitCodeOf(result.report)).toBe(2);
  });
});

describe('the agent does the same after', () => {
  const chain = (a, b) =>
    `class ${a} { package { p: } } class ${b} { service { s: } } include ${a}, ${b} Class[${a}] ~> Class[${b}]`;
  test.each([
    ['a new owner for an absent file', absent('owner => a', "owner => b, mode => '0600', content => x")],
    ['a list of one check', ["exec { '/a': unless => '/b' }", "exec { '/a': unless => ['/b'] }"]],
    ['a swap of two files', swapped('', "file { '/a': content => a }", "file { '/b': content => b }")],
    [
      'a swap of edits with one result',
      swapped('file { "/c": content => "a0\\nb0\\n" }', line('a', "match => '^a'"), line('b', "match => '^b'")),
    ],
    ['a swap of two copies of one file', swapped('', "file { '/a': source => '/c' }", "file { '/b': source => '/c' }")],
    ['new names for ordered classes', [chain('a', 'b'), chain('c', 'd')]],
    ['an anchor in between', ['package { p: } ~> service { s: }', 'package { p: } ~> anchor { a: } ~> service { s: }']],
    [
      'an edge that was implied',
      ['', "require => File['/a']"].map((more) => `file { '/a': ensure => directory } file { '/a/b': ${more} }`),
    ],
    ['a new title', ["package { p: } exec { '/bin/a': }", "package { x: name => p } exec { y: command => '/bin/a' }"]],
    ['a move into a define', ["file { '/a': content => x }", "define d { file { $title: content => x } } d { '/a': }"]],
    [
      'a text cut into other fragments',
      ['part { a: text => xy }', 'part { a: text => x; b: text => y }'].map((code) =>
        site(`${PART} concat_file { '/c': } ${code}`, CONCAT),
      ),
    ],
    [
      'a change to a type that it lacks',
      edited('', { 'lib/puppet/type/t.rb': type('t') }, { 'lib/puppet/type/t.rb': type('t', '#') }),
    ],
  ])('%s', async (_, [from, to]) => {
    const result = await diff(from, to, { filters: ['AbsentFile'] });
    expect(outline(result, true)).toEqual([]);
    expect(exitCodeOf(result.report)).toBe(0);
  });
});

describe("the agent's checks", () => {
  const BAD = "file { '/old': mode => 644 }";
  const PICKY = {
    'lib/puppet/type/t.rb': 'Puppet::Type.newtype(:t) { newparam(:name); newparam(:value) { newvalues(:a) } }',
  };

  test.each([
    ['a bad mode', '', BAD, /must be a string/],
    ['a second fault', BAD, `${BAD} exec { unqualified: }`, /not qualified/],
    [
      "a module's own rule",
      site('t { x: value => a }', PICKY),
      site('t { x: value => b }', PICKY),
      /Invalid value "b"/,
    ],
    ['one file under two names', "file { '/a/b': }", "file { ['/a/b', '/a//b']: }", /already declared/],
    ['an unknown Deferred function', '', "notify { n: message => Deferred('nosuch') }", /Unknown function/],
    [
      'a module that no longer serves',
      site("file { '/f': source => 'puppet:///modules/m/f' }", { 'files/f': '' }),
      "file { '/f': source => 'puppet:///modules/m/f' }",
      /Could not retrieve/,
    ],
  ])('break a node for %s', async (_, from, to, message) => {
    const { report } = await diff(from, to);
    expect(report.nodes).toMatchObject([{ status: 'broken', failures: [{ message: expect.stringMatching(message) }] }]);
  });

  test('keep a node broken that now compiles, and break one that is new', async () => {
    expect((await diff('fail(no)', BAD)).report.nodes).toMatchObject([{ status: 'still-broken' }]);
    const without = { 'manifests/site.pp': BAD, [`inventory/${NODES[1]}.json`]: null };
    const { report } = await diff(without, BAD, { names: NODES.slice(0, 2) });
    expect(report.nodes.map(({ status }) => status)).toEqual(['unchanged', 'broken']);
  });

  test('pass a fault that the old side had too', async () => {
    expect((await diff(BAD, `\n${BAD} notify { n: }`)).report.nodes).toMatchObject([{ status: 'changed' }]);
  });

  test('are named where they cannot be made', async () => {
    const files = { 'lib/puppet/functions/m/f.rb': 'Puppet::Functions.create_function(:"m::f") { def f = raise }' };
    const { report } = await diff(site('', files), site("file { '/a': mode => Deferred('m::f') }", files));
    expect(report.nodes).toMatchObject([{ status: 'changed' }]);
    expect(report.unproved).toMatchObject([{ kind: 'unchecked', message: expect.stringMatching(/File\[\/a\].*m::f/) }]);
  });
});

describe('a report', () => {
  const parts = (more, target = '') =>
    site(`${PART} concat_file { '/c': ${target} } part { a: text => "a\\n" } ${more}`, CONCAT);
  const FORMATS = ['text', 'markdown', 'html', 'json', 'octocatalog', 'catalog-diff'];

  test('shows a line once, with the define that it came through', async () => {
    const { report, nodes } = await diff(parts(''), parts('part { b: text => "fresh\\n" }'));
    const text = renderReport('text', report, nodes);
    expect([text.match(/fresh/g).length, /hush/.test(text)]).toEqual([1, false]);
    expect(text).toMatch(/Concat_file\[\/c\].*through Part\[b\]/);
    expect(renderReport('text', report, nodes, { isVerbose: true })).toMatch(/hush/);
  });

  test.each(FORMATS)('in %s says what was not proved', async (format) => {
    const code =
      "notice(find_file('/outside')) part { b: text => x } Concat_fragment <| title == b |> { target => '/none' }";
    const { report, nodes } = await diff(parts(''), parts(code), { withDetail: true, names: NODES });
    expect(report.summary.unchanged).toBe(3);
    expect(report.unproved.map(({ kind, nodes }) => [kind, nodes])).toEqual([
      ['guess', NODES],
      ['no-target', NODES],
    ]);
    expect(renderReport(format, report, nodes)).toMatch(/\/outside.*target \/none is not/s);
  });

  test.each([
    [
      'a file that shows no diff',
      (text) => `define d ($t) { file { '/a': show_diff => false, content => $t } } d { d: t => ${text} }`,
    ],
    ['a target that shows no diff', (text) => parts(`part { b: text => ${text} }`, 'show_diff => false')],
    ['a password', (text) => `define d ($hash) { user { u: password => $hash } } d { d: hash => ${text} }`],
  ])('hides the text of %s, also on its way there', async (_, make) => {
    const { report, nodes } = await diff(make('hunter1'), make('hunter2'), { withDetail: true });
    expect(exitCodeOf(report)).toBe(2);
    for (const format of FORMATS)
      expect(renderReport(format, report, nodes, { isVerbose: true })).not.toMatch(/hunter/);
  });
});
