// A `user` on a base: what Puppet has useradd, usermod, chage, chpasswd and userdel do.
import type { DeclaredResource, TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';
import { purgeKeys } from '../types/ssh-authorized-key.js';
import { type Accounts, checkedId, checkedName, DAY_SECONDS, isId, namesIn, type User } from './accounts.js';
import { assertShadowTools } from './groups.js';
import { handOver, makeHome, makeMailbox, removeHome } from './home.js';
import { checkedField } from './table.js';

const AGES = { min: 'password_min_age', max: 'password_max_age', warn: 'password_warn_days' } as const;
const PROPERTIES = ['uid', 'gid', 'comment', 'home', 'shell', 'groups', 'password', 'expiry', ...Object.values(AGES)];

export function userEmitter(accounts: Accounts): TypeEmitter {
  return {
    type: 'user',
    emit(resource, workspace) {
      assertShadowTools(resource, 'useradd', workspace);
      const existing = accounts.users.find(resource.name);
      const ensure = resource.text('ensure') ?? (PROPERTIES.some((name) => resource.has(name)) ? 'present' : undefined);
      if (existing) purgeKeys(resource, existing.home, workspace);
      if (ensure === 'present') new UserChange(resource, accounts).apply(existing);
      else if (ensure === 'absent' && existing) removeUser(existing, resource.flag('managehome'), accounts);
    },
  };
}

function daysOf(date: string): string {
  const days = Date.parse(`${date}T00:00:00Z`) / 1000 / DAY_SECONDS;
  if (date === '' || date === 'absent') return '';
  return Number.isInteger(days) ? String(days) : fail(`Expiry dates must be YYYY-MM-DD or the string "absent"`);
}

/** Everything is checked when this is made, so a user that would fail changes nothing. */
class UserChange {
  private readonly name: string;
  private readonly given: Partial<Record<keyof User, string | undefined>>;
  private readonly ageing: Record<string, string | undefined>;
  private readonly groups: readonly string[];

  constructor(
    private readonly resource: DeclaredResource,
    private readonly accounts: Accounts,
  ) {
    const { name } = resource;
    const field = (parameter: string): string | undefined =>
      resource.has(parameter) ? checkedField(resource.text(parameter)) : undefined;
    const [uid, home, expiry] = [field('uid'), field('home'), field('expiry')];
    const isKept = uid === accounts.users.find(name)?.id || resource.flag('allowdupe');
    const primaries = resource.texts('gid');
    const gid = primaries.map((one) => accounts.group(one)?.id).find(Boolean);
    if (primaries.length > 0 && gid === undefined) fail(`group '${primaries[0]}' does not exist`);
    if (home && !home.startsWith('/')) fail(`invalid home directory '${home}'`);
    const id = uid === undefined ? undefined : checkedId(uid, 'UID', isKept ? [] : accounts.users.rows);
    this.name = name;
    this.given = { id, gid, comment: field('comment'), home: home || undefined, shell: field('shell') };
    this.groups = resource
      .texts('groups')
      .filter(Boolean)
      .map((group) => accounts.groups.find(group)?.name ?? fail(`group '${group}' does not exist`));
    this.ageing = { expiry: expiry && daysOf(expiry) };
    for (const [column, parameter] of Object.entries(AGES)) {
      const days = field(parameter);
      if (days !== undefined && days !== '-1' && !isId(days)) fail(`${parameter} must be a number of days`);
      this.ageing[column] = days === '-1' ? '' : days;
    }
  }

  apply(existing: User | undefined): void {
    const { accounts, name, resource } = this;
    this.assertShell(existing);
    if (existing) {
      accounts.users.update(name, this.given);
      handOver(existing, accounts.users.find(name) ?? existing, accounts);
    } else this.add();
    for (const group of this.groups) accounts.setMember(group, name, true);
    if (resource.has('groups') && resource.text('membership') === 'inclusive')
      for (const group of accounts.groupsOf(name))
        accounts.setMember(group.name, name, this.groups.includes(group.name));
    accounts.shadow.update(name, this.ageing);
    if (!resource.has('password')) return;
    // It comes last, since it is often Deferred.
    const password = checkedField(resource.text('password'));
    const shadow = accounts.shadow.find(name);
    if (!shadow) accounts.users.update(name, { password });
    else if (shadow.password !== password) accounts.shadow.update(name, { password, changed: accounts.today });
  }

  /** A base with no /bin/sh is only a sketch of a machine, and says nothing of its shells. */
  private assertShell(existing: User | undefined): void {
    const { workspace } = this.accounts;
    const { shell } = this.given;
    if (!shell || shell === existing?.shell || !workspace.inspect('/bin/sh', true)) return;
    const program = shell.startsWith('/') ? workspace.inspect(shell, true) : undefined;
    if (!program || !(program.mode & 0o111)) fail(`Shell ${shell} must ${program ? 'be executable' : 'exist'}`);
  }

  private add(): void {
    const { accounts, resource, given } = this;
    const { users, groups, shadow, settings } = accounts;
    const name = checkedName(this.name, 'user');
    const isSystem = resource.flag('system');
    const id = given.id ?? settings.freeId('UID', isSystem, users.rows);
    const chosenGid = given.gid ?? groups.find(name)?.id;
    const hasOwnGroup = chosenGid === undefined && settings.hasUserGroups;
    const gid = hasOwnGroup
      ? settings.freeId('GID', isSystem, groups.rows, id)
      : (chosenGid ?? accounts.group(settings.ofUseradd('GROUP') ?? '')?.id ?? '100');
    const home = given.home ?? `${settings.ofUseradd('HOME') ?? '/home'}/${name}`;
    const shell = given.shell || (settings.ofUseradd('SHELL') ?? '/bin/bash');
    const user = { name, password: shadow.exists ? 'x' : '!', id, gid, comment: given.comment ?? '', home, shell };
    if (hasOwnGroup) accounts.addGroup(name, gid);
    users.add(user);
    if (shadow.exists)
      shadow.add({ name, password: '!', changed: accounts.today, ...(!isSystem && this.usualAgeing()) });
    if (resource.flag('managehome')) makeHome(user, accounts);
    if (isSystem) return;
    makeMailbox(user, accounts);
    const [lowest, highest] = settings.range('UID', false);
    if (id !== '0' && (Number(id) < lowest || Number(id) > highest)) return;
    for (const kind of ['UID', 'GID'] as const) {
      const table = accounts.subordinates[kind];
      const range = table.exists && !table.find(name) ? settings.freeRange(kind, table.rows) : undefined;
      if (range) table.add({ name, ...range });
    }
  }

  private usualAgeing(): Record<string, string> {
    const { settings } = this.accounts;
    const [min, max, warn] = ['MIN_DAYS', 'MAX_DAYS', 'WARN_AGE'].map((name) =>
      String(settings.number(`PASS_${name}`) ?? ''),
    );
    const inactive = settings.ofUseradd('INACTIVE') ?? '';
    return {
      min,
      max,
      warn,
      inactive: isId(inactive) ? inactive : '',
      expiry: daysOf(settings.ofUseradd('EXPIRE') ?? ''),
    };
  }
}

/** The user's own group goes too, where nobody else has a use for it. */
export function removeUser(user: User, withHome: boolean, accounts: Accounts): void {
  const { name, gid } = user;
  const { users, groups, groupShadow, subordinates } = accounts;
  for (const group of accounts.groupsOf(name)) accounts.setMember(group.name, name, false);
  for (const group of groupShadow.rows.filter(({ administrators }) => namesIn(administrators).includes(name)))
    groupShadow.update(group.name, {
      administrators: namesIn(group.administrators)
        .filter((one) => one !== name)
        .join(','),
    });
  for (const table of [users, accounts.shadow, subordinates.UID, subordinates.GID]) table.remove(name);
  const own = groups.find(name);
  const isUnused = own?.id === gid && own.members === '' && !users.rows.some((other) => other.gid === gid);
  if (isUnused && accounts.settings.hasUserGroups) accounts.removeGroup(name);
  const refusal = withHome ? removeHome(user, accounts) : undefined;
  if (refusal) fail(refusal);
}
