import type { PupcError } from '../base/errors.js';
import type { Host } from '../base/host.js';
import { limitExceeded } from '../base/limits.js';
import type { Profiler } from '../base/profiler.js';
import type { Span } from '../base/source.js';
import type { CompileContext } from '../calls/context.js';
import type { Environment } from '../environment/environment.js';
import type { Settings } from '../environment/settings.js';
import { type EyamlOptions, Lookups } from '../hiera/index.js';
import type { Queries } from '../inventory/index.js';
import { Plugins } from '../plugins/index.js';
import type { Surroundings } from '../plugins/surroundings.js';
import { DraftCatalog } from '../resources/draft.js';
import { Origin, Parameters } from '../resources/parameter.js';
import { Resource } from '../resources/resource.js';
import { type Expression, type SyntaxWarning, throwStrictWarnings } from '../syntax/index.js';
import type { Identities } from '../values/identities.js';
import type { Hash, Value } from '../values/value.js';
import { Accumulator } from './expressions/accumulation.js';
import type { Codebase, Site } from './loading/codebase.js';
import { Definitions } from './loading/definitions.js';
import { Functions } from './loading/functions.js';
import { ResourceTypes } from './loading/resource-types.js';
import { Types } from './loading/types.js';
import type { Observer } from './observer.js';
import type { Reuse, ReuseMode } from './reuse/reuse.js';
import { reuseFor, watchedHost } from './reuse/start.js';
import { Scope } from './scope.js';
import { Secrecy } from './secrecy.js';
import { CallSite } from './views/call-site.js';

/** Stands in for a function. Undefined lets the function itself answer. */
export type Stub = (args: Value[]) => Value | undefined;

/** Told of each statement that runs, and of each branch taken: by its position, with the implied last one for no match. */
export type StepObserver = (node: Expression, branch?: number) => void;

export interface RunSetup {
  readonly isOpenVox: boolean;
  readonly profiler: Profiler | undefined;
  readonly onStep: StepObserver | undefined;
  readonly host: Host;
  readonly codebase: Codebase;
  readonly site: Site;
  readonly settings: Settings;
  readonly nodeName: string;
  readonly stubs: ReadonlyMap<string, Stub> | undefined;
  readonly queries: Queries | undefined;
  readonly eyaml: EyamlOptions | undefined;
  readonly facter: Hash | undefined;
  readonly identities: Identities;
  readonly surroundings?: Surroundings | undefined;
  readonly reuse?: ReuseMode | undefined;
}

/** The state of one compile. Nothing here outlives it. */
export class Run implements CompileContext {
  /** Turns on what OpenVox 8 has added to Puppet 8.10. */
  readonly isOpenVox: boolean;
  readonly host: Host;
  readonly codebase: Codebase;
  readonly environment: Environment;
  readonly settings: Settings;
  readonly nodeName: string;
  readonly profiler: Profiler | undefined;
  readonly onStep: StepObserver | undefined;
  readonly identities: Identities;
  readonly reuse: Reuse | undefined;
  readonly top: Scope;
  /** The scope of each class and node whose body has started. */
  readonly classScopes = new Map<string, Scope>();
  readonly definitions: Definitions;
  readonly functions: Functions;
  readonly types: Types;
  readonly resourceTypes: ResourceTypes;
  /** The calls under way, outermost first. */
  readonly calls: Span[] = [];
  /** The match under way, for the error where it never ends. */
  matching: Span | undefined = undefined;
  /** Set before the site manifest runs, where the compile is traced. Such a compile must run all of its code. */
  observer: Observer | undefined = undefined;
  readonly accumulator = new Accumulator();
  readonly secrecy = new Secrecy(this);
  /** The catalog, for a caller that tells `reuse` what it reads or does there. */
  readonly recordedDraft: DraftCatalog;
  private readonly ownLookups: Lookups;
  private readonly ownQueries: Queries | undefined;
  private ruby: Plugins | undefined = undefined;
  private readonly warned = new Set<string | Span | undefined>();

