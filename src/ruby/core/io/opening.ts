import { isUtf16Or32 } from '../../../base/saved-as.js';
import { isAscii } from '../../../text/encodings.js';
import { asInt, asText, type RValue, str, takeKeywords, toS, truthy, type VM } from '../../api.js';
import { systemError } from '../errno.js';
import { refuseOtherOptions } from '../options.js';
import { diskOf } from './disk.js';
import { asPath } from './paths.js';
import type { RStream } from './stream.js';

export const FLAGS = {
  RDONLY: 0,
  WRONLY: 1,
  RDWR: 2,
  CREAT: 64,
  EXCL: 128,
  TRUNC: 512,
  APPEND: 1024,
  NONBLOCK: 2048,
  BINARY: 0,
};

const OPTIONS = ['mode', 'perm', 'encoding', 'external_encoding', 'binmode', 'chomp'];

function accessOf(flags: number): string {
  if ((flags & 3) === FLAGS.RDONLY) return 'r';
  return (flags & FLAGS.APPEND ? 'a' : 'w') + (flags & FLAGS.RDWR ? '+' : '');
}

function flagsOf(access: string): number {
  return (
    (access[0] === 'r' ? 0 : FLAGS.CREAT) |
    (access[0] === 'w' ? FLAGS.TRUNC : 0) |
    (/^\w*x/.test(access) ? FLAGS.EXCL : 0)
  );
}

/** Takes the arguments of `File.new`. */
export function openFile(vm: VM, self: RStream, args: RValue[], usualMode = 'r'): RStream {
  const options = takeKeywords(vm, args);
  refuseOtherOptions(vm, options, OPTIONS, 'a file');
  const path = asPath(vm, args[0]);
  const given = args[1] ?? options?.option('mode') ?? str(usualMode);
  const access = typeof given === 'number' ? accessOf(given) : asText(vm, given);
  const flags = typeof given === 'number' ? given : flagsOf(access);
  const encoding = options?.option('encoding') ?? options?.option('external_encoding');
  const mode = encoding ? `${access}:${toS(vm, encoding)}` : access;
  self.setMode(vm, mode);
  if (truthy(options?.option('binmode')) && !mode.includes(':')) self.isBinary = true;
  const disk = diskOf(vm);
  if (!(flags & FLAGS.CREAT)) disk.existing(path, 'rb_sysopen');
  else if (flags & FLAGS.EXCL && disk.kind(path)) throw systemError(vm, 'EEXIST', path, 'rb_sysopen');
  const permissions = asInt(vm, args[2] ?? options?.option('perm') ?? 0o666) & 0o755;
  const changes = self.canWrite || flags & FLAGS.CREAT;
  self.content = changes ? disk.open(path, (flags & FLAGS.TRUNC) !== 0, permissions) : disk.read(path);
  const { text } = self.content;
  // Ruby would change the line ends, or give text that is broken.
  if ((/^[^:]*t/.test(mode) && text.includes('\r')) || (/:us-ascii/i.test(mode) && !isAscii(text))) {
    throw vm.unsupported(`file mode ${mode} for the content of ${path}`);
  }
  if (/bom\|/i.test(mode)) {
    if (isUtf16Or32(text)) throw vm.unsupported(`file mode ${mode} for ${path}, which is UTF-16 or UTF-32`);
    if (text.startsWith('\ufeff')) self.position = 3;
  }
  self.path = path;
  return self;
}
