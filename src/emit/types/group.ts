import type { TypeEmitter } from '../emitter.js';
import { addAccountLines, idOf, isAccountName, isWanted } from '../systemd/sysusers.js';

export const GROUP: TypeEmitter = {
  type: 'group',
  last: true,
  emit(group, workspace) {
    if (!isWanted(group, workspace)) return;
    const members = group.texts('members');
    const memberships = members.filter(isAccountName).map((member) => `m ${member} ${group.name}`);
    const leftOut = memberships.length < members.length ? ['members'] : [];
    addAccountLines(workspace, [`g ${group.name} ${idOf(group, 'gid')}`, ...memberships], leftOut);
  },
};
