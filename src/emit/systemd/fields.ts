import type { Workspace } from '../emitter.js';

/** One field of a line of sysusers.d or tmpfiles.d, where `%` starts a specifier and `-` means none. */
export function field(text: string | undefined): string {
  if (!text) return '-';
  const escaped = text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%');
  return /^[\w/.:@+-]+$/.test(text) ? text : `"${escaped}"`;
}

export function hasControlCharacter(text: string): boolean {
  return /\p{Cc}/u.test(text);
}

/** Adds to one of the files that pupc itself puts in the tree. */
export function appendLines(workspace: Workspace, path: string, lines: readonly string[]): void {
  const earlier = workspace.read(path) ?? '# Written by pupc from the Puppet catalog.\n';
  workspace.write(path, earlier + lines.map((line) => `${line}\n`).join(''));
}
