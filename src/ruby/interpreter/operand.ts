// Most receivers and arguments are a local or a literal. To tell those apart costs less than to call a closure.
import * as N from '@ruby/prism/src/nodes.js';
import { RString, type RValue, UTF_8 } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import type { Code, Scope } from './scope.js';

enum Kind {
  Other,
  Local,
  OuterLocal,
  Self,
  Text,
}

export class Operand {
  readonly code: Code;
  /** Where it is a literal of valid text, frozen or not. */
  readonly text: string | undefined = undefined;
  private readonly kind: Kind = Kind.Other;
  private readonly slot: number = 0;

  /** Without a node it is `self`. */
  constructor(node: N.Node | null, scope: Scope) {
    this.code = node ? scope.compile(node) : (frame) => frame.self;
    if (!node) this.kind = Kind.Self;
    else if (node instanceof N.LocalVariableReadNode) {
      const [depth, slot] = scope.locate(node.name, node.depth);
      this.slot = slot;
      if (depth <= 1) this.kind = depth === 0 ? Kind.Local : Kind.OuterLocal;
    } else {
      const isFreeze = node instanceof N.CallNode && node.name === 'freeze' && !node.arguments_ && !node.block;
      const literal = isFreeze ? node.receiver : node;
      if (!(literal instanceof N.StringNode)) return;
      const { value, encoding, validEncoding } = literal.unescaped;
      if (!validEncoding || encoding === 'ascii-8bit') return;
      this.text = value;
      if (!isFreeze && !literal.isFrozen()) this.kind = Kind.Text;
    }
  }

  in(frame: Frame): RValue {
    switch (this.kind) {
      case Kind.Local:
        return frame.locals[this.slot];
      case Kind.Other:
        return this.code(frame);
      case Kind.OuterLocal:
        return (frame.outer as Frame).locals[this.slot];
      case Kind.Self:
        return frame.self;
      default:
        return new RString(this.text as string, UTF_8);
    }
  }
}
