import { PupcError, unsupported } from '../base/errors.js';
import type { Host } from '../base/host.js';
import type { CallContext } from '../calls/context.js';
import type { Jump } from '../calls/control.js';
import type { Environment } from '../environment/environment.js';
import type { Settings } from '../environment/settings.js';
import { type Image, RException, RString, toPupcError, VM } from '../ruby/index.js';
import { BUILTINS_ONLY, type TypeResolver } from '../types/index.js';
import { Bridge } from './bridge/bridge.js';

/** What Ruby code can see even where no node is being compiled. */
export interface World {
  readonly host: Host;
  readonly environment: Environment;
  readonly settings: Settings;
}

const placedInRuby = new WeakSet<PupcError>();

/** A Ruby process with Puppet loaded. */
export class Runtime extends VM {
  readonly bridge = new Bridge(this);
  /** The innermost call from Puppet code. Undefined while only a resource type is being read. */
  caller: CallContext | undefined = undefined;

  constructor(
    readonly world: World,
    image: Image,
  ) {
    super(world.host, image);
  }

  get context(): CallContext {
    if (this.caller) return this.caller;
    throw unsupported('pupc reads resource types apart from any compile, so they cannot use one', { span: this.span });
  }

  get types(): TypeResolver {
    return this.caller?.types ?? BUILTINS_ONLY;
  }

  /** Runs Ruby on behalf of Puppet code. Its changes are written back, and its exceptions become PupcErrors. */
  enter<T>(caller: CallContext | undefined, body: () => T): T {
    const outerCaller = this.caller;
    const outerChanges = this.bridge.beginChanges();
    this.caller = caller;
    try {
      return body();
    } catch (thrown) {
      if (thrown instanceof PupcError) this.placeInRuby(thrown);
      throw thrown instanceof RException ? this.leaving(thrown) : thrown;
    } finally {
      this.caller = outerCaller;
      this.bridge.endChanges(outerChanges);
    }
  }

  /** Gives an error of ours that has no place yet the line of Ruby that led to it. */
  private placeInRuby(error: PupcError): void {
    const span = this.traces.get(error)?.[0]?.span;
    this.traces.delete(error);
    if (!span || error.span) return;
    error.span = span;
    placedInRuby.add(error);
  }

  private leaving(exception: RException): PupcError | Jump {
    const jump = this.bridge.jumpOf(exception);
    if (jump) return jump;
    const error = toPupcError(this, exception);
    if (error === exception.original) {
      this.placeInRuby(error);
      return error;
    }
    placedInRuby.add(error);
    const file = exception.getIvar('@file');
    const line = exception.getIvar('@line');
    if (this.isA(exception, 'Puppet::ParseError') && (file || line)) {
      error.place = {
        file: file instanceof RString ? file.text : undefined,
        line: typeof line === 'number' ? line : undefined,
      };
    }
    return error;
  }
}

/** Puppet's native methods run in no other kind of VM. */
export function runtimeOf(vm: VM): Runtime {
  return vm as Runtime;
}

/** Puppet reports what a plugin raised at the call in the manifest. The Ruby line becomes a note. */
export function atTheCall(thrown: unknown): unknown {
  if (!(thrown instanceof PupcError) || thrown.isFatal || !thrown.span || !placedInRuby.delete(thrown)) return thrown;
  thrown.notes.unshift({ message: 'Raised here', span: thrown.span });
  thrown.span = undefined;
  return thrown;
}
