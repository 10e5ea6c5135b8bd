// Operators and selectors that cannot take what they are given.
import { finestCasesOf } from '../../analysis/inference/narrowing.js';
import { isDefinite, mayOverlap } from '../../analysis/inference/overlap.js';
import { casesOf, isList, isText, NEVER, textOfType, valueOfType } from '../../analysis/inference/values.js';
import { constantOf } from '../../analysis/project/annotations.js';
import { withoutParentheses } from '../../analysis/summary/literals.js';
import { spellingHint } from '../../base/spelling.js';
import { readNumber } from '../../evaluator/expressions/numbers.js';
import type * as Tree from '../../syntax/index.js';
import { extentOf } from '../../syntax/index.js';
import { withoutRoot } from '../../syntax/names.js';
import { type KnownType, NUMERIC, STRING, UNDEF } from '../../types/index.js';
import { rubyToS, withArticle } from '../../values/printing.js';
import type { FileContext } from '../context.js';
import type { Way } from './body.js';
import { shown } from './fit.js';

const isNumber = ({ kind }: KnownType): boolean => kind === 'Integer' || kind === 'Float' || kind === 'Numeric';
const isEmptyOrFlag = (one: KnownType): boolean => one === UNDEF || one.kind === 'Boolean';

/** Whether the value is sure to be of a sort. */
function isAlways(file: FileContext, node: Tree.Expression, isOfSort: (one: KnownType) => boolean): boolean {
  return casesOf(file.typeOf(node)).every(isOfSort);
}

/** As `isAlways`, where undef fails just as well. */
function isNeverOther(file: FileContext, node: Tree.Expression, isOfSort: (one: KnownType) => boolean): boolean {
  return file.typeOf(node) !== UNDEF && isAlways(file, node, (one) => one === UNDEF || isOfSort(one));
}

function isOfFacts(node: Tree.Expression): boolean {
  return node.kind === 'access'
    ? isOfFacts(node.target)
    : node.kind === 'variable' && /^(facts|trusted)$/.test(withoutRoot(node.name));
}

/** False where nothing below the node is left to check. */
export function checkAccess(file: FileContext, node: Tree.Access, parent: Tree.Node, way: Way): boolean {
  const { target, keys } = node;
  if (target.kind === 'typeName') {
    if (target.value === 'TypeSet') return false;
    const isSound = file.valueOf(node) !== undefined || file.joins.annotations.isKnown(node);
    const value =
      isSound ||
      file.findings.attempt('wrong-type', extentOf(node), () =>
        constantOf(node, file.joins.annotations.resolverFor(file.summary)),
      );
    return value === undefined;
  }
  const type = file.typeOf(target);
  const name = keys.length === 1 ? textOfType(file.typeOf(keys[0])) : undefined;
  if (isAlways(file, target, (one) => isEmptyOrFlag(one) || isNumber(one))) {
    const label = type === UNDEF ? 'Undef Value' : shown(type);
    file.report('wrong-type', `Operator '[]' is not applicable to ${withArticle(label)}.`, target);
  } else if (
    name !== undefined &&
    readNumber(name) === undefined &&
    isNeverOther(file, target, (one) => isList(one) || isText(one))
  ) {
    file.report(
      'wrong-type',
      `${withArticle(shown(type)).replace(/^a/, 'A')} cannot be indexed with the String '${name}'`,
      keys[0],
    );
  } else if (
    name !== undefined &&
    isNeverOther(file, target, (one) => one.kind === 'Struct' && !one.members.some((member) => member.name === name))
  ) {
    const names = casesOf(type).flatMap((one) =>
      one.kind === 'Struct' ? one.members.map((member) => member.name) : [],
    );
    const hint = spellingHint(name, names) ?? `Its keys are ${[...new Set(names)].slice(0, 12).join(', ')}.`;
    const mustFail = parent.kind === 'access' && parent.target === node && way.length === 0 && !isOfFacts(target);
    const message = `The hash has no key '${name}', so this is always undef`;
    file.report(isOfFacts(target) ? 'unknown-fact' : 'unknown-member', message, keys[0], {
      hint,
      severity: mustFail ? 'error' : 'warning',
    });
  }
  return true;
}

export function checkArithmetic(file: FileContext, node: Tree.Arithmetic): void {
  const { left, right, operator } = node;
  if (isAlways(file, left, isEmptyOrFlag)) {
    file.report(
      'wrong-type',
      `Operator '${operator}' is not applicable to ${withArticle(shown(file.typeOf(left)))}.`,
      left,
    );
  } else if (isNeverOther(file, left, (one) => isText(one) || isNumber(one))) {
    for (const operand of [left, right]) if (isNeverOther(file, operand, isText)) reportCoercion(file, operand);
    if (
      isAlways(file, right, (one) => isEmptyOrFlag(one) || isList(one) || one.kind === 'Hash' || one.kind === 'Struct')
    ) {
      file.report(
        'wrong-type',
        `${withArticle(shown(file.typeOf(right))).replace(/^a/, 'A')} cannot be converted to Numeric.`,
        right,
      );
    }
  }
}

