// Puppet's own types, as specs make them to stand beside a module's. They check what they are given as a compile does.
// An attribute is read only where its table says how Puppet stores it.
import { type TypeModel, typeNamed } from '../../../plugins/resource-types/type.js';
import { runtimeOf } from '../../../plugins/runtime.js';
import { table } from '../../../plugins/validation/instances.js';
import { factText, hasFeature, loadProvider } from '../../../plugins/validation/providers.js';
import type { ResourceSchema } from '../../../resources/schema.js';
import { type Agent, checkCoreResource, featureNeededBy } from '../../../resources/validation/index.js';
import {
  asName,
  type Methods,
  RArray,
  type RClass,
  type RObject,
  RString,
  RSymbol,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  type VM,
} from '../../../ruby/index.js';
import type { Value } from '../../../values/value.js';
import { asks, doing, ivar, outsideCompiles, refused } from '../natives.js';
import { dressComponent } from './component.js';

interface Storage {
  /** Kept as they are given. */
  readonly plain: string;
  /** Each attribute's words, which become symbols. `a>b` is another name for a word, and `*` marks the default. */
  readonly words: Readonly<Record<string, string>>;
  /** Those of the rest that have a default, and so cannot be read even where they were not given. */
  readonly defaulted: string;
}

const STORAGE: Readonly<Record<string, Storage>> = {
  file: {
    plain: 'owner group ignore validate_cmd seluser selrole seltype selrange',
    words: {
      ensure: 'absent file present directory link false>absent',
      links: 'follow *manage',
      sourceselect: '*first all',
    },
    defaulted: 'checksum max_files replace show_diff validate_replacement source_permissions selinux_ignore_defaults',
  },
  package: {
    plain: 'source command flavor responsefile adminfile instance install_options uninstall_options package_settings',
    words: {
      ensure: '*present absent purged disabled latest installed>present',
      configfiles: '*keep replace',
      reinstall_on_refresh: 'true *false',
      mark: 'hold none',
    },
    defaulted: 'allow_virtual install_only enable_only',
  },
  service: {
    plain: 'binary restart start status stop control manifest flags',
    words: {
      ensure: 'stopped running false>stopped true>running',
      enable: 'true false manual mask delayed',
      hasstatus: '*true false',
      hasrestart: 'true false',
    },
    defaulted: 'path pattern timeout',
  },
  exec: {
    plain: 'user group cwd refresh environment creates',
    words: { refreshonly: 'true false', logoutput: 'true false *on_failure' },
    defaulted: 'returns timeout tries try_sleep',
  },
  notify: { plain: 'message', words: { withpath: 'true *false' }, defaulted: '' },
};

const isListed = (names: string | undefined, name: string): boolean => names?.split(' ').includes(name) ?? false;

function agentOf(vm: VM): Agent {
  return {
    isWindows: asks(vm, vm.constant('Puppet::Util::Platform'), 'windows?'),
    fact: (path) => factText(vm, str(path)),
    attributesOf(type) {
      const model = typeNamed(vm, type);
      return model && new Set([...model.properties.keys(), ...model.parameters.keys()]);
    },
    moduleProvider(type, name) {
      const provider = loadProvider(vm, typeNamed(vm, type) as TypeModel, name);
      return provider ? { name, has: (feature) => hasFeature(vm, provider, feature) } : undefined;
    },
  };
}

/** An attribute that is set later is checked by itself, as the rules that join attributes hold only for a new resource. */
function check(vm: VM, resource: RObject, schema: ResourceSchema, changed?: string): void {
  const plain = (value: RValue): Value =>
    value instanceof RSymbol
      ? value.name
      : value instanceof RString
        ? value.text
        : runtimeOf(vm).bridge.toPuppet(value);
  const parameters = new Map<string, Value>();
  for (const { key, value } of table(resource).entries()) {
    const given = splat(vm, ivar(value as RObject, '@shouldorig'));
    const stored = given.length > 1 ? new RArray(given) : (given[0] ?? ivar(value as RObject, '@value'));
    if (stored !== null && schema.attributes.has(asName(vm, key))) parameters.set(asName(vm, key), plain(stored));
  }
  const outcome = checkCoreResource({ reference: toS(vm, resource), schema, parameters }, agentOf(vm));
  if (!Array.isArray(outcome) && (!changed || outcome.attribute === changed))
    throw vm.error('Puppet::ResourceError', outcome.message);
}

