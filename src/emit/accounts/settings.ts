// /etc/login.defs and /etc/default/useradd, and the numbers that they leave for a new account.
import { fail } from '../skip.js';
import type { TreeWorkspace } from '../workspace.js';

const LOGIN_DEFS = '/etc/login.defs';
const USERADD_DEFAULTS = '/etc/default/useradd';

/** For a base without shadow's own files: what distributions put in them. */
const USUAL_LOGIN_DEFS = 'USERGROUPS_ENAB yes\nPASS_MIN_DAYS 0\nPASS_MAX_DAYS 99999\nPASS_WARN_AGE 7\n';

type Kind = 'UID' | 'GID';

export class AccountSettings {
  constructor(private readonly workspace: TreeWorkspace) {}

  /** The last line that sets it counts. The files are read each time, since the catalog may edit them. */
  text(name: string): string | undefined {
    const text = this.workspace.inspect(LOGIN_DEFS, true)?.text() ?? USUAL_LOGIN_DEFS;
    return [...text.matchAll(new RegExp(`^[ \\t]*${name}[ \\t]+"?([^"\\s]+)`, 'gm'))].at(-1)?.[1];
  }

  /** As C reads it, so that `022` is octal. */
  number(name: string): number | undefined {
    const value = Number(this.text(name)?.replace(/^0(?=\d)/, '0o'));
    return Number.isInteger(value) && value >= 0 ? value : undefined;
  }

  get hasUserGroups(): boolean {
    return this.text('USERGROUPS_ENAB')?.toLowerCase() === 'yes';
  }

  ofUseradd(name: string): string | undefined {
    const usual = this.workspace.platform.family === 'Debian' ? 'SHELL=/bin/sh' : '';
    const text = this.workspace.inspect(USERADD_DEFAULTS, true)?.text() ?? usual;
    return [...text.matchAll(new RegExp(`^${name}=(.*)`, 'gm'))].at(-1)?.[1];
  }

  range(kind: Kind, isSystem: boolean): [lowest: number, highest: number] {
    const firstOrdinary = this.number(`${kind}_MIN`) ?? 1000;
    return isSystem
      ? [this.number(`SYS_${kind}_MIN`) ?? 101, this.number(`SYS_${kind}_MAX`) ?? firstOrdinary - 1]
      : [firstOrdinary, this.number(`${kind}_MAX`) ?? 60000];
  }

  /** An ordinary account goes above the highest in use and a system account below the lowest. Past the end, gaps are filled. */
  freeId(kind: Kind, isSystem: boolean, accounts: readonly { readonly id: string }[], preferred?: string): string {
    const [lowest, highest] = this.range(kind, isSystem);
    const used = new Set(accounts.map(({ id }) => Number(id)));
    const wish = Number(preferred);
    if (wish >= (isSystem ? 1 : lowest) && wish <= highest && !used.has(wish)) return String(wish);
    const isInRange = (id: number): boolean => id >= lowest && id <= highest;
    const [start, step, further] = isSystem ? [highest, -1, Math.min] : [lowest, 1, Math.max];
    const next = [...used].filter(isInRange).reduce((far, id) => further(far, id + step), start);
    for (let id = isInRange(next) ? next : start; isInRange(id); id += step) if (!used.has(id)) return String(id);
    return fail(`Can't get unique ${kind} (no more available ${kind}s)`);
  }

  /** The first gap that holds a user's share of subordinate numbers. Undefined where users get none. */
  freeRange(
    kind: Kind,
    taken: readonly Record<'first' | 'count', string>[],
  ): Record<'first' | 'count', string> | undefined {
    const count = this.number(`SUB_${kind}_COUNT`) ?? 65536;
    let first = this.number(`SUB_${kind}_MIN`) ?? 100000;
    const ranges = taken.map((other) => [Number(other.first), Number(other.count)]).sort((a, b) => a[0] - b[0]);
    for (const [start, length] of ranges) if (start < first + count) first = Math.max(first, start + length);
    if (first + count - 1 > (this.number(`SUB_${kind}_MAX`) ?? 600100000))
      fail(`Can't get unique subordinate ${kind} range`);
    return count > 0 ? { first: String(first), count: String(count) } : undefined;
  }
}
