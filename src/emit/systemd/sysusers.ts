import type { DeclaredResource, Workspace } from '../emitter.js';
import { appendLines } from './fields.js';

export const SYSUSERS_PATH = '/etc/sysusers.d/pupc.conf';

export function isAccountName(name: string): boolean {
  return /^[A-Za-z_][\w-]{0,30}$/.test(name);
}

/** False for an account that is to be absent. Skips one that sysusers.d cannot make. */
export function isWanted(account: DeclaredResource, workspace: Workspace): boolean {
  if (account.text('ensure') === 'absent') return false;
  if (!workspace.platform.systemd) workspace.skip('unsupported', 'The node has no systemd, and so no sysusers.d');
  if (!isAccountName(account.name)) workspace.skip('unsupported', 'sysusers.d does not allow this name');
  return true;
}

export function idOf(account: DeclaredResource, parameter: string): string {
  const id = account.text(parameter) ?? '';
  return /^\d+$/.test(id) ? id : '-';
}

export function addAccountLines(workspace: Workspace, lines: readonly string[], leftOut: readonly string[]): void {
  appendLines(workspace, SYSUSERS_PATH, lines);
  if (leftOut.length > 0) workspace.note('partly', `sysusers.d cannot hold its ${leftOut.join(', ')}`);
}
