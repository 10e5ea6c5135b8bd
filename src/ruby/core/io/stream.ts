// What IO, File and StringIO share: each is a position in a string.
import { isValidText, textFromBytes } from '../../../base/bytes.js';
import {
  asInt,
  asText,
  BINARY,
  MANY,
  type Methods,
  RArray,
  RObject,
  type RProc,
  RString,
  type RValue,
  str,
  symbol,
  takeKeywords,
  toS,
  truthy,
  UTF_8,
  type VM,
} from '../../api.js';
import { linesOf } from '../kernel.js';

export class RStream extends RObject {
  content = new RString('');
  /** In bytes. */
  position = 0;
  lineNumber = 0;
  canRead = true;
  canWrite = true;
  appends = false;
  isBinary = false;
  path: string | undefined = undefined;
  /** Takes what is written, in place of the content. */
  sink: ((text: string) => void) | undefined = undefined;
  private cachedText = '';
  private cachedBytes: Buffer = Buffer.alloc(0);
  /** The content as the last write left it, if that write only appended. */
  private appended = { text: '', size: 0 };

  get bytes(): Buffer {
    if (this.cachedText !== this.content.text) {
      this.cachedText = this.content.text;
      this.cachedBytes = this.content.bytes();
    }
    return this.cachedBytes;
  }

  get size(): number {
    return this.appended.text === this.content.text ? this.appended.size : this.bytes.length;
  }

  get isClosed(): boolean {
    return !this.canRead && !this.canWrite;
  }

  /** Takes a mode such as `r+b`. */
  setMode(vm: VM, mode: string): void {
    const [access, ...encodings] = mode.split(':');
    if (!/^[rwa][bt+x]*$/.test(access)) throw vm.error('ArgumentError', `invalid access mode ${mode}`);
    if (encodings.some((name) => !/^((bom\|)?utf-8|binary|ascii-8bit|us-ascii)$/i.test(name)))
      throw vm.unsupported(`file mode ${mode}`);
    this.canRead = access[0] === 'r' || access.includes('+');
    this.canWrite = access[0] !== 'r' || access.includes('+');
    this.appends = access[0] === 'a';
    this.isBinary = encodings.length > 0 ? /^(binary|ascii-8bit)$/i.test(encodings[0]) : access.includes('b');
  }

  take(vm: VM, count: number, asBytes = this.isBinary): RString {
    this.assertOpen(vm, this.canRead, 'reading');
    const taken = this.bytes.subarray(this.position, this.position + count);
    this.position += taken.length;
    return RString.fromBytes(taken, asBytes ? BINARY : this.content.encoding);
  }

  write(vm: VM, added: RString): number {
    this.assertOpen(vm, this.canWrite, 'writing');
    const bytes = added.bytes();
    if (this.sink) {
      this.sink(added.text);
      return bytes.length;
    }
    const { content, size } = this;
    const at = this.appends ? size : this.position;
    vm.checkSize(at + bytes.length, at + bytes.length - size);
    if (at === size && (content.encoding !== UTF_8 || isValidText(added.text))) {
      // Text that is built by many small writes is not copied at each.
      content.modify(vm);
      content.text += content.encoding === UTF_8 ? added.text : RString.fromBytes(bytes).text;
      this.appended = { text: content.text, size: size + bytes.length };
    } else {
      const [old, padding] = [this.bytes, Buffer.alloc(Math.max(0, at - size))];
      this.replace(vm, Buffer.concat([old.subarray(0, at), padding, bytes, old.subarray(at + bytes.length)]));
    }
    this.position = at + bytes.length;
    return bytes.length;
  }

  replace(vm: VM, bytes: Buffer): void {
    const { content } = this;
    content.modify(vm);
    content.text = content.encoding === UTF_8 ? textFromBytes(bytes) : RString.fromBytes(bytes).text;
    this.cachedText = content.text;
    this.cachedBytes = bytes;
  }

  close(): null {
    this.canRead = false;
    this.canWrite = false;
    return null;
  }

  private assertOpen(vm: VM, isOpen: boolean, purpose: string): void {
    if (isOpen) return;
    throw vm.error('IOError', this.isClosed && vm.isA(this, 'IO') ? 'closed stream' : `not opened for ${purpose}`);
  }
}

/** Reads the arguments of `gets`, and gives a function that reads one line by them. */
function lineReader(vm: VM, self: RStream, args: RValue[]): () => RString | null {
  const chomps = truthy(takeKeywords(vm, args)?.option('chomp'));
  const limit = typeof args.at(-1) === 'number' ? (args.pop() as number) : MANY;
  const given = args[0] === undefined ? '\n' : args[0] === null ? null : asText(vm, args[0]);
  const separator = given === '' ? '\n\n' : given;
  const skipBlankLines = (): void => {
    while (given === '' && self.bytes[self.position] === 10) self.position++;
  };
  return () => {
    skipBlankLines();
    const found = separator === null ? -1 : self.bytes.indexOf(separator, self.position);
    const length = found < 0 ? MANY : found + Buffer.byteLength(separator as string) - self.position;
    const line = self.take(vm, Math.min(length, limit > 0 ? limit : MANY));
    if (line.text === '') return null;
    skipBlankLines();
    self.lineNumber++;
    if (chomps && separator && line.text.endsWith(separator)) {
      line.text = line.text.slice(0, separator === '\n' && line.text.endsWith('\r\n') ? -2 : -separator.length);
    }
    return line;
  };
}

function drain(next: () => RValue, visit: (item: RValue) => unknown): void {
  for (let item = next(); item !== null; item = next()) visit(item);
}

