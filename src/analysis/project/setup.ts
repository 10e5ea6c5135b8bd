import type { Files } from '../../base/files.js';
import type { Environment } from '../../environment/environment.js';
import type { Settings } from '../../environment/settings.js';
import type { Hash } from '../../values/value.js';

/** What the index needs of a project. */
export interface IndexSetup {
  /** The saved files. */
  readonly files: Files;
  /** Reads the project afresh from these files. */
  open(files: Files): Environment;
  readonly settings: Settings;
  /** The folders of `--modulepath`, whose modules are not the project's own. */
  readonly borrowed: readonly string[];
  /** Modules count as the project's own where one of these paths holds them or lies in them. */
  readonly adopted: readonly string[];
  readonly stubs: ReadonlySet<string>;
  /** True where the data of a Hiera backend is replaced. */
  readonly hasStubbedData: boolean;
  /** True where the flat facts of Facter 3 are added to each node's. */
  readonly hasLegacyFacts: boolean;
  /** The facts of each node of the inventory. */
  nodeFacts(): readonly Hash[];
  /** What saved classifier output gives. Undefined where a classifier is used and its output is not at hand. */
  classified(): Classified | undefined;
}

export interface Classified {
  readonly variables: ReadonlySet<string>;
  readonly classes: ReadonlySet<string>;
  /** As `class::name`. */
  readonly parameters: ReadonlySet<string>;
}
