// Functions on hashes, and those that take a hash or an array alike.

import { argumentError, PupcError } from '../../base/errors.js';
import { type Builtin, blockOverload, builtin, overload } from '../../calls/declare.js';
import { compileRegex, gsub, type RubyRegex } from '../../text/regex.js';
import { iterableOf, type PuppetIterator } from '../../types/index.js';
import { rubyEquals, withoutItems } from '../../values/equality.js';
import { rubyClassName, rubyInspect, rubyToS } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import type { Callable } from '../../values/rich.js';
import { asString, noMethod } from '../../values/ruby-errors.js';
import { isText, textLike, unboxed } from '../../values/strings.js';
import { Hash, isTruthy, type Value } from '../../values/value.js';
import { untilBreak } from '../core/iteration.js';
import { type Complain, classic, MANY, ONE_OR_MORE, TWO_UNBRACKETED } from './classic.js';

/** Ruby's `Array()`, which makes a list of a reference's parameters: an empty one. */
function listOf(value: Value): Value[] {
  if (value instanceof Hash) return [...value];
  return Array.isArray(value) ? value : value === null || value instanceof ResourceReference ? [] : [value];
}

function filterHash(hash: Hash, keeps: (key: Value, value: Value) => boolean): Hash {
  return new Hash([...hash].filter(([key, value]) => keeps(key, value)));
}

function mergeInto(target: Hash, addition: Value): Hash {
  if (addition instanceof Hash) for (const [key, value] of addition) target.set(key, value);
  return target;
}

function mergeDeeply(earlier: Hash, later: Hash): Hash {
  const result = new Hash(earlier);
  for (const [key, value] of later) {
    const old = result.get(unboxed(key));
    result.set(key, old instanceof Hash && value instanceof Hash ? mergeDeeply(old, value) : value);
  }
  return result;
}

function mergeResults(args: Value[], block: Callable, isIndexed: boolean): Hash {
  if (args.length !== 1) throw argumentError(`wrong number of arguments (given ${args.length}, expected 1)`);
  const iterator = iterableOf(args[0]) as PuppetIterator;
  const result = new Hash();
  let index = 0;
  untilBreak(() => {
    for (const entry of iterator) {
      const rest = !isIndexed ? [entry] : iterator.hashStyle ? (entry as Value[]) : [index++, entry];
      mergeInto(result, block.call([result, ...rest]));
    }
  });
  return result;
}

function nestedValues(hash: Hash): Value[] {
  return [...hash.values()].flatMap((value) => (value instanceof Hash ? nestedValues(value) : [value]));
}

function matches(regex: RubyRegex, value: Value): boolean {
  return isText(value) && regex.test(unboxed(value));
}

function wrongCollection(collection: Value, kinds: string, complain: Complain): PupcError {
  const given = `Given an argument of class ${rubyClassName(collection)}.`;
  return complain(`First argument must be ${kinds}. ${given}`, 'TypeError');
}

function affix(name: string, summary: string, join: (text: string, addition: string) => string): Builtin {
  return classic(name, summary, ONE_OR_MORE, ([collection, given], complain) => {
    if (!Array.isArray(collection) && !(collection instanceof Hash)) {
      throw complain(`expected first argument to be an Array or a Hash, got ${rubyInspect(collection)}`);
    }
    const addition = isTruthy(given) ? given : '';
    if (typeof addition !== 'string') {
      throw complain(`expected second argument to be a String, got ${rubyInspect(addition)}`);
    }
    if (Array.isArray(collection)) return collection.map((entry) => join(rubyToS(entry), addition));
    return new Hash(Array.from(collection, ([key, value]) => [join(rubyToS(key), addition), value]));
  });
}

function grepping(name: string, summary: string, keepsMatches: boolean): Builtin {
  return classic(name, summary, TWO_UNBRACKETED, ([collection, pattern]) => {
    const regex = compileRegex(asString(pattern));
    if (!Array.isArray(collection) && !(collection instanceof Hash)) {
      throw noMethod(keepsMatches ? 'grep' : 'grep_v', collection);
    }
    return [...collection].filter((entry) => matches(regex, entry) === keepsMatches);
  });
}

