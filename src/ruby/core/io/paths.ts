import { unsupported } from '../../../base/errors.js';
import { expandBraces } from '../../../base/glob.js';
import { joinPath, resolvePath } from '../../../base/paths.js';
import { asText, RString, type RValue, type VM } from '../../api.js';
import { diskOf } from './disk.js';

export function asPath(vm: VM, value: RValue): string {
  const hasPath = !(value instanceof RString) && vm.respondsTo(value, 'to_path');
  const path = asText(vm, hasPath ? vm.send(value, 'to_path') : value);
  if (path.includes('\0')) throw vm.error('ArgumentError', 'path name contains null byte');
  return path;
}

export function homeFolder(vm: VM): string {
  const home = vm.host.variables.get('HOME');
  if (home !== undefined) return home;
  throw unsupported('Ruby code asked for the home folder, and HOME is not set', {
    hint: 'Set it with --env HOME=DIR.',
  });
}

export function expandPath(vm: VM, path: string, base?: string, expandsHome = true): string {
  if (expandsHome && /^~[^/]/.test(path)) throw vm.unsupported(`expansion of ${path}`);
  if (expandsHome && path.startsWith('~')) return joinPath(homeFolder(vm), path.slice(1));
  return resolvePath(
    base === undefined ? diskOf(vm).workingFolder : expandPath(vm, base, undefined, expandsHome),
    path,
  );
}

export const FNM = { NOESCAPE: 1, PATHNAME: 2, DOTMATCH: 4, CASEFOLD: 8, EXTGLOB: 16, SYSCASE: 0, SHORTNAME: 0 };

/** `File.fnmatch?`. */
export function matchesPattern(pattern: string, path: string, flags: number): boolean {
  const byFolders = flags & FNM.PATHNAME;
  const any = byFolders ? '[^/]' : '.';
  const noDot = flags & FNM.DOTMATCH ? '' : `(?!(?<=^${byFolders ? '|/' : ''})\\.)`;
  const literal = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  const translate = (token: string): string => {
    if (token === '**/') return byFolders ? `(?:${noDot}[^/]*/)*` : `${noDot}.*/`;
    if (token[0] === '*') return `${noDot}${any}*`;
    if (token === '?') return noDot + any;
    if (token[0] !== '[' || token.length === 1) return token === '[' ? '(?!)' : literal([...token].at(-1) as string);
    const isNegated = /^\[[!^]/.test(token);
    const members = token
      .slice(isNegated ? 2 : 1, -1)
      .replace(/\\?(.)(?:-\\?(.))?/gsu, (_all, low: string, high = low) =>
        low <= high ? `${literal(low)}-${literal(high)}` : literal(low) + literal(high),
      );
    return `${noDot}(?=${any})[${isNegated ? '^' : ''}${members}]`;
  };
  const tokens = flags & FNM.NOESCAPE ? /\*\*\/|\*+|\[[^\]]*\]|./gsu : /\*\*\/|\*+|\[(?:\\.|[^\]\\])*\]|\\?./gsu;
  return (flags & FNM.EXTGLOB ? expandBraces(pattern) : [pattern]).some((one) =>
    new RegExp(`^${one.replace(tokens, translate)}$`, flags & FNM.CASEFOLD ? 'isu' : 'su').test(path),
  );
}
