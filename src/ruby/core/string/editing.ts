// The methods that come in pairs, such as `strip` and `strip!`.
import { deleteCharacters, squeeze, translate } from '../../../text/character-sets.js';
import { isAscii } from '../../../text/encodings.js';
import { capitalize, downcase, foldCase, swapcase, upcase } from '../../../text/letter-case.js';
import { successor } from '../../../text/successor.js';
import { chomp, chop, lstrip, rstrip, strip } from '../../../text/trimming.js';
import {
  asName,
  MANY,
  type Methods,
  type NativeMethod,
  RString,
  RSymbol,
  type RValue,
  UTF_8,
  type VM,
} from '../../api.js';
import { changing } from '../declarations.js';
import { CODE_PAGES } from './code-pages.js';
import { hasValidEncoding, like, partText, validText } from './text.js';

type Edit = (text: string, vm: VM, args: RValue[], self: RString) => string;

/** What `tr` brings in from its last argument brings that argument's encoding. */
function edited(vm: VM, self: RString, args: RValue[], edit: Edit): RString {
  const text = edit(self.text, vm, args, self);
  const source = args[1];
  return like(source instanceof RString && isAscii(self.text) && !isAscii(text) ? source : self, text);
}

/** The form with `!` changes the receiver, and answers nil where there was nothing to change. */
function pair(name: string, least: number, most: number, edit: Edit): Methods<RString> {
  return {
    [name]: [least, most, (vm, self, args) => edited(vm, self, args, edit)],
    [`${name}!`]: [
      least,
      most,
      (vm, self, args) => {
        self.modify(vm);
        const { text, encoding } = edited(vm, self, args, edit);
        if (text === self.text) return null;
        self.text = text;
        self.encoding = encoding;
        return self;
      },
    ],
  };
}

/** Raises for broken UTF-8. In any other encoding each byte is a character. */
export function charactersOf(vm: VM, self: RString): string {
  return self.encoding === UTF_8 ? validText(vm, self) : self.text;
}

export function textsOf(vm: VM, self: RString, args: readonly RValue[]): string[] {
  return args.map((arg) => partText(vm, self, arg));
}

/** The dotted and the dotless i each keep their kind. Two other pairs of letters stand in for them meanwhile. */
function mapTurkic(text: string, map: (text: string) => string): string {
  const standIns = '\u{10400}\u{10428}\u{10401}\u{10429}';
  return translate(map(translate(text, 'İiIı', standIns)), standIns, 'İiIı');
}

function casePair(name: string, map: (text: string) => string): Methods<RString> {
  return pair(name, 0, 2, (text, vm, options, self) => {
    if (options.length > 0 && !(options[0] instanceof RSymbol)) throw vm.error('ArgumentError', 'invalid option');
    const option = options.length > 0 ? asName(vm, options[0]) : undefined;
    if (option === 'ascii') {
      // Masking keeps every place, which is all that `capitalize` needs to know of the other characters.
      const mapped = map(text.replace(/[^\0-\x7f]/g, '\0'));
      return text.replace(/[a-z]/gi, (_, at: number) => mapped[at]);
    }
    if (!hasValidEncoding(self)) throw vm.error('ArgumentError', 'input string invalid');
    if (CODE_PAGES.has(self.encoding) && !isAscii(text)) throw vm.unsupported(`String#${name} in ${self.encoding}`);
    if (option === undefined || option === 'lithuanian') return map(text);
    if (option === 'turkic') return mapTurkic(text, map);
    if (option !== 'fold') throw vm.error('ArgumentError', `invalid option: ${option}`);
    if (name !== 'downcase') throw vm.error('ArgumentError', 'option :fold only allowed for downcasing');
    return foldCase(text);
  });
}

/** Ruby minds a broken character only where the trimming stops at it. */
function trimmingPair(
  name: string,
  trim: (text: string) => string,
  sides: 'left' | 'right' | 'both',
): Methods<RString> {
  return pair(name, 0, 0, (text, vm, _args, self) => {
    const trimmed = trim(text);
    const isBroken =
      !trimmed.isWellFormed() &&
      ((sides !== 'right' && /^\p{Cs}/u.test(trimmed)) || (sides !== 'left' && /\p{Cs}$/u.test(trimmed)));
    if (isBroken) charactersOf(vm, self);
    return trimmed;
  });
}

function reversed(text: string): string {
  return (isAscii(text) ? text.split('') : Array.from(text)).reverse().join('');
}

function inPlace(edit: (text: string) => string): NativeMethod<RString> {
  return changing(0, 0, (_vm, self: RString) => {
    self.text = edit(self.text);
  });
}

export const editingMethods: Methods<RString> = {
  ...casePair('upcase', upcase),
  ...casePair('downcase', downcase),
  ...casePair('capitalize', capitalize),
  ...casePair('swapcase', swapcase),
  ...trimmingPair('strip', strip, 'both'),
  ...trimmingPair('lstrip', lstrip, 'left'),
  ...trimmingPair('rstrip', rstrip, 'right'),
  ...pair('chop', 0, 0, chop),
  ...pair('chomp', 0, 1, (text, vm, [end], self) =>
    end === null ? text : chomp(text, end === undefined ? end : partText(vm, self, end)),
  ),
  ...pair('tr', 2, 2, (_text, vm, [from, to], self) =>
    translate(charactersOf(vm, self), partText(vm, self, from), partText(vm, self, to)),
  ),
  ...pair('tr_s', 2, 2, (_text, vm, [from, to], self) =>
    translate(charactersOf(vm, self), partText(vm, self, from), partText(vm, self, to), true),
  ),
  ...pair('delete', 1, MANY, (_text, vm, args, self) =>
    deleteCharacters(charactersOf(vm, self), textsOf(vm, self, args)),
  ),
  ...pair('squeeze', 0, MANY, (_text, vm, args, self) => squeeze(charactersOf(vm, self), textsOf(vm, self, args))),
  ...pair('delete_prefix', 1, 1, (text, vm, [value], self) => {
    const prefix = partText(vm, self, value);
    return text.startsWith(prefix) ? text.slice(prefix.length) : text;
  }),
  ...pair('delete_suffix', 1, 1, (text, vm, [value], self) => {
    const suffix = partText(vm, self, value);
    return text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
  }),
  reverse: [0, 0, (_vm, self) => like(self, reversed(self.text))],
  'reverse!': inPlace(reversed),
  'succ next': [0, 0, (_vm, self) => like(self, successor(self.text))],
  'succ! next!': inPlace(successor),
  clear: inPlace(() => ''),
};
