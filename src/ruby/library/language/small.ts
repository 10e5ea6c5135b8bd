// Libraries of a few lines each.
import { Float, type Library, type Methods, needBlock, type RClass, type RValue, str, symbol } from '../../api.js';
import { errorClasses } from '../../core/exception.js';
import { aliasGlobal } from '../../runtime/globals.js';

const singletonStatics: Methods<RClass> = {
  instance: [
    0,
    0,
    (vm, self) => {
      if (self.getIvar('@singleton__instance__') === undefined)
        self.setIvar('@singleton__instance__', vm.send(self, 'new'));
      return self.getIvar('@singleton__instance__') as RValue;
    },
  ],
};

function refusing(verb: string): Methods[string] {
  return [
    0,
    1,
    (vm, self) => {
      throw vm.error('TypeError', `can't ${verb} instance of singleton ${vm.className(self)}`);
    },
  ];
}

export const singleton: Library = {
  definitions: {
    Singleton: {
      methods: { clone: refusing('clone'), dup: refusing('dup') },
      statics: {
        included: [
          1,
          1,
          (vm, _self, [klass]) => {
            vm.singletonClass(klass).addMethods(singletonStatics);
            return vm.send(klass, 'private_class_method', [symbol('new'), symbol('allocate')]);
          },
        ],
      },
    },
  },
};

const ENGLISH_NAMES = {
  ERROR_INFO: '!',
  ERROR_POSITION: '@',
  CHILD_STATUS: '?',
  PID: '$',
  PROCESS_ID: '$',
  LAST_MATCH_INFO: '~',
  MATCH: '&',
  PREMATCH: '`',
  POSTMATCH: "'",
  LAST_PAREN_MATCH: '+',
  RS: '/',
  INPUT_RECORD_SEPARATOR: '/',
  ORS: '\\',
  OUTPUT_RECORD_SEPARATOR: '\\',
  FS: ';',
  FIELD_SEPARATOR: ';',
  OFS: ',',
  OUTPUT_FIELD_SEPARATOR: ',',
  DEFAULT_OUTPUT: '>',
  ARGV: '*',
};

export const english: Library = {
  load: (vm) => {
    for (const [name, original] of Object.entries(ENGLISH_NAMES)) aliasGlobal(vm, `$${name}`, `$${original}`);
  },
};

/** The block is never interrupted: the compile's own deadline bounds it. */
export const timeout: Library = {
  definitions: {
    Timeout: { functions: { timeout: [1, 3, (vm, _self, [seconds], block) => needBlock(vm, block).call1(seconds)] } },
    ...errorClasses({ RuntimeError: 'Timeout::Error' }),
  },
};

export const benchmark: Library = {
  definitions: {
    Benchmark: {
      functions: {
        realtime: [
          0,
          0,
          (vm, _self, _args, block) => {
            const start = vm.host.now();
            needBlock(vm, block).call([]);
            return new Float((vm.host.now() - start) / 1000);
          },
        ],
      },
    },
  },
};

/** Users and groups are the compiling machine's, and so stay unsupported. */
export const etc: Library = {
  definitions: { Etc: { statics: { sysconfdir: [0, 0, () => str('/etc')], systmpdir: [0, 0, () => str('/tmp')] } } },
};

/** For a library whose classes are always there. */
export const alreadyLoaded: Library = {};
