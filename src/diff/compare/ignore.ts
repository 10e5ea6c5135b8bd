// octocatalog-diff's grammar for what to leave out of a diff.
import { PupcError } from '../../base/errors.js';
import { compileRegex, type RubyRegex } from '../../text/regex.js';
import { rubyToS } from '../../values/printing.js';
import { keyOf, type Value } from '../../values/value.js';
import { nameInDiff } from './comparable.js';
import type { AttributeDifference, Difference } from './differences.js';
import { changedLines } from './lines.js';

type Test = (old: Value | undefined, current: Value | undefined) => boolean;

export interface IgnoreRule {
  /** The parts between `*`s, in lower case. */
  readonly type: readonly string[];
  readonly title: readonly string[];
  /** The kinds of difference that it ignores whole: any of `+`, `-`, `~` and `!`. */
  readonly signs: string;
  readonly attribute?: { readonly steps: readonly string[]; readonly isAnchored: boolean; readonly test: Test };
}

const ANY = ['', ''];
const FORM = 'A rule looks like File[/tmp/*], File[*]+ or File[*]::parameters::owner=>root.';

/** One `--ignore`, which may list several rules with commas. */
export function parseIgnore(text: string): IgnoreRule[] {
  const rules: IgnoreRule[] = [];
  const refuse = (why: string): PupcError => new PupcError(`--ignore ${text}: ${why}`, { kind: 'input', hint: FORM });
  let rest = text;
  do {
    const type = /^\s*([\w:*]+)\[/.exec(rest);
    if (!type) throw refuse('a rule must start with Type[title]');
    const close = closingBracket(rest, type[0].length);
    if (close <= type[0].length) throw refuse(close < 0 ? "a ']' is missing" : 'the title is empty');
    const title = rest.slice(type[0].length, close);
    const tail = rest.slice(close + 1);
    const comma = tail.search(/,\s*[\w:*]+\[/);
    rest = comma < 0 ? '' : tail.slice(comma + 1);
    const selector = comma < 0 ? tail : tail.slice(0, comma);
    rules.push({ type: globOf(type[1]), title: globOf(title), ...parseSelector(selector, refuse) });
  } while (rest !== '');
  return rules;
}

/** One `--ignore-attr`. After an operator, a comma is part of the value. */
export function parseIgnoreAttribute(text: string): IgnoreRule[] {
  const refuse = (why: string): PupcError => new PupcError(`--ignore-attr ${text}: ${why}`, { kind: 'input' });
  const operator = text.search(/=[-+~&s]?>|$/);
  const names = text.slice(0, operator).split(',');
  if (names.includes('')) throw refuse('an attribute has no name');
  names.push(names.pop() + text.slice(operator));
  return names.map((name) => ({ type: ANY, title: ANY, ...parseSelector(name, refuse) }));
}

/** The one that balances, or else the last. */
function closingBracket(text: string, from: number): number {
  for (let [at, depth] = [from, 1]; at < text.length; at++) {
    if (text[at] === '[') depth++;
    else if (text[at] === ']' && --depth === 0) return at;
  }
  return text.lastIndexOf(']');
}

function globOf(text: string): string[] {
  return text.toLowerCase().split('*');
}

function parseSelector(text: string, refuse: (why: string) => PupcError): Pick<IgnoreRule, 'signs' | 'attribute'> {
  if (text === '' || text === '*') return { signs: '+-~!' };
  if (/^[-+~!]+$/.test(text)) return { signs: text };
  const [, sign, path, operator, operand] = /^([-+]?)(.*?)(?:=([-+~&s]?)>(.*))?$/s.exec(text) as RegExpExecArray;
  const steps = path.toLowerCase().split(/::|\\f|\f/);
  const isAnchored = steps.length > 1 && steps[0] === '';
  if (isAnchored) steps.shift();
  if (steps.includes('')) throw refuse('an attribute has no name');
  const matches = operator === undefined ? undefined : valueTest(operator, operand, refuse);
  const test: Test = (old, current) =>
    (sign === '' || (sign === '+' ? old : current) === undefined) && (matches?.(old, current) ?? true);
  return { signs: '', attribute: { steps, isAnchored, test } };
}

function valueTest(operator: string, operand: string, refuse: (why: string) => PupcError): Test {
  if (operand === '') throw refuse(`nothing follows =${operator}>`);
  const equals = (value: Value | undefined): boolean => value !== undefined && rubyToS(value) === operand;
  if (operator === '') return (old, current) => equals(old) || equals(current);
  if (operator === '+') return (_, current) => equals(current);
  if (operator === '-') return equals;
  if (operator === 's') {
    if (operand !== '=') throw refuse("only '=' may follow =s>");
    const members = (list: Value[]): string => [...new Set(list.map(keyOf))].sort().join();
    return (old, current) => Array.isArray(old) && Array.isArray(current) && members(old) === members(current);
  }
  let regex: RubyRegex;
  try {
    regex = compileRegex(operand, 'i');
  } catch (thrown) {
    throw thrown instanceof PupcError ? refuse(thrown.message) : thrown;
  }
  return (old, current) => {
    const lines = changedLines(rubyToS(old ?? null), rubyToS(current ?? null));
    const matches = (line: string): boolean => regex.match(line) !== undefined;
    return operator === '~' ? lines.some(matches) : lines.length > 0 && lines.every(matches);
  };
}

function fits(glob: readonly string[], written: string): boolean {
  const text = written.toLowerCase();
  if (glob.length === 1) return text === glob[0];
  const [first, last] = [glob[0], glob.at(-1) as string];
  let at = first.length;
  for (const part of glob.slice(1, -1)) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return at <= text.length - last.length && text.startsWith(first) && text.endsWith(last);
}

/** octocatalog-diff writes `!` for an attribute that came or went and for a changed array, and `~` for the rest. */
export function signOf({ old, new: current }: { old?: unknown; new?: unknown }): '~' | '!' {
  return old === undefined || current === undefined || (Array.isArray(old) && Array.isArray(current)) ? '!' : '~';
}

/** The keys that lead to an attribute in a resource's JSON. */
export function structureOf(path: readonly string[]): string[] {
  return path.length === 1 && path[0] === 'tags' ? [...path] : ['parameters', ...path];
}

function ignoresAttribute({ signs, attribute }: IgnoreRule, difference: AttributeDifference): boolean {
  if (!attribute) return signs.includes(signOf(difference));
  const keys = structureOf(difference.path).map((key) => key.toLowerCase());
  const startsAt = (at: number): boolean => attribute.steps.every((step, index) => keys[at + index] === step);
  const isNamed = attribute.isAnchored ? startsAt(0) : keys.some((_, at) => startsAt(at));
  return isNamed && attribute.test(difference.old, difference.new);
}

/** What is left of a difference, if anything. */
export function applyIgnores(rules: readonly IgnoreRule[], difference: Difference): Difference | undefined {
  const { resource, action } = difference;
  const names = [resource.title, nameInDiff(resource)];
  const own = rules.filter(({ type, title }) => fits(type, resource.type) && names.some((name) => fits(title, name)));
  if (action !== 'changed')
    return own.some(({ signs }) => signs.includes(action === 'added' ? '+' : '-')) ? undefined : difference;
  const attributes = difference.attributes.filter((one) => !own.some((rule) => ignoresAttribute(rule, one)));
  return attributes.length === 0 ? undefined : { ...difference, attributes };
}
