import {
  asHash,
  type Definitions,
  equal,
  type Methods,
  RArray,
  type RClass,
  RHash,
  type RObject,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { asks, doing, ivar, kept } from '../natives.js';
import { FILE_PARSING, toFile } from './file-records.js';
import { ABSENT, defineAccessors, field, RECORD_METHODS, wanted } from './parsed-record.js';

const recordsOf = (provider: RObject): RArray => kept(provider, '@records', () => new RArray());
const filesOf = (provider: RObject): RHash => kept(provider, '@target_objects', () => new RHash());
const modifiedOf = (provider: RObject): RArray => kept(provider, '@modified', () => new RArray());
const valuesOf = (vm: VM, resources: RValue): RValue[] => (resources ? splat(vm, vm.send(resources, 'values')) : []);

function targets(vm: VM, provider: RClass, resources: RValue): RValue {
  const standard = vm.send(provider, 'default_target');
  if (!standard) throw vm.error('Puppet::DevError', 'Parsed Providers must define a default target');
  const named = valuesOf(vm, resources).map((resource) => wanted(vm, resource, 'target'));
  return vm.send(new RArray([standard, ...filesOf(provider).keys(), ...named].filter(truthy)), 'uniq');
}

function readTarget(vm: VM, provider: RClass, path: RValue): RValue {
  const text = vm.send(vm.send(provider, 'target_object', [path]), 'read');
  if (toS(vm, text) === '') return new RArray();
  const outer = ivar(provider, '@target');
  provider.setIvar('@target', path);
  try {
    return vm.send(provider, 'parse', [text]);
  } finally {
    provider.setIvar('@target', outer);
  }
}

function prefetchTarget(vm: VM, provider: RClass, target: RValue): RValue {
  const read = vm.send(provider, 'retrieve', [target]);
  const marks = RHash.of({ on_disk: true, target, ensure: symbol('present') });
  for (const record of splat(vm, read)) vm.send(record, 'merge!', [marks]);
  const records = read && vm.respondsTo(provider, 'prefetch_hook') ? vm.send(provider, 'prefetch_hook', [read]) : read;
  if (records) return records;
  throw vm.error(
    'Puppet::DevError',
    `Prefetching ${toS(vm, target)} for provider ${toS(vm, ivar(provider, '@name'))} returned nil`,
  );
}

function readAll(vm: VM, provider: RClass, args: RValue[]): RValue[] {
  return splat(vm, vm.send(provider, 'targets', args)).flatMap((target) =>
    splat(vm, vm.send(provider, 'prefetch_target', [target])),
  );
}

/** A record that no resource is named after is offered to the provider's own `match`. */
function giveProviders(vm: VM, provider: RClass, resources: RValue): void {
  const unmatched = vm.send(resources, 'dup');
  for (const record of recordsOf(provider).items.filter((one) => !asks(vm, provider, 'skip_record?', one))) {
    let resource = vm.send(provider, 'resource_for_record', [record, resources]);
    if (!resource && vm.respondsTo(provider, 'match')) {
      resource = vm.send(provider, 'match', [record, unmatched]);
      if (!resource) continue;
      vm.send(unmatched, 'delete', [vm.send(resource, 'title')]);
      asHash(vm, record).set(symbol('name'), field(vm, resource, 'name'));
    }
    if (resource) vm.send(resource, 'provider=', [vm.send(provider, 'new', [record])]);
  }
}

function flushRecord(vm: VM, provider: RClass, record: RHash): void {
  if (!record.option('on_disk')) {
    record.set(symbol('on_disk'), true);
    recordsOf(provider).items.push(record);
    vm.send(provider, 'modified', [record.option('target') ?? vm.send(provider, 'default_target')]);
  }
  for (const target of modifiedOf(provider).items.toSorted((a, b) => (toS(vm, a) < toS(vm, b) ? -1 : 1))) {
    vm.send(modifiedOf(provider), 'delete', [target]);
    vm.send(provider, 'flush_target', [target]);
  }
}

/** A file is backed up once for each time that it is read. */
function backUp(vm: VM, provider: RClass, target: RValue): void {
  const [file, done] = [
    vm.send(provider, 'target_object', [target]),
    kept(provider, '@backup_stats', () => new RHash()),
  ];
  if (done.get(target) === recordsOf(provider) || !vm.respondsTo(file, 'backup')) return;
  vm.send(file, 'backup');
  done.set(target, recordsOf(provider));
}

/** A header that the file's own program writes stays first, unless the provider drops it. */
function withHeader(vm: VM, provider: RClass, records: RValue): RValue {
  const [text, pattern] = [str(toFile(vm, provider, records)), vm.send(provider, 'native_header_regex')];
  const [before, own, after] = (pattern ? splat(vm, vm.send(text, 'partition', [pattern])) : [text, null, null]).map(
    (part) => toS(vm, part),
  );
  const header = toS(vm, vm.send(provider, 'header'));
  return str((own && !asks(vm, provider, 'drop_native_header') ? own : '') + header + before + after);
}

function fileTypeOf(vm: VM, provider: RClass): RValue {
  const given = ivar(provider, '@filetype') ?? symbol('flat');
  const found = vm.isA(given, 'Class') ? given : vm.send(vm.constant('Puppet::Util::FileType'), 'filetype', [given]);
  if (found) return found;
  throw vm.error('ArgumentError', `Invalid filetype ${toS(vm, given)}`);
}

const HEADER = 'by puppet.  While it can still be managed manually, it\n# HEADER: is definitely not recommended.\n';

const statics: Methods<RClass> = {
  'initvars clear': doing(0, 0, (_vm, provider) => {
    provider.setIvar('@records', new RArray());
    provider.setIvar('@target_objects', new RHash());
  }),
  'resource_type=': doing(1, 1, (vm, provider, [type]) => {
    provider.setIvar('@resource_type', type);
    defineAccessors(vm, provider);
  }),
  mk_resource_methods: doing(0, 0, defineAccessors),
  filetype: [0, 0, fileTypeOf],
  target_object: [
    1,
    1,
    (vm, provider, [target]) => {
      const mode = splat(vm, vm.send(provider, 'default_mode'));
      if (!filesOf(provider).get(target))
        filesOf(provider).set(target, vm.send(vm.send(provider, 'filetype'), 'new', [target, ...mode]));
      return filesOf(provider).get(target) ?? null;
    },
  ],
  targets: [0, 1, (vm, provider, [resources = null]) => targets(vm, provider, resources)],
  retrieve: [1, 1, (vm, provider, [path]) => readTarget(vm, provider, path)],
  prefetch_target: [1, 1, (vm, provider, [target]) => prefetchTarget(vm, provider, target)],
  prefetch_all_targets: [1, 1, (vm, provider, args) => new RArray(readAll(vm, provider, args))],
  prefetch: doing(0, 1, (vm, provider, [resources = null]) => {
    provider.setIvar('@records', vm.send(provider, 'prefetch_all_targets', [resources]));
    vm.send(provider, 'match_providers_with_resources', [resources]);
  }),
  match_providers_with_resources: doing(
    1,
    1,
    (vm, provider, [resources]) => resources && giveProviders(vm, provider, resources),
  ),
  resource_for_record: [
    2,
    2,
    (vm, _provider, [record, resources]) =>
      field(vm, record, 'name') && vm.send(resources, '[]', [field(vm, record, 'name')]),
  ],
  instances: [
    0,
    0,
    (vm, provider) =>
      new RArray(
        readAll(vm, provider, [])
          .filter((record) => !asks(vm, provider, 'skip_record?', record))
          .map((record) => vm.send(provider, 'new', [record])),
      ),
  ],
  'skip_record?': [
    1,
    1,
    (vm, provider, [record]) => vm.send(vm.send(provider, 'record_type', [field(vm, record, 'record_type')]), 'text?'),
  ],
  'record?': [
    1,
    1,
    (vm, provider, [name]) => recordsOf(provider).items.find((one) => equal(vm, field(vm, one, 'name'), name)) ?? null,
  ],
  target_records: [
    1,
    1,
    (vm, provider, [target]) =>
      new RArray(recordsOf(provider).items.filter((one) => equal(vm, field(vm, one, 'target'), target))),
  ],
  clean: [1, 1, (vm, _provider, [record]) => vm.send(record, 'except', [symbol('record_type'), symbol('on_disk')])],
  modified: doing(
    1,
    1,
    (vm, provider, [target]) =>
      asks(vm, modifiedOf(provider), 'include?', target) || modifiedOf(provider).items.push(target),
  ),
  flush: doing(1, 1, (vm, provider, [record]) => flushRecord(vm, provider, asHash(vm, record))),
  backup_target: doing(1, 1, (vm, provider, [target]) => backUp(vm, provider, target)),
  flush_target: doing(1, 1, (vm, provider, [target]) => {
    vm.send(provider, 'backup_target', [target]);
    const records = splat(vm, vm.send(provider, 'target_records', [target])).filter(
      (one) => field(vm, one, 'ensure') !== ABSENT,
    );
    vm.send(vm.send(provider, 'target_object', [target]), 'write', [
      vm.send(provider, 'to_file', [new RArray(records)]),
    ]);
  }),
  to_file: [1, 1, (vm, provider, [records]) => withHeader(vm, provider, records)],
  header: [
    0,
    0,
    (vm) =>
      str(
        `# HEADER: This file was autogenerated at ${toS(vm, vm.send(vm.constant('Time'), 'now'))}\n# HEADER: ${HEADER}`,
      ),
  ],
  'native_header_regex default_mode': [0, 0, () => null],
  drop_native_header: [0, 0, () => false],
};

export const PARSED_FILE_CLASSES: Definitions = {
  'Puppet::Provider::ParsedFile': {
    statics: [FILE_PARSING, statics],
    methods: RECORD_METHODS,
    lacks: { statics: 'raise_prefetch_errors raise_prefetch_errors=' },
  },
};
