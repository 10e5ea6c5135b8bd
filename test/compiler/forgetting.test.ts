import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { catalogToJson } from '../../src/catalog/json.js';
import { DISK } from '../../src/system/disk.js';
import { openProject, realMachine } from '../../src/system/machine.js';

/** The versions of each file. The first is where a history starts, undefined is a missing file, and `->` is a link. */
const VERSIONS = {
  'environment.conf': [undefined, 'modulepath = site:modules'],
  'manifests/site.pp': ['include base, linked', 'type Own = Integer include base notice(1 =~ Own)'],
  'manifests/more/z.pp': [undefined, '@@notify { "${clientcert} ${role}": } Notify <<| |>>'],
  'hiera.yaml': [
    'version: 5\nhierarchy: [{name: a, glob: "extra/*.yaml"}, {name: b, path: common.yaml}]',
    'version: 5',
  ],
  'data/common.yaml': ['base::size: 2', 'base::size: 1', 'base::size: ['],
  'data/extra/a.yaml': [undefined, 'base::size: 0'],
  'modules/base/manifests/init.pp': [
    "class base (Base::Sizes $size) { notify { 'n': message => [base::name(), short(), template('base/t.erb'), $size =~ Base::Size] } gadget { 'g': colour => 1 } }",
    'class base (Base::Size $size) { base::thing { a: } }',
  ],
  'modules/base/manifests/thing.pp': ['define base::thing (Base::Size $n = 2) {}', undefined],
  'modules/base/types/sizes.pp': ['type Base::Sizes = Optional[Base::Size]', 'type Base::Sizes = Any'],
  'modules/base/types/size.pp': ['type Base::Size = Integer', 'type Base::Size = Integer[0, 1]', undefined],
  'modules/base/functions/name.pp': ["function base::name() { 'a' }", 'function base::name() >> Base::Size { 2 }'],
  'modules/base/lib/puppet/functions/short.rb': ['a', 'b'].map(
    (text) => `Puppet::Functions.create_function(:short) { def short() = '${text}' }`,
  ),
  'modules/a/lib/puppet/functions/short.rb': [
    undefined,
    "Puppet::Functions.create_function(:short) { def short() = 'c' }",
  ],
  'modules/base/lib/puppet/type/gadget.rb': ['colour', 'color'].map(
    (name) => `Puppet::Type.newtype(:gadget) { newparam(:name); newparam(:${name}) }`,
  ),
  'modules/base/templates/t.erb': ['<%= @role %>', '-> ../../../shared/t.erb'],
  'shared/t.erb': ['one', 'two', undefined],
  'modules/linked': ['-> ../shared/one', '-> ../shared/two'],
  'shared/one/manifests/init.pp': ['class linked { notify { one: } }', 'class linked { notify { uno: } }', undefined],
  'shared/two/manifests/init.pp': ['class linked { notify { two: } }'],
  'site/linked/manifests/init.pp': [undefined, 'class linked { notify { site: } }'],
  'facts/a.json': ['{"role": "web"}', '{"role": "db"}'],
  'facts/b.json': ['{"role": "web"}', '{"role": "db"}', undefined],
};

function startOnDisk(machine = realMachine()) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pupc-forget-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (name, text) => {
    const path = join(root, name);
    rmSync(path, { force: true });
    if (text !== undefined) mkdirSync(dirname(path), { recursive: true });
    if (text?.startsWith('-> ')) symlinkSync(text.slice(3), path);
    else if (text !== undefined) writeFileSync(path, text);
    return path;
  };
  for (const [name, [first]] of Object.entries(VERSIONS)) write(name, first);
  return { write, open: () => openProject({ directory: root, inventory: `${root}/facts` }, machine) };
}

function resultOf(project) {
  const { error, catalog, logs } = project.compile(project.requestFor({ node: 'a' }));
  return [error?.message ?? catalogToJson(catalog), logs];
}

test('a project that is told of each edit gives what a fresh one gives', { timeout: 120_000 }, () => {
  const edit = fc.constantFrom(...Object.entries(VERSIONS).flatMap(([name, all]) => all.map((text) => [name, text])));
  const property = fc.property(fc.array(edit, { minLength: 8, maxLength: 8 }), (edits) => {
    const { write, open } = startOnDisk();
    const project = open();
    expect(resultOf(project)[0]).toContain('"Gadget"');
    for (const [name, text] of edits) {
      project.forget([write(name, text)]);
      expect(resultOf(project)).toEqual(resultOf(open()));
    }
  });
  fc.assert(property, { seed: 3, numRuns: 12 });
});

test('it reads again only the file that changed', () => {
  const read = [];
  const { write, open } = startOnDisk(realMachine({ ...DISK, read: (path) => read.push(path) && DISK.read(path) }));
  const project = open();
  const { environment } = project;
  resultOf(project);
  read.length = 0;
  const path = write('modules/base/types/size.pp', 'type Base::Size = Integer[0, 1]');
  project.forget([path]);
  expect(resultOf(project)[0]).toMatch(/parameter 'size' expects/);
  expect([read, project.environment === environment]).toEqual([[path], true]);
});
