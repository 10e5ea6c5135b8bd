import { bytesFromText, isValidText } from '../../base/bytes.js';
import { argumentError } from '../../base/errors.js';
import { decodeBase64, decodeStrictBase64, decodeUrlSafeBase64 } from '../../text/base64.js';
import { Binary } from '../../values/rich.js';
import type { Hash } from '../../values/value.js';
import { type Constructor, form } from './constructor.js';

function decode(text: string, format: string): Buffer {
  if (format === '%B') return decodeStrictBase64(text);
  if (format === '%b') return decodeBase64(text);
  if (format === '%u') return decodeUrlSafeBase64(text);
  if (format === '%s' && !isValidText(text)) {
    throw argumentError("The given string in encoding 'UTF-8' is invalid. Cannot create a Binary UTF-8 representation");
  }
  return bytesFromText(text);
}

function toBinary([from, format]: [string | number[], (string | null)?]): Binary {
  return new Binary(typeof from === 'string' ? decode(from, format ?? '%B') : Buffer.from(from));
}

export const NEW_BINARY: Constructor = {
  name: 'new_Binary',
  localTypes: {
    ByteInteger: 'Integer[0,255]',
    Base64Format: "Enum['%b', '%u', '%B', '%s', '%r']",
    StringHash: "Struct[{value => String, 'format' => Optional[Base64Format]}]",
    ArrayHash: 'Struct[{value => Array[ByteInteger]}]',
    BinaryArgsHash: 'Variant[StringHash, ArrayHash]',
  },
  forms: [
    form('String $str, Base64Format $format?', toBinary),
    form('Array[ByteInteger] $byte_array', toBinary),
    form<[Hash]>('BinaryArgsHash $hash_args', ([hash]) =>
      toBinary([hash.get('value') as string | number[], hash.get('format') as string | undefined]),
    ),
  ],
};
