import { BoundedCache } from '../../base/bounded-cache.js';
import { Source } from '../../base/source.js';
import {
  asInt,
  asName,
  asText,
  type Definitions,
  type Methods,
  RArray,
  type RClass,
  RObject,
  type RValue,
  str,
  symbol,
  type VM,
} from '../api.js';
import { type Generated, Program } from '../interpreter/program.js';
import { Frame, Nesting } from '../runtime/frame.js';

export class RBinding extends RObject {
  /** The frame moves inward as `eval` adds locals. */
  constructor(public frame: Frame) {
    super();
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('Binding');
  }
}

export function asBinding(vm: VM, value: RValue): RBinding {
  if (value instanceof RBinding) return value;
  throw vm.error('TypeError', `wrong argument type ${vm.className(value)} (expected binding)`);
}

export function topLevelBinding(vm: VM): RBinding {
  const nesting = new Nesting(vm.classes.object, undefined);
  return new RBinding(new Frame(vm, { label: '<main>', names: [] }, vm.main, [], undefined, nesting));
}

/** The source for the last three arguments of `eval`. */
export function evalSource(vm: VM, code: RValue, file: RValue = null, line: RValue = null): Source {
  const skipped = line === null ? 0 : Math.max(asInt(vm, line) - 1, 0);
  vm.checkSize(skipped);
  return new Source(file === null ? '(eval)' : asText(vm, file), '\n'.repeat(skipped) + asText(vm, code));
}

export interface EvalOptions {
  readonly self?: RValue;
  readonly nesting?: Nesting;
  readonly generated?: Generated;
}

const programs = new BoundedCache<string, Program>(500);

function shapeOf(frame: Frame | undefined): string {
  return frame ? `${shapeOf(frame.outer)}/${frame.code.label}:${frame.code.names.join()}` : '';
}

export function evaluateIn(binding: RBinding, source: Source, { self, nesting, generated }: EvalOptions = {}): RValue {
  const outer = binding.frame;
  const key = `${shapeOf(outer)}\0${source.path}\0${source.text}\0${generated?.code}`;
  const program = programs.get(key) ?? programs.set(key, new Program(source, { within: outer, generated }));
  const frame = program.frame(outer.vm, self === undefined ? outer.self : self, nesting ?? outer.nesting, outer);
  if (frame.code.names.length > 0) binding.frame = frame;
  return program.run(frame);
}

function holderOf(frame: Frame | undefined, name: string): Frame | undefined {
  return !frame || frame.code.names.includes(name) ? frame : holderOf(frame.outer, name);
}

export function setLocal(binding: RBinding, name: string, value: RValue): void {
  const outer = binding.frame;
  const holder = holderOf(outer, name);
  if (holder) holder.locals[holder.code.names.indexOf(name)] = value;
  else {
    binding.frame = new Frame(
      outer.vm,
      { label: outer.code.label, names: [name] },
      outer.self,
      [value],
      outer,
      outer.nesting,
    );
  }
}

function localNames(frame: Frame | undefined): string[] {
  return frame ? [...frame.code.names.filter((name) => !/^[*&]/.test(name)), ...localNames(frame.outer)] : [];
}

const localVariables = (frame: Frame): RArray => new RArray([...new Set(localNames(frame))].map(symbol));

const bindingMethods: Methods<RBinding> = {
  eval: [1, 3, (vm, self, [code, file, line]) => evaluateIn(self, evalSource(vm, code, file, line))],
  receiver: [0, 0, (_vm, self) => self.frame.self],
  local_variables: [0, 0, (_vm, self) => localVariables(self.frame)],
  'local_variable_defined?': [1, 1, (vm, self, [name]) => holderOf(self.frame, asName(vm, name)) !== undefined],
  local_variable_get: [
    1,
    1,
    (vm, self, [key]) => {
      const name = asName(vm, key);
      const holder = holderOf(self.frame, name);
      if (holder) return holder.locals[holder.code.names.indexOf(name)];
      throw vm
        .error('NameError', `local variable \`${name}' is not defined for ${vm.addressed(self)}`)
        .with('name', key);
    },
  ],
  local_variable_set: [
    2,
    2,
    (vm, self, [name, value]) => {
      setLocal(self, asName(vm, name), value);
      return value;
    },
  ],
  source_location: [
    0,
    0,
    (_vm, { frame: { at } }) => new RArray([str(at?.source.path ?? 'main'), at?.source.lineAt(at.start) ?? 0]),
  ],
};

const evalFunctions: Methods = {
  binding: [0, 0, (vm) => new RBinding(vm.frame)],
  local_variables: [0, 0, (vm) => localVariables(vm.frame)],
  eval: [
    1,
    4,
    (vm, _self, [code, binding, file, line]) =>
      evaluateIn(binding == null ? new RBinding(vm.frame) : asBinding(vm, binding), evalSource(vm, code, file, line)),
  ],
};

export const bindingClasses: Definitions = {
  Binding: { superclass: 'Object', allocate: null, methods: bindingMethods },
  Kernel: { functions: evalFunctions },
  Object: { constants: { TOPLEVEL_BINDING: topLevelBinding } },
};
