import type * as N from '@ruby/prism/src/nodes.js';
import { bytesFromText } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import type { Source } from '../../base/source.js';
import type { RValue } from '../object/objects.js';
import { Frame, type Nesting } from '../runtime/frame.js';
import type { VM } from '../runtime/vm.js';
import { assignmentRules } from './assignment.js';
import { callRules } from './calls.js';
import { controlRules } from './control.js';
import { definedRules } from './defined.js';
import { definitionRules } from './definitions.js';
import { literalRules } from './literals.js';
import { findLoadError } from './load-errors.js';
import { patternRules } from './patterns.js';
import { parseBytes } from './prism.js';
import { rescueRules } from './rescue.js';
import { runFrame } from './routine.js';
import { type Code, OUT_OF_FRAME, Scope, type Unit } from './scope.js';
import { variableRules } from './variables.js';

/** Ruby that was generated from a source, as from a template. */
export interface Generated {
  readonly code: string;
  /** From an offset in the code to one in the source. */
  offsetOf(offset: number): number;
}

export interface ProgramOptions {
  readonly generated?: Generated | undefined;
  /** The frame that an `eval` sees. Only the names of its locals matter, so a program serves any frame like it. */
  readonly within?: Frame | undefined;
  readonly label?: string | undefined;
  readonly watch?: Unit['watch'];
}

let rules: Unit['rules'] | undefined;

/** A parsed file, template or `eval` string. It holds nothing of any VM. */
export class Program {
  private readonly scope: Scope;
  private tree: N.Node | null;
  private code: Code | undefined = undefined;

  constructor(source: Source, { generated, within, label, watch }: ProgramOptions = {}) {
    const text = generated?.code ?? source.text;
    const bytes = bytesFromText(text);
    const fromByte = bytes.length === text.length ? (byte: number): number => byte : byteOffsets(text, bytes.length);
    rules ??= new Map(
      [
        assignmentRules,
        callRules,
        controlRules,
        definedRules,
        definitionRules,
        literalRules,
        patternRules,
        rescueRules,
        variableRules,
      ].flatMap((group) => group()),
    );
    const unit: Unit = {
      source,
      rules,
      watch,
      offsetOf: generated ? (byte) => generated.offsetOf(fromByte(byte)) : fromByte,
    };
    const result = parseBytes(bytes, within && [...visibleNames(within), []]);
    const outer = within && scopeOf(unit, within);
    this.scope = new Scope(
      unit,
      within ? 'eval' : 'file',
      label ?? outer?.label ?? '<main>',
      result.value.locals,
      outer,
    );
    const error = result.errors.find(({ type }) => !ALLOWED_IN_3_1.has(type)) ?? findLoadError(result.value);
    if (error) {
      throw new PupcError(`syntax error, ${error.message}`, {
        kind: 'syntax',
        rubyClass: 'SyntaxError',
        span: this.scope.span(error.location),
      });
    }
    this.tree = result.value.statements;
  }

  /** The frame to `run` in. With `outer`, it continues that frame as `eval` does. */
  frame(vm: VM, self: RValue, nesting: Nesting, outer?: Frame): Frame {
    this.code ??= this.scope.compile(this.tree, this.scope.kind === 'file' ? OUT_OF_FRAME : 0);
    this.tree = null;
    const frame = new Frame(vm, this.scope, self, this.scope.newLocals(), outer, nesting);
    frame.takesReturn = !outer;
    return frame;
  }

  run(frame: Frame): RValue {
    return runFrame(frame, this.code as Code);
  }
}

const ALLOWED_IN_3_1 = new Set(['unexpected_index_keywords', 'unexpected_index_block', 'invalid_yield']);

function visibleNames(frame: Frame): string[][] {
  const names = frame.code.names.filter((name) => !/^[*&%]|^_\d$/.test(name));
  return frame.outer ? [...visibleNames(frame.outer), names] : [names];
}

function scopeOf(unit: Unit, frame: Frame): Scope {
  if (frame.code instanceof Scope) return frame.code;
  return new Scope(unit, 'eval', frame.code.label, frame.code.names, frame.outer && scopeOf(unit, frame.outer));
}

/** From an offset in a text's bytes to one in the text. */
export function byteOffsets(text: string, size: number): (byte: number) => number {
  const offsets = new Uint32Array(size + 1).fill(text.length);
  let byte = 0;
  for (let at = 0; at < text.length; ) {
    const point = text.codePointAt(at) as number;
    const isOneByte = point < 0x80 || (point >= 0xdc80 && point <= 0xdcff);
    const width = isOneByte ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (let i = 0; i < width; i++) offsets[byte++] = at;
    at += point < 0x10000 ? 1 : 2;
  }
  return (offset) => offsets[Math.min(offset, size)];
}
