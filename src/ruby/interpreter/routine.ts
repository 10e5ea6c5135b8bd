// Methods and blocks: compiled on their first call, and run in a frame.
import type * as N from '@ruby/prism/src/nodes.js';
import { PupcError } from '../../base/errors.js';
import { limitExceeded } from '../../base/limits.js';
import { oncePer } from '../../base/once-per.js';
import type { Source, Span } from '../../base/source.js';
import { RHash } from '../object/hash.js';
import type { Method, MethodBody } from '../object/method.js';
import type { RModule } from '../object/module.js';
import { type Parameter, RArray, RProc, type RValue } from '../object/objects.js';
import { Frame, Nesting, Unwind } from '../runtime/frame.js';
import type { VM } from '../runtime/vm.js';
import { Signature } from './parameters.js';
import { type Code, OUT_OF_FRAME, type Scope } from './scope.js';

export const RETURN = 1;
export const BREAK = 2;
export const NEXT = 3;
export const REDO = 4;

/** Runs code as the innermost frame, after binding its arguments if it has any. */
export function runFrame(frame: Frame, code: Code, signature?: Signature, args?: RValue[], block?: RProc): RValue {
  const { vm } = frame;
  if (vm.depth >= vm.deepest) {
    throw limitExceeded(vm.host.limits, 'callDepth', 'stack level too deep: Ruby calls are nested too deeply');
  }
  const { frame: caller, depth } = vm;
  frame.caller = caller;
  vm.frame = frame;
  vm.depth++;
  let value: RValue = null;
  let failure: unknown;
  // No `finally`, which would make each exception that passes cost two throws.
  try {
    signature?.bind(frame, args as RValue[], block);
    value = code(frame);
  } catch (thrown) {
    if (thrown instanceof PupcError) noteTrace(vm, thrown);
    if (thrown instanceof Unwind && thrown.target === frame) value = thrown.value;
    else failure = thrown;
  }
  vm.frame = caller;
  vm.depth = depth;
  frame.caller = undefined;
  frame.isLive = false;
  frame.jump = 0;
  if (failure !== undefined) throw failure;
  return value;
}

function noteTrace(vm: VM, error: PupcError): void {
  if (vm.traces.has(error)) return;
  vm.traces.set(error, vm.backtrace());
  if (error.isFatal) error.span ??= vm.span;
}

interface Compiled {
  readonly code: Code;
  readonly signature: Signature;
}

export class Routine {
  /** Set by `compile`. */
  compiled: Compiled | undefined = undefined;
  private madeSignature: Signature | undefined = undefined;

  constructor(
    readonly scope: Scope,
    readonly span: Span,
    private readonly parameters: N.Node | null,
    private body: N.Node | null,
  ) {}

  get signature(): Signature {
    this.madeSignature ??= new Signature(this.scope, this.parameters, this.span);
    return this.madeSignature;
  }

  /** It comes before making locals, since compiling can add slots. */
  compile(): Compiled {
    const { signature, scope } = this;
    const code = scope.compile(this.body, OUT_OF_FRAME);
    this.compiled = { code: scope.hasRedo ? withRedo(code, scope) : code, signature };
    this.body = null;
    return this.compiled;
  }
}

function withRedo(code: Code, scope: Scope): Code {
  return (frame) => {
    for (;;) {
      try {
        return code(frame);
      } catch (thrown) {
        if (!(thrown instanceof Unwind) || thrown.target !== scope) throw thrown;
      }
    }
  };
}

/** Hashes that came as keywords to a `ruby2_keywords` method, and leave a splat as keywords again. */
export const forwardedKeywords = new WeakSet<RHash>();

function noteKeywords(args: RValue[]): void {
  const last = args[args.length - 1];
  if (last instanceof RHash && last.isKeywords) forwardedKeywords.add(last);
}

export class ScriptBody implements MethodBody {
  readonly isPlainScript = true;
  forwardsKeywords = false;

  constructor(
    private readonly routine: Routine,
    private readonly nesting: Nesting,
  ) {}

  get arity(): number {
    return this.routine.signature.arity(true);
  }

  get parameters(): readonly Parameter[] {
    return this.routine.signature.describe(true);
  }

  get span(): Span {
    return this.routine.span;
  }

  invoke(vm: VM, self: RValue, args: RValue[], block: RProc | undefined, method: Method): RValue {
    const { code, signature } = this.routine.compiled ?? this.routine.compile();
    const { scope } = this.routine;
    vm.purity?.running(method.owner);
    const frame = new Frame(vm, scope, self, scope.newLocals(), undefined, this.nesting);
    frame.method = method;
    frame.block = block;
    frame.takesReturn = true;
    if (this.forwardsKeywords) noteKeywords(args);
    return runFrame(frame, code, signature, args, block);
  }
}

