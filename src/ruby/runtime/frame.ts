import type { Span } from '../../base/source.js';
import type { Method, Visibility } from '../object/method.js';
import type { RModule } from '../object/module.js';
import type { RProc, RValue } from '../object/objects.js';
import type { VM } from './vm.js';

/** The `class` and `module` bodies around a piece of code. */
export class Nesting {
  /** What a bare `private` or `module_function` set. */
  visibility: Visibility | 'module_function' = 'public';

  constructor(
    /** Undefined inside `instance_eval`, whose singleton class is made only if code defines a method. */
    readonly module: RModule | undefined,
    readonly outer: Nesting | undefined,
    /** True for a block under `class_eval` or `instance_eval`: `def` sees it, and constants don't. */
    readonly isBorrowed = false,
    readonly instance: RValue = null,
  ) {}
}

/** One run of a file, a class body, a method or a block. */
export class Frame {
  /** The frame of the method, class body or file that a block is written in. */
  readonly home: Frame;
  caller: Frame | undefined = undefined;
  /** The call under way. */
  at: Span | undefined = undefined;
  method: Method | undefined;
  block: RProc | undefined;
  /** `$~`, on a home frame. */
  match: RValue = null;
  /** The proc being run, on a block's frame. */
  proc: RProc | undefined = undefined;
  /** True where `return` stops: a method, a lambda or a file. */
  takesReturn = false;
  isLive = true;
  /** A `return`, `next` or loop exit that is on its way out of the statements of this frame. */
  jump = 0;

  constructor(
    readonly vm: VM,
    readonly code: FrameCode,
    readonly self: RValue,
    readonly locals: RValue[],
    /** The frame whose locals a block sees. */
    readonly outer: Frame | undefined,
    readonly nesting: Nesting,
  ) {
    // A block or an `eval` is part of the method that it is written in.
    this.home = outer ? outer.home : this;
    this.method = outer?.method;
    this.block = outer?.block;
  }
}

export interface FrameCode {
  /** As a backtrace shows it. */
  readonly label: string;
  /** By slot. */
  readonly names: readonly string[];
}

/** Thrown for a `return`, `break`, `next`, `redo`, `retry` or `throw`, and caught by its target. */
export class Unwind {
  constructor(
    readonly target: unknown,
    readonly value: RValue,
    readonly kind = 0,
  ) {}
}
