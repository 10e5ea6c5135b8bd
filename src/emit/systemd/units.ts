import { basename, dirname, resolvePath } from '../../base/paths.js';
import { compareStrings } from '../../text/compare.js';
import type { Workspace } from '../emitter.js';

export const ADMIN_UNITS = '/etc/systemd/system';

export const MASK = '/dev/null';

const LOCAL_UNITS = [ADMIN_UNITS, '/run/systemd/system', '/usr/local/lib/systemd/system'];
const PACKAGED_UNITS = ['/lib/systemd/system', '/usr/lib/systemd/system'];
const MOST_LINKS = 8;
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
  readonly isMasked: boolean;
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

export function templateOf(name: UnitName): string | undefined {
  return name.instance === undefined ? undefined : withInstance(name, '').full;
}

/** Where /lib leads to /usr/lib, the order decides which of the two a new link names. */
export function searchPathOf({ platform }: Workspace): string[] {
  return [...LOCAL_UNITS, ...(platform.family === 'Debian' ? PACKAGED_UNITS : PACKAGED_UNITS.toReversed())];
}

/** Where a chain of links ends, with the folders as they are written. */
export function destinationOf(link: string, workspace: Workspace): string {
  let path = link;
  for (let step = 0; step < MOST_LINKS; step++) {
    const target = workspace.inspect(path)?.target;
    if (target === undefined) break;
    path = resolvePath(dirname(path), target);
  }
  return path;
}

/** Undefined where the tree does not have the unit's file, as when a package brings it. */
export function findUnit(asked: UnitName, workspace: Workspace): Unit | undefined {
  const folders = searchPathOf(workspace);
  const namesOf = (name: UnitName): string[] =>
    name.instance ? [name.full, withInstance(name, '').full] : [name.full];
  const first = namesOf(asked)
    .flatMap((name) => folders.map((folder) => `${folder}/${name}`))
    .find((candidate) => workspace.inspect(candidate));
  if (first === undefined) return undefined;
  const path = destinationOf(first, workspace);
  // Without a base, an empty file may only stand for one whose content the catalog leaves alone.
  if (path === MASK || (workspace.hasBase && workspace.inspect(path)?.kind === 'file' && workspace.read(path) === ''))
    return { name: asked, path, isMasked: true, install: new Map() };
  if (workspace.inspect(path)?.kind !== 'file') return undefined;
  const own = (folders.includes(dirname(path)) && parseUnitName(basename(path))) || asked;
  const name = own.instance === '' && asked.instance ? withInstance(own, asked.instance) : own;
  const install = new Map<string, string[]>();
  for (const file of [first, ...dropInsOf(namesOf(name), workspace)]) readInstall(workspace.read(file) ?? '', install);
  return { name, path, isMasked: false, install };
}

function dropInsOf(names: readonly string[], workspace: Workspace): string[] {
  const byName = new Map<string, string>();
  for (const folder of names.flatMap((name) => searchPathOf(workspace).map((units) => `${units}/${name}.d`))) {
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
