import { type Library, RString } from '../../api.js';
import { textConstant } from '../../core/declarations.js';
import { bytesOf } from '../../core/string/bytes.js';
import { randomBytes } from '../securerandom.js';
import { CERTIFICATE_DEFINITIONS } from './certificates.js';
import { CIPHER_DEFINITIONS } from './cipher.js';
import { DIGEST_DEFINITIONS } from './digests.js';

export const opensslLibrary: Library = {
  requires: ['digest'],
  definitions: {
    OpenSSL: {
      functions: {
        secure_compare: [2, 2, (vm, _, [a, b]) => bytesOf(vm, a).equals(bytesOf(vm, b))],
        fips_mode: [0, 0, () => false],
      },
      constants: { VERSION: textConstant('3.0.1'), OPENSSL_FIPS: () => false },
      lacks: { statics: '*', constants: '*' },
    },
    'OpenSSL::OpenSSLError': { superclass: 'StandardError' },
    'OpenSSL::Random': {
      functions: { 'random_bytes pseudo_bytes': [1, 1, (vm, _, [count]) => RString.fromBytes(randomBytes(vm, count))] },
      lacks: { statics: '*' },
    },
    'OpenSSL::SSL': { constants: { VERIFY_NONE: () => 0, VERIFY_PEER: () => 1 }, lacks: { constants: '*' } },
    'OpenSSL::SSL::SSLError': { superclass: 'OpenSSL::OpenSSLError' },
    ...DIGEST_DEFINITIONS,
    ...CIPHER_DEFINITIONS,
    ...CERTIFICATE_DEFINITIONS,
  },
};
