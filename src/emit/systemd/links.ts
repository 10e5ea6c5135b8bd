// The links that a unit's [Install] section asks for, and those that the machine has.
import { basename, dirname } from '../../base/paths.js';
import type { Workspace } from '../emitter.js';
import { Skip } from '../skip.js';
import { ADMIN_UNITS, parseUnitName, templateOf, type Unit, type UnitName, withInstance } from './units.js';

export const DEPENDENCIES = [
  ['WantedBy', 'wants'],
  ['RequiredBy', 'requires'],
  ['UpheldBy', 'upholds'],
] as const;
export const DEPENDENCY_FOLDER = /\.(wants|requires|upholds)$/;
const WITHOUT_ALIASES = /^(mount|automount|swap|slice|scope)$/;

/** A link to make, or the reason why systemctl refuses to. */
export type AskedLink = { readonly path: string; readonly isAlias: boolean } | string;

/** The name under which a unit is enabled: for a template, that of its default instance. */
export function enabledName({ name, install }: Unit): UnitName {
  const instance = install.get('DefaultInstance')?.at(-1);
  return name.instance === '' && instance ? withInstance(name, instance) : name;
}

export function linksAskedBy(unit: Unit): AskedLink[] {
  const name = enabledName(unit);
  if (!parseUnitName(name.full)) return [`${name.full} is not the name of a unit`];
  const aliases = WITHOUT_ALIASES.test(name.suffix) ? [] : wordsOf(unit, 'Alias');
  const dependencies = DEPENDENCIES.flatMap(([setting, folder]) =>
    wordsOf(unit, setting).map((word): AskedLink => {
      const dependent = parseUnitName(word);
      if (!dependent) return `${setting}=${word} in ${unit.path} does not name a unit`;
      if (name.instance === '' && dependent.instance === undefined)
        return `${name.full} is a template, and has no DefaultInstance`;
      return { path: `${ADMIN_UNITS}/${word}.${folder}/${name.full}`, isAlias: false };
    }),
  );
  return [...aliases.flatMap((word) => aliasLink(word, unit.name)), ...dependencies];
}

/** An alias has the unit's own type and instance. An older form names a link in a folder such as `a.target.wants`. */
function aliasLink(word: string, unit: UnitName): AskedLink[] {
  const written = parseUnitName(basename(word));
  const refusal = [`Cannot alias ${unit.full} as ${word}`];
  if (!written) return refusal;
  if (word.includes('/')) {
    const dependent =
      DEPENDENCY_FOLDER.test(dirname(word)) && parseUnitName(dirname(word).replace(DEPENDENCY_FOLDER, ''));
    if (!dependent) return refusal;
    const isOwnName = unit.instance === '' ? templateOf(written) === unit.full : written.full === unit.full;
    const hasInstance = written.instance !== '' || dependent.instance === '';
    return isOwnName && hasInstance ? [{ path: `${ADMIN_UNITS}/${word}`, isAlias: true }] : refusal;
  }
  const alias = written.instance === '' && unit.instance ? withInstance(written, unit.instance) : written;
  if (alias.full === unit.full) return [];
  const suits = alias.instance === unit.instance || (unit.instance === '' && alias.instance !== undefined);
  return suits && alias.suffix === unit.suffix ? [{ path: `${ADMIN_UNITS}/${alias.full}`, isAlias: true }] : refusal;
}

/** A setting's words, with their specifiers filled in. */
export function wordsOf(unit: Unit, setting: string): string[] {
  const { full, prefix, instance = '' } = enabledName(unit);
  const specifiers = new Map([
    ['%n', full],
    ['%N', full.slice(0, full.lastIndexOf('.'))],
    ['%p', prefix],
    ['%i', instance],
    ['%j', prefix.slice(prefix.lastIndexOf('-') + 1)],
  ]);
  return (unit.install.get(setting) ?? []).map((word) => {
    const filled = word.replace(/%./g, (specifier) => specifiers.get(specifier) ?? specifier);
    if (!filled.includes('%')) return filled;
    throw new Skip('unsupported', `${setting}=${word} in ${unit.path} does not name a unit`);
  });
}

export interface UnitLink {
  readonly path: string;
  readonly name: UnitName;
  readonly target: string;
}

/** Every link below a folder that has the name of a unit. */
export function linksBelow(folder: string, workspace: Workspace): UnitLink[] {
  return (workspace.inspect(folder, true)?.children() ?? []).flatMap(([child, { kind, target }]) => {
    const path = `${folder}/${child}`;
    if (kind === 'directory') return linksBelow(path, workspace);
    const name = target !== undefined && parseUnitName(child);
    return name ? { path, name, target } : [];
  });
}
