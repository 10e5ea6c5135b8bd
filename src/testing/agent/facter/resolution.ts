// One way to find a fact's value: the body of `Facter.add`, with its confines, its weight and its code.

import { accessors } from '../../../plugins/api/accessors.js';
import {
  asInt,
  asName,
  caseEqual,
  type Definitions,
  Float,
  keywords,
  type Methods,
  needBlock,
  RArray,
  RHash,
  RObject,
  type RProc,
  RString,
  RSymbol,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { asks, block, doing, ivar, standardErrorOf } from '../natives.js';

const RESOLUTION = 'Facter::Util::Resolution';
const AGGREGATE = 'Facter::Core::Aggregate';

/** Confines compare words whatever their case, and whether they are strings or symbols. */
const folded = (vm: VM, value: RValue): RValue =>
  value instanceof RString || value instanceof RSymbol ? str(toS(vm, value).toLowerCase()) : value;

/** Undefined for a value that Facter does not take. */
function normalized(vm: VM, value: RValue): RValue | undefined {
  if (typeof value !== 'object' || value === null || value instanceof Float || value instanceof RSymbol) return value;
  if (value instanceof RString) return asks(vm, value, 'valid_encoding?') ? vm.send(value, 'dup') : undefined;
  if (vm.isA(value, 'Time') || vm.isA(value, 'Date')) return vm.send(value, 'iso8601');
  if (!(value instanceof RArray || value instanceof RHash)) return undefined;
  const items = splat(vm, value).map((item) => normalized(vm, item));
  if (items.includes(undefined)) return undefined;
  const list = new RArray(items as RValue[]);
  return value instanceof RHash ? vm.send(list, 'to_h') : list;
}

function merged(vm: VM, left: RValue, right: RValue): RValue {
  if (left === null || right === null) return left ?? right;
  if (left instanceof RArray && right instanceof RArray) return new RArray([...left.items, ...right.items]);
  if (left instanceof RHash && right instanceof RHash)
    return vm.send(
      left,
      'merge',
      [right],
      block(([, one, other]) => merged(vm, one, other)),
    );
  throw vm.error('ArgumentError', 'Could not deep merge all chunks');
}

export class Resolution extends RObject {
  readonly confines: (() => boolean)[] = [];
  readonly chunks = new Map<RValue, { readonly needs: readonly RValue[]; readonly body: RProc }>();
  code: RProc | undefined = undefined;
  onFlush: RProc | undefined = undefined;

  constructor(
    private readonly vm: VM,
    readonly isAggregate: boolean,
  ) {
    super(vm.classNamed(isAggregate ? AGGREGATE : RESOLUTION));
  }

  get weight(): number {
    return asInt(this.vm, ivar(this, '@weight') ?? this.confines.length);
  }

  /** A test that raises counts as false. */
  confine(fact: RValue, test: (value: RValue) => boolean): void {
    const { vm } = this;
    this.confines.push(() => {
      const found = fact === null ? null : vm.send(vm.constant('Facter'), '[]', [fact]);
      const value = found && folded(vm, vm.send(found, 'value'));
      let holds = false;
      if (fact === null || value !== null)
        standardErrorOf(vm, () => {
          holds = test(value);
        });
      return holds;
    });
  }

  /** Undefined where the code raised, which also ends the search among the fact's other resolutions. */
  resolve(): RValue | undefined {
    const { vm } = this;
    let value: RValue = null;
    const raised = standardErrorOf(vm, () => {
      value = this.isAggregate ? this.aggregate() : (ivar(this, '@value') ?? this.code?.call([]) ?? null);
    });
    if (raised) return vm.isA(raised, 'Timeout::Error') ? null : undefined;
    return normalized(vm, value) ?? null;
  }

  private aggregate(): RValue {
    const { vm } = this;
    const results = new RHash();
    const run = (name: RValue, waiting: readonly RValue[]): RValue => {
      const chunk = this.chunks.get(name);
      if (!chunk || waiting.includes(name)) throw vm.error('StandardError', 'Could not order chunks');
      if (results.get(name) === undefined)
        results.set(name, chunk.body.call(chunk.needs.map((other) => run(other, [...waiting, name]))));
      return results.get(name) ?? null;
    };
    for (const name of this.chunks.keys()) run(name, []);
    if (this.code) return this.code.call([results]);
    return Array.from(results.entries(), ({ value }) => value).reduce((all, one) => merged(vm, all, one), null);
  }
}

const sharedMethods: Methods<Resolution> = {
  confine: doing(0, 1, (vm, self, [given = null], test) => {
    if (!(given instanceof RHash))
      return test && self.confine(given, (value) => truthy(test.call(given ? [value] : [])));
    for (const { key, value: wanted } of given.entries())
      self.confine(key, (value) => splat(vm, wanted).some((one) => caseEqual(vm, folded(vm, one), value)));
  }),
  has_weight: doing(1, 1, (_vm, self, [weight]) => self.setIvar('@weight', weight)),
  weight: [0, 0, (_vm, self) => self.weight],
  'suitable?': [0, 0, (_vm, self) => self.confines.every((holds) => holds())],
  on_flush: doing(0, 0, (_vm, self, _args, onFlush) => Object.assign(self, { onFlush })),
  value: [
    0,
    0,
    (vm, self) => {
      const value = self.resolve();
      if (value === undefined) throw vm.error('Facter::ResolveCustomFactError', 'Facter::ResolveCustomFactError');
      return value;
    },
  ],
};

function outputOf(vm: VM, command: RValue): RValue {
  const output = vm.send(vm.constant('Facter::Core::Execution'), 'execute', [command, keywords({ on_fail: null })]);
  return output === null || asks(vm, output, 'empty?') ? null : output;
}

const simpleMethods: Methods<Resolution> = {
  setcode: [
    0,
    1,
    (vm, self, [command], code) => {
      if (!command && !code) throw vm.error('ArgumentError', 'You must pass either code or a block');
      return Object.assign(self, { code: command ? block(() => outputOf(vm, command)) : code });
    },
  ],
};

const aggregateMethods: Methods<Resolution> = {
  chunk: doing(1, 2, (vm, self, [name, options], body) => {
    const needs = splat(vm, (options instanceof RHash && options.option('require')) || null);
    self.chunks.set(symbol(asName(vm, name)), { needs, body: needBlock(vm, body) });
  }),
  aggregate: doing(0, 0, (vm, self, _args, code) => Object.assign(self, { code: needBlock(vm, code) })),
};

const common = { superclass: 'Object', allocate: null, lacks: { methods: 'code code= evaluate flush limit options' } };

export const RESOLUTION_CLASSES: Definitions = {
  [RESOLUTION]: { ...common, methods: [accessors('name fact timeout value'), sharedMethods, simpleMethods] },
  [AGGREGATE]: { ...common, methods: [accessors('name fact timeout'), sharedMethods, aggregateMethods] },
  'Facter::ResolveCustomFactError': { superclass: 'StandardError' },
};
