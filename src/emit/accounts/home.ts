// The files that useradd, usermod and userdel make, hand over and remove.
import { childPath } from '../paths.js';
import type { TreeNode } from '../tree.js';
import type { Accounts, User } from './accounts.js';

const mailboxOf = ({ name }: User, { settings }: Accounts): string =>
  `${settings.text('MAIL_DIR') ?? '/var/mail'}/${name}`;

/** A folder that is there already is left as it is. */
export function makeHome({ home, id, gid }: User, { workspace, settings }: Accounts): void {
  if (workspace.inspect(home, true)) return;
  const owners = { owner: id, group: gid };
  const skeleton = settings.ofUseradd('SKEL') || '/etc/skel';
  const copyInto = (folder: string, from: TreeNode | undefined): void => {
    for (const [name, node] of from?.children() ?? []) {
      const [path, attributes] = [childPath(folder, name), { ...owners, mode: node.mode }];
      if (node.kind === 'file') workspace.write(path, node.content(), attributes);
      else if (node.target === undefined) workspace.makeDirectory(path, attributes);
      else
        workspace.link(
          path,
          node.target.startsWith(skeleton) ? home + node.target.slice(skeleton.length) : node.target,
          owners,
        );
      copyInto(path, node);
    }
  };
  const from = home.startsWith(`${skeleton}/`) ? undefined : workspace.inspect(skeleton, true);
  workspace.makeDirectory(home, {
    ...owners,
    mode: settings.number('HOME_MODE') ?? 0o777 & ~(settings.number('UMASK') ?? 0o22),
  });
  copyInto(home, from);
}

export function makeMailbox(user: User, accounts: Accounts): void {
  const path = mailboxOf(user, accounts);
  if (accounts.settings.ofUseradd('CREATE_MAIL_SPOOL')?.toLowerCase() !== 'yes' || accounts.workspace.inspect(path))
    return;
  const mail = accounts.groups.find('mail');
  accounts.workspace.write(path, '', { owner: user.id, group: mail?.id ?? user.gid, mode: mail ? 0o660 : 0o600 });
}

function isOwnedBy({ owner }: TreeNode, { name, id }: User): boolean {
  return owner === id || owner === name;
}

/** What had the old numbers gets the new, in a home that is the user's own. */
export function handOver(before: User, after: User, accounts: Accounts): void {
  const { workspace } = accounts;
  const visit = (node: TreeNode): void => {
    const owner = node.owner === before.id && after.id !== before.id ? after.id : undefined;
    const group = node.group === before.gid && after.gid !== before.gid ? after.gid : undefined;
    if (owner ?? group) workspace.setAttributes(node.path, { owner, group });
    for (const [, child] of node.children()) visit(child);
  };
  if (before.id === after.id && before.gid === after.gid) return;
  const home = after.home.startsWith('/') ? workspace.inspect(after.home, true) : undefined;
  if (home && (isOwnedBy(home, before) || isOwnedBy(home, after))) visit(home);
  const mailbox = workspace.inspect(mailboxOf(after, accounts));
  if (mailbox?.owner === before.id) workspace.setAttributes(mailbox.path, { owner: after.id });
}

/** Gives the reason where the home stays. */
export function removeHome(user: User, accounts: Accounts): string | undefined {
  const { workspace } = accounts;
  const mailbox = workspace.inspect(mailboxOf(user, accounts));
  if (mailbox && isOwnedBy(mailbox, user)) workspace.remove(mailbox.path);
  const home = user.home.startsWith('/') ? workspace.inspect(user.home, true) : undefined;
  if (home && !isOwnedBy(home, user)) return `${user.home} not owned by ${user.name}, not removing`;
  if (home) workspace.remove(user.home);
  return undefined;
}
