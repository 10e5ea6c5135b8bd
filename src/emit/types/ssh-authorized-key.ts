import { dirname } from '../../base/paths.js';
import type { Accounts } from '../accounts/accounts.js';
import { keyTypeOf } from '../editing/key-types.js';
import { RecordFiles, type RecordFormat } from '../editing/record-files.js';
import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { treePath } from '../paths.js';
import { fail } from '../skip.js';
import { homeOf } from './user.js';

const AUTHORIZED_KEYS: RecordFormat = {
  parse(line) {
    const [, options, type, key, name] = /^(?!\s*#)(?:(.+)\s+)?((?:ssh|ecdsa|sk)-\S+)\s+(\S+)\s*(.*)$/.exec(line) ?? [];
    return type === undefined ? undefined : { options, type, key, name };
  },
  format: ({ options = '', type, key, name }) =>
    [options, type ?? fail("Field 'type' is required"), key ?? fail("Field 'key' is required"), name]
      .join(' ')
      .trimStart(),
  keyOf: ({ name }) => name,
};

/** A user's `purge_ssh_keys`: true for the usual file, or a list of files in which `~` and `%h` stand for the home. */
export function purgeKeys(user: DeclaredResource, home: string, workspace: Workspace): void {
  for (const given of user.texts('purge_ssh_keys').filter((text) => text !== 'false')) {
    const path = (given === 'true' ? '~/.ssh/authorized_keys' : given).replace(/^(~|%h)\//, () => `${home}/`);
    const declared = new Set(workspace.declared('ssh_authorized_key').map(({ name }) => name));
    new RecordFiles(AUTHORIZED_KEYS).purge(workspace, path, declared, { mode: 0o600 });
  }
}

export function authorizedKeyEmitter(accounts: Accounts | undefined): TypeEmitter {
  const files = new RecordFiles(AUTHORIZED_KEYS);
  return {
    type: 'ssh_authorized_key',
    emit(resource, workspace) {
      const owner = resource.text('user') ?? fail('Cannot write SSH authorized keys without user');
      const user = workspace.declared('user').find(({ name }) => name === owner);
      const account = accounts?.users.find(owner);
      const home = account?.home ?? (user && !accounts ? homeOf(user) : owner === 'root' ? '/root' : undefined);
      const target = resource.text('target') ?? (home && `${home}/.ssh/authorized_keys`);
      if (!target && resource.text('ensure') === 'absent') return;
      const path = treePath(target ?? workspace.skip('missing', `The catalog does not say where ${owner}'s home is`));
      const key = resource.text('key');
      if (/\s/.test(key ?? '')) fail('Key must not contain whitespace');
      const group = account?.gid ?? user?.text('gid') ?? owner;
      const hadFolder = workspace.inspect(dirname(path)) !== undefined;
      const fields = {
        name: resource.name,
        type: keyTypeOf(resource.text('type')),
        key,
        options: resource.texts('options').join(','),
      };
      const changed = files.apply(resource, workspace, path, fields, { mode: 0o600, owner, group });
      if (changed && !hadFolder && resource.flag('drop_privileges', true))
        workspace.setAttributes(dirname(path), { mode: 0o700, owner, group });
    },
  };
}
