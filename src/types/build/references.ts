// `File['/a']` and `Class['a']`.

import type { Span } from '../../base/source.js';
import { withoutRoot } from '../../syntax/names.js';
import { capitalizeName } from '../../values/reference.js';
import type { Type } from '../../values/rich.js';
import { flatten, type Value } from '../../values/value.js';
import { inferType } from '../algebra/inference.js';
import { ClassType, ResourceType } from '../model/catalog.js';
import { TYPE_NAME } from './factories.js';
import { capitalizedLabel, Keys } from './keys.js';

const CLASS_NAME = /^(::)?[a-z]\w*(::[a-z]\w*)*$/;

/** True for `File['/a']` and `Class['a']`, on which `[]` reads a parameter of the resource. */
export function hasTitle(type: Type): boolean {
  if (type instanceof ResourceType) return type.title !== undefined;
  return type instanceof ClassType && type.className !== undefined;
}

/** Several keys, or an array, give an array. Undef is skipped. */
function forEachTitle(keys: Keys, make: (titles: Keys, index: number) => Type): Value {
  const titles = keys.with(flatten(keys.values).filter((title) => title !== null));
  const references = titles.values.map((_, index) => make(titles, index));
  return keys.values.length > 1 || Array.isArray(keys.values[0]) ? references : (references[0] ?? null);
}

export function resourceReferences(type: ResourceType, args: Value[], spans: readonly Span[]): Value {
  const [first] = args;
  if (type.resourceType !== undefined && args.length === 1 && typeof first === 'string') {
    return new ResourceType(type.resourceType, first);
  }
  const keys = new Keys(type, args, spans);
  if (args.length === 0) throw keys.wrongCount(1, Infinity, { name: type.toString() });
  const name = type.resourceType ?? typeNameFrom(keys);
  const given = type.resourceType === undefined ? keys.with(args.slice(1)) : keys;
  if (given.values.length === 0) return new ResourceType(name);
  return forEachTitle(given, (titles, index) => {
    const title = titles.values[index];
    if (typeof title === 'string') return new ResourceType(name, title);
    // Puppet blames the next key where flattening changed their number.
    const shifted = titles.values.length !== given.values.length;
    throw titles.wrongKey(index, 'a resource title String', shifted ? index + 1 : index);
  });
}

function typeNameFrom(keys: Keys): string {
  const [key] = keys.values;
  if (!(key instanceof ResourceType) && typeof key !== 'string') {
    const got = inferType(key, 'generalized');
    throw keys.error(`First argument to Resource[] must be a resource type or a String. Got ${got}.`, 0);
  }
  const name = typeof key === 'string' ? capitalizeName(key) : (key.resourceType ?? '');
  if (TYPE_NAME.test(name)) return name;
  throw keys.error(`Illegal type reference. The given name '${name}' does not conform to the naming rule`, 0);
}

export function classReferences(args: Value[], spans: readonly Span[]): Value {
  const keys = new Keys(new ClassType(), args, spans);
  if (args.length === 0) throw keys.wrongCount(1, Infinity, { name: 'Class' });
  return forEachTitle(keys, (titles, index) => {
    const given = titles.values[index];
    if (typeof given !== 'string') {
      const problem = `${capitalizedLabel(given)} cannot be used where a String is expected`;
      throw keys.error(`Illegal Class name in class reference. ${problem}`, index);
    }
    const name = withoutRoot(given).toLowerCase();
    if (CLASS_NAME.test(name)) return new ClassType(name);
    const rule = '/^((::)?[a-z_]\\w*)(::[a-z]\\w*)*$/';
    throw keys.error(`Illegal name. The given name '${given}' does not conform to the naming rule ${rule}`, index);
  });
}
