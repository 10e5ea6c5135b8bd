import { describePlace } from '../../base/source.js';
import {
  type Definitions,
  MANY,
  type Methods,
  type ModuleDefinition,
  RArray,
  RClass,
  RException,
  RString,
  type RValue,
  str,
  toS,
  type VM,
} from '../../ruby/index.js';
import { accessors } from './accessors.js';

function setMessage(vm: VM, self: RException, message: RValue, original: RValue): null {
  self.message = message instanceof RString ? message : vm.send(message, 'scrub');
  self.setIvar('@original', original);
  return null;
}

const errorMethods: Methods<RException> = {
  initialize: [1, 2, (vm, self, [message, original = null]) => setMessage(vm, self, message, original)],
};

const placedErrorMethods: Methods<RException> = {
  initialize: [
    1,
    5,
    (vm, self, [message, file = null, line = null, pos = null, original = null]) => {
      self.setIvar('@file', file instanceof RString && file.text === '' ? null : file);
      self.setIvar('@line', line);
      self.setIvar('@pos', pos instanceof RException ? null : pos);
      return setMessage(vm, self, message, pos instanceof RException ? pos : original);
    },
  ],
  to_s: [
    0,
    0,
    (vm, self) => {
      const [file, line, column] = ['@file', '@line', '@pos'].map((name) => toS(vm, self.getIvar(name) ?? null));
      const place = describePlace({ file, line: Number(line), column: Number(column) });
      return str(place ? `${toS(vm, self.message)} ${place}` : toS(vm, self.message));
    },
  ],
};

function raise(vm: VM, klass: RClass | string, message: RValue): never {
  throw vm.raised(vm.instantiate(klass, [message]) as RException);
}

/** The `fail` of scopes, types and parameters. Of several parts the last is a cause, and is left out. */
const failing: Methods = {
  fail: [
    0,
    MANY,
    (vm, _self, args) => {
      const klass = args[0] instanceof RClass ? (args.shift() as RClass) : 'Puppet::Error';
      return raise(vm, klass, vm.send(new RArray(args.length > 1 ? args.slice(0, -1) : args), 'join', [str(' ')]));
    },
  ],
  devfail: [1, 1, (vm, _self, [message]) => raise(vm, 'Puppet::DevError', message)],
};

const plain: ModuleDefinition = { superclass: 'Puppet::Error' };
const placed: ModuleDefinition = { superclass: 'Puppet::Error', includes: ['Puppet::ExternalFileError'] };

export const ERROR_CLASSES: Definitions = {
  'Puppet::Error': { superclass: 'RuntimeError', methods: [errorMethods, accessors('original')] },
  'Puppet::ExternalFileError': { methods: [placedErrorMethods, accessors('file line pos')] },
  'Puppet::ParseError': placed,
  'Puppet::ResourceError': placed,
  'Puppet::DevError': placed,
  'Puppet::Resource::Catalog::DuplicateResourceError': placed,
  'Puppet::ParseErrorWithIssue': {
    superclass: 'Puppet::ParseError',
    lacks: { statics: 'from_issue_and_stack', methods: 'issue_code basic_message arguments' },
  },
  'Puppet::PreformattedError': { superclass: 'Puppet::ParseErrorWithIssue' },
  'Puppet::ExecutionFailure': plain,
  'Puppet::MissingCommand': plain,
  'Puppet::ConstantAlreadyDefined': plain,
  'Puppet::SubclassAlreadyDefined': plain,
  'Puppet::DataBinding::LookupError': placed,
  'Puppet::DataBinding::RecursiveLookupError': { superclass: 'Puppet::DataBinding::LookupError' },
  'Puppet::Pops::Types::TypeAssertionError': plain,
  'Puppet::Pops::Types::TypeConversionError': plain,
  'Puppet::Util::Errors': {
    methods: failing,
    lacks: { methods: 'adderrorcontext error_context exceptwrap', statics: '*' },
  },
};
