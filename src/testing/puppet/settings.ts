// Puppet's settings as a spec has them: those of Puppet's test helper, then rspec-puppet's, then the spec's own.
import { resolvePath } from '../../base/paths.js';
import { namedValues } from '../../compiler/options.js';
import { Settings } from '../../environment/settings.js';
import { RString, RSymbol, type RValue, toS, truthy, type VM } from '../../ruby/index.js';
import type { Value } from '../../values/value.js';
import type { Instance } from '../rspec/world.js';
import { configuredEarly, given } from './manifest.js';
import { withTextKeys } from './objects.js';
import { type Session, sessionOf } from './session.js';

/** rspec-puppet takes the name of the machine that it runs on. */
export const DEFAULT_NODE = 'testhost.example.com';
const NULL_DEVICE = '/dev/null';

const TEST_SETTINGS: ReadonlyMap<string, Value> = new Map<string, Value>([
  ...'confdir codedir vardir logdir rundir publicdir'.split(' ').map((name) => [name, NULL_DEVICE] as const),
  ...Object.entries({ certname: DEFAULT_NODE, disable_i18n: true, keylength: 512, reports: 'none' }),
]);

const COMPILE_SETTINGS = { vardir: '/tmp/pupc-vardir', autosign: false, manifest: 'no_manifest' };

/** Puppet's settings that rspec-puppet takes from a `let` or its configuration, each with its name there. */
const CONFIGURED_PATHS = Object.entries({
  basemodulepath: 'basemodulepath',
  confdir: 'confdir',
  config: 'config',
  environmentpath: 'environmentpath',
  hiera_config: 'hiera_config',
  modulepath: 'module_path',
  vendormoduledir: 'vendormoduledir',
});

const assignedSetting = ({ settings }: Session, name: string): unknown => settings.get(name);

export class SpecSettings extends Settings {
  constructor(
    values = TEST_SETTINGS,
    private readonly vm?: VM,
  ) {
    super(values);
  }

  /** Some helpers set a new folder for each example. That costs a compile only where the compile reads the setting. */
  override get(name: string, depth?: number): Value | undefined {
    this.vm?.reads?.note(assignedSetting, sessionOf(this.vm), name);
    return super.get(name, depth);
  }
}

/** Outside a compile, one such as `statedir`, which lies in a folder that the spec may have assigned. */
export function derivedSetting(vm: VM, name: string): Value | undefined {
  const texts = [...sessionOf(vm).settings].flatMap(([key, value]) =>
    value instanceof RString && key.endsWith('dir') ? [[key, value.text] as const] : [],
  );
  return texts.length > 0 ? new SpecSettings(new Map([...TEST_SETTINGS, ...texts])).get(name) : undefined;
}

export interface ExampleSettings {
  /** Stands for all of them but those that the spec assigned and not every compile reads. */
  readonly key: string;
  make(): Settings;
}

export function settingsFor(vm: VM, instance: Instance): ExampleSettings {
  const { suite, settings: assigned, compiler } = sessionOf(vm);
  const setting = (name: string): RValue => given(vm, instance, name) ?? configuredEarly(vm, instance, name);
  const values = new Map<string, Value>([['strict_variables', truthy(setting('strict_variables'))]]);
  for (const [name, source] of CONFIGURED_PATHS) {
    const path = setting(source);
    if (path !== null) values.set(name, toS(vm, path));
  }
  const ofExample = [...values.values()];
  for (const [name, value] of assigned)
    values.set(name, value instanceof RSymbol ? value.name : withTextKeys(vm, value));
  const { hieraConfig, strict, settings: fromCaller } = compiler.options;
  const path = String(values.get('hiera_config') ?? '');
  if (path !== NULL_DEVICE && path !== '') values.set('hiera_config', resolvePath(suite.directory, path));
  else if (hieraConfig) values.set('hiera_config', hieraConfig);
  else values.delete('hiera_config');
  if (strict === false) values.set('strict', 'warning').set('strict_variables', false);
  const eager = ['strict', 'strict_variables', 'storeconfigs', 'hiera_config'].map((name) => values.get(name));
  return {
    key: [...ofExample, ...eager].join('\0'),
    make: () => {
      const all = [...TEST_SETTINGS, ...Object.entries(COMPILE_SETTINGS), ...values, ...namedValues(fromCaller)];
      return new SpecSettings(new Map(all), vm);
    },
  };
}
