import { Source } from '../../base/source.js';
import { parseHocon } from '../../formats/index.js';
import { type Library, RObject, type RValue, type VM } from '../api.js';
import { LACKS_THE_REST, partly } from '../core/declarations.js';
import { documentText, toRubyData } from './format-values.js';

function parse(vm: VM, text: RValue): RValue {
  return toRubyData(vm, parseHocon(new Source('', documentText(vm, text)), vm.host.variables));
}

/** Stands for both the configuration and its root object, which is enough for `resolve.root.unwrapped`. */
class Config extends RObject {
  constructor(
    vm: VM,
    readonly data: RValue,
  ) {
    super(vm.classNamed('Hocon::Impl::SimpleConfig'));
  }
}

const CONFIG_ERROR = { superclass: 'Hocon::ConfigError' };

export const hoconLibrary: Library = {
  definitions: {
    Hocon: { statics: { parse: [1, 1, (vm, _, [text]) => parse(vm, text)] }, lacks: LACKS_THE_REST },
    'Hocon::ConfigFactory': {
      superclass: 'Object',
      statics: {
        parse_string: partly('Hocon::ConfigFactory.parse_string', [
          1,
          1,
          (vm, _, [text]) => new Config(vm, parse(vm, text)),
        ]),
      },
      lacks: LACKS_THE_REST,
    },
    'Hocon::Impl::SimpleConfig': {
      superclass: 'Object',
      allocate: null,
      methods: {
        'resolve root': partly('Hocon resolve', [0, 0, (_, self) => self]),
        unwrapped: [0, 0, (_, self: Config) => self.data],
      },
      lacks: LACKS_THE_REST,
    },
    'Hocon::ConfigError': { superclass: 'StandardError', lacks: { constants: '*' } },
    'Hocon::ConfigError::ConfigParseError': CONFIG_ERROR,
    'Hocon::ConfigError::ConfigWrongTypeError': CONFIG_ERROR,
    'Hocon::ConfigError::UnresolvedSubstitutionError': { superclass: 'Hocon::ConfigError::ConfigParseError' },
  },
};
