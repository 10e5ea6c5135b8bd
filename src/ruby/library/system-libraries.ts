import type { Libraries } from '../api.js';
import { erb } from './erb.js';
import { fileutils } from './files/fileutils.js';
import { open3 } from './files/open3.js';
import { pathnameLibrary } from './files/pathname.js';
import { stringio } from './files/stringio.js';
import { tempfile, tmpdir } from './files/tempfile.js';
import { ipaddr } from './ipaddr.js';
import { delegate } from './language/delegate.js';
import { forwardable } from './language/forwardable.js';
import { logger } from './language/logger.js';
import { pp } from './language/pp.js';
import { alreadyLoaded, benchmark, english, etc, singleton, timeout } from './language/small.js';
import { netHttp, openUriLibrary } from './network/http.js';
import { resolv } from './network/resolv.js';
import { socket } from './network/socket.js';

/** Files, processes, the network, and helpers for the language itself. */
export const SYSTEM_LIBRARIES: Libraries = {
  benchmark,
  delegate,
  English: english,
  enumerator: alreadyLoaded,
  erb,
  etc,
  fileutils,
  forwardable,
  ipaddr,
  logger,
  monitor: alreadyLoaded,
  'net/http': netHttp,
  'net/https': netHttp,
  'open-uri': openUriLibrary,
  open3,
  pathname: pathnameLibrary,
  pp,
  rbconfig: alreadyLoaded,
  resolv,
  rubygems: alreadyLoaded,
  'rubygems/requirement': alreadyLoaded,
  'rubygems/version': alreadyLoaded,
  singleton,
  socket,
  stringio,
  tempfile,
  thread: alreadyLoaded,
  timeout,
  tmpdir,
};