function reportCoercion(file: FileContext, node: Tree.Expression): void {
  const text = textOfType(file.typeOf(node));
  const number = text === undefined ? undefined : readNumber(text);
  if (text !== undefined && number === undefined) {
    file.report('wrong-type', `The value '${text}' cannot be converted to Numeric.`, node, {
      hint: 'To join strings, write them in one: "${a}${b}".',
    });
    return;
  }
  const { strict } = file.index.setup.settings;
  const { start, end } = extentOf(node);
  const isPlain =
    node.kind === 'string' && /^(0|[1-9]\d{0,14})(\.\d+)?$/.test(node.value) && end - start === node.value.length + 2;
  const message =
    text === undefined
      ? 'A String is used as a number'
      : `The string '${text}' was automatically coerced to the numerical value ${number}`;
  file.report('strict-mode', message, node, {
    severity: strict === 'error' ? 'error' : 'warning',
    hint: 'Puppet 8 refuses this. Convert it with Integer() or Numeric().',
    fix: isPlain ? [{ start, end, text: node.value }] : undefined,
  });
}

export function checkComparison(file: FileContext, node: Tree.Comparison): void {
  const { left, right, operator } = node;
  const isPlain = (one: KnownType): boolean => isText(one) || isNumber(one) || isEmptyOrFlag(one) || isList(one);
  if (operator === '==' || operator === '!=' || !isAlways(file, left, isPlain) || !isAlways(file, right, isPlain))
    return;
  const [a, b] = [file.typeOf(left), file.typeOf(right)];
  if ([STRING, NUMERIC].some((sort) => mayOverlap(a, sort) && mayOverlap(b, sort))) return;
  const hint =
    mayOverlap(a, STRING) || mayOverlap(b, STRING)
      ? 'Compare versions with versioncmp(), or convert the string with Integer().'
      : undefined;
  file.report('wrong-type', `Comparison of: ${shown(a)} ${operator} ${shown(b)}, is not possible.`, node, { hint });
}

export function checkMatch(file: FileContext, { left, right }: Tree.Match): void {
  const type = file.typeOf(left);
  if (!isAlways(file, right, (one) => one.kind === 'Regexp' || isText(one)) || mayOverlap(type, STRING)) return;
  file.report('wrong-type', `Left match operand must result in a String value. Got ${withArticle(shown(type))}.`, left);
}

export function checkSelector(file: FileContext, node: Tree.Selector, way: Way): void {
  const { analysis } = file;
  const rest = analysis.unmatched.get(node);
  const test = withoutParentheses(node.test);
  const type = file.typeOf(test);
  if (!rest || rest === NEVER || !casesOf(type).every(isDefinite)) return;
  const binding = test.kind === 'variable' ? analysis.bindings.get(test) : undefined;
  const isDeclared = binding?.kind === 'variable' && binding.variable.parameter?.type !== undefined;
  const report = (what: string, severity: 'error' | 'warning'): void =>
    file.report('unmatched-selector', `No matching entry for selector parameter ${what}`, test, {
      severity,
      hint: 'Add an option for it, or a default.',
    });
  const value = valueOfType(type);
  if (value !== undefined) return void report(`with value '${rubyToS(value)}'`, 'error');
  // Under a condition, another test may have ruled out what is left.
  const isExposed = way.length === 0 || isDeclared || casesOf(type).every(({ kind }) => kind === 'Boolean');
  // An undef that is given to a parameter is replaced by its default.
  const fallback = binding?.kind === 'variable' ? binding.variable.parameter?.defaultValue : undefined;
  const mayBeUndef = isDeclared && (!fallback || fallback.kind === 'undef');
  const left = finestCasesOf(rest).filter((one) =>
    one === UNDEF ? mayBeUndef : isDeclared || valueOfType(one) !== undefined,
  );
  const [missed] = left.flatMap((one) => [valueOfType(one)].filter((one) => one !== undefined));
  const mayCover =
    missed === undefined &&
    node.options.some(({ match }) => match.kind === 'regex' || match.kind === 'access' || match.kind === 'typeName');
  if (left.length === 0 || !isExposed || mayCover) return;
  report(
    missed === undefined
      ? `with any other ${shown(rest)}`
      : `with value '${missed === null ? 'undef' : rubyToS(missed)}'`,
    'warning',
  );
}
