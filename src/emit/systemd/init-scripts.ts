// systemctl also enables and disables an init script that has the service's name, by renaming its links.
import type { Workspace } from '../emitter.js';
import type { UnitName } from './units.js';

const RUN_LEVELS = ['S', '2', '3', '4', '5'];

function linksOf({ full, suffix, prefix }: UnitName, workspace: Workspace): [folder: string, name: string][] {
  if (suffix !== 'service' || full.includes('@') || !workspace.inspect(`/etc/init.d/${prefix}`, true)) return [];
  return RUN_LEVELS.map((level) => `/etc/rc${level}.d`).flatMap((folder) =>
    (workspace.inspect(folder, true)?.children() ?? [])
      .filter(([name, { kind }]) => kind === 'link' && /^[SK]\d\d/.test(name) && name.slice(3) === prefix)
      .map(([name]): [string, string] => [folder, name]),
  );
}

/** Undefined where no run level knows of such a script. */
export function initScriptState(name: UnitName, workspace: Workspace): 'enabled' | 'disabled' | undefined {
  const links = linksOf(name, workspace);
  if (links.length === 0) return undefined;
  return links.some(([, link]) => link.startsWith('S')) ? 'enabled' : 'disabled';
}

export function switchInitScript(name: UnitName, enabled: boolean, workspace: Workspace): void {
  for (const [folder, link] of linksOf(name, workspace)) {
    const target = workspace.inspect(`${folder}/${link}`)?.target ?? '';
    workspace.remove(`${folder}/${link}`);
    workspace.link(`${folder}/${enabled ? 'S' : 'K'}${link.slice(1)}`, target);
  }
}
