import type { Type } from '../../values/rich.js';
import { Rich } from '../../values/value.js';

/** One member of a Struct on its way into rich data. */
export class StructElement extends Rich {
  constructor(
    readonly keyType: Type,
    readonly valueType: Type,
  ) {
    super();
  }

  get typeName(): string {
    return 'Pcore::StructElement';
  }

  toString(): string {
    return `${this.keyType} => ${this.valueType}`;
  }
}