export class BlockProc extends RProc {
  override isLambda = false;
  /** True until the call that it was written on returns, which is as long as `break` can leave it. */
  isAttached = true;

  constructor(
    readonly routine: Routine,
    readonly outer: Frame,
  ) {
    super();
  }

  get arity(): number {
    return this.routine.signature.arity(this.isLambda);
  }

  override get parameters(): readonly Parameter[] {
    return this.routine.signature.describe(this.isLambda);
  }

  override get span(): Span {
    return this.routine.span;
  }

  call(args: RValue[], block?: RProc): RValue {
    const { code, signature } = this.routine.compiled ?? this.routine.compile();
    return runFrame(this.frame(this.outer.self, this.outer.nesting), code, signature, args, block);
  }

  override call1(arg: RValue): RValue {
    const { code, signature } = this.routine.compiled ?? this.routine.compile();
    if (signature.loneSlot < 0) {
      const isPair = signature.pairSlots && !this.isLambda && arg instanceof RArray && arg.items.length === 2;
      return isPair ? this.call2(arg.items[0], arg.items[1]) : this.call([arg]);
    }
    if (arg instanceof RHash && arg.isKeywords) return this.call([arg]);
    const frame = this.frame(this.outer.self, this.outer.nesting);
    frame.locals[signature.loneSlot] = arg;
    return runFrame(frame, code);
  }

  override call2(first: RValue, second: RValue): RValue {
    const { code, signature } = this.routine.compiled ?? this.routine.compile();
    const slots = signature.pairSlots;
    if (!slots || (second instanceof RHash && second.isKeywords)) return this.call([first, second]);
    const frame = this.frame(this.outer.self, this.outer.nesting);
    frame.locals[slots[0]] = first;
    frame.locals[slots[1]] = second;
    return runFrame(frame, code);
  }

  override callAs(self: RValue, args: RValue[], definee?: RModule): RValue {
    const { code, signature } = this.routine.compiled ?? this.routine.compile();
    return runFrame(this.frame(self, new Nesting(definee, this.outer.nesting, true, self)), code, signature, args);
  }

  callAsMethod(self: RValue, args: RValue[], block: RProc | undefined, method: Method): RValue {
    const { code, signature } = this.routine.compiled ?? this.routine.compile();
    const frame = this.frame(self, this.outer.nesting);
    frame.method = method;
    frame.takesReturn = true;
    return runFrame(frame, code, signature, args, block);
  }

  private frame(self: RValue, nesting: Nesting): Frame {
    const { outer } = this;
    const { scope } = this.routine;
    const frame = new Frame(outer.vm, scope, self, scope.newLocals(), outer, nesting);

    frame.proc = this;
    frame.takesReturn = this.isLambda;
    return frame;
  }
}

const readsLastMatch = oncePer(({ text }: Source) => /\$[1-9~&`'+]|last_match|\$[A-Z_]*MATCH/.test(text));

/** Whether each run of a proc starts afresh. It shares the variables and the last match of the code around it. */
function keepsNothing(proc: RProc): boolean {
  if (!(proc instanceof BlockProc)) return false;
  for (let frame: Frame | undefined = proc.outer; frame; frame = frame.outer)
    if (frame.code.names.length > 0 || frame.block) return false;
  return !readsLastMatch(proc.span.source);
}

/** What `define_method` makes of a proc. */
export class ProcBody implements MethodBody {
  forwardsKeywords = false;

  constructor(private readonly proc: RProc) {}

  get arity(): number {
    return this.proc instanceof BlockProc ? this.proc.routine.signature.arity(true) : this.proc.arity;
  }

  get parameters(): readonly Parameter[] {
    return this.proc instanceof BlockProc ? this.proc.routine.signature.describe(true) : this.proc.parameters;
  }

  get span(): Span | undefined {
    return this.proc.span;
  }

  invoke(vm: VM, self: RValue, args: RValue[], block: RProc | undefined, method: Method): RValue {
    if (this.forwardsKeywords) noteKeywords(args);
    const { proc } = this;
    if (vm.purity?.witness.isRecording && !keepsNothing(proc)) vm.touch('the variables around a block');
    vm.purity?.running(method.owner);
    return proc instanceof BlockProc ? proc.callAsMethod(self, args, block, method) : proc.call(args, block);
  }
}
