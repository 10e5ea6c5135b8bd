// rspec-puppet's matchers of whole catalogs and of type aliases.
import type { CatalogResource } from '../../catalog/catalog.js';
import { referenceOf } from '../../catalog/catalog.js';
import {
  asName,
  equal,
  inspect,
  MANY,
  type Methods,
  type RException,
  RRegexp,
  type RValue,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { keyOf } from '../../values/value.js';
import { Check, type Explanation, Matcher } from '../rspec/matcher.js';
import { missingMatcher } from '../rspec/matchers.js';
import { explanationOf, messageOf, rescued } from '../rspec/raise-error.js';
import type { SpecCatalog } from './catalog.js';
import { catalogFrom } from './catalog-objects.js';
import { Contain, typeNamed } from './contain.js';
import { validationError } from './errors.js';
import { sessionOf } from './session.js';

/** Any other exception goes on. */
function puppetErrorOf(vm: VM, work: () => unknown): RException | undefined {
  const exception = rescued(vm, work);
  if (exception && !vm.isA(exception, 'Puppet::Error')) throw exception;
  return exception;
}

export function messageFits(vm: VM, expected: RValue, exception: RException): boolean {
  const message = messageOf(vm, exception);
  return expected instanceof RRegexp ? truthy(vm.send(expected, 'match?', [message])) : equal(vm, message, expected);
}

class Compile extends Matcher {
  private expected: RValue = null;
  private raised: RException | undefined = undefined;
  private catalog: SpecCatalog | undefined = undefined;
  private cycles: readonly (readonly CatalogResource[])[] = [];
  private checksReferences = false;
  private missing: string | undefined = undefined;

  override refine(name: string, [expected]: RValue[]): boolean {
    if (name === 'and_raise_error') this.expected = expected ?? null;
    if (name === 'with_all_deps') this.checksReferences = true;
    return name === 'and_raise_error' || name === 'with_all_deps';
  }

  description(): string {
    const { vm, expected } = this;
    if (expected === null) return 'compile into a catalogue without dependency cycles';
    return `fail to compile and raise ${expected instanceof RRegexp ? 'an error matching' : 'the error'} ${inspect(vm, expected)}`;
  }

  protected test(subject: RValue): boolean {
    const { vm, expected } = this;
    this.raised = puppetErrorOf(vm, () => {
      const catalog = catalogFrom(vm, subject);
      const { error, cycles } = sessionOf(vm).compiler.observing(catalog.run, () => catalog.validate());
      if (error) throw validationError(vm, error);
      this.catalog = catalog;
      this.cycles = cycles;
      this.missing = this.checksReferences ? catalog.relationships.findInexactReference() : undefined;
    });
    if (this.raised) return expected !== null && messageFits(vm, expected, this.raised);
    return expected === null && this.cycles.length === 0 && this.missing === undefined;
  }

  override failure(isNegated: boolean): string {
    const { vm, raised, cycles } = this;
    if (isNegated) {
      const outcome = this.expected === null ? 'not compile but it does' : 'compile but it does not';
      return `expected that the catalogue would ${outcome}`;
    }
    if (raised) return `error during compilation: ${toS(vm, messageOf(vm, raised))}`;
    if (this.missing) return `expected that the catalogue would include ${this.missing}`;
    if (cycles.length === 0) return `expected that the catalogue would ${this.description()}`;
    return `dependency cycles found: ${cycles.map((path) => `(${path.map(referenceOf).join(' => ')})\n`).join('; ')}`;
  }

  override explain(): Explanation {
    const [path] = this.cycles;
    if (!path) return explanationOf(this.raised);
    return {
      notes: [...new Set(path)].map((step) => ({ message: referenceOf(step), span: this.catalog?.spanOf(step) })),
    };
  }
}

const UNCOUNTED = ['Class[main]', 'Class[Settings]', 'Stage[main]'];

class Count extends Matcher {
  private found: string[] = [];

  constructor(
    vm: VM,
    private readonly kind: string,
    private readonly wanted: number,
  ) {
    super(vm);
  }

  description(): string {
    const { kind, wanted } = this;
    if (kind === 'class') return `contain exactly ${wanted} class${wanted === 1 ? '' : 'es'}`;
    return `contain exactly ${wanted} ${kind === 'resource' ? '' : `${typeNamed(kind)} `}resource${wanted === 1 ? '' : 's'}`;
  }

  protected test(subject: RValue): boolean {
    const only = this.kind === 'resource' ? undefined : typeNamed(this.kind);
    this.found = catalogFrom(this.vm, subject)
      .resources.filter(({ type }) => (only ? type === only : type !== 'Class' && type !== 'Node'))
      .map(referenceOf)
      .filter((reference) => !UNCOUNTED.includes(reference));
    return this.found.length === this.wanted;
  }

  override failure(isNegated: boolean): string {
    const outcome = isNegated
      ? `not ${this.description()} but it does`
      : `${this.description()} but it contains ${this.found.length}`;
    return `expected that the catalogue would ${outcome}`;
  }

  override explain(): Explanation {
    const { found } = this;
    return {
      hints: found.length > 0 ? [`Counted: ${found.slice(0, 20).join(', ')}${found.length > 20 ? ', ...' : ''}`] : [],
    };
  }
}

class AllowValue extends Matcher {
  private refusals: RException[] = [];

  constructor(
    vm: VM,
    private readonly values: readonly RValue[],
  ) {
    super(vm);
  }

  description(): string {
    const { vm, values } = this;
    return `match value${values.length === 1 ? '' : 's'} ${values.map((value) => inspect(vm, value)).join(', ')}`;
  }

  protected test(subject: RValue): boolean {
    const { vm } = this;
    this.refusals = this.values.flatMap((value) => puppetErrorOf(vm, () => vm.send(subject, 'call', [value])) ?? []);
    return this.refusals.length === 0;
  }

  override failure(isNegated: boolean): string {
    const { vm, refusals } = this;
    if (isNegated) return `expected that the type alias would not ${this.description()} but it does`;
    const errors = `error${refusals.length === 1 ? '' : 's'} ${refusals.map((error) => toS(vm, messageOf(vm, error))).join(', ')}`;
    return `expected that the type alias would ${this.description()} but it raised the ${errors}`;
  }
}

export function manifestMatcher(vm: VM, self: RValue, name: string, args: RValue[]): RValue {
  const [, type] = /^(?:contain|create)_(.*)/.exec(name) ?? [];
  if (type !== undefined) return new Contain(vm, typeNamed(type), args[0] ?? null);
  if (name === 'compile') return new Compile(vm);
  if (!/^have_.+_count$/.test(name)) return missingMatcher(vm, self, name, args);
  const kind = /^have_(class|resource)_count$/.exec(name)?.[1] ?? name.replace(/^have_(.+)_resource_count$/, '$1');
  return new Count(vm, kind, Number(vm.send(args[0] ?? null, 'to_i')));
}

function hasUniqueValues(catalog: SpecCatalog, type: string, name: string): boolean {
  const resources = [...catalog.ofType(type).values()];
  const values = resources.map((r) => catalog.parametersOf(r).get(name === 'name' ? catalog.namevarOf(r) : name));
  return new Set(values.map((value) => keyOf(value ?? null))).size === values.length;
}

export const MANIFEST_MATCHERS: Methods = {
  method_missing: [1, MANY, (vm, self, [name, ...args]) => manifestMatcher(vm, self, asName(vm, name), args)],
  include_class: [
    1,
    1,
    (vm, _self, [name]) =>
      new Check(
        vm,
        () => `include Class[${toS(vm, name)}]`,
        (subject) => catalogFrom(vm, subject).catalog.classes.includes(toS(vm, name)),
      ),
  ],
  have_unique_values_for_all: [
    2,
    2,
    (vm, _self, [given, attribute]) => {
      const [type, name] = [vm.send(given, 'capitalize'), attribute].map((word) => toS(vm, word));
      const describe = (): string => `have unique attribute values for ${type}[${name}]`;
      return new Check(vm, describe, (subject) => hasUniqueValues(catalogFrom(vm, subject), type, name));
    },
  ],
};

export const ALIAS_MATCHERS: Methods = {
  'allow_value allow_values': [0, MANY, (vm, _self, values) => new AllowValue(vm, values)],
};
