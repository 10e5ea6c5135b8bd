// What `systemctl is-enabled` says, on which Puppet decides whether to act at all.
import { basename, dirname } from '../../base/paths.js';
import type { Workspace } from '../emitter.js';
import { DEPENDENCIES, DEPENDENCY_FOLDER, enabledName, linksBelow, type UnitLink } from './links.js';
import { ADMIN_UNITS, searchPathOf, templateOf, type Unit, type UnitName } from './units.js';

export type UnitState = 'masked' | 'alias' | 'enabled' | 'static' | 'linked' | 'indirect' | 'disabled';

export function stateOf(asked: UnitName, unit: Unit, workspace: Workspace): UnitState {
  const { name, install } = unit;
  if (unit.isMasked) return 'masked';
  if (asked.full !== basename(unit.path) && !name.instance) return 'alias';
  const has = (setting: string): boolean => !!install.get(setting)?.length;
  const linksIn = (folder: string): UnitLink[] =>
    linksBelow(folder, workspace).filter((link) => isLinkTo(name, link, folder));
  const ownNames = [name.full, enabledName(unit).full, ...(install.get('Alias') ?? [])];
  const links = linksIn(ADMIN_UNITS);
  const others = links.filter(({ path }) => path !== `${ADMIN_UNITS}/${name.full}`);
  if (others.some((link) => ownNames.includes(link.name.full))) return 'enabled';
  if (name.instance && searchPathOf(workspace).some((folder) => folder !== ADMIN_UNITS && linksIn(folder).length > 0))
    return 'static';
  if (others.length < links.length) return 'linked';
  if (others.length > 0) return 'indirect';
  if (has('Alias') || DEPENDENCIES.some(([setting]) => has(setting))) return 'disabled';
  return has('Also') ? 'indirect' : 'static';
}

/** In a folder such as `a.target.wants` only a link's name counts, and beside the units only its target. */
function isLinkTo({ full }: UnitName, { path, name, target }: UnitLink, units: string): boolean {
  const folder = dirname(path);
  if (folder === units) return basename(target) === full;
  return dirname(folder) === units && DEPENDENCY_FOLDER.test(folder) && [name.full, templateOf(name)].includes(full);
}
