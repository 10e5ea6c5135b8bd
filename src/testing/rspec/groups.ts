// `describe`, `it`, `let` and shared examples. Each group is a subclass of the group around it.
import { placeOf } from '../../base/source.js';
import { Handle, handle } from '../../plugins/bridge/wrappers.js';
import {
  asName,
  type Definitions,
  inspect,
  MANY,
  type MethodBody,
  type Methods,
  type NativeMethod,
  needBlock,
  RArray,
  type RClass,
  RHash,
  RModule,
  type RProc,
  RString,
  RSymbol,
  type RValue,
  str,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { ProcBody } from '../../ruby/interpreter/routine.js';
import { hookMethods } from './hooks.js';
import {
  type Declared,
  type Example,
  fitsAny,
  Group,
  Instance,
  SelfProc,
  Skip,
  takeMetadata,
  worldOf,
} from './world.js';

export const EXAMPLE_GROUP = 'RSpec::Core::ExampleGroup';
const NO_METADATA = new RHash().freeze();

function groupOf(vm: VM, klass: RValue): Group | undefined {
  return klass instanceof RModule ? worldOf(vm).byClass.get(klass) : undefined;
}

export function ownGroup(vm: VM, klass: RValue): Group {
  const group = groupOf(vm, klass);
  if (group) return group;
  throw vm.unsupported('RSpec declarations outside an example group');
}

function inherit(outer: RHash, ...own: RHash[]): RHash {
  if (own.every(({ size }) => size === 0)) return outer;
  const merged = outer.copy();
  for (const hash of own) for (const { key, value } of hash.entries()) merged.set(key, value);
  return merged;
}

/** `describe Foo, '#bar'` reads `Foo#bar`. */
function joinDescriptions(outer: string, described: RValue, inner: string): string {
  if (outer === '') return inner;
  return described instanceof RModule && /^(#|::|\.)/.test(inner) ? outer + inner : `${outer} ${inner}`;
}

export function declareGroup(
  vm: VM,
  parent: Group | undefined,
  args: RValue[],
  block: RProc | undefined,
  implied: RHash = NO_METADATA,
): Group {
  const world = worldOf(vm);
  const metadata = inherit(parent?.metadata ?? NO_METADATA, takeMetadata(args, 1), implied);
  const [described = null, detail] = args;
  const first = toS(vm, described);
  const description = detail === undefined ? first : joinDescriptions(first, described, toS(vm, detail));
  const full = parent ? joinDescriptions(parent.fullDescription, parent.described, description) : description;
  const klass = vm.newClass(parent?.klass ?? vm.classNamed(EXAMPLE_GROUP));
  const id = parent?.nextId() ?? String(world.groups.length + 1);
  const group = new Group(klass, parent, id, block?.span ?? vm.span, described, description, full, metadata);
  world.byClass.set(klass, group);
  (parent?.children ?? world.groups).push(group);
  world.onGroup?.(group);
  for (const { filter, apply } of world.extensions) {
    const fits = (candidate: Group | undefined): boolean =>
      candidate !== undefined && (filter.size === 0 || fitsAny(vm, candidate, filter));
    if (fits(group) && !fits(parent)) apply(group);
  }
  block?.callAs(klass, [], klass);
  return group;
}

export function declareExample(
  vm: VM,
  group: Group,
  args: RValue[],
  block: RProc | undefined,
  implied: RHash = NO_METADATA,
): void {
  const metadata = inherit(group.metadata, takeMetadata(args, 1), implied);
  const description = toS(vm, args[0] ?? null);
  group.examples.push({ group, id: group.nextId(), span: block?.span ?? vm.span, description, metadata, block });
}

/** The block runs as the method itself, so that `super()` in it reaches the outer group's. */
export function defineMemoized(group: Group, name: string, block: RProc): void {
  const body = new ProcBody(block);
  const memoized: MethodBody = {
    arity: 0,
    parameters: [],
    span: block.span,
    invoke(vm, self, args, _block, method) {
      if (args.length > 0) {
        throw vm.error('ArgumentError', `wrong number of arguments (given ${args.length}, expected 0)`);
      }
      if (!(self instanceof Instance) || !self.example) {
        throw vm.error('RuntimeError', `let declaration \`${name}\` accessed in a \`before(:context)\` hook`);
      }
      let value = self.memos.get(name);
      if (value === undefined) {
        value =
          block instanceof SelfProc
            ? block.callAs(self)
            : body.invoke(vm, self, body.arity === 1 ? [exampleObject(vm, self.example)] : [], undefined, method);
        self.memos.set(name, value);
      }
      return value;
    },
  };
  group.klass.defineMethod(name, memoized);
}

const sharedKey = (name: RValue): RValue | string => (name instanceof RString ? name.text : name);

export function includeShared(vm: VM, group: Group, [name, ...args]: RValue[], custom?: RProc): void {
  const holders = [...group.lineage.toReversed(), worldOf(vm)];
  const block = holders.find(({ shared }) => shared.has(sharedKey(name)))?.shared.get(sharedKey(name));
  if (!block) throw vm.error('ArgumentError', `Could not find shared examples ${inspect(vm, name)}`);
  block.callAs(group.klass, args, group.klass);
  custom?.callAs(group.klass, [], group.klass);
}

export function groupMethod(implied: () => RHash = () => NO_METADATA): NativeMethod {
  return [0, MANY, (vm, self, args, block) => declareGroup(vm, groupOf(vm, self), args, block, implied()).klass];
}

export function exampleMethod(implied: () => RHash = () => NO_METADATA): NativeMethod {
  return [
    0,
    MANY,
    (vm, self, args, block) => {
      declareExample(vm, ownGroup(vm, self), args, block, implied());
      return null;
    },
  ];
}

/** `it_behaves_like` and its aliases. */
export function nestedSharedMethod(label: string): NativeMethod {
  return [
    1,
    MANY,
    (vm, self, args, block) => {
      const group = declareGroup(vm, ownGroup(vm, self), [str(`${label} ${toS(vm, args[0])}`)], undefined);
      includeShared(vm, group, args, block);
      return group.klass;
    },
  ];
}

const skippedBy = (name: string) => (): RHash => RHash.of({ skip: str(`Temporarily skipped with ${name}`) });
const focused = (): RHash => RHash.of({ focus: true });

/** These also work at the top level, and on `RSpec`. */
export const DECLARATIONS: Methods = {
  'describe context example_group': groupMethod(),
  xdescribe: groupMethod(skippedBy('xdescribe')),
  xcontext: groupMethod(skippedBy('xcontext')),
  'fdescribe fcontext': groupMethod(focused),
  'shared_examples shared_examples_for shared_context': [
    1,
    MANY,
    (vm, self, args, given) => {
      const world = worldOf(vm);
      const block = needBlock(vm, given);
      const filter = takeMetadata(args, args[0] instanceof RHash ? 0 : 1);
      if (args.length > 0) (groupOf(vm, self) ?? world).shared.set(sharedKey(args[0]), block);
      if (
        filter.size > 0 &&
        world.settings.get('shared_context_metadata_behavior') !== symbol('apply_to_host_groups')
      ) {
        world.extensions.push({ filter, apply: ({ klass }) => block.callAs(klass, [], klass) });
      }
      return null;
    },
  ],
};

function memoizer(kind: 'let' | 'subject', isEager: boolean): NativeMethod {
  return [
    kind === 'let' ? 1 : 0,
    1,
    (vm, self, [given], block) => {
      const group = ownGroup(vm, self);
      const name = given === undefined ? 'subject' : asName(vm, given);
      if (!block) throw vm.error('RuntimeError', '#let or #subject called without a block');
      defineMemoized(group, name, block);
      if (kind === 'subject' && name !== 'subject') {
        group.klass.defineNative<RValue>('subject', [0, 0, (_vm, instance) => vm.send(instance, name)]);
      }
      const force = new SelfProc((instance) => vm.send(instance, name));
      if (isEager) group.hooks.push({ position: 'before', scope: 'example', filter: NO_METADATA, block: force });
      return symbol(name);
    },
  ];
}

function describedClass(group: Group | undefined): RValue {
  const classes = group?.lineage.map(({ described }) => described) ?? [];
  return classes.findLast((described) => described !== null && !(described instanceof RString)) ?? null;
}

function metadataOf({ metadata, description, span }: Declared, group: Group, isExample: boolean): RHash {
  const { file = '', line = 0 } = span ? placeOf(span) : {};
  const outer = isExample ? group : group.parent;
  return inherit(
    metadata,
    RHash.of({
      [isExample ? 'example_group' : 'parent_example_group']: outer && metadataOf(outer, outer, false),
      description_args: new RArray(isExample ? [str(description)] : [group.described]),
      description: str(description),
      full_description: str(isExample ? `${group.fullDescription} ${description}` : group.fullDescription),
      described_class: describedClass(group),
      file_path: str(file),
      line_number: line,
      location: str(`${file}:${line}`),
    }),
  );
}

const groupStatics: Methods = {
  'it specify example': exampleMethod(),
  'fit fspecify fexample focus': exampleMethod(focused),
  xit: exampleMethod(skippedBy('xit')),
  xspecify: exampleMethod(skippedBy('xspecify')),
  xexample: exampleMethod(skippedBy('xexample')),
  skip: exampleMethod(() => RHash.of({ skip: true })),
  pending: exampleMethod(() => RHash.of({ pending: true })),
  let: memoizer('let', false),
  'let!': memoizer('let', true),
  subject: memoizer('subject', false),
  'subject!': memoizer('subject', true),
  it_behaves_like: nestedSharedMethod('behaves like'),
  it_should_behave_like: nestedSharedMethod('it should behave like'),
  'include_examples include_context': [
    1,
    MANY,
    (vm, self, args, block) => {
      includeShared(vm, ownGroup(vm, self), args, block);
      return null;
    },
  ],
  description: [0, 0, (vm, self) => str(ownGroup(vm, self).description)],
  top_level_description: [0, 0, (vm, self) => str(ownGroup(vm, self).lineage[0].description)],
  described_class: [0, 0, (vm, self) => describedClass(groupOf(vm, self))],
  metadata: [0, 0, (vm, self) => metadataOf(ownGroup(vm, self), ownGroup(vm, self), false)],
};

const reasonOf = (vm: VM, given: RValue | undefined): string => (given ? toS(vm, given) : 'No reason given');

const instanceMethods: Methods<Instance> = {
  described_class: [0, 0, (_vm, self) => describedClass(self.group)],
  subject: [
    0,
    0,
    (vm, self) => {
      const described = describedClass(self.group) ?? self.group?.described ?? null;
      const isClass = described instanceof RModule && vm.isA(described, 'Class');
      if (!self.memos.has('subject')) self.memos.set('subject', isClass ? vm.send(described, 'new') : described);
      return self.memos.get('subject') as RValue;
    },
  ],
  skip: [
    0,
    1,
    (vm, _self, [reason]) => {
      throw new Skip(reasonOf(vm, reason));
    },
  ],
  pending: [
    0,
    1,
    (vm, self, [reason], block) => {
      if (block) throw vm.error('ArgumentError', 'The semantics of `RSpec::Core::Pending#pending` have changed');
      if (!self.example) throw vm.error('RuntimeError', '`pending` may not be used outside of examples');
      self.pending = reasonOf(vm, reason);
      return null;
    },
  ],
  'inspect to_s': [0, 0, (_vm, self) => str(`#<RSpec::ExampleGroups "${self.group?.fullDescription ?? ''}">`)],
};

/** What hooks get as their argument. An `around` hook runs the example with it. */
export class ExampleHandle extends Handle<Example> {
  proceed: (() => void) | undefined = undefined;
}

export function exampleObject(vm: VM, example: Example): ExampleHandle {
  return new ExampleHandle(vm.classNamed('RSpec::Core::Example'), example);
}

const proceed = (self: ExampleHandle): null => {
  self.proceed?.();
  return null;
};

const exampleMethods: Methods<ExampleHandle> = {
  metadata: [0, 0, (_vm, { target }) => metadataOf(target, target.group, true)],
  description: [0, 0, (_vm, { target }) => str(target.description)],
  full_description: [0, 0, (_vm, { target }) => str(`${target.group.fullDescription} ${target.description}`)],
  example_group: [0, 0, (_vm, { target }) => target.group.klass],
  example: [0, 0, (_vm, self) => self],
  'run call': [0, 0, (_vm, self) => proceed(self)],
  to_proc: [0, 0, (_vm, self) => new SelfProc(() => proceed(self))],
};

/** A module that `extend RSpec::SharedContext` replays its declarations in each group that includes it. */
const recordings = new WeakMap<RModule, ((group: RClass) => void)[]>();

const sharedContextMethods: Methods<RModule> = {
  included: [
    1,
    1,
    (_vm, self, [group]) => {
      for (const replay of recordings.get(self) ?? []) replay(group as RClass);
      return null;
    },
  ],
  ...Object.fromEntries(
    'before after around let let! subject subject! describe context'.split(' ').map((name) => {
      const record: NativeMethod<RModule> = [
        0,
        MANY,
        (vm, self, args, block) => {
          recordings.set(self, [...(recordings.get(self) ?? []), (group) => vm.send(group, name, [...args], block)]);
          return args[0] instanceof RSymbol ? args[0] : null;
        },
      ];
      return [name, record];
    }),
  ),
};

export const GROUP_CLASSES: Definitions = {
  Module: { methods: DECLARATIONS },
  RSpec: {
    statics: {
      current_example: [
        0,
        0,
        (vm) => {
          const example = worldOf(vm).current?.example;
          return example ? handle(vm, 'RSpec::Core::Example', example) : null;
        },
      ],
    },
    constants: { SharedContext: (vm) => vm.moduleNamed('RSpec::Core::SharedContext') },
  },
  'RSpec::Core::SharedContext': { methods: sharedContextMethods },
  [EXAMPLE_GROUP]: {
    superclass: 'Object',
    includes: ['RSpec::Matchers', 'RSpec::Mocks::ExampleMethods'],
    statics: [groupStatics, hookMethods<RValue>((vm, self) => ownGroup(vm, self).hooks)],
    methods: instanceMethods,
    lacks: { statics: 'examples children parent_groups run', methods: 'stubs expects mock stub_everything' },
  },
  'RSpec::Core::Example': { superclass: 'Object', methods: exampleMethods, lacks: { methods: '*' } },
};