function eachBy(
  name: string,
  reader: (vm: VM, self: RStream, args: RValue[]) => () => RValue,
): Methods<RStream>[string] {
  return [
    0,
    3,
    (vm, self, args, block) => {
      if (!block) return vm.send(self, 'enum_for', [symbol(name), ...args]);
      drain(reader(vm, self, args), (item) => block.call1(item));
      return self;
    },
  ];
}

function readByte(vm: VM, self: RStream): number | null {
  return self.take(vm, 1, true).bytes()[0] ?? null;
}

function readCharacter(vm: VM, self: RStream): RString | null {
  const [first] = textFromBytes(self.bytes.subarray(self.position, self.position + 4));
  return first === undefined ? null : self.take(vm, self.isBinary ? 1 : str(first).bytes().length);
}

function orEnd(vm: VM, value: RValue): RValue {
  if (value === null) throw vm.error('EOFError', 'end of file reached');
  return value;
}

function read(vm: VM, self: RStream, [length = null, buffer]: RValue[]): RValue {
  const count = length === null ? MANY : asInt(vm, length);
  if (count < 0) throw vm.error('ArgumentError', `negative length ${count} given`);
  const taken = self.take(vm, count, length !== null || self.isBinary);
  const result = buffer ? vm.send(buffer, 'replace', [taken]) : taken;
  return length !== null && count > 0 && taken.text === '' ? null : result;
}

function seek(vm: VM, self: RStream, [offset, whence = 0]: RValue[]): number {
  const from =
    whence === 1 || whence === symbol('CUR')
      ? self.position
      : whence === 2 || whence === symbol('END')
        ? self.bytes.length
        : 0;
  const position = from + asInt(vm, offset);
  if (position < 0) throw vm.error('Errno::EINVAL', 'Invalid argument');
  self.position = position;
  return 0;
}

/** Gives the stream, or runs the block on it and closes it. */
export function using(vm: VM, stream: RValue, block: RProc | undefined): RValue {
  if (!block) return stream;
  try {
    return block.call1(stream);
  } finally {
    vm.send(stream, 'close');
  }
}

function writing(vm: VM, self: RStream, text: string): null {
  vm.send(self, 'write', [str(text)]);
  return null;
}

export const streamMethods: Methods<RStream> = {
  read: [0, 2, read],
  'readpartial sysread': [1, 2, (vm, self, args) => orEnd(vm, read(vm, self, args))],
  gets: [0, 3, (vm, self, args) => lineReader(vm, self, args)()],
  readline: [0, 3, (vm, self, args) => orEnd(vm, lineReader(vm, self, args)())],
  readlines: [
    0,
    3,
    (vm, self, args) => {
      const lines = new RArray();
      drain(lineReader(vm, self, args), (line) => lines.items.push(line));
      return lines;
    },
  ],
  'each each_line': eachBy('each_line', lineReader),
  each_char: eachBy('each_char', (vm, self) => () => readCharacter(vm, self)),
  each_byte: eachBy('each_byte', (vm, self) => () => readByte(vm, self)),
  getc: [0, 0, readCharacter],
  getbyte: [0, 0, readByte],
  readchar: [0, 0, (vm, self) => orEnd(vm, readCharacter(vm, self))],
  readbyte: [0, 0, (vm, self) => orEnd(vm, readByte(vm, self))],
  'eof? eof': [0, 0, (_vm, self) => self.position >= self.bytes.length],
  'write syswrite': [
    0,
    MANY,
    (vm, self, args) => args.reduce<number>((sum, arg) => sum + self.write(vm, str(toS(vm, arg))), 0),
  ],
  '<<': [1, 1, (vm, self, args) => writing(vm, self, toS(vm, args[0])) ?? self],
  puts: [0, MANY, (vm, self, args) => writing(vm, self, linesOf(vm, args))],
  print: [0, MANY, (vm, self, args) => writing(vm, self, args.map((arg) => toS(vm, arg)).join(''))],
  printf: [1, MANY, (vm, self, args) => writing(vm, self, toS(vm, vm.send(vm.main, 'sprintf', args)))],
  'pos tell': [0, 0, (_vm, self) => self.position],
  'seek pos=': [1, 2, seek],
  rewind: [
    0,
    0,
    (vm, self) => {
      self.lineNumber = 0;
      return seek(vm, self, [0]);
    },
  ],
  lineno: [0, 0, (_vm, self) => self.lineNumber],
  size: [0, 0, (_vm, self) => self.size],
  truncate: [
    1,
    1,
    (vm, self, [length]) => {
      vm.checkSize(asInt(vm, length));
      self.replace(vm, Buffer.concat([self.bytes], Math.max(0, asInt(vm, length))));
      return 0;
    },
  ],
  close: [0, 0, (_vm, self) => self.close()],
  close_read: [
    0,
    0,
    (_vm, self) => {
      self.canRead = false;
      return null;
    },
  ],
  close_write: [
    0,
    0,
    (_vm, self) => {
      self.canWrite = false;
      return null;
    },
  ],
  'closed?': [0, 0, (_vm, self) => self.isClosed],
  binmode: [0, 0, (_vm, self) => Object.assign(self, { isBinary: true })],
  flush: [0, 0, (_vm, self) => self],
  fsync: [0, 0, () => 0],
  sync: [0, 0, () => true],
  'sync=': [1, 1, (_vm, _self, [value]) => value],
  'tty? isatty': [0, 0, () => false],
  external_encoding: [0, 0, (vm, self) => vm.constant(`Encoding::${self.isBinary ? 'BINARY' : 'UTF_8'}`)],
  set_encoding: [
    1,
    3,
    (vm, self, [encoding]) => {
      const name = toS(vm, encoding);
      if (!/^(utf-8|binary|ascii-8bit)$/i.test(name)) throw vm.unsupported(`streams in ${name}`);
      return Object.assign(self, { isBinary: !/^utf/i.test(name) });
    },
  ],
};