function wordMethods(listed: string): Methods<RObject> {
  const words = listed.split(' ').map((word) => word.replace('*', '').split('>'));
  const standard = /\*(\w+)/.exec(listed)?.[1];
  const munge = (vm: VM, value: RValue): RValue => {
    const found = words.find(([word]) => word === toS(vm, value));
    return found ? symbol(found[1] ?? found[0]) : value;
  };
  return {
    unsafe_munge: [1, 1, (vm, _self, [value]) => munge(vm, value)],
    ...(standard && { default: [0, 0, () => symbol(standard)] }),
  };
}

const CHANGES = 'insync? safe_insync? retrieve sync set change_to_s is_to_s should_to_s';

function dressAttribute(vm: VM, schema: ResourceSchema, name: string, klass: RClass): void {
  const storage = STORAGE[schema.name] as Storage | undefined;
  const what = `the attribute ${name} of ${schema.name}`;
  const feature = featureNeededBy(schema, name);
  if (feature) klass.setIvar('@required_features', new RArray([symbol(feature)]));
  klass.addMethods(refused(CHANGES, what));
  vm.singletonClass(klass).addMethods(refused('value_collection value_name doc', what));
  if (storage?.words[name]) klass.addMethods(wordMethods(storage.words[name]));
  else if (name === 'path' && schema.name === 'file') klass.addMethods(PATH_METHODS);
  else if (name !== 'provider' && !schema.keyAttributes.includes(name) && !isListed(storage?.plain, name))
    outsideCompiles(klass, refused('value should', what));
  if (name === 'message') klass.addMethods(MESSAGE_METHODS);
}

const PATH_METHODS: Methods = {
  unsafe_munge: [
    1,
    1,
    (vm, _self, [path]) =>
      path instanceof RString && path.text.startsWith('/') ? vm.send(vm.constant('File'), 'expand_path', [path]) : path,
  ],
};
const MESSAGE_METHODS: Methods<RObject> = { default: [0, 0, (vm, self) => vm.send(ivar(self, '@resource'), 'name')] };

const BEHAVIOUR = `autorequire autobefore autosubscribe autonotify retrieve currentpropvalues flush pre_run_check refresh
  generate eval_generate exist? stat to_hash`;

/** Without systemd's own command, Puppet falls back on Debian's scripts. */
function serviceProvider(vm: VM, type: RClass): RValue {
  const usual =
    vm.singletonClass(vm.classNamed('Puppet::Type')).findMethod('defaultprovider')?.call(vm, type, []) ?? null;
  const needs = vm.instantiate('Puppet::Confine::Exists', [true]);
  const isUnfit =
    usual === vm.send(type, 'provider', [symbol('systemd')]) && !asks(vm, needs, 'pass?', str('systemctl'));
  return isUnfit && !type.getIvar('@defaultprovider') ? vm.send(type, 'provider', [symbol('debian')]) : usual;
}

/** Those that a compile uses are left to it. */
export function dressCoreType(vm: VM, { klass, parameters, properties }: TypeModel, schema: ResourceSchema): void {
  const storage = STORAGE[schema.name] as Storage | undefined;
  for (const [name, attribute] of [...parameters, ...properties]) dressAttribute(vm, schema, name, attribute);
  vm.singletonClass(klass).addMethods(refused('instances features', `the type ${schema.name}`));
  if (schema.name === 'service')
    outsideCompiles(vm.singletonClass(klass), { defaultprovider: [0, 0, serviceProvider] });
  const base = vm.classNamed('Puppet::Type');
  const inherited = (name: string, self: RObject, args: RValue[]): RValue =>
    base.findMethod(name)?.call(vm, self, args) ?? null;
  const read = (self: RObject, given: RValue): RValue => {
    const name = asName(vm, given);
    const isUnknown = storage
      ? isListed(storage.defaulted, name)
      : schema.attributes.has(name) && !/^(name|provider)$/.test(name) && !schema.keyAttributes.includes(name);
    if (isUnknown) throw vm.unsupported(`reading of the attribute ${name} of ${schema.name}`);
    return inherited('[]', self, [given]);
  };
  outsideCompiles(klass, {
    ...refused(BEHAVIOUR, `the type ${schema.name}`),
    '[]': [1, 1, (_vm, self: RObject, [name]) => read(self, name)],
    '[]=': doing<RObject>(2, 2, (_vm, self, args) => {
      const name = asName(vm, args[0]);
      inherited('[]=', self, args);
      if (self.getIvar('@validated')) check(vm, self, schema, name);
    }),
    validate_resource: doing<RObject>(0, 0, (_vm, self) => {
      check(vm, self, schema);
      self.setIvar('@validated', true);
    }),
  });
  if (schema.name === 'component') dressComponent(vm, klass);
}
