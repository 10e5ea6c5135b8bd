// `resources { NAME: purge => true }` on a base, where there is something to find.
import type { Accounts } from '../accounts/accounts.js';
import { removeUser } from '../accounts/users.js';
import { RecordFiles, type RecordFormat } from '../editing/record-files.js';
import type { DeclaredResource, TypeEmitter } from '../emitter.js';
import { HOSTS } from './host.js';
import { ALIASES } from './mailalias.js';
import { KNOWN_HOSTS, keyOfSshkey } from './sshkey.js';

interface RecordType {
  readonly format: RecordFormat;
  readonly usualPath: string;
  readonly keyOf?: (resource: DeclaredResource) => string | undefined;
}

const RECORD_TYPES: ReadonlyMap<string, RecordType> = new Map([
  ['host', { format: HOSTS, usualPath: '/etc/hosts' }],
  ['mailalias', { format: ALIASES, usualPath: '/etc/aliases' }],
  ['sshkey', { format: KNOWN_HOSTS, usualPath: '/etc/ssh/ssh_known_hosts', keyOf: keyOfSshkey }],
]);
const SYSTEM_USERS = ['root', 'nobody', 'bin', 'noaccess', 'daemon', 'sys'];

export function resourcesEmitter(accounts: Accounts): TypeEmitter {
  return {
    type: 'resources',
    emit(resource, workspace) {
      if (!resource.flag('purge')) return;
      const type = resource.name.toLowerCase();
      const records = RECORD_TYPES.get(type);
      const declared = new Set(workspace.declared(type).map(records?.keyOf ?? (({ name }) => name)));
      if (records) new RecordFiles(records.format).purge(workspace, records.usualPath, declared);
      else if (type === 'user') purgeUsers(resource, declared, accounts);
      else workspace.note('partly', `pupc does not purge the type ${type}, so what the base has of it stays`);
    },
  };
}

function purgeUsers(resource: DeclaredResource, declared: ReadonlySet<unknown>, accounts: Accounts): void {
  const limit = resource.text('unless_system_user') ?? 'true';
  const highestKept = limit === 'true' ? accounts.settings.range('UID', false)[0] - 1 : Number(limit);
  for (const user of accounts.users.rows) {
    const isSpared =
      SYSTEM_USERS.includes(user.name) ||
      resource.texts('unless_uid').includes(user.id) ||
      Number(user.id) <= highestKept;
    if (!declared.has(user.name) && (limit === 'false' || !isSpared)) removeUser(user, false, accounts);
  }
}
