import type { DeclaredResource, TypeEmitter, Workspace } from '../emitter.js';
import { field, hasControlCharacter } from '../systemd/fields.js';
import { addAccountLines, idOf, isAccountName, isWanted, SYSUSERS_PATH } from '../systemd/sysusers.js';

const BEYOND_SYSUSERS = ['password', 'expiry', 'password_min_age', 'password_max_age', 'password_warn_days'];

export function homeOf(user: DeclaredResource): string {
  return user.text('home') ?? (user.name === 'root' ? '/root' : `/home/${user.name}`);
}

export const USER: TypeEmitter = {
  type: 'user',
  last: true,
  emit(user, workspace) {
    if (!isWanted(user, workspace)) return;
    const { name } = user;
    const leftOut = BEYOND_SYSUSERS.filter((parameter) => user.has(parameter));
    const usable = (parameter: string, text: string | undefined, form: RegExp): string | undefined => {
      if (!text || (form.test(text) && !hasControlCharacter(text))) return text;
      leftOut.push(parameter);
      return undefined;
    };
    const primary = usable('gid', user.text('gid'), /^(\d+|[A-Za-z_][\w-]{0,30})$/);
    const home = usable('home', homeOf(user), /^\/[^:]*$/);
    // Left unsaid, the shell would be nologin, where useradd gives a real one.
    const defaultShell = workspace.platform.family === 'Debian' ? '/bin/sh' : '/bin/bash';
    const shell = usable('shell', user.text('shell') ?? defaultShell, /^\/[^:]*$/);
    const comment = usable('comment', user.text('comment'), /^[^:]*$/);
    const groups = user.texts('groups');
    if (!groups.every(isAccountName)) leftOut.push('groups');
    const ids = primary ? `${idOf(user, 'uid')}:${primary}` : idOf(user, 'uid');
    const lines = [
      ...(primary && needsGroup(primary, workspace) ? [`g ${primary} -`] : []),
      `u ${name} ${ids} ${field(comment)} ${field(home)} ${field(shell)}`,
      ...groups.filter(isAccountName).map((group) => `m ${name} ${group}`),
    ];
    addAccountLines(workspace, lines, leftOut);
    if (home && user.flag('managehome') && !isDeclaredPath(home, workspace)) {
      const mode = workspace.platform.family === 'Debian' ? 0o755 : 0o700;
      workspace.makeDirectory(home, { mode, owner: name, group: primary ?? name });
    }
  },
};

/** sysusers.d wants a line for a primary group that a package would have made. */
function needsGroup(group: string, workspace: Workspace): boolean {
  const isNamed = ({ name }: DeclaredResource): boolean => name === group;
  return (
    isAccountName(group) &&
    !workspace.declared('group').some(isNamed) &&
    !workspace.read(SYSUSERS_PATH)?.includes(`\ng ${group} `)
  );
}

function isDeclaredPath(path: string, workspace: Workspace): boolean {
  return workspace.inspect(path) !== undefined && workspace.declared('file').some(({ name }) => name === path);
}
