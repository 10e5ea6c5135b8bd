// Which format each value gets.
import { mergeSort } from '../../base/merge-sort.js';
import { compareStrings } from '../../text/compare.js';
import type { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { inferType } from '../algebra/inference.js';
import { builtinType } from '../build/builtins.js';
import { ARRAY, HASH } from '../model/collections.js';
import { known, type TypeKind } from '../model/known.js';
import { ANY } from '../model/simple.js';
import { ObjectInstance } from '../objects/instance.js';
import { type Format, parseFormat } from './format.js';

/** The first rule whose type a value has is the one that applies. */
export interface Rule {
  readonly type: Type;
  readonly format: Format;
  readonly separator?: string | undefined;
  /** Between a key and its value. */
  readonly association?: string | undefined;
  /** For the elements that are not containers. */
  readonly elements?: readonly Rule[] | undefined;
}

const USUAL_LETTERS = { Object: 'p', Float: 'f', Numeric: 'd', Array: 'a', Hash: 'h', Binary: 'B', Any: 's' };

let usual: readonly Rule[] | undefined;
let forElements: readonly Rule[] | undefined;

function usualRules(): readonly Rule[] {
  usual ??= Object.entries(USUAL_LETTERS).map(([name, letter]) => ruleFrom(builtinType(name) as Type, `%${letter}`));
  return usual;
}

export function usualElementRules(): readonly Rule[] {
  forElements ??= [ruleFrom(ANY, '%p')];
  return forElements;
}

export function ruleFor(value: Value, rules: readonly Rule[]): Rule {
  if (rules[0]?.type === ANY) return rules[0];
  const actual = value instanceof ObjectInstance ? value.type : inferType(value, 'detailed');
  return rules.find(({ type }) => isAssignable(type, actual)) ?? ruleFrom(ANY, '%s');
}

/** `given` is the second argument of `String.new`: one format for the value, or a hash of them by type. */
export function rulesFrom(given: Value | undefined, value: Value): readonly Rule[] {
  if (given instanceof Hash) return completed(rulesIn(given), usualRules());
  if (typeof given !== 'string') return usualRules();
  const type = [ARRAY, HASH].find((container) => container.isInstance(value)) ?? inferType(value, 'detailed');
  return completed([ruleFrom(type, given)], usualRules());
}

function rulesIn(byType: Hash): Rule[] {
  return Array.from(byType, ([type, written]) => ruleFrom(type as Type, written as string | Hash));
}

function ruleFrom(type: Type, written: string | Hash): Rule {
  if (typeof written === 'string') return { type, format: parseFormat(written) };
  const [format = '', separator, association] = ['format', 'separator', 'separator2'].map(
    (key) => written.get(key) as string | undefined,
  );
  const elements = written.get('string_formats') as Hash | undefined;
  return { type, format: parseFormat(format), separator, association, elements: elements && rulesIn(elements) };
}

/**
 * The caller's rules with the usual ones that they do not cover, narrowest first.
 * Puppet's order of types is not transitive, so it matters that a rule stands in the place of the one that it replaces.
 */
function completed(own: readonly Rule[], usual: readonly Rule[]): Rule[] {
  const unplaced = new Set(own);
  const placed = usual.flatMap((standard): Rule[] => {
    const [covering, ...others] = own.filter(({ type }) => isAssignable(type, standard.type));
    if (!covering) return [standard];
    if (others.length > 0 || !covering.type.equals(standard.type)) return [];
    unplaced.delete(covering);
    const elements = covering.elements && completed(covering.elements, usualElementRules());
    // Only the usual rules for containers have anything to add for elements.
    return [standard.type === ARRAY || standard.type === HASH ? { ...covering, elements } : covering];
  });
  return mergeSort([...placed, ...unplaced], (a, b) => breadth(a.type, b.type) || tieBreak(a.type, b.type));
}

function breadth(a: Type, b: Type): number {
  return Number(isAssignable(a, b)) - Number(isAssignable(b, a));
}

const RANKED: readonly TypeKind[] = ['Struct', 'Hash', 'Tuple', 'Array', 'Pattern', 'Enum', 'String'];

function tieBreak(a: Type, b: Type): number {
  const ranks = [a, b].map((type) => RANKED.indexOf(known(type).kind));
  return ranks.includes(-1) ? compareStrings(`${a}`, `${b}`) : ranks[0] - ranks[1];
}