  constructor(readonly setup: RunSetup) {
    const { codebase, settings, surroundings, eyaml, identities } = setup;
    this.identities = identities;
    const ownHost = { ...setup.host, noteSecret: (text: string) => this.secrecy.note(text) };
    this.reuse = reuseFor(this);
    const host = this.reuse
      ? watchedHost(ownHost, this.reuse, settings.get('log_level'))
      : (surroundings?.hostFor(ownHost) ?? ownHost);
    this.isOpenVox = setup.isOpenVox;
    this.host = host;
    this.codebase = codebase;
    this.environment = codebase.environment;
    this.settings = settings;
    this.nodeName = setup.nodeName;
    this.ownQueries = setup.queries && this.secrecy.watching(setup.queries);
    this.onStep = setup.onStep;
    this.profiler = setup.profiler;
    this.recordedDraft = new DraftCatalog(host.limits, (error) => this.strictly(error));
    this.definitions = new Definitions(this);
    this.functions = new Functions(this, setup.stubs);
    this.types = new Types(this, setup.site);
    this.resourceTypes = new ResourceTypes(this);
    const origin = new Origin('', '');
    const implementation = { type: 'Class', schema: undefined, code: undefined };
    const main = new Resource(implementation, 'main', undefined, undefined, new Parameters(origin));
    main.origin = origin;
    this.top = new Scope(this, main, origin, undefined);
    const warnOnce = (key: string, message: string, span?: Span): void => this.warnOnce(key, message, span);
    this.ownLookups = new Lookups({
      host,
      environment: this.environment,
      settings,
      eyaml,
      identities,
      surroundings,
      warnOnce,
    });
  }

  get facter(): Hash | undefined {
    return this.setup.facter;
  }

  // No record holds what these three give.
  get draft(): DraftCatalog {
    this.reuse?.refuseEvenInLoading('the catalog');
    return this.recordedDraft;
  }

  get lookups(): Lookups {
    this.reuse?.refuse('a lookup');
    return this.ownLookups;
  }

  get queries(): Queries | undefined {
    this.reuse?.refuse('a query');
    return this.ownQueries;
  }

  get plugins(): Plugins {
    this.ruby ??= new Plugins(this.codebase.plugins, () => new CallSite(this.top, undefined), this.setup.surroundings);
    return this.ruby;
  }

  end(): void {
    this.ruby?.end();
  }

  callStack(): readonly Span[] {
    this.reuse?.refuse('the call stack');
    return this.calls.toReversed();
  }

  /** The caller pops `calls` when the call is over. */
  enter(span: Span): void {
    const { limits } = this.host;
    if (this.calls.length >= limits.callDepth) throw limitExceeded(limits, 'callDepth', 'Calls are nested too deeply');
    this.calls.push(span);
  }

  hasWarned(key: string | Span): boolean {
    const has = this.warned.has(key);
    // The first warning for a key is logged, which no record holds.
    if (has) this.reuse?.note({ kind: 'warned', key }, true);
    return has;
  }

  warnOnce(key: string, message: string, span?: Span): void {
    if (this.hasWarned(key)) return;
    this.warned.add(key);
    this.host.log('warning', message, span);
  }

  /** Once for each place in the source. */
  warnAt(span: Span | undefined, message: string): void {
    if (this.hasWarned(span ?? message)) return;
    this.warned.add(span ?? message);
    this.host.log('warning', message, span);
  }

  /** Raises, logs or drops a mistake, as the `strict` setting says. */
  strictly(error: PupcError): void {
    if (this.settings.strict === 'warning') this.warnAt(error.span, error.message);
    if (this.settings.strict !== 'error') return;
    error.hint ??= 'Puppet 8 is strict by default. With --no-strict this is a warning.';
    throw error;
  }

  reportSyntaxWarnings(warnings: readonly SyntaxWarning[]): void {
    if (warnings.length === 0) return;
    if (this.settings.strict === 'error') throwStrictWarnings(warnings);
    for (const warning of warnings) {
      if (warning.severity !== 'strict' || this.settings.strict === 'warning') this.warnAt(warning, warning.message);
    }
  }
}
