// Classes in this folder hold a type's parameters and its instance check. All else switches on `kind`.
import { Type } from '../../values/rich.js';
import { typeKey } from '../algebra/identity.js';
import { printType } from '../algebra/printing.js';

export abstract class DataType extends Type {
  /** The built-in name, such as `Integer`. Narrow on it after `known(type)`. */
  abstract readonly kind: string;
  private cachedKey: string | undefined = undefined;

  override key(): string {
    this.cachedKey ??= typeKey(this);
    return this.cachedKey;
  }

  toString(): string {
    return printType(this);
  }
}
