// Holds a verifying double, or a mock of a real object, to the methods that the real thing has.
import {
  arityMessage,
  MANY,
  type Method,
  type Parameter,
  RClass,
  RHash,
  RModule,
  RObject,
  RString,
  RSymbol,
  type RValue,
  symbol,
  type Visibility,
  type VM,
} from '../../../ruby/index.js';
import { lackedMethod, refuseIfClassLacks, refuseIfConstantLacking } from '../../../ruby/runtime/missing.js';
import { isMatcher } from '../matcher.js';

export const MOCK_ERROR = 'RSpec::Mocks::MockExpectationError';

export const newVerification = (): { partialDoubles: boolean; constantNames: boolean } => ({
  partialDoubles: false,
  constantNames: false,
});

/** What a double stands for: an object, or any instance of a class. */
interface Model {
  readonly holder: RModule;
  readonly object?: RValue;
}

export class Double extends RObject {
  /** Answers any message with itself. */
  isNull = false;
  model: Model | undefined = undefined;

  constructor(
    vm: VM,
    /** Such as `Double "reader"`. */
    readonly label: string,
    /** The name of what a verifying double stands for. */
    readonly path: string | undefined,
    private readonly lifetime: { readonly isOver: boolean },
  ) {
    super(vm.classNamed('RSpec::Mocks::Double'));
  }

  assertAlive(vm: VM): void {
    if (!this.lifetime.isOver) return;
    const message = 'was originally created in one example but has leaked into another example';
    throw vm.error('RSpec::Mocks::ExpiredTestDoubleError', `#<${this.label}> ${message} and can no longer be used.`);
  }
}

/** Undefined where real Ruby would not know the name either. */
export function findModule(vm: VM, path: string): RModule | undefined {
  let module: RModule = vm.classes.object;
  const names = path.replace(/^::/, '').split('::');
  for (const [index, name] of names.entries()) {
    const found = vm.findConstant(names.slice(0, index + 1).join('::'));
    if (found === undefined) refuseIfConstantLacking(module, name, true);
    if (!(found instanceof RModule)) return undefined;
    module = found;
  }
  return module;
}

/** A name that is not defined leaves the double unchecked, as in RSpec. */
export function modelOn(vm: VM, double: Double, kind: 'instance' | 'class' | 'object', given: RValue): void {
  const find = kind === 'object' ? (path: string) => vm.findConstant(path) : (path: string) => findModule(vm, path);
  const real = given instanceof RString ? find(given.text) : given;
  if (real === undefined) {
    if (!vm.state(newVerification).constantNames) return;
    const message = `"${(given as RString).text}" is not a defined constant. Perhaps you misspelt it?`;
    throw vm.error('RSpec::Mocks::VerifyingDoubleNotDefinedError', message);
  }
  if (kind !== 'object' && !(real instanceof RModule))
    throw vm.error('ArgumentError', `Module or String expected, got ${vm.className(real)}`);
  double.model = kind === 'instance' ? { holder: real as RModule } : modelOf(vm, real);
}

function modelOf(vm: VM, object: RValue): Model {
  return { holder: object instanceof RModule ? vm.singletonClass(object) : vm.dispatchClass(object), object };
}

interface Signature {
  readonly parameters: readonly Parameter[];
  readonly visibility: Visibility;
}

/** Fails where the method must exist and does not. Gives it where calls must fit its parameters. */
export function verifiedMethod(
  vm: VM,
  target: RValue,
  name: string,
  unmocked: (method: Method | undefined) => Method | undefined,
): Signature | undefined {
  const isChecked = vm.state(newVerification).partialDoubles;
  const model = target instanceof Double ? target.model : isChecked ? modelOf(vm, target) : undefined;
  if (!model) return undefined;
  const { object } = model;
  const method = unmocked(implementation(vm, model, name));
  const isPlainNew = name === 'new' && object instanceof RClass && !method?.body.span;
  const called = isPlainNew ? unmocked(object.findMethod('initialize')) : method;
  if (!method || !called || (isPlainNew && !called.body.span)) return undefined;
  return { parameters: called.body.parameters, visibility: method.visibility };
}

/** Fails where the method does not exist. Undefined where it does, though not as a method of ours. */
export function implementation(vm: VM, { holder, object }: Model, name: string): Method | undefined {
  const method = holder.findMethod(name);
  if (method || lackedMethod(holder, name)) return method;
  if (object !== undefined && vm.respondsTo(object, name, true)) return undefined;
  refuseIfClassLacks(holder, name, true);
  const owner = object instanceof RModule ? vm.nameOf(object) : object === undefined ? vm.nameOf(holder) : undefined;
  const subject = owner ? `the ${owner} class` : vm.addressed(object ?? null);
  const kind = object instanceof RModule ? 'class' : 'instance';
  throw vm.error(MOCK_ERROR, `${subject} does not implement the ${kind} method: ${name}`);
}

/** Why a method would not take the arguments. Among those of `with`, a matcher may stand for the keywords. */
export function argumentFault(
  parameters: readonly Parameter[],
  args: readonly RValue[],
  mayHoldMatchers = false,
): string | undefined {
  const named = (...kinds: string[]): string[] =>
    parameters.filter(([kind]) => kinds.includes(kind)).map(([, name]) => name ?? '');
  const least = named('req').length;
  const most = named('rest').length > 0 ? MANY : least + named('opt').length;
  const last = args.at(-1);
  const takesKeywords = named('key', 'keyreq', 'keyrest').length > 0;
  if (takesKeywords && mayHoldMatchers && args.length > least && isMatcher(last ?? null)) return undefined;
  const keywords = takesKeywords && args.length > least && last instanceof RHash ? last : undefined;
  const count = args.length - (keywords ? 1 : 0);
  if (count < least || count > most) return arityMessage(count, least, most);
  const missing = named('keyreq').find((name) => keywords?.get(symbol(name)) === undefined);
  if (missing) return `Missing required keyword arguments: ${missing}`;
  const known = named('key', 'keyreq');
  const isKnown = (key: RValue): boolean => key instanceof RSymbol && known.includes(key.name);
  const isOpen = named('keyrest').length > 0;
  if (isOpen || [...(keywords?.entries() ?? [])].every(({ key }) => isKnown(key))) return undefined;
  return 'Invalid keyword arguments provided';
}
