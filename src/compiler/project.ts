import { ChangedPaths } from '../base/changed-paths.js';
import { asPupcError } from '../base/errors.js';
import { FileStore, type Remembered } from '../base/file-store.js';
import { DEFAULT_LIMITS, type Limits, limitExceeded } from '../base/limits.js';
import { dirname } from '../base/paths.js';
import type { Environment } from '../environment/environment.js';
import type { Settings } from '../environment/settings.js';
import { Codebase, type Site } from '../evaluator/loading/codebase.js';
import { Records, type TraceTranslator } from '../evaluator/reuse/records.js';
import type { Run, Stub } from '../evaluator/run.js';
import { type Inventory, type Queries, readInventory } from '../inventory/index.js';
import { freshEntropy } from './chance.js';
import { type Compiled, type CompileInput, compileNode, type Outcome, outOfTime, withRun } from './compile.js';
import { Dependencies, type Tracked } from './dependencies.js';
import type { FleetAccess } from './fleet/access.js';
import { FleetClient } from './fleet/client.js';
import { Fleet } from './fleet/fleet.js';
import { failedRecord, type MemberRecord, recordOfOutcome } from './fleet/member-record.js';
import { openSavedCatalogs } from './fleet/saved-catalogs.js';
import { openEnvironment } from './layout.js';
import type { Machine } from './machine.js';
import { Nodes } from './nodes.js';
import { hashOf, type NodeOptions, namedValues, type ProjectOptions } from './options.js';
import { settingsOf } from './settings.js';
import { stubsOf } from './stubs.js';
import type { NodeData } from './top-scope.js';

/** What differs between the compiles of one project. */
export interface CompileRequest {
  readonly node: NodeData;
  readonly code?: CompileInput['code'];
  /** Answers in place of the fleet. */
  readonly queries?: Queries | undefined;
  /** Stops the clock at this time. */
  readonly now?: number | undefined;
  readonly profiler?: CompileInput['profiler'];
  readonly onStep?: CompileInput['onStep'];
  readonly surroundings?: CompileInput['surroundings'];
  /** Each replaces the project's own. */
  readonly settings?: Settings | undefined;
  readonly stubs?: ReadonlyMap<string, Stub> | undefined;
}

export interface OpenOptions {
  /** Takes the folder for an environment as it is, as Puppet would: it is no module, and need not exist. */
  readonly asEnvironment?: boolean;
  /** The folders that the code may read. The default is those that the options name. */
  readonly roots?: readonly string[];
  /** The fleet, where another thread holds it. */
  readonly fleet?: FleetAccess | undefined;
}

export function rootsOf({
  directory,
  modulepath = [],
  hieraConfig,
  allowRead = [],
  pathMap = {},
}: ProjectOptions): string[] {
  const named = [
    directory,
    ...modulepath,
    hieraConfig && dirname(hieraConfig),
    ...allowRead,
    ...Object.values(pathMap),
  ];
  return named.filter((folder) => folder !== undefined);
}

type Work<T> = (input: CompileInput) => Outcome<T>;

/** A body of Puppet code with its options, ready to compile any number of nodes. It reads each file once. */
export class Project {
  readonly limits: Limits;
  readonly settings: Settings;
  nodes: Nodes;
  /** How many compiles have run out of this thread's stack. */
  overflows = 0;
  private readonly stubs: ReadonlyMap<string, Stub>;
  private codebase: Codebase;
  /** It rests on the list of modules and on what says where they are. */
  private readonly codebases = new Map<'current', Remembered<Codebase>>();
  private ownInventory: Inventory | undefined = undefined;
  private ownFleet: Fleet | undefined = undefined;
  private ownClient: FleetClient | undefined = undefined;
  /** Nodes that are just as the inventory describes them. */
  private readonly members = new WeakSet<NodeData>();

