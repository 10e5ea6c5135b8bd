// Gems that a suite requires and pupc does not have. Such a `require` succeeds, and whatever might use the gem is unsupported.
import { PupcError, unsupported } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import { diskOf } from '../../ruby/core/io/disk.js';
import { type Definitions, loadPath, RException, RString, type RValue, toS, type VM } from '../../ruby/index.js';

/** Paths, and the folders in which a module keeps its own Ruby. */
const OWN_FILE = /^(?!puppet_(litmus|forge)\b)([./]|(puppet|puppet_x|facter|spec|support|shared)([/_]|$))/;

/** A name that nothing defines may be the gem's. */
const UNKNOWN_NAMES: Definitions = {
  Object: { lacks: { constants: '*' } },
  Net: { lacks: { constants: '*' } },
  'Puppet::Util': { lacks: { constants: '*' } },
  'RSpec::Core::ExampleGroup': { lacks: { methods: '*', statics: '*' } },
};

function isOwn(vm: VM, feature: string): boolean {
  const { files } = vm.host;
  const folders = loadPath(vm).items.map((folder) =>
    diskOf(vm).absolute(`${toS(vm, folder)}/${feature.split('/')[0]}`),
  );
  return (
    OWN_FILE.test(feature) || folders.some((folder) => files.isReadable(folder) && files.kind(folder) === 'directory')
  );
}

/** The gem whose absence made Ruby raise, if that is what happened. */
export function lackedGem(vm: VM, thrown: unknown): string | undefined {
  if (!(thrown instanceof RException)) return undefined;
  const feature = vm.isA(thrown, 'LoadError') ? thrown.details?.get('path') : undefined;
  if (feature instanceof RString) return isOwn(vm, feature.text) ? undefined : feature.text;
  return vm.isA(thrown, 'Puppet::Error') ? lackedGem(vm, thrown.cause) : undefined;
}

const withoutGem = (gem: string, span: Span | undefined): PupcError =>
  unsupported(`pupc does not have the gem '${gem}'`, { span });

/** The same for a compile's error, in which only the words of the LoadError are left. */
export function refuseLackedGem(vm: VM, { message, span }: PupcError): void {
  const feature = /cannot load such file -- (\S+)/.exec(message)?.[1];
  if (feature !== undefined && !isOwn(vm, feature)) throw withoutGem(feature, span);
}

const newPassedOver = (): Set<string> => new Set();

/** With the gem there the code might well have run, so its failure is pupc's. */
export function blamedOnGems(vm: VM, thrown: unknown): unknown {
  const gem = lackedGem(vm, thrown);
  if (gem !== undefined) return withoutGem(gem, (thrown as RException).trace?.[0]?.span);
  const gems = [...vm.state(newPassedOver)].map((name) => `'${name}'`);
  if (gems.length > 0 && thrown instanceof PupcError && thrown.kind === 'unsupported')
    thrown.hint ??= `The suite requires ${gems.join(', ')}, which pupc does not have.`;
  return thrown;
}

/** A library of Ruby's or Puppet's own is known to exist, so it needs no second try to be passed over. */
export function requireOrPassOver(vm: VM, feature: string, require: () => RValue): RValue {
  if (vm.state(newPassedOver).has(feature)) return false;
  try {
    return require();
  } catch (thrown) {
    if (!(thrown instanceof PupcError) || !thrown.message.endsWith(`library '${feature.replace(/\.rb$/, '')}'`))
      throw thrown;
    passOver(vm, [feature]);
    return true;
  }
}

export function passOver(vm: VM, gems: Iterable<string>): void {
  for (const gem of gems) {
    vm.state(newPassedOver).add(gem);
    vm.define(UNKNOWN_NAMES);
  }
}
