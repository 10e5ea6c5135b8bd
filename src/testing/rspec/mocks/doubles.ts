// Objects that have no methods but those that a spec gives them.
import {
  asName,
  inspect,
  MANY,
  type Methods,
  type NativeMethod,
  RHash,
  RModule,
  RString,
  type RValue,
  str,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { Arguments } from './arguments.js';
import { unmocked } from './mocked-method.js';
import { receiveMessages } from './receive.js';
import { spaceOf } from './space.js';
import { stubConstant } from './stubbed-constants.js';
import { argumentFault, Double, MOCK_ERROR, modelOn, verifiedMethod } from './verifying.js';

const LABELS = { instance: 'InstanceDouble', class: 'ClassDouble', object: 'ObjectDouble' };

function maker(kind: keyof typeof LABELS | undefined, isNull: boolean): NativeMethod {
  return [
    kind ? 1 : 0,
    kind ? 3 : 2,
    (vm, _self, args) => {
      const model = (kind && args.shift()) ?? null;
      const answers = args.at(-1) instanceof RHash ? (args.pop() as RHash) : undefined;
      const path = model instanceof RString ? model.text : model instanceof RModule ? model.name : undefined;
      const name = args.length > 0 ? inspect(vm, args[0]) : '(anonymous)';
      const double = new Double(
        vm,
        kind ? `${LABELS[kind]}(${path ?? ''}) ${name}` : `Double ${name}`,
        path,
        spaceOf(vm),
      );
      double.isNull = isNull;
      if (kind) modelOn(vm, double, kind, model);
      if (answers) receiveMessages(vm, answers).install(double, 'allowed');
      return double;
    },
  ];
}

export const DOUBLE_MAKERS: Methods = {
  double: maker(undefined, false),
  instance_double: maker('instance', false),
  class_double: maker('class', false),
  object_double: maker('object', false),
  spy: maker(undefined, true),
  instance_spy: maker('instance', true),
  class_spy: maker('class', true),
  object_spy: maker('object', true),
};

/** Ruby asks for these conversions on its own, and checks what they give. */
function nullAnswer(vm: VM, double: Double, name: string): RValue {
  if (name === 'to_int') return 0;
  if (name === 'to_str') return vm.send(double, 'to_s');
  return name === 'to_a' || name === 'to_ary' ? null : double;
}

export const DOUBLE_METHODS: Methods<Double> = {
  method_missing: [
    1,
    MANY,
    (vm, self, [given, ...values], block) => {
      const [name, args] = [asName(vm, given), new Arguments(values)];
      self.assertAlive(vm);
      if (vm.dispatchClass(self).findMethod(name))
        throw vm.error('NoMethodError', `private method \`${name}' called for #<${self.label}>`);
      if (!self.isNull)
        throw vm.error(MOCK_ERROR, `#<${self.label}> received unexpected message :${name} with ${args.describe(vm)}`);
      const real = verifiedMethod(vm, self, name, unmocked);
      const fault = real && argumentFault(real.parameters, values);
      if (fault) throw vm.error('ArgumentError', fault);
      spaceOf(vm).calls.push({ target: self, name, args, block });
      return nullAnswer(vm, self, name);
    },
  ],
  'respond_to_missing?': [
    2,
    2,
    (vm, { isNull, model }, [name, all]) => {
      const visibility = model ? model.holder.findMethod(asName(vm, name))?.visibility : 'public';
      return isNull && (visibility === 'public' || (truthy(all) && visibility !== undefined));
    },
  ],
  as_null_object: [0, 0, (_vm, self) => Object.assign(self, { isNull: true })],
  'null_object?': [0, 0, (_vm, self) => self.isNull],
  as_stubbed_const: [
    0,
    1,
    (vm, self, [options]) => {
      if (self.path === undefined)
        throw vm.error('ArgumentError', 'Can not perform constant replacement with this double');
      return stubConstant(vm, self.path, self, options);
    },
  ],
  freeze: [0, 0, (_vm, self) => self],
  inspect: [0, 0, (_vm, self) => str(`#<${self.label}>`)],
  to_s: [0, 0, (_vm, self) => str(`#[${self.label}]`)],
};
