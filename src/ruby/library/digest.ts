import { bytesFromText } from '../../base/bytes.js';
import { digestText } from '../../base/digest.js';
import {
  asInt,
  asString,
  type Library,
  MANY,
  type Methods,
  type ModuleDefinition,
  type NativeMethod,
  type RClass,
  RObject,
  RString,
  type RValue,
  str,
  toS,
  tryString,
  type VM,
} from '../api.js';
import { bytesOf } from '../core/string/bytes.js';
import { ascii } from '../core/string/text.js';

/** Holds its input until it is asked, so that it can be copied and asked again. */
export class DigestState extends RObject {
  /** As a string holds bytes. */
  input = '';

  constructor(public algorithm: string) {
    super();
  }

  get blockLength(): number {
    return /^sha(384|512)/.test(this.algorithm) ? 128 : 64;
  }

  finish(): Buffer {
    return Buffer.from(digestText(this.algorithm, bytesFromText(this.input), 'binary'), 'binary');
  }
}

/** `digest`, `hexdigest` and `base64digest`, from one way to get the bytes. */
export function inEachEncoding<Self>(
  [least, most]: readonly [number, number],
  compute: (vm: VM, self: Self, args: RValue[]) => Buffer,
  suffix = '',
): Methods<Self> {
  const method = (encode: (bytes: Buffer) => RString): NativeMethod<Self> => [
    least,
    most,
    (vm, self, args) => encode(compute(vm, self, args)),
  ];
  return {
    [`digest${suffix}`]: method((bytes) => RString.fromBytes(bytes)),
    [`hexdigest${suffix}`]: method((bytes) => ascii(bytes.toString('hex'))),
    [`base64digest${suffix}`]: method((bytes) => ascii(bytes.toString('base64'))),
  };
}

function update(vm: VM, self: DigestState, data: RValue): DigestState {
  self.input += asString(vm, data).text;
  return self;
}

function reset(self: DigestState): DigestState {
  self.input = '';
  return self;
}

function finishAndReset(self: DigestState): Buffer {
  const bytes = self.finish();
  reset(self);
  return bytes;
}

const hex = (self: DigestState): string => self.finish().toString('hex');

export const STREAM_METHODS: readonly Methods<DigestState>[] = [
  inEachEncoding([0, 1], (vm, self, [data]) =>
    data === undefined ? self.finish() : finishAndReset(update(vm, reset(self), data)),
  ),
  {
    'update <<': [1, 1, (vm, self, [data]) => update(vm, self, data)],
    reset: [0, 0, (_, self) => reset(self)],
    to_s: [0, 0, (_, self) => ascii(hex(self))],
    '==': [
      1,
      1,
      (vm, self, [other]) => hex(self) === (other instanceof DigestState ? hex(other) : tryString(vm, other)?.text),
    ],
  },
];

const INSTANCE_METHODS: readonly Methods<DigestState>[] = [
  ...STREAM_METHODS,
  inEachEncoding([0, 0], (_, self) => finishAndReset(self), '!'),
  {
    new: [0, 0, (_, self) => reset(self.copy())],
    file: [1, 1, (vm, self, [path]) => update(vm, self, vm.send(vm.constant('File'), 'binread', [path]))],
    'digest_length length size': [0, 0, (_, self) => self.finish().length],
    block_length: [0, 0, (_, self) => self.blockLength],
    inspect: [0, 0, (vm, self) => str(`#<${vm.className(self)}: ${hex(self)}>`)],
  },
];

const CLASS_METHODS: readonly Methods<RClass>[] = [
  inEachEncoding([1, MANY], (vm, klass, [data, ...rest]) =>
    update(vm, vm.instantiate(klass, rest) as DigestState, data).finish(),
  ),
  { file: [1, MANY, (vm, klass, [path, ...rest]) => vm.send(vm.instantiate(klass, rest), 'file', [path])] },
];

function algorithm(name: string): ModuleDefinition {
  return { superclass: 'Digest::Base', allocate: () => new DigestState(name) };
}

function chooseLength(vm: VM, self: DigestState, [length = 256]: RValue[]): RValue {
  const bits = asInt(vm, length);
  if (![256, 384, 512].includes(bits)) throw vm.error('ArgumentError', `unsupported bit length: ${bits}`);
  self.algorithm = `sha${bits}`;
  return null;
}

export const digestLibrary: Library = {
  definitions: {
    Digest: {
      functions: { hexencode: [1, 1, (vm, _, [data]) => ascii(bytesOf(vm, data).toString('hex'))] },
      statics: {
        const_missing: [
          1,
          1,
          (vm, _, [constant]) => {
            const name = toS(vm, constant);
            throw vm.error('LoadError', `library not found for class Digest::${name} -- digest/${name.toLowerCase()}`);
          },
        ],
      },
    },
    'Digest::Instance': { methods: INSTANCE_METHODS },
    'Digest::Class': { superclass: 'Object', includes: ['Digest::Instance'], statics: CLASS_METHODS, allocate: null },
    'Digest::Base': { superclass: 'Digest::Class' },
    'Digest::MD5': algorithm('md5'),
    'Digest::RMD160': algorithm('ripemd160'),
    'Digest::SHA1': algorithm('sha1'),
    'Digest::SHA256': algorithm('sha256'),
    'Digest::SHA384': algorithm('sha384'),
    'Digest::SHA512': algorithm('sha512'),
    'Digest::SHA2': {
      superclass: 'Digest::Class',
      allocate: () => new DigestState('sha256'),
      methods: {
        initialize: [0, 1, chooseLength],
        inspect: [0, 0, (_, self: DigestState) => str(`#<Digest::SHA2:${self.algorithm.slice(3)} ${hex(self)}>`)],
      },
    },
    Kernel: {
      privateMethods: {
        Digest: [1, 1, (vm, _, [name]) => vm.constant(`Digest::${toS(vm, name)}`)],
      },
    },
  },
};
