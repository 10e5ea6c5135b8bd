import { invalidValue } from '../../resources/validation/rules.js';
import { asName, inspect, RRegexp } from '../../ruby/index.js';
import { rubyInspect, rubyToS } from '../../values/printing.js';
import type { Value } from '../../values/value.js';
import type { Runtime } from '../runtime.js';
import { allowedValues } from './attribute.js';
import { typeNamed } from './type.js';

/** Gives the type's complaint about a value, if it has one. It holds on to no Ruby. */
export type ValueCheck = (value: Value) => string | undefined;

/** Where a type has its own, any of these may let more through. */
const VALIDATING = ['unsafe_validate', 'validate', 'value=', 'should='];

/** For a type that is loaded: a check for each attribute that has `newvalues` and no validation of its own. */
export function listedValuesOf(runtime: Runtime, name: string): Map<string, ValueCheck> {
  const model = typeNamed(runtime, name);
  const checks = new Map<string, ValueCheck>();
  for (const [attribute, klass] of model ? [...model.properties, ...model.parameters] : []) {
    const values = allowedValues(runtime, klass);
    if (values.length === 0 || VALIDATING.some((method) => klass.findMethod(method)?.body.span)) continue;
    const regexps = values.flatMap((one) => (one.name instanceof RRegexp ? one.name : []));
    const words = values.flatMap((one) => (one.name instanceof RRegexp ? [] : asName(runtime, one.name)));
    const aliases = values.flatMap((one) => one.aliases.map((alias) => asName(runtime, alias)));
    const [patterns, shown] = [regexps.map(({ regex }) => regex), regexps.map((one) => inspect(runtime, one))];
    checks.set(attribute, checkOf(words, aliases, patterns, shown));
  }
  return checks;
}

function checkOf(words: string[], aliases: string[], patterns: RRegexp['regex'][], shown: string[]): ValueCheck {
  return (value) => {
    const text = rubyToS(value);
    const isListed = words.includes(text) || aliases.includes(text) || patterns.some((regex) => regex.test(text));
    return isListed ? undefined : invalidValue(rubyInspect(value), words, shown);
  };
}
