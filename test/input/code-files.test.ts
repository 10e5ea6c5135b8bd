// Files that Puppet itself reads, as editors save them. Puppet 8.10 accepts and refuses the same ones.
import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject } from '../../src/system/machine.js';
import { scratch } from '../cli/run.js';

const FILES = {
  'environment.conf': 'modulepath = site\n# Café\n',
  'hiera.yaml':
    '---\nversion: 5\nhierarchy:\n  - {name: a, path: a.yaml}\n  - {name: b, path: b.json, data_hash: json_data}\n',
  'data/a.yaml': '---\nplace: café\nport: 80\n',
  'data/b.json': '{\n  "owner": "Zoë"\n}\n',
  'site/m/metadata.json':
    '{\n"name": "a-m", "version": "1.0.0", "author": "Zoë", "license": "MIT", "source": "", "dependencies": []\n}\n',
  'site/m/manifests/init.pp': `# Café
class m {
  notice([lookup(place), lookup(port, undef, undef, none), lookup(owner), epp('m/t.epp'), template('m/t.erb')].join(' '))
}\n`,
  'site/m/templates/t.epp': '<% if true { -%>\né<% } -%>\n',
  'site/m/templates/t.erb': '<% if true -%>\nè<% end -%>\n',
};
const CLEAN = 'café 80 Zoë é è';

const SAVED = {
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  'no last line end': (text) => text.trimEnd(),
  bom: (text) => `\ufeff${text}`,
  'utf-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'latin-1': (text) => Buffer.from(text, 'latin1'),
  'no-break space': (text) => text.replace(/(?<=[:=]) /, '\u00a0'),
};

/** The notices and warnings, or all that the error says. */
function compiled(directory, options = {}, code = 'include m') {
  let outcome: object;
  try {
    const project = openProject({ directory, ...options });
    outcome = project.compile(project.requestFor({ code }));
  } catch (error) {
    outcome = { error, logs: [] };
  }
  const { error, logs } = outcome;
  const said = error ? [error.message, error.hint, ...error.notes.map(({ message }) => message)] : [];
  return [...logs.map(({ message }) => message), ...said].join('\n');
}

function withFile(path, content, options?) {
  return compiled(scratch({ ...FILES, [path]: content }), options);
}

test.each(['crlf', 'no last line end'])('every file may have %s', (form) => {
  const files = Object.entries(FILES).map(([path, text]) => [path, SAVED[form](text)]);
  expect(compiled(scratch(Object.fromEntries(files)))).toBe(CLEAN);
});

test.each([
  ['environment.conf', 'bom', /Could not match line.*byte order mark/s],
  ['environment.conf', 'utf-16', /is UTF-16/],
  ['environment.conf', 'latin-1', /invalid byte sequence in UTF-8.*Line 2 is not UTF-8/s],
  ['environment.conf', 'no-break space', /Could not find class ::m/],
  ['hiera.yaml', 'bom', /mapping values are not allowed.*byte order mark/s],
  ['hiera.yaml', 'utf-16', /control characters are not allowed.*is UTF-16/s],
  ['hiera.yaml', 'no-break space', /Line 2 has a no-break space/],
  ['data/a.yaml', 'bom', /Unable to parse.*mapping values are not allowed.*byte order mark/s],
  ['data/a.yaml', 'utf-16', /Unable to parse.*is UTF-16/s],
  ['data/a.yaml', 'latin-1', /Unable to parse.*Line 2 is not UTF-8/s],
  ['data/b.json', 'bom', /Unable to parse.*byte order mark/s],
  ['data/b.json', 'utf-16', /Unable to parse.*is UTF-16/s],
  ['site/m/metadata.json', 'bom', /Could not find class ::m.*unparsable metadata.json.*byte order mark/s],
  ['site/m/metadata.json', 'utf-16', /Could not find class ::m.*is UTF-16/s],
  ['site/m/manifests/init.pp', 'bom', /Illegal UTF-8 Byte Order mark/],
  ['site/m/manifests/init.pp', 'latin-1', /invalid byte sequence in UTF-8.*Line 1 is not UTF-8/s],
  ['site/m/templates/t.epp', 'latin-1', /invalid byte sequence in UTF-8.*Line 2 is not UTF-8/s],
  ['site/m/templates/t.erb', 'utf-16', /ASCII incompatible encoding.*is UTF-16/s],
])('%s with %s is refused, and the cause is named', (path, form, pattern) => {
  expect(withFile(path, SAVED[form](FILES[path]))).toMatch(pattern);
});

