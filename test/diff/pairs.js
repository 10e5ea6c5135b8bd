// Small repositories, and small changes to them. All their paths are below one root, so that an agent can apply them.
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';

const pick = (...choices) => fc.constantFrom(...choices);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const quoted = (...texts) => pick(...texts.map((text) => JSON.stringify(text)));
const TEXT = quoted('a=1\n', 'a=1\nb=2\n', 'b=2\n', '');
const PATH = quoted('@/f1', '@/f2', '@/d', '@/d/a', '@/d/sub');
const SOURCES = ['one', 'two', 'tree', 'other', 'link'].map((name) => `puppet:///modules/m/${name}`);
const SOURCE = fc.oneof(
  quoted(...SOURCES),
  fc.array(quoted(...SOURCES, 'puppet:///modules/m/none'), { minLength: 1, maxLength: 2 }).map((list) => `[${list}]`),
);
const ANY_FILE = {
  mode: maybe(quoted('0600', '0755')),
  noop: maybe(pick('false', 'false', 'true')),
  force: maybe(pick('true')),
  replace: maybe(pick('true', 'true', 'false')),
};
const RECURSING = {
  recurse: maybe(pick('true', 'true', 'remote')),
  purge: maybe(pick('true')),
  ignore: maybe(pick('"a"', '["a"]', '"b"')),
  recurselimit: maybe(pick('1', '2')),
};

/** A type, and the values that each of its parameters may have. */
const KINDS = [
  ['file', { path: PATH, content: TEXT, ...ANY_FILE }],
  [
    'file',
    {
      path: PATH,
      ensure: pick('absent', 'directory', 'file', 'present'),
      ...ANY_FILE,
      recurse: maybe(pick('true')),
      purge: maybe(pick('true')),
    },
  ],
  ['file', { path: PATH, ensure: pick('link'), target: PATH }],
  [
    'file',
    {
      path: PATH,
      source: SOURCE,
      ...ANY_FILE,
      ...RECURSING,
      links: maybe(pick('follow', 'manage')),
      sourceselect: maybe(pick('all')),
      source_permissions: maybe(pick('use')),
    },
  ],
  ['file', { path: PATH, source: PATH }],
  ['file_line', { path: PATH, line: quoted('a=1', 'a=2', 'b=3'), match: maybe(quoted('^a=', '^b=')) }],
  ['concat_file', { path: quoted('@/joined', '@/f2') }],
  ['concat_fragment', { target: quoted('@/joined'), content: TEXT, order: quoted('1', '2') }],
  ['concat_fragment', { target: quoted('@/joined'), source: quoted(...SOURCES.slice(0, 2)), order: quoted('1', '2') }],
  [
    'host',
    {
      name: quoted('h1', 'h2'),
      ip: quoted('192.0.2.1', '192.0.2.2'),
      target: quoted('@/hosts', '@/f1'),
      host_aliases: maybe(pick('"x"', '["x"]', '["x", "y"]')),
    },
  ],
];

const RESOURCE = fc.integer({ min: 0, max: KINDS.length - 1 }).chain((kind) =>
  fc.record({
    kind: fc.constant(kind),
    parameters: fc.record(KINDS[kind][1]),
    after: maybe(maybe(fc.nat(5))),
    isWrapped: fc.boolean(),
  }),
);
const SERVED = fc.record({
  one: pick('1\n', 'a=1\n'),
  two: pick('2\n', { text: '2\n', mode: 0o755 }),
  link: pick({ target: 'one' }, { target: 'two' }),
  'tree/a': pick('a\n', { text: 'a\n', mode: 0o755 }, { target: '../one' }),
  'tree/sub/b': pick('b\n', 'c\n'),
  'tree/empty': pick({ folder: true }, undefined),
  'other/a': pick('other\n', 'a\n'),
  'other/b': pick('b\n', undefined),
});

/** Takes one thing of `donor` into a copy of `base`. */
function changed(base, donor, how, [one, other]) {
  const resources = base.resources.map((resource) => ({ ...resource }));
  const [here, there] = [one % resources.length, other % resources.length];
  const name = Object.keys(base.served)[one % Object.keys(base.served).length];
  const twin = donor.resources.find(({ kind }) => kind === resources[here].kind) ?? resources[here];
  const parameter = Object.keys(twin.parameters)[other % Object.keys(twin.parameters).length];
  if (how === 'serve') return { resources, served: { ...base.served, [name]: donor.served[name] } };
  if (how === 'swap') [resources[here], resources[there]] = [resources[there], resources[here]];
  else if (how === 'set')
    resources[here].parameters = { ...resources[here].parameters, [parameter]: twin.parameters[parameter] };
  else if (how === 'wrap') resources[here].isWrapped = !resources[here].isWrapped;
  else if (how === 'relate') resources[here].after = resources[here].after === undefined ? there : undefined;
  else resources.splice(here, 1);
  return { ...base, resources };
}

const repository = (minLength, maxLength) =>
  fc.record({
    resources: fc
      .uniqueArray(RESOURCE, {
        minLength,
        maxLength,
        selector: ({ kind, parameters }) =>
          /file$|host/.test(KINDS[kind][0]) ? (parameters.path ?? parameters.name) : {},
      })
      .map((resources) => resources.map((resource, id) => ({ ...resource, id }))),
    served: SERVED,
  });

export const PAIRS = fc
  .tuple(
    repository(3, 7),
    repository(8, 10),
    pick('serve', 'serve', 'swap', 'swap', 'swap', 'set', 'set', 'wrap', 'relate', 'drop'),
    fc.tuple(fc.nat(99), fc.nat(99)),
  )
  .map(([base, donor, how, places]) => [base, changed(base, donor, how, places)]);

/** `root` stands before every path. */
export function manifestOf({ resources }, root) {
  const typeOf = ({ kind }) => KINDS[kind][0];
  return resources
    .map((resource) => {
      const first = resources.find(({ id }) => id === resource.after && id < resource.id);
      const given = {
        ...resource.parameters,
        require: first && `${typeOf(first).replace(/^./, (letter) => letter.toUpperCase())}["@/r${first.id}"]`,
      };
      const parameters = Object.entries(given).flatMap(([name, value]) =>
        value === undefined ? [] : `${name} => ${value}`,
      );
      const declaration = `${typeOf(resource)} { "@/r${resource.id}": ${parameters.join(', ')} }`;
      return resource.isWrapped ? `class c${resource.id} { ${declaration} } include c${resource.id}` : declaration;
    })
    .join('\n')
    .replaceAll('@', root);
}

export function writeServed({ served }, folder) {
  for (const [name, what] of Object.entries(served)) {
    const path = `${folder}/${name}`;
    mkdirSync(what?.folder ? path : dirname(path), { recursive: true });
    if (what?.target) symlinkSync(what.target, path);
    else if (what !== undefined && !what.folder) writeFileSync(path, what.text ?? what);
    if (what?.mode) chmodSync(path, what.mode);
  }
}
