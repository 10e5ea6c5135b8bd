// The Puppet code that an example's `title`, `params` and conditions stand for.
import { resolvePath } from '../../base/paths.js';
import { diskOf } from '../../ruby/core/io/disk.js';
import { asText, inspect, RArray, RHash, RSymbol, type RValue, splat, str, toS, type VM } from '../../ruby/index.js';
import { type Instance, worldOf } from '../rspec/world.js';
import { sessionOf } from './session.js';

export type SubjectKind = 'class' | 'define' | 'host' | 'function' | 'type_alias';

/** What a `let` of that name gives, or undefined where there is none. */
export function given(vm: VM, instance: Instance, name: string): RValue | undefined {
  return instance.klass?.findMethod(name)?.call(vm, instance, []);
}

export function configured(vm: VM, name: string): RValue {
  return worldOf(vm).settings.get(name) ?? null;
}

const EARLY_SETTINGS =
  'basemodulepath confdir config environmentpath hiera_config manifest module_path strict_variables vendormoduledir'.split(
    ' ',
  );
const earlySettings = new WeakMap<Instance, ReadonlyMap<string, RValue>>();

/** rspec-puppet sets Puppet up ahead of a suite's own hooks, so what those configure holds only from the next example. */
export function fixEarlySettings(vm: VM, instance: Instance): void {
  earlySettings.set(instance, new Map(EARLY_SETTINGS.map((name) => [name, configured(vm, name)])));
}

export function configuredEarly(vm: VM, instance: Instance, name: string): RValue {
  const early = earlySettings.get(instance)?.get(name);
  return early === undefined ? configured(vm, name) : early;
}

export function describedName({ group }: Instance): string {
  return group?.lineage[0].description ?? '';
}

function literal(vm: VM, value: RValue): string {
  if (value instanceof RArray) return `[ ${value.items.map((item) => literal(vm, item)).join(', ')} ]`;
  if (value instanceof RHash) {
    const entries = Array.from(value.entries(), (entry) => `${literal(vm, entry.key)} => ${literal(vm, entry.value)}`);
    return `{ ${entries.join(', ')} }`;
  }
  if (!(value instanceof RSymbol)) return inspect(vm, value).replaceAll('$', '\\$');
  return value.name === 'undef' || value.name === 'default' ? value.name : literal(vm, str(value.name));
}

function attributes(vm: VM, parameters: RValue): string {
  if (parameters === null) vm.send(parameters, 'collect');
  const pairs = splat(vm, parameters).map((pair) => splat(vm, pair));
  return pairs.map(([name, value = null]) => `${toS(vm, name)} => ${literal(vm, value)}`).join(', ');
}

function titleLiteral(vm: VM, title: RValue): string {
  if (title instanceof RArray) return `[${title.items.map((item) => titleLiteral(vm, item)).join(', ')}]`;
  return vm.send(title, 'include?', [str("'")]) ? inspect(vm, title) : `'${toS(vm, title)}'`;
}

function declaration(vm: VM, instance: Instance, kind: SubjectKind, value: RValue): string | undefined {
  const name = describedName(instance).toLowerCase();
  const parameters = given(vm, instance, 'params');
  if (kind === 'type_alias') return `$test = ${literal(vm, value)}\nassert_type(${describedName(instance)}, $test)`;
  if (kind === 'define') {
    const title = titleLiteral(vm, vm.send(instance, 'title'));
    return `${name} { ${title}: ${parameters === undefined ? '' : `${attributes(vm, parameters)} `}}`;
  }
  if (kind !== 'class') return undefined;
  const isBare = parameters == null || (parameters instanceof RHash && parameters.size === 0);
  return isBare ? `include ${name}` : `class { '${name}': ${attributes(vm, parameters)} }`;
}

function condition(vm: VM, instance: Instance, name: string): string | undefined {
  const code = given(vm, instance, name);
  if (code == null) return undefined;
  return toS(vm, code instanceof RArray ? vm.send(vm.send(code, 'compact'), 'join', [str('\n')]) : code);
}

/** rspec-puppet joins the site's files into one text, ahead of the example's own code. */
function siteManifest(vm: VM, instance: Instance): string {
  const disk = diskOf(vm);
  const { directory } = sessionOf(vm).suite;
  const named = configuredEarly(vm, instance, 'manifest');
  const path = resolvePath(directory, named === null ? 'spec/fixtures/manifests' : asText(vm, vm.send(named, 'to_s')));
  if (named === null ? !disk.kind(path) : disk.isMissing(path)) return '';
  const names = disk.list(path)?.filter((name) => name.endsWith('.pp'));
  return (names?.map((name) => `${path}/${name}`) ?? [path]).map((file) => disk.read(file).text).join('\n');
}

export function manifestFor(vm: VM, instance: Instance, kind: SubjectKind, value: RValue): string {
  const before = condition(vm, instance, 'pre_condition');
  if (kind === 'function') return before || siteManifest(vm, instance) || '\n';
  const parts = [
    siteManifest(vm, instance),
    before,
    declaration(vm, instance, kind, value),
    condition(vm, instance, 'post_condition'),
  ];
  return parts.filter((part) => part !== undefined).join('\n') || '\n';
}
