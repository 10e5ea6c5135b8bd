// `RSpec.configure`.

import { handle } from '../../plugins/bridge/wrappers.js';
import {
  asName,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  RHash,
  type RObject,
  type RValue,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { EXAMPLE_GROUP, exampleMethod, groupMethod, includeShared, nestedSharedMethod } from './groups.js';
import { hookMethods } from './hooks.js';
import { newFramework, useMocha } from './mocks/mocha.js';
import { newVerification } from './mocks/verifying.js';
import { fitsAny, takeMetadata, worldOf } from './world.js';

const CONFIGURATION = 'RSpec::Core::Configuration';
export const RSPEC_VERSION = '3.13.0';

/** These shape RSpec's own output or order, and no verdict. */
const HARMLESS_SETTINGS = `color color_mode colour tty formatter default_formatter order seed profile_examples fail_fast
  full_backtrace warnings output_stream error_stream deprecation_stream example_status_persistence_file_path pattern
  exclude_pattern default_path run_all_when_everything_filtered silence_filter_announcements threadsafe detail_color
  treat_symbols_as_metadata_keys_with_true_values expose_dsl_globally shared_context_metadata_behavior fail_if_no_examples
  max_displayed_failure_line_count failure_exit_code success_color failure_color pending_color`;
const HARMLESS_CALLS = `add_formatter disable_monkey_patching! raise_errors_for_deprecations! raise_on_warning=
  filter_gems_from_backtrace expose_current_running_example_as`;
const HARMLESS_OPTIONS = `syntax= max_formatted_output_length=
  on_potential_false_positives= include_chain_clauses_in_custom_matcher_descriptions= allow_message_expectations_on_nil=`;

const newConfiguration = (vm: VM): RObject => {
  for (const name of HARMLESS_SETTINGS.split(/\s+/)) addSetting(vm, name, null);
  for (const name of ['backtrace_exclusion_patterns', 'backtrace_inclusion_patterns', 'files_to_run']) {
    addSetting(vm, name, new RArray());
  }
  return handle(vm, CONFIGURATION, undefined);
};

export function addSetting(vm: VM, name: string, standard: RValue): void {
  const { settings } = worldOf(vm);
  const klass = vm.classNamed(CONFIGURATION);
  if (!settings.has(name)) settings.set(name, standard);
  klass.defineNative(name, [0, 0, () => settings.get(name) ?? null]);
  klass.defineNative(`${name}?`, [0, 0, () => truthy(settings.get(name))]);
  klass.defineNative(`${name}=`, [1, 1, (_vm, _self, [value]) => settings.set(name, value) && value]);
}

function mixer(verb: 'include' | 'extend' | 'prepend'): NativeMethod {
  return [
    1,
    MANY,
    (vm, _self, args) => {
      const world = worldOf(vm);
      const filter = takeMetadata(args, 1);
      const apply = ({ klass }: { klass: RValue }): RValue => vm.send(klass, verb, [args[0]]);
      world.extensions.push({ filter, apply });
      for (const group of world.byClass.values()) if (filter.size === 0 || fitsAny(vm, group, filter)) apply(group);
      return null;
    },
  ];
}

function filterMethod(table: 'exclusions' | 'inclusions'): NativeMethod {
  return [
    0,
    MANY,
    (vm, _self, args) => {
      for (const { key, value } of takeMetadata(args).entries()) worldOf(vm)[table].set(key, value);
      return null;
    },
  ];
}

function aliasMethod(make: (vm: VM, args: RValue[]) => NativeMethod): NativeMethod {
  return [
    1,
    MANY,
    (vm, _self, [name, ...args]) => {
      vm.singletonClass(vm.classNamed(EXAMPLE_GROUP)).defineNative(asName(vm, name), make(vm, args));
      return null;
    },
  ];
}

const options = (vm: VM): RObject => handle(vm, 'RSpec::Core::FrameworkOptions', undefined);

const configurationMethods: Methods = {
  add_setting: [
    1,
    2,
    (vm, _self, [name, given]) => {
      addSetting(vm, asName(vm, name), given instanceof RHash ? (given.option('default') ?? null) : null);
      return null;
    },
  ],
  include: mixer('include'),
  extend: mixer('extend'),
  prepend: mixer('prepend'),
  include_context: [
    1,
    MANY,
    (vm, _self, args) => {
      const filter = takeMetadata(args, 1);
      worldOf(vm).extensions.push({ filter, apply: (group) => includeShared(vm, group, [args[0]]) });
      return null;
    },
  ],
  filter_run_excluding: filterMethod('exclusions'),
  'filter_run filter_run_including filter_run_when_matching': filterMethod('inclusions'),
  'alias_it_should_behave_like_to alias_it_behaves_like_to': aliasMethod((vm, [label = null]) =>
    nestedSharedMethod(toS(vm, label)),
  ),
  alias_example_to: aliasMethod((_vm, args) => exampleMethod(() => takeMetadata([...args]))),
  alias_example_group_to: aliasMethod((_vm, args) => groupMethod(() => takeMetadata([...args]))),
  expect_with: [1, MANY, (vm, _self, _args, block) => block?.call([options(vm)]) ?? null],
  'mock_with mock_framework=': [
    1,
    1,
    (vm, _self, [name], block) => {
      if (name === symbol('mocha')) useMocha(vm);
      return block?.call([options(vm)]) ?? null;
    },
  ],
  mock_framework: [0, 0, (vm) => options(vm)],
  reporter: [0, 0, (vm) => handle(vm, 'RSpec::Core::Reporter', undefined)],
  [HARMLESS_CALLS.split(/\s+/).join(' ')]: [0, MANY, () => null],
};

const verificationSwitch = (name: 'partialDoubles' | 'constantNames'): NativeMethod => [
  1,
  1,
  (vm, _self, [isOn]) => {
    vm.state(newVerification)[name] = truthy(isOn);
    return isOn;
  },
];

const warn: NativeMethod = [
  1,
  2,
  (vm, _self, [message]) => {
    vm.host.log('warning', toS(vm, message));
    return null;
  },
];

const versioned = { constants: { STRING: () => str(RSPEC_VERSION) } };

export const CONFIGURATION_CLASSES: Definitions = {
  RSpec: {
    statics: {
      configuration: [0, 0, (vm) => vm.state(newConfiguration)],
      configure: [0, 0, (vm, _self, _args, block) => block?.call([vm.state(newConfiguration)]) ?? null],
      deprecate: [1, 2, () => null],
      warning: warn,
    },
    lacks: { statics: '*', constants: '*' },
  },
  'RSpec::Core': { lacks: { constants: '*' } },
  'RSpec::Version': versioned,
  'RSpec::Core::Version': versioned,
  [CONFIGURATION]: {
    superclass: 'Object',
    methods: [configurationMethods, hookMethods((vm) => worldOf(vm).hooks)],
    lacks: { methods: 'define_derived_metadata when_first_matching_example_defined around_suite' },
  },
  'RSpec::Core::Reporter': { superclass: 'Object', methods: { message: warn }, lacks: { methods: '*' } },
  'RSpec::Core::FrameworkOptions': {
    superclass: 'Object',
    methods: {
      framework_name: [0, 0, (vm) => symbol(vm.state(newFramework).name)],
      'verify_partial_doubles=': verificationSwitch('partialDoubles'),
      'verify_doubled_constant_names=': verificationSwitch('constantNames'),
      [HARMLESS_OPTIONS.replace(/\s+/g, ' ')]: [1, 1, () => null],
    },
    lacks: { methods: '*' },
  },
  Object: {
    privateMethods: {
      at_exit: [
        0,
        0,
        (vm, _self, _args, block) => {
          if (block) worldOf(vm).exitBlocks.unshift(block);
          return block ?? null;
        },
      ],
    },
  },
};
