import { parseFloatText } from '../../text/numbers.js';
import { rubyClassName, rubyInspect, rubyToS } from '../../values/printing.js';
import { noConversion, noMethodMessage } from '../../values/ruby-errors.js';
import { flatten, isNumeric, type Value } from '../../values/value.js';
import {
  type Check,
  eachItem,
  failedMunging,
  isAbsolute,
  listOf,
  oneOf,
  type Subject,
  type TypeRules,
  trueOrFalse,
} from './rules.js';

function unqualified(command: Value, { agent, provider, get }: Subject): string | false {
  if (provider.has('any_command')) return false;
  if (typeof command !== 'string' && !Array.isArray(command)) return noConversion(command, 'String').message;
  const program = Array.isArray(command)
    ? (command[0] ?? null)
    : (/^(?:"([^"]+)"|'([^']+)')/m.exec(command)?.slice(1).join('') ?? command.split(' ')[0]);
  return (
    get('path') === undefined &&
    !isAbsolute(program, agent) &&
    `'${rubyToS(program)}' is not qualified and no path was specified. Please qualify the command or specify a path.`
  );
}

const absolute: Check = (value, { agent }, name) =>
  !isAbsolute(value, agent) && `${name} must be a fully qualified path`;

function atLeast(least: number, shape: RegExp, notANumber: string, tooSmall: string): Check {
  return (value, _subject, name) => {
    if (typeof value !== 'string' && !isNumeric(value)) return failedMunging(value, name, noMethodMessage('<', value));
    if (typeof value === 'string' && !shape.test(value)) return failedMunging(value, name, notANumber);
    return !(Number(rubyToS(value)) >= least) && failedMunging(value, name, tooSmall);
  };
}

export const EXEC: TypeRules = {
  attributes: {
    command: (value) =>
      typeof value !== 'string' &&
      !Array.isArray(value) &&
      `Command must be a String or Array<String>, got value of class ${rubyClassName(value)}`,
    path(value) {
      const stray = flatten([value]).find((item) => typeof item !== 'string');
      return stray !== undefined && `Could not set path on exec: ${noMethodMessage('split', stray)}`;
    },
    cwd: (value, subject, name) =>
      Array.isArray(value) ? 'cwd only accepts a single path, not an array of paths' : absolute(value, subject, name),
    creates: eachItem(absolute),
    logoutput: oneOf('true false on_failure'),
    refresh: unqualified,
    'unless onlyif': eachItem(unqualified),
    environment: eachItem(
      (value) => !(typeof value === 'string' && /\w=/.test(value)) && `Invalid environment setting '${rubyToS(value)}'`,
    ),
    umask: (value) =>
      !(typeof value === 'string' && /^0?[0-7]{1,4}$/m.test(value)) &&
      `The umask specification is invalid: ${rubyInspect(value)}`,
    timeout(value, _subject, name) {
      const [first = null] = listOf(value);
      const isNumber = isNumeric(first) || (typeof first === 'string' && parseFloatText(first) !== undefined);
      return !isNumber && failedMunging(value, name, 'The timeout must be a number.');
    },
    tries: atLeast(1, /^\d+$/m, 'Tries must be an integer', 'Tries must be an integer >= 1'),
    try_sleep: atLeast(0, /^[-\d.]+$/m, 'try_sleep must be a number', 'try_sleep cannot be a negative number'),
    refreshonly: trueOrFalse,
  },
  together: (subject) => unqualified(subject.get('command') ?? '', subject),
};