  constructor(
    readonly options: ProjectOptions,
    readonly machine: Machine,
    readonly how: OpenOptions = {},
  ) {
    this.limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.settings = settingsOf(options);
    this.nodes = new Nodes(options, machine, () => this.fleetAccess);
    this.stubs = stubsOf(options);
    this.codebase = this.open();
  }

  get environment(): Environment {
    return this.codebase.environment;
  }

  /** How many units were answered from a record, were recorded, or were refused for each reason. */
  get reuseCounts(): ReadonlyMap<string, number> {
    return this.codebase.records.counts;
  }

  /** Undefined without an inventory, and in a worker. */
  get fleet(): Fleet | undefined {
    const { inventory, catalogs, legacyFacts } = this.options;
    const { machine } = this;
    if (!inventory || this.how.fleet) return undefined;
    this.ownInventory ??= readInventory(machine.files, inventory, { legacyFacts });
    this.ownFleet ??= new Fleet({
      inventory: this.ownInventory,
      defaults: { environment: this.options.environment ?? 'production', now: machine.now() },
      saved: catalogs === undefined ? undefined : openSavedCatalogs(machine.files, catalogs),
      compile: (certname) => this.compileMember(certname),
    });
    return this.ownFleet;
  }

  /** The fleet, whichever thread holds it. */
  get fleetAccess(): FleetAccess | undefined {
    return this.how.fleet ?? this.fleet;
  }

  /** How often work was ended to wait for a pool to settle the fleet. */
  get postponements(): number {
    return this.ownClient?.postponements ?? 0;
  }

  /** Throws where the node's facts or classification cannot be had. */
  requestFor(options: NodeOptions): CompileRequest {
    const node = this.nodes.describe(options);
    if (Object.entries(options).every(([name, value]) => name === 'node' || value === undefined))
      this.members.add(node);
    return { node, code: options.code };
  }

  /** A node that asks about other nodes' resources settles the fleet first. */
  compile(request: CompileRequest): Tracked<Compiled> {
    const { node, code, settings, stubs } = request;
    const isMember = this.members.has(node) && code === undefined && !settings && !stubs;
    return this.inFleet(request, isMember, (input) => compileNode(this.codebase, input));
  }

  /** Does other work in a compile whose site manifest has not run yet, such as a lookup or a call. */
  run<T extends object>(request: CompileRequest, work: (run: Run, site: Site, input: CompileInput) => T): Tracked<T> {
    return this.inFleet(request, false, (input) =>
      withRun(this.codebase, input, (run, site) => work(run, site, input)),
    );
  }

  /** Takes the answers that the fleet has now, so that the caller must settle it and see whether they still hold. */
  compileUnsettled(request: CompileRequest): Tracked<Compiled> {
    return this.attempt(request, (input) => compileNode(this.codebase, input));
  }

  /** Compiles a node of the inventory for one round of settling. Never throws. */
  compileMember(certname: string): MemberRecord {
    try {
      return recordOfOutcome(this.compileUnsettled(this.requestFor({ node: certname })));
    } catch (thrown) {
      return failedRecord(asPupcError(thrown).message);
    }
  }

  /**
   * Takes note that paths were written, made or removed, and forgets what was worked out from them. The fleet settles
   * again when it is next needed. Throws as the constructor would, where the project can no longer be opened.
   */
  forget(paths: readonly string[]): void {
    const { options, machine } = this;
    const { files } = this.environment;
    const changed = new ChangedPaths(paths);
    const inventory = options.inventory ? [options.inventory, machine.files.realPath(options.inventory)] : [];
    if (inventory.some((path) => path === undefined || changed.touches(path))) this.ownInventory = undefined;
    this.ownFleet = undefined;
    this.nodes = new Nodes(options, machine, () => this.fleetAccess);
    files.forget(paths);
    this.codebase = this.codebaseIn(files);
    this.codebase.noteEdit();
  }