export const COLLECTION_FUNCTIONS: Builtin[] = [
  affix('prefix', "Puts text before each of an array's entries or a hash's keys.", (text, prefix) => prefix + text),
  affix('suffix', "Puts text after each of an array's entries or a hash's keys.", (text, suffix) => text + suffix),
  grepping('grep', 'The entries that match a pattern.', true),
  grepping('reject', 'The entries that do not match a pattern.', false),
  classic('delete', 'Leaves out entries, keys or substrings.', TWO_UNBRACKETED, ([collection, items], complain) =>
    Array.isArray(collection) && listOf(items).length > 1
      ? withoutItems(collection, listOf(items))
      : listOf(items).reduce((rest, item) => {
          if (Array.isArray(rest)) return rest.filter((entry) => !rubyEquals(entry, item));
          if (isText(rest)) return textLike(rest, gsub(unboxed(rest), asString(item), ''));
          if (!(rest instanceof Hash)) throw wrongCollection(rest, 'an Array, String, or Hash', complain);
          rest.delete(unboxed(item));
          return rest;
        }, collection),
  ),
  classic(
    'delete_regex',
    'Leaves out the entries or keys that match a pattern as a whole word.',
    TWO_UNBRACKETED,
    ([collection, patterns], complain) =>
      listOf(patterns).reduce((rest, pattern) => {
        const keeps = (entry: Value): boolean => !matches(compileRegex(`\\b${rubyToS(pattern)}\\b`), entry);
        if (Array.isArray(rest)) return rest.filter(keeps);
        if (rest instanceof Hash) return filterHash(rest, keeps);
        if (isText(rest)) throw noMethod('reject!', rest);
        throw wrongCollection(rest, 'an Array, Hash, or String', complain);
      }, collection),
  ),
  classic(
    'delete_undef_values',
    'An array or hash without its undef values.',
    [1, MANY, 'Wrong number of arguments given (#)'],
    ([collection], complain) => {
      if (Array.isArray(collection)) return collection.filter((entry) => entry !== null);
      if (collection instanceof Hash) return filterHash(collection, (_, value) => value !== null);
      throw complain(`expected an array or hash, got ${rubyToS(collection)} type  ${rubyClassName(collection)} `);
    },
  ),
  classic(
    'delete_values',
    'A hash without the entries that have a value.',
    [2, 2, 'Wrong number of arguments given (# of 2)'],
    ([hash, unwanted], complain) => {
      if (!(hash instanceof Hash)) throw wrongCollection(hash, 'a Hash', complain);
      return filterHash(hash, (_, value) => !rubyEquals(unwanted, value));
    },
  ),
  classic(
    'deep_merge',
    'Merges hashes at every depth. Later ones win.',
    [2, MANY, 'wrong number of arguments (#; must be at least 2)'],
    (args) =>
      args.reduce<Hash>((merged, next) => {
        if (next instanceof Hash) return mergeDeeply(merged, next);
        if (unboxed(next) === '') return merged;
        throw new PupcError(`deep_merge: unexpected argument type ${rubyClassName(next)}, only expects hash arguments`);
      }, new Hash()),
  ),
  classic(
    'join_keys_to_values',
    'One string for each key and value of a hash.',
    [2, 2, 'Takes exactly two arguments, but # given.'],
    ([hash, separator], complain) => {
      const wrong = (rule: string, value: Value): PupcError =>
        complain(`The ${rule}, but a ${rubyClassName(value)} was given.`, 'TypeError');
      if (!(hash instanceof Hash)) throw wrong('first argument must be a hash', hash);
      if (typeof separator !== 'string') throw wrong('second argument must be a string', separator);
      return [...hash].flatMap(([key, value]) => {
        if (value === 'undef') return [rubyToS(key)];
        return (Array.isArray(value) ? value : [value]).map((entry) => rubyToS(key) + separator + rubyToS(entry));
      });
    },
  ),
  builtin(
    'stdlib::merge',
    'Merges hashes, or the hashes that a lambda makes of each entry. Later ones win.',
    overload<Value[]>('Variant[Hash[Scalar,Any], Undef, String[0,0]] *$args', (args) =>
      args.reduce(mergeInto, new Hash()),
    ),
    blockOverload<Value[]>('Iterable *$args, Callable[3,3] &$block', (args, _, block) =>
      mergeResults(args, block, true),
    ),
    blockOverload<Value[]>('Iterable *$args, Callable[2,2] &$block', (args, _, block) =>
      mergeResults(args, block, false),
    ),
  ),
  builtin(
    'stdlib::nested_values',
    'The values of a hash, with those of the hashes inside it.',
    overload<[Hash]>('Hash $hash', ([hash]) => nestedValues(hash)),
  ),
];
