import { basename, dirname, resolvePath } from '../../base/paths.js';
import { compareStrings } from '../../text/compare.js';
import type { Workspace } from '../emitter.js';

export const ADMIN_UNITS = '/etc/systemd/system';

const SEARCH_PATH = [
  ADMIN_UNITS,
  '/run/systemd/system',
  '/usr/local/lib/systemd/system',
  '/lib/systemd/system',
  '/usr/lib/systemd/system',
];
const UNIT_NAME =
  /^([\w:.\\-]+)(?:@([\w:.\\@-]*))?\.(service|socket|timer|target|path|mount|automount|swap|slice|scope|device)$/;

export interface UnitName {
  readonly full: string;
  readonly prefix: string;
  /** Empty for a template, and undefined for a plain unit. */
  readonly instance: string | undefined;
  readonly suffix: string;
}

export interface Unit {
  /** Its own name, where it was asked for by an alias. */
  readonly name: UnitName;
  /** The file that enabling links to. */
  readonly path: string;
  /** The words of each setting of [Install], drop-ins included. */
  readonly install: ReadonlyMap<string, readonly string[]>;
}

export function parseUnitName(full: string): UnitName | undefined {
  const [, prefix, instance, suffix] = UNIT_NAME.exec(full) ?? [];
  return prefix === undefined ? undefined : { full, prefix, instance, suffix };
}

export function withInstance({ prefix, suffix }: UnitName, instance: string): UnitName {
  return { full: `${prefix}@${instance}.${suffix}`, prefix, instance, suffix };
}

/** Undefined where the tree does not have the unit's file, as when a package brings it. */
export function findUnit(asked: UnitName, workspace: Workspace): Unit | undefined {
  const namesOf = (name: UnitName): string[] =>
    name.instance ? [name.full, withInstance(name, '').full] : [name.full];
  const first = namesOf(asked)
    .flatMap((name) => SEARCH_PATH.map((folder) => `${folder}/${name}`))
    .find((candidate) => workspace.inspect(candidate));
  if (first === undefined || workspace.inspect(first, true)?.kind !== 'file') return undefined;
  let path = first;
  for (let target = workspace.inspect(path)?.target; target !== undefined; target = workspace.inspect(path)?.target) {
    path = resolvePath(dirname(path), target);
  }
  const own = (SEARCH_PATH.includes(dirname(path)) && parseUnitName(basename(path))) || asked;
  const name = own.instance === '' && asked.instance ? withInstance(own, asked.instance) : own;
  const install = new Map<string, string[]>();
  for (const file of [first, ...dropInsOf(namesOf(name), workspace)]) readInstall(workspace.read(file) ?? '', install);
  return { name, path, install };
}

function dropInsOf(names: readonly string[], workspace: Workspace): string[] {
  const byName = new Map<string, string>();
  for (const folder of names.flatMap((name) => SEARCH_PATH.map((units) => `${units}/${name}.d`))) {
    for (const [name, { kind }] of workspace.inspect(folder, true)?.children() ?? []) {
      if (name.endsWith('.conf') && kind !== 'directory' && !byName.has(name)) byName.set(name, `${folder}/${name}`);
    }
  }
  return [...byName].sort(([a], [b]) => compareStrings(a, b)).map(([, path]) => path);
}

/** A setting adds to its list, and an empty one clears it. */
function readInstall(text: string, install: Map<string, string[]>): void {
  let section = '';
  for (const line of text
    .replace(/^[ \t]*[#;].*\n?/gm, '')
    .replace(/\\\r?\n/g, ' ')
    .split('\n')) {
    const [, heading, key, value] = /^(?:\[(.*)\]|(\w+)\s*=(.*))$/.exec(line.trim()) ?? [];
    section = heading ?? section;
    if (section !== 'Install' || key === undefined) continue;
    const words = value.replace(/["']/g, '').match(/\S+/g);
    install.set(key, words ? [...(install.get(key) ?? []), ...words] : []);
  }
}
