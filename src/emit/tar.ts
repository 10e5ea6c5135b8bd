// A POSIX tar archive whose bytes depend on nothing but the entries and one time.
import { bytesFromText } from '../base/bytes.js';
import type { Entry } from './entries.js';
import { hasPrivateDigests, MANIFEST_PATH } from './manifest.js';
import { FILE_MODE, SET_ID_BITS } from './modes.js';
import type { Plan } from './plan.js';

const BLOCK = 512;
const TYPE_FLAGS = { file: '0', link: '2', directory: '5', extension: 'x' } as const;
const LARGEST_ID = 0o7777777;

type Member = Pick<Entry, 'path' | 'mode' | 'owner' | 'group' | 'uid' | 'gid' | 'content' | 'target'> & {
  readonly kind: keyof typeof TYPE_FLAGS;
};

const ROOT_FILE = {
  kind: 'file',
  mode: FILE_MODE,
  owner: 'root',
  group: 'root',
  uid: 0,
  gid: 0,
  target: undefined,
} as const;

/** Unpacked over an image, it would wipe the real file: the catalog only edits that, or writes it only where it is missing. */
export function isWithheld({ onMachine }: Plan, { kind, partial, resources }: Entry): boolean {
  const yields = /^(false|no)$/.test(String(resources[0]?.parameters.get('replace')));
  return !onMachine && kind !== 'directory' && (partial || yields);
}

/**
 * One tree's members, below `folder`. Without a base, undeclared folders are left out,
 * so that unpacking over an image changes neither the mode of /tmp nor a link such as /lib.
 */
export function tarMembers(plan: Plan, manifest: string, seconds: number, folder = ''): Buffer {
  const isKnown = ({ kind, resources }: Entry): boolean =>
    !!plan.onMachine || kind !== 'directory' || resources.length > 0;
  const members: Member[] = [
    {
      ...ROOT_FILE,
      mode: hasPrivateDigests(plan.entries) ? 0o600 : FILE_MODE,
      path: MANIFEST_PATH,
      content: Buffer.from(manifest),
    },
    ...[...plan.entries.values()].filter((entry) => isKnown(entry) && !isWithheld(plan, entry)),
  ];
  return Buffer.concat(
    members.flatMap((member) => blocksOf(member, `${folder}${member.path}`.replace(/^\//, ''), seconds)),
  );
}

export function tarArchive(parts: readonly Uint8Array[]): Buffer {
  return Buffer.concat([...parts, Buffer.alloc(2 * BLOCK)]);
}

function blocksOf(member: Member, path: string, seconds: number): Buffer[] {
  const { kind, content, uid = 0, gid = 0 } = member;
  const header = Buffer.alloc(BLOCK);
  const overflow: Buffer[] = [];
  const setText = (field: string, at: number, width: number, text: string): void => {
    const bytes = bytesFromText(text);
    bytes.copy(header, at, 0, width - 1);
    if (bytes.length >= width) overflow.push(extensionRecord(field, bytes));
  };
  const setNumber = (at: number, width: number, value: number): void => {
    header.write(value.toString(8).padStart(width - 1, '0'), at);
  };
  const setId = (field: string, at: number, id: number): void => {
    setNumber(at, 8, id > LARGEST_ID ? 0 : id);
    if (id > LARGEST_ID) overflow.push(extensionRecord(field, Buffer.from(String(id))));
  };
  const nameOf = (owner: string): string => (/^\d+$/.test(owner) ? '' : owner);
  // An owner with no known number may unpack as root, and must not then be setuid.
  const mayFallToRoot = kind === 'file' && (member.uid === undefined || member.gid === undefined);
  setText('path', 0, 100, kind === 'directory' ? `${path}/` : path);
  setNumber(100, 8, mayFallToRoot ? member.mode & ~SET_ID_BITS : member.mode);
  setId('uid', 108, uid);
  setId('gid', 116, gid);
  setNumber(124, 12, content.length);
  setNumber(136, 12, seconds);
  header.write(`        ${TYPE_FLAGS[kind]}`, 148);
  setText('linkpath', 157, 100, member.target ?? '');
  header.write('ustar\u000000', 257);
  setText('uname', 265, 32, nameOf(member.owner));
  setText('gname', 297, 32, nameOf(member.group));
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
  const blocks = [header, content, Buffer.alloc(-content.length & (BLOCK - 1))];
  if (overflow.length === 0) return blocks;
  const extension: Member = { ...ROOT_FILE, kind: 'extension', path, content: Buffer.concat(overflow) };
  return [...blocksOf(extension, 'PaxHeader', seconds), ...blocks];
}

/** A record starts with its own length, digits included. */
function extensionRecord(field: string, value: Buffer): Buffer {
  const rest = field.length + value.length + 3;
  const length = rest + String(rest + String(rest).length).length;
  return Buffer.concat([Buffer.from(`${length} ${field}=`), value, Buffer.from('\n')]);
}
