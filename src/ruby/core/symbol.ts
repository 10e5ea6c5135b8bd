import { compareStrings } from '../../text/compare.js';
import { isAscii } from '../../text/encodings.js';
import { inspectSymbol } from '../../text/inspect.js';
import {
  asText,
  type Definitions,
  MANY,
  type Methods,
  type RString,
  RSymbol,
  str,
  symbol,
  symbolProc,
} from '../api.js';
import { methodsNamed } from './declarations.js';
import { ascii } from './string/text.js';

function nameOf({ name }: RSymbol): RString {
  return isAscii(name) ? ascii(name) : str(name);
}

const methods: Methods<RSymbol> = {
  'to_s id2name': [0, 0, (_vm, self) => nameOf(self)],
  name: [0, 0, (_vm, self) => nameOf(self).freeze()],
  'to_sym intern': [0, 0, (_vm, self) => self],
  to_proc: [0, 0, (vm, self) => symbolProc(vm, self.name)],
  inspect: [0, 0, (_vm, self) => str(inspectSymbol(self.name))],
  '== ===': [1, 1, (_vm, self, [other]) => self === other],
  '<=>': [1, 1, (_vm, self, [other]) => (other instanceof RSymbol ? compareStrings(self.name, other.name) : null)],
  ...methodsNamed<RSymbol>('=~ [] slice empty? encoding size length match match? start_with? end_with?', (name) => [
    0,
    MANY,
    (vm, self, args, block) => vm.send(nameOf(self), name, args, block),
  ]),
  ...methodsNamed<RSymbol>('upcase downcase capitalize swapcase succ next', (name) => [
    0,
    MANY,
    (vm, self, args) => symbol(asText(vm, vm.send(nameOf(self), name, args))),
  ]),
  ...methodsNamed<RSymbol>('casecmp casecmp?', (name) => [
    1,
    1,
    (vm, self, [other]) => (other instanceof RSymbol ? vm.send(nameOf(self), name, [nameOf(other)]) : null),
  ]),
};

export const symbolClass: Definitions = {
  Symbol: { superclass: 'Object', includes: ['Comparable'], allocate: null, methods },
};
