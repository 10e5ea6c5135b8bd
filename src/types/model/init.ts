import { argumentError } from '../../base/errors.js';
import type { Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { isAssignable } from '../algebra/assignable.js';
import { generalize } from '../algebra/generalize.js';
import { inferType } from '../algebra/inference.js';
import { nameOfType } from '../algebra/printing.js';
import { richDataType } from '../build/builtins.js';
import { constructorSignatures } from '../conversion/index.js';
import { TupleType } from './collections.js';
import { DataType } from './data-type.js';
import { known } from './known.js';
import { variantOf } from './wrappers.js';

interface Accepted {
  /** A value that is the one argument of `new`. */
  readonly single: Type;
  /** The other argument lists of `new`. */
  readonly lists: Type;
}

/** Whatever `type.new` can be called with. */
export class InitType extends DataType {
  readonly kind = 'Init';
  private readonly asked = new Set<Value>();
  private found: Accepted | undefined = undefined;

  constructor(
    readonly type?: Type,
    /** Passed to `new` after the value. */
    readonly args: Value[] = [],
  ) {
    super();
  }

  isInstance(value: Value): boolean {
    const { type } = this;
    if (!type) return richDataType().isInstance(value);
    return this.once(value, () => {
      const { single, lists } = this.accepted(type);
      return single.isInstance(value) || lists.isInstance(value) || lists.isInstance([value]);
    });
  }

  takes(from: Type, assignable: (to: Type, from: Type) => boolean): boolean {
    const { type } = this;
    if (!type) return from instanceof InitType || assignable(richDataType(), from);
    return this.once(from, () => {
      const { single, lists } = this.accepted(type);
      if (from instanceof InitType) return from.type !== undefined && assignable(type, from.type);
      return assignable(single, from) || assignable(lists, from) || assignable(lists, new TupleType([from]));
    });
  }

  /** The arguments for `type.new`. An array is spread unless it is itself an acceptable argument. */
  argumentsFor(value: Value): Value[] {
    const single = this.type && this.accepted(this.type).single;
    return this.args.length === 0 && Array.isArray(value) && !single?.isInstance(value) ? value : [value, ...this.args];
  }

  /** An object's attribute can be the Init of that object, and lead back here with the same question. */
  private once(subject: Value, check: () => boolean): boolean {
    if (this.asked.has(subject)) return false;
    this.asked.add(subject);
    try {
      return check();
    } finally {
      this.asked.delete(subject);
    }
  }

  private accepted(type: Type): Accepted {
    this.found ??= this.findAccepted(type);
    return this.found;
  }

  private findAccepted(type: Type): Accepted {
    const isWrapper = ['Init', 'Optional', 'NotUndef'].includes(known(type).kind);
    const signatures = isWrapper ? undefined : constructorSignatures(type);
    if (!signatures) throw argumentError(`Creation of new instance of type '${type}' is not supported`);
    const tuples = signatures.map(({ tuple }) => tuple);
    const extra = this.args.map((arg) => inferType(arg, 'detailed'));
    const singles = tuples.filter((tuple) =>
      extra.length === 0
        ? tuple.range.min === 1 && tuple.range.max === 1
        : isAssignable(tuple, new TupleType([tuple.typeAt(0), ...extra])),
    );
    if (extra.length > 0 && singles.length === 0) {
      throw argumentError(
        `The type '${this}' does not represent a valid set of parameters for ${nameOfType(generalize(type))}.new()`,
      );
    }
    return {
      single: variantOf([type, ...singles.map((tuple) => tuple.typeAt(0))]),
      lists: variantOf(extra.length > 0 ? [] : tuples.filter((tuple) => !singles.includes(tuple))),
    };
  }
}
