// What `systemctl enable`, `disable`, `mask` and `unmask` do to the files.
import { basename, dirname } from '../../base/paths.js';
import type { Workspace } from '../emitter.js';
import { fail } from '../skip.js';
import { appendLines } from './fields.js';
import { linksAskedBy, linksBelow, wordsOf } from './links.js';
import {
  ADMIN_UNITS,
  destinationOf,
  findUnit,
  MASK,
  parseUnitName,
  templateOf,
  type Unit,
  type UnitName,
} from './units.js';

const PRESET_PATH = '/etc/systemd/system-preset/10-pupc.preset';

/** The unit, and those that `Also` leads to. One that is not in the tree has only a name. */
function withCompanions(first: UnitName, workspace: Workspace): [UnitName, Unit | undefined][] {
  const names = new Map([[first.full, first]]);
  return Array.from(names.values(), (name) => {
    const unit = findUnit(name, workspace);
    for (const word of unit ? wordsOf(unit, 'Also') : [])
      names.set(word, parseUnitName(word) ?? fail(`Also=${word} in ${unit?.path} does not name a unit`));
    return [name, unit];
  });
}

/** systemctl makes every link that it can, and then reports the first that it could not. */
export function enable(first: UnitName, workspace: Workspace): void {
  const units = withCompanions(first, workspace);
  if (units[0][1]?.isMasked) fail(`Failed to enable unit: Unit file ${first.full} is masked`);
  const refusals: string[] = [];
  for (const [name, unit] of units) {
    if (!unit) addPreset(name, true, workspace);
    if (!unit || unit.isMasked) continue;
    for (const link of linksAskedBy(unit)) {
      const refusal = typeof link === 'string' ? link : makeLink(link.path, link.isAlias, unit, workspace);
      if (refusal !== undefined) refusals.push(refusal);
    }
  }
  if (refusals.length > 0) fail(`Failed to enable unit: ${refusals[0]}`);
}

function makeLink(path: string, isAlias: boolean, unit: Unit, workspace: Workspace): string | undefined {
  const existing = workspace.inspect(path);
  if (existing?.target !== undefined && basename(existing.target) === basename(unit.path)) return undefined;
  if (existing && (isAlias || existing.kind !== 'link')) return `File ${path} already exists`;
  workspace.link(path, unit.path);
  return undefined;
}

/** Removes every link that has the name of one of the units or leads to one, whoever made it. */
export function disable(first: UnitName, workspace: Workspace): void {
  const names = new Set<string | undefined>();
  for (const [name, unit] of withCompanions(first, workspace)) {
    if (!unit) addPreset(name, false, workspace);
    if (!unit?.isMasked) names.add((unit?.name ?? name).full);
  }
  const doomed = linksBelow(ADMIN_UNITS, workspace).filter(({ path, name }) =>
    [name.full, templateOf(name), basename(destinationOf(path, workspace))].some((one) => names.has(one)),
  );
  for (const { path } of doomed) {
    workspace.remove(path);
    const isEmpty = (folder: string): boolean => workspace.inspect(folder)?.children().length === 0;
    for (let folder = dirname(path); folder !== ADMIN_UNITS && isEmpty(folder); folder = dirname(folder))
      workspace.remove(folder);
  }
}

export function mask({ full }: UnitName, workspace: Workspace): void {
  const path = `${ADMIN_UNITS}/${full}`;
  if (workspace.inspect(path)) fail(`Failed to mask unit: File ${path} already exists`);
  workspace.link(path, MASK);
}

export function unmask(name: UnitName, workspace: Workspace): void {
  const path = `${ADMIN_UNITS}/${name.full}`;
  if (workspace.inspect(path) && findUnit(name, workspace)?.isMasked) workspace.remove(path);
}

/**
 * Without a base, a package may still bring the unit. The first line that matches a unit decides, so the instances of a
 * template share one.
 */
function addPreset(name: UnitName, enabled: boolean, workspace: Workspace): void {
  if (workspace.hasBase) return;
  if (!enabled || !name.instance) {
    appendLines(workspace, PRESET_PATH, [`${enabled ? 'enable' : 'disable'} ${name.full}`]);
    return;
  }
  const start = `enable ${templateOf(name)} `;
  const lines = (workspace.read(PRESET_PATH) ?? '').split('\n');
  const at = lines.findIndex((line) => line.startsWith(start));
  if (at < 0) appendLines(workspace, PRESET_PATH, [start + name.instance]);
  else workspace.write(PRESET_PATH, lines.with(at, `${lines[at]} ${name.instance}`).join('\n'));
}
