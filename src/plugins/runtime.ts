import { PupcError, unsupported } from '../base/errors.js';
import type { Host } from '../base/host.js';
import type { Place, Span } from '../base/source.js';
import { entryOf } from '../base/tables.js';
import type { CallContext, CompileContext } from '../calls/context.js';
import type { Environment } from '../environment/environment.js';
import type { Settings, Strictness } from '../environment/settings.js';
import type { Frame } from '../ruby/api.js';
import { type Image, RException, RString, toPupcError, VM } from '../ruby/index.js';
import { BUILTINS_ONLY, type TypeResolver } from '../types/index.js';
import { Identities } from '../values/identities.js';
import { Bridge } from './bridge/bridge.js';

/** What Ruby code can see even where no node is being compiled. */
export interface World {
  readonly host: Host;
  readonly environment: Environment;
  readonly settings: Settings;
  /** What type names mean outside any call. The default knows the built-in types alone. */
  readonly typeNames?: TypeResolver;
}

/** Puppet reports what a function raised at the call in the manifest, and names the line of a template. */
export type ErrorPlace = 'at the call' | 'in Ruby';

export interface BackendCall {
  /** The frame that the function's own stand on. */
  readonly base: Frame;
  isKeyMissing: boolean;
}

/** What a process has for each compile that it serves. */
interface Visit {
  readonly world: World;
  readonly host: Host;
  readonly bridge: Bridge;
  readonly states: Map<unknown, unknown>;
}

/** The exception of Ruby code that an error stands for. */
export const exceptionsBehind = new WeakMap<PupcError, RException>();

/** A Ruby process with Puppet loaded. It is made for one compile, or else for a spec, and then serves all of its compiles. */
export class Runtime extends VM {
  bridge: Bridge;
  /** The innermost call from Puppet code. Undefined while only a resource type is being read. */
  caller: CallContext | undefined = undefined;
  /** Set while the innermost call is Hiera's, of a backend function. */
  backendCall: BackendCall | undefined = undefined;
  /** Set while Ruby code has given `Puppet[:strict]` another value, which only Ruby code heeds. */
  changedStrictness: Strictness | undefined = undefined;
  private visit: Visit;
  private readonly visits = new WeakMap<CompileContext, Visit>();

  constructor(
    public world: World,
    image: Image,
    identities = new Identities(),
  ) {
    super(world.host, image);
    this.bridge = new Bridge(this, identities);
    this.visit = { world, host: world.host, bridge: this.bridge, states: new Map() };
  }

  /** From now on, Ruby code that this compile calls has its environment and settings, and that host. */
  admit(compile: CompileContext, host: Host): void {
    this.visits.set(compile, { world: compile, host, bridge: new Bridge(this, compile.identities), states: new Map() });
  }

  /** As `state`, but each compile has its own. */
  compileState<T>(make: (vm: VM) => T): T {
    return entryOf(this.visit.states, make, () => make(this)) as T;
  }

  /** Runs Ruby code from here on as if the caller had called it. Gives what puts an end to that. */
  attend(caller: CallContext): () => void {
    const { caller: outerCaller, visit } = this;
    this.turnTo(caller);
    return () => this.turnTo(outerCaller, visit);
  }

  get context(): CallContext {
    if (this.caller) return this.caller;
    throw unsupported('pupc reads resource types apart from any compile, so they cannot use one', { span: this.span });
  }

  get types(): TypeResolver {
    return this.caller?.types ?? this.world.typeNames ?? BUILTINS_ONLY;
  }

  /** Runs Ruby on behalf of Puppet code. Its changes are written back, and its exceptions become PupcErrors. */
  enter<T>(caller: CallContext | undefined, body: () => T, errorPlace: ErrorPlace = 'at the call'): T {
    const { caller: outerCaller, backendCall, visit } = this;
    this.turnTo(caller);
    const { bridge } = this;
    const outerChanges = bridge.beginChanges();
    this.backendCall = undefined;
    let result: T;
    // No `finally`: a Hiera backend may throw for each key that it lacks, and every handler on the way costs a throw.
    try {
      result = body();
      this.assertSameStrictness();
    } catch (thrown) {
      const failure = this.failure(thrown, errorPlace);
      this.backendCall = backendCall;
      bridge.endChanges(outerChanges);
      this.turnTo(outerCaller, visit);
      throw failure;
    }
    this.backendCall = backendCall;
    bridge.endChanges(outerChanges);
    this.turnTo(outerCaller, visit);
    return result;
  }

  /** For each way from Ruby back into Puppet code. */
  assertSameStrictness(): void {
    if (this.changedStrictness) throw this.unsupported("change of Puppet's setting 'strict' beyond Ruby code");
  }

  private turnTo(caller: CallContext | undefined, visit = this.visitOf(caller)): void {
    this.caller = caller;
    if (visit === this.visit) return;
    this.visit = visit;
    this.world = visit.world;
    this.host = visit.host;
    this.bridge = visit.bridge;
  }

  private visitOf(caller: CallContext | undefined): Visit {
    return (caller && caller.compile !== this.world && this.visits.get(caller.compile)) || this.visit;
  }

  private failure(thrown: unknown, errorPlace: ErrorPlace): unknown {
    if (thrown instanceof PupcError) return this.passing(thrown, errorPlace);
    if (!(thrown instanceof RException)) return thrown;
    const jump = this.bridge.jumpOf(thrown);
    if (jump) return jump;
    const error = toPupcError(this, thrown);
    if (error === thrown.original) return this.passing(error, errorPlace);
    exceptionsBehind.set(error, thrown);
    const { span } = error;
    error.span = undefined;
    if (this.isA(thrown, 'Puppet::ParseError')) error.place = ownPlace(thrown);
    return placed(error, span, errorPlace);
  }

  /** An error of ours that has no place yet gets the line of Ruby that led to it. */
  private passing(error: PupcError, errorPlace: ErrorPlace): PupcError {
    const span = this.traces.get(error)?.[0]?.span;
    this.traces.delete(error);
    return error.span ? error : placed(error, span, errorPlace);
  }
}

function placed(error: PupcError, span: Span | undefined, errorPlace: ErrorPlace): PupcError {
  if (errorPlace === 'in Ruby') error.span = span;
  else if (span) error.notes.unshift({ message: 'Raised here', span });
  return error;
}

/** Where a ParseError was given a file or a line. */
function ownPlace(exception: RException): Place | undefined {
  const file = exception.getIvar('@file');
  const line = exception.getIvar('@line');
  if (!file && !line) return undefined;
  return { file: file instanceof RString ? file.text : undefined, line: typeof line === 'number' ? line : undefined };
}

/** Puppet's native methods run in no other kind of VM. */
export function runtimeOf(vm: VM): Runtime {
  return vm as Runtime;
}