test('a byte order mark hides all but the first key of Hiera data, unless a comment follows it', () => {
  expect(withFile('data/a.yaml', '\ufeffplace: café\nport: 80\n')).toMatch(/byte order mark.*\ncafé none Zoë/s);
  expect(withFile('data/a.yaml', '\ufeff# Data\nplace: café\nport: 80\n')).toBe(CLEAN);
});

describe('metadata.json', () => {
  const path = 'site/m/metadata.json';

  test('may be empty, and without strict may be anything', () => {
    expect([withFile(path, ''), withFile(path, '{}')]).toEqual([CLEAN, CLEAN]);
    expect(withFile(path, '{"name": "a-m",}', { strict: false })).toBe(CLEAN);
  });

  test('must otherwise be complete', () => {
    expect(withFile(path, '{"name": "a-m"}')).toMatch(/Could not find class ::m.*No source module metadata/s);
  });

  test.each([
    ['o::f()', /Unknown function: 'o::f'.*leaves out the module 'o'/s],
    ['plain()', /Unknown function: 'plain'.*leaves out the module 'o'/s],
    ["epp('o/t.epp')", /Could not find template.*leaves out the module 'o'/s],
    ['1 =~ O::Number', /O::Number.*leaves out the module 'o'/s],
  ])('that is faulty takes %s off the path too', (expression, pattern) => {
    const directory = scratch({
      'modules/o/metadata.json': '{"name": "a-o",}',
      'modules/o/functions/f.pp': 'function o::f() { 1 }',
      'modules/o/types/number.pp': 'type O::Number = Integer',
      'modules/o/templates/t.epp': '',
      'modules/o/lib/puppet/functions/plain.rb': 'Puppet::Functions.create_function(:plain) { def plain = 1 }',
    });
    expect(compiled(directory, {}, `notice(${expression})`)).toMatch(pattern);
  });
});

describe('the built-in stdlib', () => {
  const metadata = (name, ...needed) =>
    JSON.stringify({
      ...{ name, version: '1.0.0', author: 'a', license: 'MIT', source: '' },
      dependencies: needed.map((one) => ({ name: one })),
    });
  const picked = (files) => compiled(scratch(files), {}, "notice(pick('answered'))");

  test.each([
    ['loose manifests', { 'manifests/site.pp': '' }],
    ['a Puppetfile that names it', { Puppetfile: "mod 'puppetlabs/stdlib'" }],
    ['a module that needs it', { 'metadata.json': metadata('a-m', 'puppetlabs/stdlib') }],
    ['a dependency', { Puppetfile: "mod 'a/o'", 'modules/o/metadata.json': metadata('a-o', 'puppetlabs-stdlib') }],
    ['fixtures', { 'metadata.json': metadata('a-m'), '.fixtures.yml': 'fixtures:\n  repositories:\n    stdlib: x' }],
  ])('answers for %s', (_, files) => {
    expect(picked(files)).toMatch(/built-in stdlib.*answered/s);
  });

  test.each([
    ['a Puppetfile', { Puppetfile: '# none', 'modules/o/metadata.json': metadata('a-o', 'puppetlabs-stdlib') }],
    ['a module', { 'metadata.json': metadata('a-m') }],
  ])('does not answer for %s without it', (_, files) => {
    expect(picked(files)).toMatch(/Unknown function: 'pick'.*not among this project's modules/s);
  });
});

test.skipIf(process.platform === 'win32')('paths may hold spaces, accents, brackets and links', () => {
  const folder = 'Zoë’s code [2] {a,b} (copy)*';
  const files = Object.entries(FILES).map(([path, text]) => [
    `${folder}/${path.replace('site/m', 'vendor/m-1')}`,
    text,
  ]);
  const root = scratch({
    ...Object.fromEntries(files),
    [`${folder}/environment.conf`]: 'modulepath = sit?',
    [`${folder}/hiera.yaml`]: FILES['hiera.yaml'].replace('path: a.yaml', 'glob: "*.yaml"'),
  });
  mkdirSync(`${root}/${folder}/site`);
  symlinkSync('../vendor/m-1', `${root}/${folder}/site/m`);
  symlinkSync(folder, `${root}/current`);
  expect([compiled(`${root}/${folder}`), compiled(`${root}/current`)]).toEqual([CLEAN, CLEAN]);
});
