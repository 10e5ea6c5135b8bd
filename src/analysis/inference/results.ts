// What a built-in gives to its lambda, and what it returns where that follows from its arguments.
import {
  ANY,
  ArrayType,
  HashType,
  INTEGER,
  type KnownType,
  SensitiveType,
  STRING,
  TupleType,
  UNDEF,
} from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { splitByType } from './narrowing.js';
import { accessType } from './operators.js';
import {
  arrayOf,
  casesOf,
  contentsOf,
  DEEPEST,
  ExactType,
  isList,
  isMap,
  isText,
  keysOf,
  mapCases,
  NEVER,
  union,
} from './values.js';

const withoutUndef = (type: Type): Type => splitByType(type, UNDEF)[1];
const typeIn = (type: Type | undefined): Type => (type instanceof ExactType ? type.value : ANY);

function itemOf(one: KnownType): Type {
  if (isMap(one)) return new TupleType([keysOf(one), contentsOf(one)]);
  return one.kind === 'Integer' ? INTEGER : isText(one) ? STRING : contentsOf(one);
}

/** The types of the arguments that a lambda of so many parameters gets. Those not listed are `Any`. */
export function lambdaArguments(name: string, args: readonly Type[], count: number): readonly Type[] {
  const [first = ANY] = args;
  switch (name) {
    case 'each':
    case 'map':
    case 'filter':
    case 'any':
    case 'all':
    case 'partition':
    case 'group_by':
      if (count === 1) return [mapCases(first, itemOf)];
      return [mapCases(first, (one) => (isList(one) ? INTEGER : keysOf(one))), mapCases(first, contentsOf)];
    case 'reverse_each':
      return [mapCases(first, itemOf)];
    case 'reduce':
      return [ANY, mapCases(first, itemOf)];
    case 'then':
      return [withoutUndef(first)];
    case 'with':
      return args;
    default:
      return [];
  }
}

export function leavesOf(type: Type, depth = 0): Type {
  const leaves = casesOf(type).map((one) => {
    if (isList(one)) return depth < DEEPEST ? leavesOf(contentsOf(one), depth + 1) : ANY;
    return one.kind === 'Collection' || one.kind === 'Iterable' ? ANY : one;
  });
  return union(leaves);
}

/** The same sort of collection, with some of its entries. */
function someOf(one: KnownType): Type {
  if (isMap(one)) return keysOf(one) === NEVER ? one : new HashType(keysOf(one), contentsOf(one));
  return isList(one) ? arrayOf(contentsOf(one)) : ANY;
}

function constructed(target: Type | undefined, value: Type | undefined): Type {
  const type = typeIn(target);
  const cases = casesOf(type);
  if (cases.every(({ kind }) => kind === 'Sensitive'))
    return new SensitiveType(value && casesOf(value).every(isText) ? STRING : ANY);
  // A deferred value passes for whatever its function returns.
  return cases.some(({ kind }) => kind === 'Object' || kind === 'Init') ? ANY : type;
}

/** `block` is what the lambda gives. Undefined where the function's declared result is all that is known. */
export function resultOf(name: string, args: readonly Type[], block: Type | undefined): Type | undefined {
  const [first = ANY, second] = args;
  switch (name) {
    case 'each':
      return block && withoutUndef(first);
    case 'map':
      return block && arrayOf(block);
    case 'filter':
      return block && mapCases(first, someOf);
    case 'reduce':
      return block && union([block, second ?? ANY]);
    case 'with':
      return block;
    case 'then':
      return block && union([block, splitByType(first, UNDEF)[0]]);
    case 'lest':
      return block && union([withoutUndef(first), block]);
    case 'keys':
      return arrayOf(mapCases(first, keysOf));
    case 'values':
      return arrayOf(mapCases(first, contentsOf));
    case 'flatten':
      return arrayOf(leavesOf(new ArrayType(union(args))));
    case 'sort':
    case 'unique':
      return mapCases(first, (one) => (isList(one) ? someOf(one) : isText(one) ? STRING : ANY));
    case 'dig':
      return args.slice(1).reduce((type, key) => union([accessType(type, [key]), UNDEF]), first);
    case 'unwrap':
      return block ?? union(casesOf(first).map((one) => (one.kind === 'Sensitive' ? one.type : one)));
    case 'assert_type':
      return union([typeIn(first), block ?? NEVER]);
    case 'new':
      return block ?? constructed(first, second);
    case 'convert_to':
      return block ?? constructed(second, first);
    case 'lookup':
      return typeIn(second);
    case 'regsubst':
    case 'upcase':
    case 'downcase':
    case 'capitalize':
    case 'strip':
    case 'chomp':
      return casesOf(first).every(isText) ? STRING : ANY;
    case 'split':
      return casesOf(first).every(isText) ? arrayOf(STRING) : undefined;
    case 'pick':
      return withoutUndef(union(args));
    default:
      return undefined;
  }
}
