// What `systemctl enable` makes of a unit's [Install] section.
import type { Workspace } from '../emitter.js';
import { fail, Skip } from '../skip.js';
import { appendLines } from './fields.js';
import { ADMIN_UNITS, findUnit, parseUnitName, type Unit, type UnitName, withInstance } from './units.js';

const PRESET_PATH = '/etc/systemd/system-preset/10-pupc.preset';
const DEPENDENCIES = [
  ['WantedBy', 'wants'],
  ['RequiredBy', 'requires'],
  ['UpheldBy', 'upholds'],
] as const;

/** Makes or removes the links of a unit and of those that it names in `Also`. One that is not in the tree gets a preset. */
export function setEnabled(first: UnitName, enabled: boolean, workspace: Workspace): void {
  const pending = new Map([[first.full, first]]);
  for (const name of pending.values()) {
    const unit = findUnit(name, workspace);
    if (!unit) {
      addPreset(name, enabled, workspace);
      continue;
    }
    for (const link of linksOf(unit)) {
      if (enabled) workspace.link(link, unit.path);
      else if (workspace.inspect(link)?.kind === 'link') workspace.remove(link);
    }
    for (const other of namesIn(unit, 'Also', unit.name)) if (!pending.has(other.full)) pending.set(other.full, other);
  }
}

function linksOf(unit: Unit): string[] {
  const defaultInstance = unit.install.get('DefaultInstance')?.at(-1);
  const name = unit.name.instance === '' && defaultInstance ? withInstance(unit.name, defaultInstance) : unit.name;
  if (!parseUnitName(name.full)) fail(`${name.full} is not the name of a unit`);
  const aliases = namesIn(unit, 'Alias', name)
    .map((alias) => (alias.instance === '' && unit.name.instance ? withInstance(alias, unit.name.instance) : alias))
    .filter((alias) => alias.full !== unit.name.full)
    .map((alias) => `${ADMIN_UNITS}/${alias.full}`);
  const dependencies = DEPENDENCIES.flatMap(([setting, folder]) =>
    namesIn(unit, setting, name).map((dependent) => {
      if (name.instance === '' && dependent.instance === undefined)
        fail(`${name.full} is a template, and has no DefaultInstance`);
      return `${ADMIN_UNITS}/${dependent.full}.${folder}/${name.full}`;
    }),
  );
  return [...aliases, ...dependencies];
}

function namesIn(unit: Unit, setting: string, { full, prefix, instance = '' }: UnitName): UnitName[] {
  const specifiers = new Map([
    ['%n', full],
    ['%N', full.slice(0, full.lastIndexOf('.'))],
    ['%p', prefix],
    ['%i', instance],
    ['%j', prefix.slice(prefix.lastIndexOf('-') + 1)],
  ]);
  return (unit.install.get(setting) ?? []).map((word) => {
    const name = parseUnitName(word.replace(/%./g, (specifier) => specifiers.get(specifier) ?? specifier));
    if (name) return name;
    throw new Skip(
      word.includes('%') ? 'unsupported' : 'fails',
      `${setting}=${word} in ${unit.path} does not name a unit`,
    );
  });
}

/** The first line that matches a unit decides, so the instances of a template share one. */
function addPreset(name: UnitName, enabled: boolean, workspace: Workspace): void {
  if (!enabled || !name.instance) {
    appendLines(workspace, PRESET_PATH, [`${enabled ? 'enable' : 'disable'} ${name.full}`]);
    return;
  }
  const start = `enable ${withInstance(name, '').full} `;
  const lines = (workspace.read(PRESET_PATH) ?? '').split('\n');
  const at = lines.findIndex((line) => line.startsWith(start));
  if (at < 0) appendLines(workspace, PRESET_PATH, [start + name.instance]);
  else workspace.write(PRESET_PATH, lines.with(at, `${lines[at]} ${name.instance}`).join('\n'));
}
