import type { Host } from '../base/host.js';
import { dirname } from '../base/paths.js';
import type { Span } from '../base/source.js';
import type { Environment } from '../environment/environment.js';
import type { Module } from '../environment/module.js';
import type { Settings } from '../environment/settings.js';
import type { TypeContext } from '../types/index.js';
import type { Identities } from '../values/identities.js';
import type { Type } from '../values/rich.js';
import type { Value } from '../values/value.js';

/** A function that a hierarchy names, bound to the calling scope. */
export interface BackendFunction {
  /** The declared return type of each signature that has one. */
  readonly returnTypes?: readonly Type[] | undefined;
  /** For a missing key it gives undefined, or lets `KEY_NOT_FOUND` pass. */
  call(args: Value[]): Value | undefined;
}

/** What a lookup needs of the calling scope. */
export interface HieraHost {
  /** Parses the types in `convert_to`, and calls `new`. */
  readonly types: TypeContext;
  /** Takes any variable name, such as `facts`, `::role` or `ntp::servers`. Undefined where it is not set. */
  findVariable(name: string): Value | undefined;
  /** Why a qualified variable is not set, such as "class ntp has not been evaluated". Empty for no reason. */
  whyUndefined(name: string): string;
  /** The nearest class among this scope and its parents: Hiera 3's `calling_class`. */
  callingClass(): string | undefined;
  /** A custom backend, or its stub. Puppet's own four are never asked for. */
  findBackend(name: string): BackendFunction | undefined;
}

export interface EyamlOptions {
  /** Gives a placeholder derived from the ciphertext in place of each secret, and reads no key. */
  readonly placeholders?: boolean | undefined;
  /** Values that stand for encrypted ones, by Hiera key. */
  readonly overrides?: ReadonlyMap<string, Value> | undefined;
}

/** What a spec decides of Hiera. */
export interface HieraSurroundings {
  /** Where a relative path starts. */
  readonly workingFolder: string;
  /** Undefined where the module is to have no data. */
  hieraConfigOf(module: Module): string | undefined;
}

/** What stays the same for the lookups of one compile. */
export interface LookupSetup {
  readonly host: Host;
  readonly environment: Environment;
  readonly settings: Settings;
  readonly eyaml?: EyamlOptions | undefined;
  readonly identities: Identities;
  readonly surroundings?: HieraSurroundings | undefined;
  warnOnce(key: string, message: string, span?: Span): void;
}

/** Stands for the folder in which Puppet would be running, where a relative path starts. */
export function workingDirectoryOf({ surroundings, environment, settings }: LookupSetup): string {
  return surroundings?.workingFolder ?? environment.directory ?? dirname(settings.hieraConfig ?? '/');
}
