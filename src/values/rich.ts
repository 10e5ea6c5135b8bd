// The rich values that need nothing from the type system. Times, versions, URIs and objects are in types/.
import { keyOf, Rich, type Value } from './value.js';

class Default extends Rich {
  get typeName(): string {
    return 'Default';
  }

  toString(): string {
    return 'default';
  }

  override inspect(): string {
    return ':default';
  }
}

/** The literal `default`. */
export const DEFAULT: Rich = new Default();

/** A Ruby symbol. They reach Puppet code from YAML data and from plugins. */
export class RubySymbol extends Rich {
  constructor(readonly name: string) {
    super();
  }

  get typeName(): string {
    return 'Symbol';
  }

  override key(): string {
    return this.name;
  }

  toString(): string {
    return this.name;
  }

  override inspect(): string {
    return /^[A-Za-z_]\w*[?!=]?$/.test(this.name) ? `:${this.name}` : `:${JSON.stringify(this.name)}`;
  }
}

export class Sensitive extends Rich {
  constructor(readonly value: Value) {
    super();
  }

  get typeName(): string {
    return 'Sensitive';
  }

  override key(): string {
    return keyOf(this.value);
  }

  toString(): string {
    return 'Sensitive [value redacted]';
  }

  override inspect(): string {
    return `#<${this}>`;
  }
}

export class Binary extends Rich {
  constructor(readonly bytes: Buffer) {
    super();
  }

  get typeName(): string {
    return 'Binary';
  }

  override key(): string {
    return this.toString();
  }

  toString(): string {
    return this.bytes.toString('base64');
  }
}

/** A data type. The concrete ones are in types/. */
export abstract class Type extends Rich {
  get typeName(): string {
    return 'Type';
  }

  abstract isInstance(value: Value): boolean;
}

export interface CallableParameter {
  readonly name: string;
  /** Undefined where none was declared. */
  readonly type: Type | undefined;
  readonly optional: boolean;
  readonly capturesRest: boolean;
}

/** A lambda, or a Ruby block passed to a Puppet function. */
export abstract class Callable extends Rich {
  get typeName(): string {
    return 'Callable';
  }

  abstract get parameters(): readonly CallableParameter[];

  abstract get returnType(): Type | undefined;

  abstract call(args: Value[]): Value;
}

/** Ruby code may hand back the symbol `:undef` for undef. */
export function isUndef(value: Value): boolean {
  return value === null || (value instanceof RubySymbol && value.name === 'undef');
}
