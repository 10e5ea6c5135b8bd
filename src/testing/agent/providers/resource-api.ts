// What a provider of the Resource API is given: the definition of its type, a context to report to, and a base that sorts changes.
import { accessors } from '../../../plugins/api/accessors.js';
import { behaviourOf } from '../../../plugins/resource-types/resource-api.js';
import { attributesOf, hasApiFeature, mismatchOf } from '../../../plugins/validation/resource-api.js';
import {
  asHash,
  type Definitions,
  equal,
  keywords,
  MANY,
  type Methods,
  needBlock,
  RArray,
  RHash,
  type RObject,
  RString,
  type RValue,
  splat,
  str,
  symbol,
  takeKeywords,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { asks, block, doing, ivar, methodsFor, refused, standardErrorOf } from '../natives.js';

const DEFINITION = 'Puppet::ResourceApi::TypeDefinition';

const definitionOf = (vm: VM, self: RObject): RHash => asHash(vm, ivar(self, '@definition'));
const field = (vm: VM, hash: RValue, name: string): RValue => vm.send(hash, '[]', [symbol(name)]);

function namevars(vm: VM, self: RObject): string[] {
  return [...attributesOf(vm, definitionOf(vm, self))].flatMap(([name, one]) =>
    behaviourOf(vm, one) === 'namevar' ? [name] : [],
  );
}

function schemaFaults(vm: VM, self: RObject, resource: RHash): string {
  const attributes = attributesOf(vm, definitionOf(vm, self));
  const pairs = Array.from(resource.entries(), ({ key, value }) => ({
    name: toS(vm, key),
    value,
    options: attributes.get(toS(vm, key)),
  }));
  const unknown = pairs.filter(({ name, options }) => !options && name !== 'title').map(({ name }) => name);
  const mismatched = pairs.flatMap(({ name, value, options }) => {
    const complaint = options && mismatchOf(vm, '', options, value);
    return complaint
      ? [`${name}: ${options.option('sensitive') ? '<< redacted value >>' : toS(vm, value)} (${complaint})`]
      : [];
  });
  const section = (title: string, lines: string[]): string =>
    lines.length > 0 ? `\n ${title}:\n${lines.map((line) => `    * ${line}\n`).join('')}` : '';
  return section('Unknown attribute', unknown) + section('Value type mismatch', mismatched);
}

function checkSchema(vm: VM, self: RObject, resource: RValue): void {
  const [type, keys] = [toS(vm, vm.send(self, 'name')), namevars(vm, self)];
  const missing = keys.find((name) => field(vm, resource, name) === null);
  if (missing)
    throw vm.error(
      'Puppet::ResourceError',
      `\`${type}.get\` did not return a value for the \`${missing}\` namevar attribute`,
    );
  const faults = schemaFaults(vm, self, asHash(vm, resource));
  if (!faults) return;
  const message = `Provider returned data that does not match the Type Schema for \`${type}[${toS(vm, field(vm, resource, keys[0]))}]\`${faults}`;
  complainOfProvider(vm, message);
}

export function complainOfProvider(vm: VM, message: string): void {
  const strictness = toS(vm, field(vm, vm.constant('Puppet'), 'strict'));
  if (strictness === 'error') throw vm.error('Puppet::DevError', message);
  vm.send(vm.constant('Puppet'), strictness === 'off' ? 'debug' : 'warning', [str(message)]);
}

const definitionMethods: Methods<RObject> = {
  initialize: doing(1, 1, (vm, self, [given]) => {
    const isWhole =
      given instanceof RHash && given.option('name') !== undefined && given.option('attributes') instanceof RHash;
    if (!isWhole) throw vm.error('Puppet::DevError', `${DEFINITION} must be a Hash that has a name and \`attributes\``);
    self.setIvar('@definition', given);
  }),
  definition: [0, 0, definitionOf],
  ...methodsFor<RObject>('name attributes', (name) => [0, 0, (vm, self) => field(vm, definitionOf(vm, self), name)]),
  title_patterns: [0, 0, (vm, self) => definitionOf(vm, self).option('title_patterns') ?? new RArray()],
  namevars: [0, 0, (vm, self) => new RArray(namevars(vm, self).map(symbol))],
  'ensurable?': [0, 0, (vm, self) => attributesOf(vm, definitionOf(vm, self)).has('ensure')],
  'feature?': [
    1,
    1,
    (vm, self, [name]) => name instanceof RString && hasApiFeature(vm, definitionOf(vm, self), name.text),
  ],
  check_schema: doing(1, 1, (vm, self, [resource]) => checkSchema(vm, self, resource)),
};

function subjectOf(vm: VM, self: RObject, titles: RValue): string {
  const type = toS(vm, vm.send(ivar(self, '@type'), 'name'));
  if (!(titles instanceof RString) && asks(vm, titles, 'empty?')) return type;
  return `${type}[${toS(vm, vm.send(vm.send(new RArray([titles]), 'flatten'), 'join', [str(', ')]))}]`;
}

function messageOf(vm: VM, self: RObject, args: RValue[]): string {
  if (args.length === 2) return `${subjectOf(vm, self, args[0])}: ${toS(vm, args[1])}`;
  if (args.length !== 1) return args.map((arg) => toS(vm, arg)).join(', ');
  return `${toS(vm, ivar(self, '@context') ?? vm.send(ivar(self, '@type'), 'name'))}: ${toS(vm, args[0])}`;
}

function wording(vm: VM, args: RValue[], standard: string): string {
  const given = takeKeywords(vm, args)?.option('message');
  return given ? toS(vm, given) : standard.charAt(0).toUpperCase() + standard.slice(1);
}

/** What the block raises is logged, and marks the context as failed. The clock is not read: no time passes. */
function reporting(name: string): Methods<RObject>[string] {
  return doing(1, 2, (vm, self, args, body) => {
    self.setIvar('@context', str(`${subjectOf(vm, self, args[0])}: ${wording(vm, args, name)}`));
    try {
      const raised = standardErrorOf(vm, () => {
        vm.send(self, 'debug', [str('Start')]);
        needBlock(vm, body).call([]);
        vm.send(self, 'notice', [str('Finished in 0.000000 seconds')]);
      });
      if (!raised) return;
      vm.send(self, 'log_exception', [raised, keywords({ message: str('Failed after 0.000000 seconds') })]);
      self.setIvar('@failed', true);
    } finally {
      self.setIvar('@context', null);
    }
  });
}

const contextMethods: Methods<RObject> = {
  ...accessors('type'),
  initialize: doing(1, 1, (vm, self, [given]) => {
    if (!(given instanceof RHash) && !vm.isA(given, DEFINITION))
      throw vm.error(
        'ArgumentError',
        `BaseContext requires definition to be a child of Puppet::ResourceApi::BaseTypeDefinition, not <${vm.className(given)}>`,
      );
    self.setIvar('@type', given instanceof RHash ? vm.instantiate(DEFINITION, [given]) : given);
  }),
  ...methodsFor<RObject>('debug info notice warning err', (level) => [
    0,
    MANY,
    (vm, self, args) => vm.send(self, 'send_log', [symbol(level), str(messageOf(vm, self, args))]),
  ]),
  ...methodsFor('creating updating deleting', reporting),
  ...methodsFor<RObject>('created updated deleted', (name) => [
    1,
    2,
    (vm, self, args) => vm.send(self, 'notice', [str(`${wording(vm, args, name)}: ${toS(vm, args[0])}`)]),
  ]),
  log_exception: [
    1,
    2,
    (vm, self, args) => vm.send(self, 'err', [str(`${wording(vm, args, 'error encountered')}: ${toS(vm, args[0])}`)]),
  ],
  'failed?': [0, 0, (_vm, self) => ivar(self, '@failed')],
  reset_failed: doing(0, 0, (_vm, self) => self.setIvar('@failed', false)),
  send_log: [
    2,
    2,
    (vm, self, [level, message]) => {
      if (vm.isA(self, 'Puppet::ResourceApi::PuppetContext'))
        return vm.send(vm.constant('Puppet'), 'send_log', [level, message]);
      throw vm.error(
        'RuntimeError',
        'Received send_log() on an unprepared BaseContext. Use IOContext, or PuppetContext instead.',
      );
    },
  ],
};

/** A change that does not say what the resource is now has the provider asked for that. */
function applyChange(vm: VM, provider: RValue, context: RValue, name: RValue, change: RHash): void {
  const type = (): RValue => vm.send(context, 'type');
  const filter = asks(vm, type(), 'feature?', str('simple_get_filter')) ? [new RArray([name])] : [];
  let current = change.option('is');
  if (current === undefined) {
    current =
      splat(vm, vm.send(provider, 'get', [context, ...filter])).find((one) =>
        equal(vm, field(vm, one, 'name'), name),
      ) ?? null;
    vm.send(type(), 'check_schema', [current]);
  }
  if (!asks(vm, type(), 'ensurable?'))
    throw vm.error('RuntimeError', 'SimpleProvider cannot be used with a Type that is not ensurable');
  const absent = name instanceof RHash ? name.copy() : RHash.of({ name });
  absent.set(symbol('ensure'), str('absent'));
  const wanted = change.option('should') ?? absent;
  const keys = splat(vm, vm.send(type(), 'namevars'));
  const identity = keys.length > 1 ? new RHash(keys.map((key) => [key, vm.send(wanted, '[]', [key])])) : name;
  const [from, to] = [current ?? absent, wanted].map((state) => toS(vm, field(vm, state, 'ensure')));
  const verb =
    from === 'present' ? (to === 'absent' ? 'delete' : 'update') : from === 'absent' && to === 'present' && 'create';
  if (!verb) return;
  const args = verb === 'delete' ? [context, identity] : [context, identity, wanted];
  vm.send(
    context,
    `${verb.slice(0, -1)}ing`,
    [name],
    block(() => vm.send(provider, verb, args)),
  );
}

const simpleMethods: Methods = {
  set: [
    2,
    2,
    (vm, self, [context, changes]) => {
      for (const { key, value } of asHash(vm, changes).entries())
        applyChange(vm, self, context, key, asHash(vm, value));
      return changes;
    },
  ],
  ...methodsFor('create update delete', (name) => [
    name === 'delete' ? 2 : 3,
    name === 'delete' ? 2 : 3,
    (vm, self) => {
      throw vm.error('RuntimeError', `${vm.className(self)} has not implemented \`${name}\``);
    },
  ]),
};

export const RESOURCE_API_PROVIDERS: Definitions = {
  [DEFINITION]: {
    superclass: 'Object',
    methods: definitionMethods,
    lacks: { methods: 'insyncable_attributes validate_schema check_schema_keys check_schema_values' },
  },
  'Puppet::ResourceApi::BaseContext': {
    methods: contextMethods,
    lacks: { methods: 'attribute_changed device failed failing feature_support? processed processing transport' },
  },
  'Puppet::ResourceApi::SimpleProvider': { methods: simpleMethods },
  'Puppet::ResourceApi::Parameter': { statics: refused('value_collection', 'an attribute of the Resource API') },
  'Puppet::ResourceApi::Property': {
    statics: refused('value_collection', 'an attribute of the Resource API'),
    methods: { call_provider: [1, 1, () => null] },
  },
};
