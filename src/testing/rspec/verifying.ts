// Holds a verifying double, or a mock of a real object, to the methods that the real thing has.
import {
  arityMessage,
  MANY,
  type Method,
  RHash,
  RModule,
  type RObject,
  RString,
  RSymbol,
  type RValue,
  symbol,
  type VM,
} from '../../ruby/index.js';
import { lackedMethod, refuseIfClassLacks, refuseIfConstantLacking } from '../../ruby/runtime/missing.js';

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

const models = new WeakMap<RObject, Model>();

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
export function modelOn(vm: VM, double: RObject, kind: 'instance' | 'class' | 'object', given: RValue): void {
  const real = given instanceof RString && kind !== 'object' ? findModule(vm, given.text) : given;
  if (real === undefined) {
    if (!vm.state(newVerification).constantNames) return;
    const message = `"${(given as RString).text}" is not a defined constant. Perhaps you misspelt it?`;
    throw vm.error('RSpec::Mocks::VerifyingDoubleNotDefinedError', message);
  }
  if (kind === 'object' && real instanceof RString) throw vm.unsupported('object_double of a name');
  if (kind !== 'object' && !(real instanceof RModule))
    throw vm.error('ArgumentError', `Module or String expected, got ${vm.className(real)}`);
  models.set(double, kind === 'instance' ? { holder: real as RModule } : modelOf(vm, real));
}

function modelOf(vm: VM, object: RValue): Model {
  return { holder: object instanceof RModule ? vm.singletonClass(object) : vm.dispatchClass(object), object };
}

/** Fails where the method must exist and does not. Gives it where calls must fit its parameters. */
export function verifiedMethod(vm: VM, target: RObject, name: string, isDouble: boolean): Method | undefined {
  const isPartial = !isDouble && vm.state(newVerification).partialDoubles;
  const model = isPartial ? modelOf(vm, target) : models.get(target);
  if (!model) return undefined;
  const { holder, object } = model;
  const method = holder.findMethod(name);
  if (method || lackedMethod(holder, name)) return method;
  if (object !== undefined && vm.respondsTo(object, name, true)) return undefined;
  refuseIfClassLacks(holder, name, true);
  const owner = object instanceof RModule ? vm.nameOf(object) : object === undefined ? vm.nameOf(holder) : undefined;
  const subject = owner ? `the ${owner} class` : vm.addressed(object ?? null);
  const kind = object instanceof RModule ? 'class' : 'instance';
  throw vm.error(MOCK_ERROR, `${subject} does not implement the ${kind} method: ${name}`);
}

/** Why a method would not take the arguments. */
export function argumentFault({ body: { parameters } }: Method, args: readonly RValue[]): string | undefined {
  const named = (...kinds: string[]): string[] =>
    parameters.filter(([kind]) => kinds.includes(kind)).map(([, name]) => name ?? '');
  const least = named('req').length;
  const most = named('rest').length > 0 ? MANY : least + named('opt').length;
  const last = args.at(-1);
  const takesKeywords = named('key', 'keyreq', 'keyrest').length > 0;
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
