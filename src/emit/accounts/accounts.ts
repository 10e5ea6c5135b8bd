// The users and groups of a base, in the files where shadow's tools keep them.
import { SET_ID_BITS } from '../modes.js';
import { fail } from '../skip.js';
import type { TreeWorkspace } from '../workspace.js';
import { AccountSettings } from './settings.js';
import { type Row, Table } from './table.js';

const PASSWD = ['password', 'id', 'gid', 'comment', 'home', 'shell'] as const;
const SHADOW = ['password', 'changed', 'min', 'max', 'warn', 'inactive', 'expiry', 'flag'] as const;
const GROUP = ['password', 'id', 'members'] as const;
const GSHADOW = ['password', 'administrators', 'members'] as const;
const RANGE = ['first', 'count'] as const;
const LARGEST_ID = 2 ** 32 - 2;
export const DAY_SECONDS = 86_400;

export type User = Row<(typeof PASSWD)[number]>;
export type Group = Row<(typeof GROUP)[number]>;

export const isId = (text: string): boolean => /^\d+$/.test(text) && Number(text) <= LARGEST_ID;
export const namesIn = (list: string): string[] => list.split(',').filter(Boolean);

export class Accounts {
  readonly users: Table<(typeof PASSWD)[number]>;
  readonly shadow: Table<(typeof SHADOW)[number]>;
  readonly groups: Table<(typeof GROUP)[number]>;
  readonly groupShadow: Table<(typeof GSHADOW)[number]>;
  readonly subordinates: Readonly<Record<'UID' | 'GID', Table<(typeof RANGE)[number]>>>;
  readonly settings: AccountSettings;
  /** Days since 1970, or empty for day 0, which would force a change of password. */
  readonly today: string;

  constructor(
    readonly workspace: TreeWorkspace,
    seconds: number,
  ) {
    this.today = String(Math.floor(seconds / DAY_SECONDS) || '');
    this.users = new Table(workspace, '/etc/passwd', PASSWD);
    this.shadow = new Table(workspace, '/etc/shadow', SHADOW);
    this.groups = new Table(workspace, '/etc/group', GROUP);
    this.groupShadow = new Table(workspace, '/etc/gshadow', GSHADOW);
    this.subordinates = {
      UID: new Table(workspace, '/etc/subuid', RANGE),
      GID: new Table(workspace, '/etc/subgid', RANGE),
    };
    this.settings = new AccountSettings(workspace);
  }

  /** By its name or its number. */
  group(given: string): Group | undefined {
    return isId(given) ? this.groups.rows.find(({ id }) => id === String(Number(given))) : this.groups.find(given);
  }

  addGroup(name: string, id: string): void {
    const hasShadow = this.groupShadow.exists;
    this.groups.add({ name, password: hasShadow ? 'x' : '!', id });
    if (hasShadow) this.groupShadow.add({ name, password: '!' });
  }

  removeGroup(name: string): void {
    this.groups.remove(name);
    this.groupShadow.remove(name);
  }

  setMember(group: string, user: string, isMember: boolean): void {
    for (const table of [this.groups, this.groupShadow]) {
      const members = namesIn(table.find(group)?.members ?? '');
      if (members.includes(user) === isMember) continue;
      table.update(group, {
        members: (isMember ? [...members, user] : members.filter((one) => one !== user)).join(','),
      });
    }
  }

  groupsOf(user: string): Group[] {
    return this.groups.rows.filter(({ members }) => members.includes(user) && namesIn(members).includes(user));
  }

  /** Turns every name of an owner into its number. An agent fails at a name that it does not know, and leaves the owner. */
  numberOwners(): void {
    const { workspace } = this;
    const idsIn = (rows: readonly (User | Group)[]): Map<string, string> =>
      new Map([['root', '0'], ...rows.map(({ name, id }) => [name, id] as const).reverse()]);
    const known = { owner: idsIn(this.users.rows), group: idsIn(this.groups.rows) };
    for (const node of workspace.tree.all()) {
      for (const field of ['owner', 'group'] as const) {
        const name = node[field];
        const id = isId(name) ? String(Number(name)) : known[field].get(name);
        node[field] = id ?? node.origin?.[field] ?? '0';
        if (id !== undefined) continue;
        if (node.kind === 'file') node.mode &= ~SET_ID_BITS;
        const reason = `Could not find ${field === 'owner' ? 'user' : 'group'} ${name}`;
        const [resource] = node.resources;
        if (resource && !workspace.skipped.some((skip) => skip.resource === resource && skip.reason === reason))
          workspace.skipped.push({ resource, kind: 'fails', reason });
      }
    }
  }
}

export function checkedName(name: string, kind: 'user' | 'group'): string {
  return /^[^-+~:,\s/][^:,\s/]{0,31}$/.test(name) && !/^(\d+|\.\.?)$/.test(name)
    ? name
    : fail(`invalid ${kind} name '${name}'`);
}

/** A number that the catalog gives, which no other account may have unless `allowdupe` is set. */
export function checkedId(text: string, label: 'UID' | 'GID', others: readonly (User | Group)[]): string {
  if (!isId(text)) fail(`invalid ${label} '${text}'`);
  const wanted = String(Number(text));
  return others.some(({ id }) => id === wanted) ? fail(`${label} ${wanted} is not unique`) : wanted;
}
