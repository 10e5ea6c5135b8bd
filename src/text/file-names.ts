// Ruby's `File.basename` and its kin, which look only at the text of a path.

const withoutEndSlashes = (path: string): string => path.replace(/(?<=[^/])\/+$/, '');

export function baseName(path: string, suffix = ''): string {
  if (/^\/+$/.test(path)) return '/';
  const trimmed = withoutEndSlashes(path);
  const name = trimmed.slice(trimmed.lastIndexOf('/') + 1);
  const ending = suffix === '.*' ? extensionOf(name) : suffix;
  return ending !== '' && name !== ending && name.endsWith(ending) ? name.slice(0, -ending.length) : name;
}

export function directoryName(path: string): string {
  const trimmed = withoutEndSlashes(path).replace(/^\/+/, '/');
  const cut = trimmed.lastIndexOf('/');
  return cut < 0 ? '.' : withoutEndSlashes(trimmed.slice(0, cut + 1));
}

export function extensionOf(path: string): string {
  return /\.[^.]*$/.exec(baseName(path).replace(/^\.+/, ''))?.[0] ?? '';
}

/** `File.join`: where two parts meet at slashes, the right one's stay. */
export function joinParts(parts: readonly string[]): string {
  return parts.reduce((left, right, i) => {
    if (i === 0) return right;
    if (right.startsWith('/')) return left.replace(/\/+$/, '') + right;
    return left.endsWith('/') ? left + right : `${left}/${right}`;
  }, '');
}