  /** Lets two versions of the same code use each other's records, if they have the same modules in the same places. */
  shareRecordsWith(other: Project, translate: TraceTranslator): void {
    const isAlike = this.layout === other.layout;
    this.codebase.records = new Records(isAlike ? translate : undefined);
    other.codebase.records = isAlike ? this.codebase.records : new Records();
  }

  /** Holds work that is no compile, such as a query, to the same time limit. */
  withinLimit<T>(what: string, work: () => T): T {
    const done = this.machine.withTimeLimit(this.limits.seconds, () => ({ result: work() }));
    if (!done) throw limitExceeded(this.limits, 'seconds', `${what} took too many seconds`);
    return done.result;
  }

  /** All that a compile may learn of where code is, without a read that a record would hold. */
  private get layout(): string {
    const { name, directory, modulepath, modules, conf, options } = this.environment;
    const places = modules.map((module) => [module.name, module.directory]);
    const { isStrict, builtinStdlib } = options;
    return JSON.stringify([
      name,
      directory,
      modulepath,
      places,
      [...conf],
      isStrict,
      builtinStdlib,
      this.options.pathMap,
    ]);
  }

  private get client(): FleetClient | undefined {
    const access = this.fleetAccess;
    if (access !== this.ownClient?.access) this.ownClient = access && new FleetClient(access);
    return this.ownClient;
  }

  private inFleet<T>(request: CompileRequest, isMember: boolean, work: Work<T>): Tracked<T> {
    const attempt = (): Tracked<T> => this.attempt(request, work);
    return this.client && !request.queries ? this.client.settled(request.node.name, attempt, isMember) : attempt();
  }

  private attempt<T>(request: CompileRequest, work: Work<T>): Tracked<T> {
    const { machine, limits } = this;
    const dependencies = new Dependencies();
    const outcome = machine.withTimeLimit(limits.seconds, () =>
      this.environment.files.track(dependencies.files, () => work(this.inputFor(request, dependencies))),
    );
    if (outcome?.error?.errorCode === 'stack-overflow') this.overflows++;
    if (outcome) return { ...outcome, dependencies };
    const error = outOfTime(this.codebase, limits, request.node.name);
    // What was cut off may have left a cache half filled.
    this.codebase = this.open();
    return { error, logs: [], secrets: new Set(), dependencies };
  }

  private inputFor(request: CompileRequest, dependencies: Dependencies): CompileInput {
    const { options, machine } = this;
    return {
      ...request,
      facter: options.facter && hashOf(options.facter),
      node: { serverFacts: hashOf(options.serverFacts), ...request.node },
      settings: request.settings ?? this.settings,
      stubs: request.stubs ?? this.stubs,
      eyaml: { placeholders: options.eyamlPlaceholders, overrides: namedValues(options.eyamlOverrides) },
      seed: options.seed,
      reuse: options.reuse,
      // A node of a fleet is compiled several times, and must export the same each time.
      entropy: options.entropy === undefined || options.inventory ? options.entropy : freshEntropy(),
      variables: new Map(Object.entries(options.env ?? {})),
      queries: request.queries ?? this.client?.queriesFor(request.node.name, dependencies),
      outside: dependencies.watchOutside(machine.outside(options)),
      limits: this.limits,
      now: dependencies.watchClock(() => request.now ?? machine.now()),
    };
  }

  private open(): Codebase {
    const { options, machine, limits, how } = this;
    const files = new FileStore(machine.files, {
      roots: how.roots ?? rootsOf(options),
      pathMap: Object.entries(options.pathMap ?? {}),
      parseCache: machine.parseCache,
      savedParses: options.directory ? machine.savedParsesOf?.(options.directory) : undefined,
      limits,
    });
    this.codebases.clear();
    return this.codebaseIn(files);
  }

  private codebaseIn(files: FileStore): Codebase {
    const { options, how } = this;
    return files.remember(
      this.codebases,
      'current',
      () => new Codebase(openEnvironment(files, options, !how.asEnvironment)),
    );
  }
}
