import type { Libraries, Library } from '../api.js';
import { base64Library } from './base64.js';
import { cgiLibrary } from './cgi.js';
import { dateLibrary } from './date/index.js';
import { digestLibrary } from './digest.js';
import { erbLibrary } from './erb.js';
import { etcLibrary } from './files/etc.js';
import { fileutilsLibrary } from './files/fileutils.js';
import { findLibrary } from './files/find.js';
import { open3Library } from './files/open3.js';
import { pathnameLibrary } from './files/pathname.js';
import { stringioLibrary } from './files/stringio.js';
import { tempfileLibrary, tmpdirLibrary } from './files/tempfile.js';
import { hoconLibrary } from './hocon.js';
import { jsonLibrary } from './json/index.js';
import { delegateLibrary } from './language/delegate.js';
import { englishLibrary } from './language/english.js';
import { forwardableLibrary } from './language/forwardable.js';
import { loggerLibrary } from './language/logger.js';
import { ppLibrary } from './language/pp.js';
import { singletonLibrary } from './language/singleton.js';
import { benchmarkLibrary, timeoutLibrary } from './language/timing.js';
import { netHttpLibrary } from './network/http.js';
import { ipaddrLibrary } from './network/ipaddr.js';
import { openUriLibrary } from './network/open-uri.js';
import { resolvLibrary } from './network/resolv.js';
import { socketLibrary } from './network/socket.js';
import { opensslLibrary } from './openssl/index.js';
import { ostructLibrary } from './ostruct.js';
import { securerandomLibrary } from './securerandom.js';
import { setLibrary } from './set.js';
import { shellwordsLibrary } from './shellwords.js';
import { strscanLibrary } from './strscan.js';
import { timeLibrary } from './time.js';
import { uriLibrary } from './uri/index.js';
import { yamlLibrary } from './yaml/index.js';
import { zlibLibrary } from './zlib.js';

function under(names: string, library: Library): Libraries {
  return Object.fromEntries(names.split(' ').map((name) => [name, library]));
}

export const STANDARD_LIBRARIES: Libraries = {
  base64: base64Library,
  benchmark: benchmarkLibrary,
  date: dateLibrary,
  delegate: delegateLibrary,
  English: englishLibrary,
  erb: erbLibrary,
  etc: etcLibrary,
  fileutils: fileutilsLibrary,
  find: findLibrary,
  forwardable: forwardableLibrary,
  ipaddr: ipaddrLibrary,
  logger: loggerLibrary,
  'open-uri': openUriLibrary,
  open3: open3Library,
  openssl: opensslLibrary,
  ostruct: ostructLibrary,
  pathname: pathnameLibrary,
  pp: ppLibrary,
  resolv: resolvLibrary,
  securerandom: securerandomLibrary,
  set: setLibrary,
  shellwords: shellwordsLibrary,
  singleton: singletonLibrary,
  socket: socketLibrary,
  stringio: stringioLibrary,
  strscan: strscanLibrary,
  tempfile: tempfileLibrary,
  time: timeLibrary,
  timeout: timeoutLibrary,
  tmpdir: tmpdirLibrary,
  zlib: zlibLibrary,
  ...under('cgi cgi/util cgi/escape', cgiLibrary),
  ...under('digest digest/md5 digest/rmd160 digest/sha1 digest/sha2', digestLibrary),
  ...under('hocon hocon/config_factory hocon/config_error', hoconLibrary),
  ...under('json json/ext', jsonLibrary),
  ...under('net/http net/https', netHttpLibrary),
  ...under('uri uri/common uri/generic uri/http uri/https', uriLibrary),
  ...under('yaml psych', yamlLibrary),
  // The classes of these are in the core.
  ...under('enumerator monitor rbconfig rubygems rubygems/requirement rubygems/version thread', {}),
};
