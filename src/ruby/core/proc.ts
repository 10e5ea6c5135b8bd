import type { Span } from '../../base/source.js';
import {
  arityMessage,
  asInt,
  type Definitions,
  hashCode,
  inspect,
  MANY,
  type Method,
  type Methods,
  NativeProc,
  type Parameter,
  RArray,
  RClass,
  RObject,
  RProc,
  type RValue,
  str,
  symbol,
  type VM,
} from '../api.js';
import { BlockProc } from '../interpreter/routine.js';
import { RBinding } from './binding.js';

export class RUnboundMethod extends RObject {
  constructor(
    readonly name: string,
    readonly method: Method,
    /** Where the search for it started. */
    readonly origin: Method['owner'],
  ) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('UnboundMethod');
  }
}

export class RMethod extends RUnboundMethod {
  constructor(
    name: string,
    method: Method,
    origin: Method['owner'],
    readonly receiver: RValue,
  ) {
    super(name, method, origin);
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('Method');
  }
}

class MethodProc extends RProc {
  override isLambda = true;

  constructor(private readonly target: RMethod) {
    super();
  }

  get arity(): number {
    return this.target.method.body.arity;
  }

  override get parameters(): readonly Parameter[] {
    return this.target.method.body.parameters;
  }

  override get span(): Span | undefined {
    return this.target.method.body.span;
  }

  call(args: RValue[], block?: RProc): RValue {
    const { method, receiver } = this.target;
    return method.call(method.owner.vm, receiver, args, block);
  }
}

function sourceLocation(span: Span | undefined): RValue {
  return span ? new RArray([str(span.source.path), span.source.lineAt(span.start)]) : null;
}

function parameterList(parameters: readonly Parameter[]): RArray {
  return new RArray(parameters.map((parts) => new RArray(parts.flatMap((part) => (part ? [symbol(part)] : [])))));
}

function lambdaOf(body: (args: RValue[], block: RProc | undefined) => RValue): RProc {
  return Object.assign(new NativeProc(body), { isLambda: true });
}

function compose(vm: VM, first: RValue, second: RValue): RProc {
  if (!vm.respondsTo(first, 'call') || !vm.respondsTo(second, 'call'))
    throw vm.error('TypeError', 'callable object is expected');
  return lambdaOf((args, block) => vm.send(second, 'call', [vm.send(first, 'call', args, block)]));
}

function curry(vm: VM, proc: RProc, count: RValue | undefined): RValue {
  const needed = count == null ? (proc.arity < 0 ? -proc.arity - 1 : proc.arity) : asInt(vm, count);
  if (proc.isLambda && proc.arity >= 0 && needed !== proc.arity) {
    throw vm.error('ArgumentError', arityMessage(needed, proc.arity, proc.arity));
  }
  const step = (given: RValue[]): RValue =>
    given.length >= needed ? proc.call(given) : lambdaOf((more) => step([...given, ...more]));
  return step([]);
}

const composition: Methods = {
  '>>': [1, 1, (vm, self, [other]) => compose(vm, self, other)],
  '<<': [1, 1, (vm, self, [other]) => compose(vm, other, self)],
};

export function blockOrFail(vm: VM, block: RProc | undefined): RProc {
  if (block) return block;
  throw vm.error('ArgumentError', 'tried to create Proc object without a block');
}

const procMethods: Methods<RProc> = {
  'call [] === yield': [0, MANY, (_vm, self, args, block) => self.call(args, block)],
  to_proc: [0, 0, (_vm, self) => self],
  arity: [0, 0, (_vm, self) => self.arity],
  'lambda?': [0, 0, (_vm, self) => self.isLambda],
  parameters: [0, 0, (_vm, self) => parameterList(self.parameters)],
  source_location: [0, 0, (_vm, self) => sourceLocation(self.span)],
  curry: [0, 1, (vm, self, [count]) => curry(vm, self, count)],
  binding: [
    0,
    0,
    (vm, self) => {
      if (self instanceof BlockProc) return new RBinding(self.outer);
      throw vm.error('ArgumentError', "Can't create Binding from C level Proc");
    },
  ],
  'inspect to_s': [
    0,
    0,
    (vm, self) => {
      const { span } = self;
      const place = span ? ` ${span.source.path}:${span.source.lineAt(span.start)}` : '';
      return str(vm.addressed(self, place + (self.isLambda ? ' (lambda)' : '')));
    },
  ],
};

