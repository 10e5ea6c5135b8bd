import type { TypeEmitter } from '../emitter.js';
import { concatEmitters } from './concat.js';
import { cronEmitter } from './cron.js';
import { fileEmitter } from './file.js';
import { FILE_LINE } from './file-line.js';
import { GROUP } from './group.js';
import { hostEmitter } from './host.js';
import { INI_SETTING } from './ini-setting.js';
import { INI_SUBSETTING } from './ini-subsetting.js';
import { mailaliasEmitter } from './mailalias.js';
import { mountEmitter } from './mount.js';
import { NOT_FILES } from './not-files.js';
import { SERVICE } from './service.js';
import { authorizedKeyEmitter } from './ssh-authorized-key.js';
import { sshkeyEmitter } from './sshkey.js';
import { USER } from './user.js';
import { YUMREPO } from './yumrepo.js';

/** A set for one plan: some keep an index of the catalog or of their file. */
export function builtInEmitters(): TypeEmitter[] {
  return [
    fileEmitter(),
    ...concatEmitters(),
    FILE_LINE,
    INI_SETTING,
    INI_SUBSETTING,
    hostEmitter(),
    cronEmitter(),
    authorizedKeyEmitter(),
    sshkeyEmitter(),
    mountEmitter(),
    mailaliasEmitter(),
    YUMREPO,
    SERVICE,
    USER,
    GROUP,
    ...NOT_FILES,
  ];
}
