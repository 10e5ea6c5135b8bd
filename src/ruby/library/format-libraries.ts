import type { Libraries, Library } from '../api.js';
import { BASE64_LIBRARY } from './base64.js';
import { CGI_LIBRARY } from './cgi.js';
import { DIGEST_LIBRARY } from './digest.js';
import { HOCON_LIBRARY } from './hocon.js';
import { JSON_LIBRARY } from './json/index.js';
import { OPENSSL_LIBRARY } from './openssl/index.js';
import { SECURERANDOM_LIBRARY } from './securerandom.js';
import { SHELLWORDS_LIBRARY } from './shellwords.js';
import { URI_LIBRARY } from './uri/index.js';
import { YAML_LIBRARY } from './yaml/index.js';
import { ZLIB_LIBRARY } from './zlib.js';

function under(names: string, library: Library): Libraries {
  return Object.fromEntries(names.split(' ').map((name) => [name, library]));
}

/** Data formats, digests and encodings. */
export const FORMAT_LIBRARIES: Libraries = {
  base64: BASE64_LIBRARY,
  openssl: OPENSSL_LIBRARY,
  securerandom: SECURERANDOM_LIBRARY,
  shellwords: SHELLWORDS_LIBRARY,
  zlib: ZLIB_LIBRARY,
  ...under('cgi cgi/util cgi/escape', CGI_LIBRARY),
  ...under('digest digest/md5 digest/rmd160 digest/sha1 digest/sha2', DIGEST_LIBRARY),
  ...under('hocon hocon/config_factory hocon/config_error', HOCON_LIBRARY),
  ...under('json json/ext', JSON_LIBRARY),
  ...under('uri uri/common uri/generic uri/http uri/https', URI_LIBRARY),
  ...under('yaml psych', YAML_LIBRARY),
};