const procStatics: Methods<RClass> = {
  new: [
    0,
    MANY,
    (vm, klass, args, block) => {
      const proc = blockOrFail(vm, block);
      if (klass === vm.classOf(proc)) return proc;
      const copy = Object.assign(proc.copy(), { klass });
      vm.send(copy, 'initialize', args, proc);
      return copy;
    },
  ],
};

const receiverOf = (method: RUnboundMethod): RValue | undefined =>
  method instanceof RMethod ? method.receiver : undefined;

const sharedMethods: Methods<RUnboundMethod> = {
  name: [0, 0, (_vm, self) => symbol(self.name)],
  original_name: [0, 0, (_vm, self) => symbol(self.method.name)],
  owner: [0, 0, (_vm, self) => self.method.owner],
  arity: [0, 0, (_vm, self) => self.method.body.arity],
  parameters: [0, 0, (_vm, self) => parameterList(self.method.body.parameters)],
  source_location: [0, 0, (_vm, self) => sourceLocation(self.method.body.span)],
  'public?': [0, 0, (_vm, self) => self.method.visibility === 'public'],
  'private?': [0, 0, (_vm, self) => self.method.visibility === 'private'],
  'protected?': [0, 0, (_vm, self) => self.method.visibility === 'protected'],
  '== eql?': [
    1,
    1,
    (_vm, self, [other]) =>
      other instanceof RUnboundMethod &&
      other.method.body === self.method.body &&
      receiverOf(other) === receiverOf(self),
  ],
  hash: [0, 0, (_vm, self) => hashCode(symbol(self.method.name))],
  super_method: [
    0,
    0,
    (_vm, self) => {
      const next = self.origin.findSuperMethod(self.method.name, self.method.owner);
      if (!next) return null;
      return self instanceof RMethod
        ? new RMethod(self.name, next, self.origin, self.receiver)
        : new RUnboundMethod(self.name, next, self.origin);
    },
  ],
  'inspect to_s': [0, 0, (vm, self) => str(`#<${vm.className(self)}: ${inspect(vm, self.method.owner)}#${self.name}>`)],
};

const boundMethods: Methods<RMethod> = {
  'call [] ===': [0, MANY, (vm, self, args, block) => self.method.call(vm, self.receiver, args, block)],
  receiver: [0, 0, (_vm, self) => self.receiver],
  to_proc: [0, 0, (_vm, self) => new MethodProc(self)],
  curry: [0, 1, (vm, self, [count]) => curry(vm, new MethodProc(self), count)],
  unbind: [0, 0, (_vm, self) => new RUnboundMethod(self.name, self.method, self.origin)],
};

function bind(vm: VM, { name, method }: RUnboundMethod, receiver: RValue): RMethod {
  const { owner } = method;
  if (!(owner instanceof RClass) || vm.isA(receiver, owner))
    return new RMethod(name, method, vm.dispatchClass(receiver), receiver);
  throw vm.error(
    'TypeError',
    owner.attached
      ? 'singleton method called for a different object'
      : `bind argument must be an instance of ${vm.nameOf(owner)}`,
  );
}

const unboundMethods: Methods<RUnboundMethod> = {
  bind: [1, 1, (vm, self, [receiver]) => bind(vm, self, receiver)],
  bind_call: [
    1,
    MANY,
    (vm, self, [receiver, ...args], block) => bind(vm, self, receiver).method.call(vm, receiver, args, block),
  ],
};

export const procClasses: Definitions = {
  Proc: { superclass: 'Object', allocate: null, methods: [procMethods, composition], statics: procStatics },
  Method: { superclass: 'Object', allocate: null, methods: [sharedMethods, boundMethods, composition] },
  UnboundMethod: { superclass: 'Object', allocate: null, methods: [sharedMethods, unboundMethods] },
};
