// rspec-puppet's groups for resource types and providers, and `be_valid_type`.
import {
  asHash,
  type Definitions,
  type Methods,
  RArray,
  RHash,
  type RValue,
  splat,
  symbol,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { Matcher } from '../../rspec/matcher.js';
import type { Instance } from '../../rspec/world.js';
import { asks } from '../natives.js';

class ValidType extends Matcher {
  private readonly wanted = { parameters: [] as RValue[], properties: [] as RValue[], features: [] as RValue[] };
  private attributes = new RHash();
  private provider: RValue = null;
  private complaint = '';

  description(): string {
    return 'be a valid type';
  }

  override failure(isNegated: boolean): string {
    return isNegated ? super.failure(true) : `Not a valid type ["${this.complaint}"]`;
  }

  /** rspec-puppet takes `with_defaults`, and checks nothing of it. */
  override refine(word: string, [given]: RValue[]): boolean {
    const { vm } = this;
    const list = /^with_(parameters|properties|features)$/.exec(word)?.[1] as keyof ValidType['wanted'] | undefined;
    if (list) this.wanted[list].push(...splat(vm, given).map((name) => symbol(toS(vm, name))));
    else if (word === 'with_provider') this.provider = given;
    else if (word === 'with_set_attributes') this.attributes = asHash(vm, vm.send(this.attributes, 'merge', [given]));
    else return word === 'with_defaults';
    return true;
  }

  protected test(subject: RValue): boolean {
    const { vm, provider, attributes } = this;
    const [type, title, given] = splat(vm, subject);
    const has = {
      parameters: (name: RValue) => asks(vm, type, 'validparameter?', name),
      properties: (name: RValue) => asks(vm, type, 'validproperty?', name),
      features: (name: RValue) => asks(vm, vm.send(type, 'features'), 'include?', name),
    };
    for (const kind of ['parameters', 'properties', 'features'] as const) {
      const missing = this.wanted[kind].filter((name) => !has[kind](name)).map((name) => toS(vm, name));
      this.complaint = `Invalid ${kind}: ${missing.join(',')}`;
      if (missing.length > 0) return false;
    }
    if (attributes.size === 0 && provider === null) return true;
    const all = asHash(vm, vm.send(given, 'merge', [attributes]));
    const resource = vm.send(type, 'new', [
      all.option('name') ? all : vm.send(all, 'merge', [RHash.of({ name: title })]),
    ]);
    const chosen = provider && vm.send(resource, '[]', [symbol('provider')]);
    this.complaint = `Expected provider: ${toS(vm, provider)} does not match: ${toS(vm, chosen)}`;
    return chosen === provider;
  }
}

function subjectOf(vm: VM, self: Instance): RArray {
  const type = vm.send(vm.constant('Puppet::Type'), 'type', [vm.send(vm.classOf(self), 'top_level_description')]);
  return new RArray([
    type,
    vm.send(self, 'title'),
    vm.respondsTo(self, 'params') ? vm.send(self, 'params') : new RHash(),
  ]);
}

const typeMethods: Methods<Instance> = {
  subject: [0, 0, subjectOf],
  be_valid_type: [0, 0, (vm) => new ValidType(vm)],
};

export const TYPE_GROUP_CLASSES: Definitions = {
  'RSpec::Puppet::TypeExampleGroup': { includes: ['RSpec::Puppet::Support'], methods: typeMethods },
  'RSpec::Puppet::ProviderExampleGroup': { includes: ['RSpec::Puppet::Support'] },
};
