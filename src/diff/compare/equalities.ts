// The ways of writing a parameter that an agent treats alike. Whatever is not listed here is a difference.
import type { CatalogResource } from '../../catalog/catalog.js';
import { coreProperties } from '../../resources/core-schemas.js';
import { Sensitive } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { isSame } from './comparable.js';

/** Beside the properties of Puppet's own types, which all wrap a single value in a list. */
const TAKING_ONE_OR_A_LIST: ReadonlyMap<string, readonly string[]> = new Map([
  ['File', ['source', 'ignore']],
  ['Exec', ['path', 'environment', 'creates', 'onlyif', 'unless']],
  ['Package', ['install_options', 'uninstall_options']],
  ['Service', ['path']],
  ['User', ['purge_ssh_keys']],
  ['Tidy', ['matches']],
  ['Schedule', ['range', 'weekday']],
]);

function takesOneOrAList(type: string, parameter: string): boolean {
  return (
    !!TAKING_ONE_OR_A_LIST.get(type)?.includes(parameter) || coreProperties(type.toLowerCase()).includes(parameter)
  );
}

function withoutWrapping(value: Value): Value {
  if (!Array.isArray(value) || value.length !== 1) return value;
  const [only] = value;
  // A Deferred may give a list, which would then be one within a list.
  return Array.isArray(only) || (only instanceof Hash && only.has('__ptype')) ? value : only;
}

/** For two values that are the same: whether each hash in them also has its keys in one order. */
function isInSameOrder(one: Value | undefined, other: Value | undefined): boolean {
  if (one instanceof Sensitive && other instanceof Sensitive) return isInSameOrder(one.value, other.value);
  if (Array.isArray(one) && Array.isArray(other)) return one.every((item, at) => isInSameOrder(item, other[at]));
  if (!(one instanceof Hash && other instanceof Hash)) return true;
  const keys = [...other.keys()];
  return [...one].every(([key, entry], at) => isSame(key, keys[at]) && isInSameOrder(entry, other.get(key)));
}

export type Likeness = 'same' | 'reordered' | 'different';

/** `reordered` is for values that differ only in the order of a hash's keys, where the type may use that order. */
export function likenessOf(
  type: string,
  parameter: string,
  old: Value | undefined,
  current: Value | undefined,
): Likeness {
  if (old === current) return 'same';
  if (old === undefined || current === undefined) return 'different';
  const [was, is] = takesOneOrAList(type, parameter) ? [old, current].map(withoutWrapping) : [old, current];
  if (!isSame(was, is)) return 'different';
  const sortsKeys = type === 'Package' && parameter.endsWith('install_options');
  return sortsKeys || isInSameOrder(was, is) ? 'same' : 'reordered';
}

/** An agent that removes a file looks at none of these. Those of a file that recurses pass to what is below it. */
const UNUSED_WHEN_ABSENT: ReadonlySet<string> = new Set(
  `content target owner group mode seluser selrole seltype selrange selinux_ignore_defaults checksum show_diff
  validate_cmd validate_replacement staging_location`.split(/\s+/),
);

export function isUnusedByAbsentFile({ type, parameters }: CatalogResource, parameter: string): boolean {
  const says = (name: string, ...words: string[]): boolean => words.includes(String(parameters.get(name)));
  const isAbsent = type === 'File' && says('ensure', 'absent', 'false');
  return isAbsent && says('recurse', 'undefined', 'false') && UNUSED_WHEN_ABSENT.has(parameter);
}
