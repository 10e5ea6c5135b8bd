import { Source } from '../../base/source.js';
import { escapeHtml } from '../../text/html.js';
import { percentEncode } from '../../text/percent.js';
import {
  asHash,
  asName,
  asText,
  type Library,
  type Methods,
  RObject,
  type RValue,
  str,
  strOrNil,
  takeKeywords,
  toS,
  type VM,
} from '../api.js';
import { asBinding, evaluateIn, type RBinding, setLocal, topLevelBinding } from '../core/binding.js';
import { compileErb } from '../erb/compiler.js';
import type { Generated } from '../interpreter/program.js';

class RErb extends RObject {
  text = '';
  filename: string | undefined = undefined;
  generated: Generated = { code: '', offsetOf: () => 0 };
}

const NUMBERED_MODES = ['', '>', '<>'];

function result(self: RErb, binding: RBinding): RValue {
  return evaluateIn(binding, new Source(self.filename ?? '(erb)', self.text), { generated: self.generated });
}

const bindingFor = (vm: VM, given: RValue | undefined): RBinding =>
  given == null ? topLevelBinding(vm) : asBinding(vm, given);

const methods: Methods<RErb> = {
  initialize: [
    1,
    5,
    (vm, self, args) => {
      const options = takeKeywords(vm, args, ['trim_mode', 'eoutvar']);
      const mode = args[2] ?? options?.option('trim_mode') ?? null;
      const variable = args[3] ?? options?.option('eoutvar');
      self.text = asText(vm, args[0]);
      const trim = typeof mode === 'number' ? NUMBERED_MODES[mode] : toS(vm, mode);
      self.generated = compileErb(self.text, { trim, variable: variable ? toS(vm, variable) : undefined });
      return null;
    },
  ],
  result: [0, 1, (vm, self, [binding]) => result(self, bindingFor(vm, binding))],
  run: [0, 1, (vm, self, [binding]) => vm.send(vm.main, 'print', [result(self, bindingFor(vm, binding))])],
  result_with_hash: [
    1,
    1,
    (vm, self, [locals]) => {
      const binding = topLevelBinding(vm);
      for (const { key, value } of asHash(vm, locals).entries()) setLocal(binding, asName(vm, key), value);
      return result(self, binding);
    },
  ],
  src: [0, 0, (_vm, self) => str(`#coding:UTF-8\n${self.generated.code}`)],
  filename: [0, 0, (_vm, self) => strOrNil(self.filename)],
  'filename=': [
    1,
    1,
    (vm, self, [name]) => {
      self.filename = name === null ? undefined : toS(vm, name);
      return name;
    },
  ],
};

const utilities: Methods = {
  'html_escape h': [1, 1, (vm, _self, [value]) => str(escapeHtml(toS(vm, value)))],
  'url_encode u': [1, 1, (vm, _self, [value]) => str(percentEncode(toS(vm, value), /[^\w\-.~]+/g))],
};

export const erbLibrary: Library = {
  definitions: {
    ERB: {
      superclass: 'Object',
      allocate: () => new RErb(),
      methods,
      statics: { version: [0, 0, () => str('2.2.3')] },
      constants: { VERSION: () => str('2.2.3') },
    },
    'ERB::Util': { functions: utilities },
  },
};
