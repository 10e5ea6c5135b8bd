// A `group` on a base: what Puppet has groupadd, groupmod and groupdel do.
import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { fail } from '../skip.js';
import { type Accounts, checkedId, checkedName, namesIn } from './accounts.js';

/** Puppet's provider manages members only through libuser. */
const LIBUSER = ['/usr/sbin/lgroupadd', '/etc/libuser.conf'];

export function assertShadowTools(resource: DeclaredResource, tool: string, workspace: Workspace): void {
  const isLinux = !/windows|BSD|Darwin|Solaris|AIX/i.test(workspace.platform.family);
  if (!isLinux || (resource.text('provider') ?? tool) !== tool)
    workspace.skip('unsupported', `pupc knows only the accounts that ${tool} keeps on Linux`);
}

export function groupEmitter(accounts: Accounts): TypeEmitter {
  return {
    type: 'group',
    emit(resource, workspace) {
      assertShadowTools(resource, 'groupadd', workspace);
      const { users, groups, settings } = accounts;
      const { name } = resource;
      const [existing, ensure, gid] = [groups.find(name), resource.text('ensure'), resource.text('gid')];
      const primaryUsers = users.rows.filter((user) => user.gid === existing?.id);
      if (ensure === 'absent') {
        if (primaryUsers.length > 0) fail(`cannot remove the primary group of user '${primaryUsers[0].name}'`);
        accounts.removeGroup(name);
        return;
      }
      const others = resource.flag('allowdupe') || gid === existing?.id ? [] : groups.rows;
      const id = gid === undefined ? undefined : checkedId(gid, 'GID', others);
      if (!existing)
        accounts.addGroup(
          checkedName(name, 'group'),
          id ?? settings.freeId('GID', resource.flag('system'), groups.rows),
        );
      groups.update(name, { id });
      for (const user of primaryUsers) users.update(user.name, { gid: id });
      if (resource.has('members')) setMembers(resource, accounts);
    },
  };
}

function setMembers(resource: DeclaredResource, accounts: Accounts): void {
  const { workspace, users, groups } = accounts;
  if (!LIBUSER.every((path) => workspace.inspect(path, true)))
    workspace.skip('partly', "An agent sets members only where libuser is installed. Use each user's 'groups'");
  const wanted = resource.texts('members').flatMap(namesIn);
  for (const name of wanted) if (!users.find(name)) fail(`can't find user for ${name}`);
  const present = resource.flag('auth_membership') ? namesIn(groups.find(resource.name)?.members ?? '') : [];
  for (const name of [...present, ...wanted]) accounts.setMember(resource.name, name, wanted.includes(name));
}
