// The server's users and groups. Root owns the process and every file here, and the others need a copy of the server's lists.
import { type Definitions, type Methods, type NativeMethod, RArray, str, toS, type VM } from '../../ruby/index.js';
import { type Handle, handle } from '../bridge/wrappers.js';
import { PARTIAL } from './partial.js';

/** The fields of a line in /etc/passwd or /etc/group. */
type Entry = readonly string[];

const KINDS = {
  user: { className: 'Etc::Passwd', path: '/etc/passwd', root: 'root:x:0:0:root:/root:/bin/bash' },
  group: { className: 'Etc::Group', path: '/etc/group', root: 'root:x:0:' },
};

function givenList({ host: { files } }: VM, path: string): string | undefined {
  return files.isReadable(path) ? files.readText(path) : undefined;
}

function finder(kind: keyof typeof KINDS, by: 'name' | 'number'): NativeMethod {
  const { className, path, root } = KINDS[kind];
  return [
    by === 'name' ? 1 : 0,
    1,
    (vm, _self, [key = 0]) => {
      const wanted = toS(vm, key);
      const list = givenList(vm, path);
      const entries = (list ?? root).split('\n').map((line) => line.split(':'));
      const entry = entries.find((fields) => fields.length >= 4 && fields[by === 'name' ? 0 : 2] === wanted);
      if (entry) return handle(vm, className, entry);
      if (list !== undefined) throw vm.error('ArgumentError', `can't find ${kind} for ${wanted}`);
      const error = vm.unsupported(`${className} for ${wanted}, which depends on the server`);
      error.hint = `Give a copy of the server's list with --path-map ${path}=FILE.`;
      throw error;
    },
  ];
}

type Field = Methods<Handle<Entry>>[string];
const text = (index: number): Field => [0, 0, (_vm, { target }) => str(target[index] ?? '')];
const number = (index: number): Field => [0, 0, (_vm, { target }) => Number.parseInt(target[index], 10) || 0];
const members: Field = [
  0,
  0,
  (_vm, { target }) => new RArray((target[3].match(/[^,]+/g) ?? []).map((name) => str(name))),
];

export const ACCOUNT_CLASSES: Definitions = {
  Etc: {
    statics: {
      getpwnam: finder('user', 'name'),
      getpwuid: finder('user', 'number'),
      getgrnam: finder('group', 'name'),
      getgrgid: finder('group', 'number'),
    },
  },
  'Etc::Passwd': {
    ...PARTIAL,
    methods: {
      name: text(0),
      passwd: text(1),
      uid: number(2),
      gid: number(3),
      gecos: text(4),
      dir: text(5),
      shell: text(6),
    },
  },
  'Etc::Group': { ...PARTIAL, methods: { name: text(0), passwd: text(1), gid: number(2), mem: members } },
};
