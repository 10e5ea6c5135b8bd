// Types whose instance check asks for the type of the value.
import { ResourceReference } from '../../values/reference.js';
import { Type } from '../../values/rich.js';
import { Rich, type Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { inferType } from '../algebra/inference.js';
import { isIterable, PuppetIterator } from '../iteration.js';
import { DataType } from './data-type.js';
import { ANY } from './simple.js';

export class TypeType extends DataType {
  readonly kind = 'Type';

  constructor(readonly type?: Type) {
    super();
  }

  isInstance(value: Value): boolean {
    if (value instanceof ResourceReference) return isAssignable(this, inferType(value));
    return value instanceof Type && (this.type === undefined || isAssignable(this.type, value));
  }
}

export class IterableType extends DataType {
  readonly kind = 'Iterable';

  constructor(readonly type?: Type) {
    super();
  }

  isInstance(value: Value): boolean {
    if (this.type !== undefined && !isAssignable(this.type, ANY)) return isAssignable(this, inferType(value));
    return isIterable(value);
  }
}

export class IteratorType extends DataType {
  readonly kind = 'Iterator';

  constructor(readonly type?: Type) {
    super();
  }

  isInstance(value: Value): boolean {
    return value instanceof PuppetIterator && (this.type === undefined || isAssignable(this.type, value.elementType));
  }
}

/** A class of the implementation language, such as `Runtime['ruby', 'Symbol']`. */
export class RuntimeType extends DataType {
  readonly kind = 'Runtime';

  constructor(
    readonly runtime?: string,
    /** A class name, or a regexp and its replacement. */
    readonly className?: Value,
  ) {
    super();
  }

  isInstance(value: Value): boolean {
    return value instanceof Rich && isAssignable(this, inferType(value));
  }
}
