// The options of the library and the command line.
import type { Limits } from '../base/limits.js';
import { fromPlain, type Plain } from '../values/plain.js';
import { Hash, type Value } from '../values/value.js';

/** An object, or a `Map` where the order of keys made of digits matters. */
export type PlainHash = { readonly [key: string]: Plain } | ReadonlyMap<unknown, unknown>;

export function hashOf(plain: PlainHash | undefined): Hash {
  return plain ? (fromPlain(plain) as Hash) : new Hash();
}

export function namedValues(plain: PlainHash | undefined): Map<string, Value> {
  return new Map(Array.from(hashOf(plain), ([name, value]) => [String(name), value]));
}

/** Puppet's `strict` setting. */
export function strictnessOf({ settings, strict }: ProjectOptions): Value {
  return hashOf(settings).get('strict') ?? (strict === false ? 'warning' : 'error');
}

/** Describes the code, and what it may do. Paths are absolute by the time that a project is opened. */
export interface ProjectOptions {
  /** A control repository, a directory environment or a single module. */
  readonly directory?: string | undefined;
  /** The environment's name. The default is `production`. */
  readonly environment?: string | undefined;
  /** Folders of modules, searched after the environment's own. */
  readonly modulepath?: readonly string[] | undefined;
  /** False keeps the built-in stdlib from standing in for one that is not installed. */
  readonly builtinStdlib?: boolean | undefined;
  /** The `hiera.yaml` of the global layer. */
  readonly hieraConfig?: string | undefined;
  /** A folder of facts files, or an archive from `puppet db export`. */
  readonly inventory?: string | undefined;
  /** Other nodes' catalogs from an earlier run, in place of compiling them. */
  readonly catalogs?: string | undefined;
  /** A classifier's saved output: a file, or a folder of `<certname>.yaml`. */
  readonly enc?: string | undefined;
  /** A classifier to run. It is split on spaces, and given the certname. */
  readonly encCommand?: string | undefined;
  /** False turns Puppet 8's strict errors into warnings. */
  readonly strict?: boolean | undefined;
  /** Puppet's settings, for `$settings::*`. */
  readonly settings?: PlainHash | undefined;
  readonly serverFacts?: PlainHash | undefined;
  /** The server's own facts, for `Facter.value` in functions and templates. */
  readonly facter?: PlainHash | undefined;
  /** Adds the flat facts of Facter 3, such as `osfamily`, from the structured ones. */
  readonly legacyFacts?: boolean | undefined;
  /** Results that stand in for functions, by name. */
  readonly stubs?: PlainHash | undefined;
  /** By function, lists of `{ with, returns }` or `{ starts_with, returns }`: results for certain arguments. */
  readonly stubCalls?: PlainHash | undefined;
  /** By Hiera backend, the data that stands in for it, or a list of `{ at, data }` for its locations. */
  readonly stubBackends?: PlainHash | undefined;
  /** A file to which the answers of commands, DNS and HTTP are added. */
  readonly record?: string | undefined;
  /** Such a file, to answer in their place. */
  readonly replay?: string | undefined;
  /** Makes what Puppet leaves to chance the same on every run. Whoever knows the seed can then work it out. */
  readonly seed?: string | undefined;
  /** @internal Without it or a seed, chance follows from the certname. */
  readonly entropy?: string | undefined;
  /** Gives placeholders for eyaml values, so that no key is needed. */
  readonly eyamlPlaceholders?: boolean | undefined;
  /** Values that stand for encrypted ones, by Hiera key. */
  readonly eyamlOverrides?: PlainHash | undefined;
  /** The folders that stand for absolute paths which the code names. */
  readonly pathMap?: Readonly<Record<string, string>> | undefined;
  /** True allows any program; a list allows those programs. */
  readonly allowExec?: boolean | readonly string[] | undefined;
  readonly allowNet?: boolean | undefined;
  readonly allowRead?: readonly string[] | undefined;
  /** What Ruby sees as `ENV`. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** False runs all code every time. `check` runs it too, and fails where reuse would have differed. */
  readonly reuse?: boolean | 'check' | undefined;
  readonly limits?: Partial<Limits> | undefined;
}

/** Describes one node. */
export interface NodeOptions {
  /** The certname. The default is the one in the facts, or `node.example.com`. */
  readonly node?: string | undefined;
  /** The facts, or the path of a file of them. The default is the node's facts in the inventory. */
  readonly facts?: string | PlainHash | undefined;
  /** A built-in fact set, such as `debian-12`. */
  readonly os?: string | undefined;
  /** Values to put over the facts, by dotted path. Null removes a fact. */
  readonly factOverrides?: PlainHash | undefined;
  readonly trustedExtensions?: PlainHash | undefined;
  /** Replaces the environment's manifest. */
  readonly code?: string | undefined;
  /** As from a classifier: names, or names with parameters. */
  readonly classes?: readonly string[] | PlainHash | undefined;
  /** As from a classifier: top-scope variables. */
  readonly parameters?: PlainHash | undefined;
}
