import type { Accounts } from '../accounts/accounts.js';
import { groupEmitter } from '../accounts/groups.js';
import { userEmitter } from '../accounts/users.js';
import type { IniDialect } from '../editing/ini-dialect.js';
import type { TypeEmitter } from '../emitter.js';
import { concatEmitters } from './concat.js';
import { cronEmitter } from './cron.js';
import { fileEmitter } from './file.js';
import { FILE_LINE } from './file-line.js';
import { GROUP } from './group.js';
import { hostEmitter } from './host.js';
import { iniSettingEmitter } from './ini-setting.js';
import { iniSubsettingEmitter } from './ini-subsetting.js';
import { mailaliasEmitter } from './mailalias.js';
import { mountEmitter } from './mount.js';
import { NOT_FILES } from './not-files.js';
import { packageEmitter } from './package.js';
import { resourcesEmitter } from './resources.js';
import { SERVICE } from './service.js';
import { authorizedKeyEmitter } from './ssh-authorized-key.js';
import { sshkeyEmitter } from './sshkey.js';
import { USER } from './user.js';
import { YUMREPO } from './yumrepo.js';

/** A set for one plan: some keep an index of the catalog or of their file. Only a base has accounts. */
export function builtInEmitters(iniDialect: () => IniDialect, accounts: Accounts | undefined): TypeEmitter[] {
  return [
    fileEmitter(),
    ...concatEmitters(),
    FILE_LINE,
    iniSettingEmitter(iniDialect),
    iniSubsettingEmitter(iniDialect),
    hostEmitter(),
    cronEmitter(accounts),
    authorizedKeyEmitter(accounts),
    sshkeyEmitter(),
    mountEmitter(),
    mailaliasEmitter(),
    YUMREPO,
    SERVICE,
    ...NOT_FILES,
    ...(accounts ? [userEmitter(accounts), groupEmitter(accounts), resourcesEmitter(accounts)] : [USER, GROUP]),
    packageEmitter(),
  ];
}
