import type { Library } from '../../api.js';
import { aliasGlobal } from '../../runtime/globals.js';

const ENGLISH_NAMES = {
  ERROR_INFO: '!',
  ERROR_POSITION: '@',
  CHILD_STATUS: '?',
  PID: '$',
  PROCESS_ID: '$',
  LAST_MATCH_INFO: '~',
  MATCH: '&',
  PREMATCH: '`',
  POSTMATCH: "'",
  LAST_PAREN_MATCH: '+',
  RS: '/',
  INPUT_RECORD_SEPARATOR: '/',
  ORS: '\\',
  OUTPUT_RECORD_SEPARATOR: '\\',
  FS: ';',
  FIELD_SEPARATOR: ';',
  OFS: ',',
  OUTPUT_FIELD_SEPARATOR: ',',
  DEFAULT_OUTPUT: '>',
  ARGV: '*',
};

export const englishLibrary: Library = {
  load: (vm) => {
    for (const [name, original] of Object.entries(ENGLISH_NAMES)) aliasGlobal(vm, `$${name}`, `$${original}`);
  },
};
