import type { Hash, Value } from '../values/value.js';
import type { FileData } from './context.js';
import { asLookupError, lookupError } from './errors.js';
import type { Explainer } from './explanation.js';
import type { HieraHost, LookupSetup } from './host.js';

/** What all the searches of one compile share. */
export interface Session {
  readonly setup: LookupSetup;
  /** The keys and variables being resolved, outermost first. */
  readonly underWay: string[];
  /** What `cached_file_data` made of each file. */
  readonly fileData: Map<string, FileData>;
  search(key: string, search: Search): Value | undefined;
}

/** The circumstances of one call for a key. A search that starts inside another takes on its mode. */
export class Search {
  overrides: Hash | undefined = undefined;
  defaults: Hash | undefined = undefined;
  /** True while variables are read as Hiera 3 read them. */
  hasLegacyScope = false;
  /** True under `hiera()` and its kin. */
  isLegacyCall: boolean;
  isGlobalOnly: boolean;
  /** Levels that the last argument of `hiera()` puts on top of a version 3 hierarchy. */
  extraLevels: readonly string[] | undefined;
  explainer: Explainer | undefined;

  constructor(
    readonly session: Session,
    readonly scope: HieraHost,
    outer: Search | undefined,
  ) {
    this.isLegacyCall = outer?.isLegacyCall ?? false;
    this.isGlobalOnly = outer?.isGlobalOnly ?? false;
    this.extraLevels = outer?.extraLevels;
    this.explainer = outer?.explainer;
  }

  /** A search that sees the same overrides and defaults. */
  nested(hasLegacyScope: boolean): Search {
    const inner = new Search(this.session, this.scope, this);
    inner.overrides = this.overrides;
    inner.defaults = this.defaults;
    inner.hasLegacyScope = hasLegacyScope;
    return inner;
  }

  assertNotUnderWay(name: string): void {
    const { underWay } = this.session;
    if (underWay.length > 0 && underWay.includes(name)) {
      throw lookupError(`Recursive lookup detected in [${underWay.join(', ')}]`);
    }
  }

  /** Runs a step that must not come to need its own result. */
  guarded<T>(name: string, run: () => T): T {
    const { underWay } = this.session;
    this.assertNotUnderWay(name);
    underWay.push(name);
    try {
      return run();
    } catch (thrown) {
      throw asLookupError(thrown);
    } finally {
      underWay.pop();
    }
  }
}
