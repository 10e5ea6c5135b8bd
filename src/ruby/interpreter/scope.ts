import type { Location } from '@ruby/prism/src/location.js';
import type * as N from '@ruby/prism/src/nodes.js';
import { unsupported } from '../../base/errors.js';
import type { Source, Span } from '../../base/source.js';
import type { RValue } from '../object/objects.js';
import type { Frame, FrameCode } from '../runtime/frame.js';

/** A piece of Ruby, ready to run in any VM. */
export type Code = (frame: Frame) => RValue;
export type Assign = (frame: Frame, value: RValue) => void;

/** Which jumps the enclosing code looks for in `Frame.jump`. Any other jump is thrown, which is slower. */
export type Flow = number;
export const OUT_OF_FRAME: Flow = 1;
export const OUT_OF_LOOP: Flow = 2;
/** An `ensure` clause runs on the way out, and may jump elsewhere. */
export const UNDER_ENSURE: Flow = 4;

export type Rule = readonly [type: unknown, compile: (node: never, scope: Scope, flow: Flow) => Code];

export function rule<T>(type: new (...args: never[]) => T, compile: (node: T, scope: Scope, flow: Flow) => Code): Rule {
  return [type, compile];
}

/** Told of each node as it is compiled, the root first. It may wrap the node's code. */
export type Watch = (node: N.Node, scope: Scope, compile: () => Code) => Code;

/** One parsed text. */
export interface Unit {
  readonly source: Source;
  readonly rules: ReadonlyMap<unknown, Rule[1]>;
  /** From a byte of what prism read to an offset in the source. */
  offsetOf(byte: number): number;
  readonly watch?: Watch | undefined;
}

export type ScopeKind = 'file' | 'eval' | 'module' | 'method' | 'block';

/** What the compiler knows of one frame. */
export class Scope implements FrameCode {
  readonly names: string[];
  /** Stands for the innermost loop, and for the innermost `rescue`, of the code being compiled. */
  loop: object | undefined = undefined;
  retry: object | undefined = undefined;

  hasRedo = false;
  /** A method's parameters, for a bare `super`. */
  parameters: N.ParametersNode | null = null;
  private readonly nil: RValue = null;
  private blankLocals: RValue[] = [];

  constructor(
    readonly unit: Unit,
    readonly kind: ScopeKind,
    readonly label: string,
    locals: readonly string[],
    readonly outer?: Scope | undefined,
  ) {
    this.names = [...locals];
  }

  compile(node: N.Node | null, flow: Flow = 0): Code {
    if (!node) return nothing;
    const { watch } = this.unit;
    return watch ? watch(node, this, () => this.byRule(node, flow)) : this.byRule(node, flow);
  }

  private byRule(node: N.Node, flow: Flow): Code {
    const compile = this.unit.rules.get(node.constructor);
    return compile ? compile(node as never, this, flow) : this.refuse(node, 'syntax here');
  }

  compileAll(nodes: readonly N.Node[]): Code[] {
    return nodes.map((node) => this.compile(node));
  }

  /** Code that stops the compile if it is reached. */
  refuse(node: N.Node, what: string): Code {
    return () => {
      throw unsupported(`pupc does not support Ruby's ${what}`, { span: this.span(node.location) });
    };
  }

  span({ startOffset, length }: Location): Span {
    const { unit } = this;
    return { source: unit.source, start: unit.offsetOf(startOffset), end: unit.offsetOf(startOffset + length) };
  }

  /** Adds a slot for a name that prism does not list, such as an anonymous parameter. */
  slot(name: string): number {
    const slot = this.names.indexOf(name);
    return slot < 0 ? this.names.push(name) - 1 : slot;
  }

  /** The nearest local of that name, at least `from` frames out. */
  locate(name: string, from = 0): [depth: number, slot: number] {
    let depth = 0;
    for (let scope: Scope | undefined = this; scope; scope = scope.outer, depth++) {
      if (depth >= from && scope.names.includes(name)) return [depth, scope.names.indexOf(name)];
    }
    return [0, this.slot(name)];
  }

  read(name: string, from = 0): Code {
    const [depth, slot] = this.locate(name, from);
    if (depth === 0) return (frame) => frame.locals[slot];
    if (depth === 1) return (frame) => (frame.outer as Frame).locals[slot];
    return (frame) => outward(frame, depth).locals[slot];
  }

  write(name: string, from = 0): Assign {
    const [depth, slot] = this.locate(name, from);
    if (depth === 0) {
      return (frame, value) => {
        frame.locals[slot] = value;
      };
    }
    return (frame, value) => {
      outward(frame, depth).locals[slot] = value;
    };
  }

  newLocals(): RValue[] {
    const { length } = this.names;
    // An array of literals shares its items with every other, and is copied at the first store.
    const nil = this.nil;
    if (length <= 2) return [nil, nil];
    if (length <= 4) return [nil, nil, nil, nil];
    if (length <= 8) return [nil, nil, nil, nil, nil, nil, nil, nil];
    if (this.blankLocals.length !== length) this.blankLocals = this.names.map(() => null);
    return this.blankLocals.slice();
  }

  blockLabel(): string {
    let levels = 1;
    let scope: Scope = this;
    for (; scope.kind === 'block' && scope.outer; scope = scope.outer) levels++;
    return levels === 1 ? `block in ${scope.label}` : `block (${levels} levels) in ${scope.label}`;
  }
}

export const nothing: Code = () => null;

function outward(frame: Frame, depth: number): Frame {
  let found = frame;
  for (let i = 0; i < depth; i++) found = found.outer as Frame;
  return found;
}
