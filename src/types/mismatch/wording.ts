// Puppet's sentence for each fault. Users' tests match on these.
import { withArticle } from '../../values/printing.js';
import type { Type } from '../../values/rich.js';
import { isAssignable } from '../algebra/assignable.js';
import { generalize } from '../algebra/generalize.js';
import { nameOfType, printExpanded, simpleNameOfType } from '../algebra/printing.js';
import { builtinType } from '../build/builtins.js';
import { known, type TypeKind, unaliased } from '../model/known.js';
import { type IntegerType, StringType } from '../model/scalars.js';
import { ANY } from '../model/simple.js';
import { OptionalType, VariantType } from '../model/wrappers.js';
import type { Fault, Problem } from './faults.js';

/** Starts with a space, to follow its subject. */
export function sentenceOf({ route, problem }: Fault): string {
  if (problem.about === 'remark') return `${route} ${problem.text}`;
  const [wanted, got] = problem.about === 'range' ? rangeWords(problem) : typeWords(problem);
  return `${route} expects ${wanted}, got ${got}`;
}

type Contrast = readonly [wanted: string, got: string];

function rangeWords({ wanted, got, of }: Problem & { about: 'range' }): Contrast {
  if (of === 'entries') return [`size to be ${amount(wanted)}`, amount(got)];
  const endsInOne = (wanted.max === Infinity ? wanted.min : wanted.max) === 1;
  return [
    `${wanted.max === 0 ? 'no' : amount(wanted)} ${endsInOne ? 'argument' : 'arguments'}`,
    got.max === 0 ? 'none' : amount(got),
  ];
}

function amount({ min, max }: IntegerType): string {
  if (max === Infinity) return min > 0 ? `at least ${min}` : 'unlimited';
  if (min === max) return `${min}`;
  return min > 0 ? `between ${min} and ${max}` : `at most ${max}`;
}

function typeWords({ wanted, got, isMatch }: Problem & { about: 'type' }): Contrast {
  const defined = wanted instanceof OptionalType ? wanted.type : undefined;
  const core = defined ?? wanted;
  if (isMatch) {
    const text = got instanceof StringType ? got.value : undefined;
    return [
      `${defined ? 'an undef value or ' : ''}a match for ${printExpanded(core)}`,
      text === undefined ? outline(got) : `'${text}'`,
    ];
  }
  const choices = core instanceof VariantType ? core.types : [core];
  const wantedWords = (names: Iterable<string>): string => anyOf(defined ? ['Undef', ...names] : [...names]);
  // Names are enough to tell `String` from `Integer`, and not to tell `String[2]` from `String[1, 1]`.
  const needsParameters = choices.some(
    (choice) => sharesName(choice, got) || isAssignable(builtinType(known(choice).kind) ?? ANY, got),
  );
  if (!needsParameters) return [wantedWords(new Set(choices.map(outline))), outline(got)];
  const isNearMiss = choices
    .map(unaliased)
    .some((type) => sharesName(type, got) || isAssignable(type, generalize(got)));
  return [wantedWords(choices.map(printExpanded)), isNearMiss ? printExpanded(got) : simpleNameOfType(got)];
}

function anyOf(names: readonly string[]): string {
  if (names.length === 1) return `${withArticle(names[0])} value`;
  return `a value of type ${names.slice(0, -1).join(', ')}${names.length > 2 ? ',' : ''} or ${names.at(-1)}`;
}

const BROADER_KINDS: Partial<Record<TypeKind, TypeKind>> = { Struct: 'Hash', Tuple: 'Array' };

/** An alias's name says nothing, so it might be the same. */
function sharesName(wanted: Type, got: Type): boolean {
  const { kind } = known(wanted);
  return kind === 'TypeAlias' || [kind, BROADER_KINDS[kind], 'TypeAlias'].includes(known(got).kind);
}

/** The name, and that of the type inside a wrapper. */
function outline(subject: Type): string {
  const type = known(subject);
  return nameOfType(type) + ('type' in type && type.type && type.type !== ANY ? `[${nameOfType(type.type)}]` : '');
}
