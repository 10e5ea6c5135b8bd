import { argumentError, PupcError } from '../base/errors.js';
import { describeMismatch, internalType, iterableOf } from '../types/index.js';
import type { Callable } from '../values/rich.js';
import { unboxed } from '../values/strings.js';
import { Hash, Rich, type Value } from '../values/value.js';

/** Thrown by `not_found`, as Ruby's `throw :no_such_key`. It is no Error, and nothing may rescue or wrap it. */
export const KEY_NOT_FOUND: object = Object.freeze({ tag: 'no_such_key' });

/** What a backend in another language made of a file. It is converted only if a backend in Puppet asks for it. */
export abstract class ForeignData {
  abstract toValue(): Value;
}

export type FileData = Value | ForeignData;

/** The lookup under way, as far as a backend may use it. */
export interface BackendServices {
  readonly environmentName: string;
  readonly moduleName: string | undefined;
  interpolate(value: Value): Value;
  explain(message: () => string): void;
  fileData(path: string, parse: ((text: string) => FileData) | undefined): FileData;
}

type Member = readonly [
  least: number,
  most: number,
  run: (self: LookupContext, args: Value[], block?: Callable) => Value,
];

/** The last argument of a backend function: `Puppet::LookupContext`. */
export class LookupContext extends Rich {
  constructor(
    private readonly services: BackendServices,
    /** Lasts for one compile, and belongs to one location of one level. */
    readonly entries: Hash,
    /** True for one made by `new` outside any lookup, where nothing would catch `not_found`. */
    readonly isDetached = false,
  ) {
    super();
  }

  get typeName(): string {
    return 'Puppet::LookupContext';
  }

  get environmentName(): string {
    return this.services.environmentName;
  }

  get moduleName(): string | undefined {
    return this.services.moduleName;
  }

  notFound(): never {
    throw this.isDetached
      ? new PupcError('uncaught throw :no_such_key', { rubyClass: 'UncaughtThrowError' })
      : KEY_NOT_FOUND;
  }

  interpolate(value: Value): Value {
    this.assertAttached('interpolate');
    return this.services.interpolate(value);
  }

  /** `message` runs only when an explanation was asked for. */
  explain(message: () => string): void {
    this.assertAttached('explain');
    this.services.explain(message);
  }

  /** The file's text, or what `parse` made of it the first time. */
  cachedFileData(path: string, parse?: (text: string) => FileData): FileData {
    return this.services.fileData(path, parse);
  }

  /** Whether `$context.name` is a method of the context, by its Puppet name. */
  hasMember(name: string): boolean {
    return Object.hasOwn(MEMBERS, name);
  }

  /** Calls a method by its Puppet name, such as `cache_has_key`. */
  callMember(name: string, args: Value[], block?: Callable): Value {
    const member = MEMBERS[name];
    const most = member[1];
    if (args.length >= member[0] && args.length <= most) {
      assertFirstArgument(name, args[0]);
      return member[2](this, args, block);
    }
    const expected = most === 0 ? 'no arguments' : `${most} argument${most === 1 ? '' : 's'}`;
    throw argumentError(`'Puppet::LookupContext[${name}]' expects ${expected}, got ${args.length || 'none'}`);
  }

  private assertAttached(method: string): void {
    if (this.isDetached)
      throw new PupcError(`'${method}' needs a lookup to be under way`, { rubyClass: 'NoMethodError' });
  }

  toString(): string {
    return `Puppet::LookupContext({'module_name' => ${this.moduleName ? `'${this.moduleName}'` : 'undef'}})`;
  }
}

const FIRST_ARGUMENTS: Readonly<Record<string, string>> = {
  cache: 'Optional[Scalar]',
  cache_all: 'Hash[Optional[Scalar], Any]',
  cache_has_key: 'Optional[Scalar]',
  cached_value: 'Optional[Scalar]',
  cached_file_data: 'String',
};

function assertFirstArgument(member: string, value: Value): void {
  const type = internalType(FIRST_ARGUMENTS[member] ?? 'Any');
  if (type.isInstance(value)) return;
  throw argumentError(describeMismatch(`'function Puppet::LookupContext[${member}]' parameter ''`, type, value));
}

const MEMBERS: Readonly<Record<string, Member>> = {
  environment_name: [0, 0, (self) => self.environmentName],
  module_name: [0, 0, (self) => self.moduleName ?? null],
  not_found: [0, 0, (self) => self.notFound()],
  interpolate: [1, 1, (self, [value]) => self.interpolate(value)],
  cache_has_key: [1, 1, (self, args) => self.entries.has(unboxed(args[0]))],
  cached_value: [1, 1, (self, [key]) => self.entries.get(unboxed(key)) ?? null],
  cache: [
    2,
    2,
    (self, [key, value]) => {
      self.entries.set(key, value);
      return value;
    },
  ],
  cache_all: [
    1,
    1,
    (self, [hash]) => {
      for (const [key, value] of hash as Hash) self.entries.set(key, value);
      return null;
    },
  ],
  cached_entries: [
    0,
    0,
    (self, _, block) => {
      const pairs = [...self.entries];
      if (!block) return iterableOf(new Hash(pairs)) ?? null;
      for (const pair of pairs) block.call(block.parameters.length === 2 ? pair : [pair]);
      return null;
    },
  ],
  explain: [
    0,
    0,
    (self, _, block) => {
      if (block) self.explain(() => String(block.call([])));
      return null;
    },
  ],
  cached_file_data: [
    1,
    1,
    (self, [path], block) => {
      const data = self.cachedFileData(String(path), block && ((text) => block.call([text])));
      return data instanceof ForeignData ? data.toValue() : data;
    },
  ],
};
