import { isAscii } from '../../../text/encodings.js';
import { dumpString, inspectString, withByteEscapes } from '../../../text/inspect.js';
import { type Methods, RString, str, UTF_8, type VM } from '../../api.js';
import { like } from './text.js';

const NAMED_CODES: Readonly<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  f: '\f',
  v: '\v',
  b: '\b',
  a: '\x07',
  e: '\x1b',
};

function undump(vm: VM, { text, encoding }: RString): RString {
  if (!isAscii(text)) throw vm.error('RuntimeError', 'non-ASCII character detected');
  const body = /^"((?:[^"\\]|\\.)*)"$/s.exec(text)?.[1];
  if (body === undefined) {
    const fault = text.startsWith('"')
      ? 'unterminated dumped string'
      : 'invalid dumped string; not wrapped with \'"\' nor \'"...".force_encoding("...")\' form';
    throw vm.error('RuntimeError', fault);
  }
  const plain = body.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f ]*)\}|(.))/gi,
    (written, byte, point, points, other) => {
      if (byte) return RString.fromBytes(Buffer.from(byte, 'hex')).text;
      if (other) return NAMED_CODES[other] ?? ('\\"#'.includes(other) ? other : written);
      const codes = ((point ?? points) as string).split(' ').filter(Boolean);
      return String.fromCodePoint(...codes.map((hex) => Math.min(Number.parseInt(hex, 16), 0x10ffff)));
    },
  );
  return RString.fromBytes(str(plain).bytes(), body.includes('\\u') ? UTF_8 : encoding);
}

export const quotingMethods: Methods<RString> = {
  inspect: [
    0,
    0,
    (_vm, { text, encoding }) => str(encoding === UTF_8 ? inspectString(text) : withByteEscapes(inspectString(text))),
  ],
  dump: [0, 0, (_vm, self) => like(self, dumpString(self.text))],
  undump: [0, 0, undump],
};
