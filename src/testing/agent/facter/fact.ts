// A custom fact: its resolutions, and the value that the weightiest of them gives.
import {
  type Definitions,
  type Methods,
  RHash,
  RObject,
  type RProc,
  type RValue,
  str,
  symbol,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { doing, ivar, standardErrorOf } from '../natives.js';
import { coreFact } from './core-facts.js';
import { Resolution } from './resolution.js';

const FACT = 'Facter::Util::Fact';
const OPTIONS: readonly string[] = ['name', 'value', 'timeout', 'weight'];

export class Fact extends RObject {
  private readonly resolutions: Resolution[] = [];
  private found: RValue = null;
  private isSearching = false;

  constructor(
    private readonly vm: VM,
    readonly name: string,
  ) {
    super(vm.classNamed(FACT));
  }

  named(name: RValue): Resolution | undefined {
    return name === null ? undefined : this.resolutions.find((one) => ivar(one, '@name') === name);
  }

  /** Facter logs what the body raises, and keeps the resolution as far as it got. */
  define(name: RValue, given: RValue | undefined, body: RProc | undefined): Resolution | null {
    const options = given instanceof RHash ? given : new RHash();
    const resolution = this.named(name) ?? new Resolution(this.vm, options.option('type') === symbol('aggregate'));
    if (!this.resolutions.includes(resolution)) this.resolutions.push(resolution);
    resolution.setIvar('@name', name);
    resolution.setIvar('@fact', this);
    for (const option of OPTIONS)
      if (options.option(option) !== undefined) resolution.setIvar(`@${option}`, options.option(option) ?? null);
    return standardErrorOf(this.vm, () => body?.callAs(resolution, [resolution])) ? null : resolution;
  }

  flush(): void {
    for (const { onFlush } of this.resolutions) onFlush?.call([]);
    this.found = null;
  }

  value(): RValue {
    if (this.found !== null) return this.found;
    if (this.isSearching) throw this.vm.error('RuntimeError', `Caught recursion on ${this.name}`);
    this.isSearching = true;
    try {
      this.found = this.search();
    } finally {
      this.isSearching = false;
    }
    return this.found;
  }

  /** Facter's own value wins over a resolution that has no weight. */
  private search(): RValue {
    const suitable = this.resolutions.filter(({ confines }) => confines.every((holds) => holds()));
    for (const resolution of suitable.sort((a, b) => b.weight - a.weight)) {
      const value = resolution.resolve();
      if (value === undefined) break;
      if (value !== null) return resolution.weight > 0 ? value : (coreFact(this.vm, this.name) ?? value);
    }
    return coreFact(this.vm, this.name);
  }
}

const methods: Methods<Fact> = {
  name: [0, 0, (_vm, self) => symbol(self.name)],
  ldapname: [0, 0, (_vm, self) => str(self.name)],
  value: [0, 0, (_vm, self) => self.value()],
  flush: doing(0, 0, (_vm, self) => self.flush()),
  add: [0, 1, (_vm, self, [options], body) => self.define(null, options, body)],
  define_resolution: [1, 2, (_vm, self, [name, options], body) => self.define(name, options, body)],
  resolution: [1, 1, (_vm, self, [name]) => self.named(name) ?? null],
};

export const FACT_CLASSES: Definitions = {
  [FACT]: {
    superclass: 'Object',
    methods,
    statics: { new: [1, 2, (vm, _self, [name]) => new Fact(vm, toS(vm, name).toLowerCase())] },
    lacks: { methods: 'location options options= used_resolution_weight' },
  },
};
