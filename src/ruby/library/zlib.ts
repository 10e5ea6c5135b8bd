// Compression is left out: Node's zlib gives other bytes than Ruby's for the same input.

import { gunzipSync, inflateSync } from 'node:zlib';
import { limitExceeded } from '../../base/limits.js';
import { crc32 } from '../../text/crc32.js';
import { asInt, type Library, type NativeMethod, RString, type RValue, type VM } from '../api.js';
import { LACKS_THE_REST } from '../core/declarations.js';
import { bytesOf } from '../core/string/bytes.js';

function adler32(bytes: Buffer, start: number): number {
  let low = start & 0xffff;
  let high = start >>> 16;
  for (const byte of bytes) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 0x10000 + low;
}

function checksum(sum: (bytes: Buffer, start: number) => number, initial: number): NativeMethod {
  return [
    0,
    2,
    (vm, _, [data = null, start]) => (data === null ? initial : sum(bytesOf(vm, data), asInt(vm, start ?? initial))),
  ];
}

function expand(vm: VM, data: RValue, isGzip: boolean): RValue {
  const bytes = bytesOf(vm, data);
  const { limits } = vm.host;
  try {
    return RString.fromBytes((isGzip ? gunzipSync : inflateSync)(bytes, { maxOutputLength: limits.valueSize }));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw limitExceeded(limits, 'valueSize', 'Decompressed data is too large');
    if (code === 'Z_BUF_ERROR') throw vm.error('Zlib::BufError', 'buffer error');
    const isHeader = isGzip && message === 'incorrect header check';
    throw isHeader ? vm.error('Zlib::GzipFile::Error', 'not in gzip format') : vm.error('Zlib::DataError', message);
  }
}

const INFLATE: NativeMethod = [1, 1, (vm, _, [data]) => expand(vm, data, false)];

export const zlibLibrary: Library = {
  definitions: {
    Zlib: {
      functions: {
        crc32: checksum(crc32, 0),
        adler32: checksum(adler32, 1),
        inflate: INFLATE,
        gunzip: [1, 1, (vm, _, [data]) => expand(vm, data, true)],
      },
      lacks: LACKS_THE_REST,
    },
    'Zlib::Inflate': {
      superclass: 'Object',
      statics: { inflate: INFLATE },
      lacks: LACKS_THE_REST,
      allocate: (vm) => {
        throw vm.unsupported('Zlib::Inflate.new');
      },
    },
    'Zlib::Error': { superclass: 'StandardError' },
    'Zlib::DataError': { superclass: 'Zlib::Error' },
    'Zlib::BufError': { superclass: 'Zlib::Error' },
    'Zlib::GzipFile::Error': { superclass: 'Zlib::Error' },
  },
};
