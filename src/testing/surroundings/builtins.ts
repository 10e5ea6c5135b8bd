// Built-in functions under a spec's mocks: each asks Ruby where Puppet's own version would meet a mock.
import { PupcError } from '../../base/errors.js';
import { isAbsolutePath } from '../../base/paths.js';
import type { CallContext, PuppetFunction } from '../../calls/context.js';
import { scopeObject } from '../../plugins/api/scope-object.js';
import { registeredFunction } from '../../plugins/functions/registered.js';
import type { Runtime } from '../../plugins/runtime.js';
import { asText, str, strings, toS, truthy } from '../../ruby/index.js';
import { Binary } from '../../values/rich.js';
import { flatten, type Value } from '../../values/value.js';
import { callOn, IN_FUNCTIONS, isReplaced, refuseReplaced } from './replaced.js';

const FILE_SYSTEM = 'Puppet::FileSystem';
const EXECUTION = 'Puppet::Util::Execution';

/** Gives undefined where no mock bears on the call, and the built-in then answers. */
type Detour = (vm: Runtime, args: Value[], context: CallContext) => Value | undefined;

/** Null where none exists. A module's own files are read as they are. */
function mockedPath(vm: Runtime, args: Value[], reader?: string): string | null | undefined {
  const paths = flatten(args).filter((name) => typeof name === 'string');
  const isMocked = ['exist?', reader].some((name) => name && isReplaced(vm, FILE_SYSTEM, name));
  if (!isMocked || paths.length === 0 || !paths.every(isAbsolutePath)) return undefined;
  return paths.find((path) => truthy(callOn(vm, FILE_SYSTEM, 'exist?', str(path)))) ?? null;
}

const DETOURS: ReadonlyMap<string, Detour> = new Map<string, Detour>([
  ['find_file', (vm, args) => mockedPath(vm, args)],
  ['find_template', (vm, args) => mockedPath(vm, args)],
  [
    'file',
    (vm, args) => {
      const path = mockedPath(vm, args, 'read_preserve_line_endings');
      if (path === null) throw new PupcError(`Could not find any files from ${args.join(', ')}`);
      return path && asText(vm, callOn(vm, FILE_SYSTEM, 'read_preserve_line_endings', str(path)));
    },
  ],
  ...['template', 'epp'].map((name): [string, Detour] => [
    name,
    (vm, [path]) => {
      if (mockedPath(vm, [path], 'read_preserve_line_endings') === undefined) return undefined;
      throw vm.unsupported(`mock of ${FILE_SYSTEM} in the built-in function ${name}`);
    },
  ]),
  [
    'binary_file',
    (vm, args) => {
      const path = mockedPath(vm, args, 'binread');
      if (path === null) throw new PupcError(`binary_file(): The given file '${args[0]}' does not exist`);
      return path && new Binary(str(asText(vm, callOn(vm, FILE_SYSTEM, 'binread', str(path)))).bytes());
    },
  ],
  [
    'generate',
    (vm, args) =>
      isReplaced(vm, EXECUTION, 'execute')
        ? toS(vm, callOn(vm, EXECUTION, 'execute', strings(args.map(String))))
        : undefined,
  ],
  [
    'deprecation',
    (vm, [key, message, heedsStrict], { compile }) => {
      const warns = heedsStrict === false || compile.settings.strict === 'warning';
      if (!warns || !isReplaced(vm, 'Puppet', 'deprecation_warning')) return undefined;
      callOn(vm, 'Puppet', 'deprecation_warning', str(String(message)), str(String(key)));
      return null;
    },
  ],
  [
    'fqdn_rand',
    (vm, _args, context) => {
      const scope = scopeObject(vm, context);
      const isOwn = (name: string): boolean => vm.dispatchClass(scope).findMethod(name)?.owner === vm.classOf(scope);
      if (isOwn('[]') && isOwn('lookupvar')) return undefined;
      context.scope.overwrite('facts', vm.bridge.toPuppet(vm.send(scope, '[]', [str('facts')])));
      return undefined;
    },
  ],
]);

/** `newfunction` replaces a function of the 3.x API, and has no effect on a modern one. */
export function underMocks(vm: Runtime, builtin: PuppetFunction): PuppetFunction {
  const { name } = builtin;
  const replacement = builtin.legacyArity === undefined ? undefined : registeredFunction(vm, name);
  const detour = DETOURS.get(name);
  const unfollowed = IN_FUNCTIONS.get(name);
  if (replacement || !(detour || unfollowed)) return replacement ?? builtin;
  return {
    name,
    returnTypes: builtin.returnTypes,
    accepts: (args) => builtin.accepts?.(args) ?? true,
    call(context, args, block) {
      if (unfollowed) refuseReplaced(vm, unfollowed, `the built-in function ${name}`);
      const mocked = detour && vm.enter(context, () => detour(vm, args, context));
      return mocked === undefined ? builtin.call(context, args, block) : mocked;
    },
  };
}
