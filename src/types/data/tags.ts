import { rubyInspect } from '../../values/printing.js';
import { type Hash, keyOf, Rich } from '../../values/value.js';

export const TYPE_KEY = '__ptype';
export const VALUE_KEY = '__pvalue';

export const WRITTEN_AS_TEXT: ReadonlySet<string> = new Set([
  'Binary',
  'SemVer',
  'SemVerRange',
  'Timespan',
  'Timestamp',
  'URI',
]);

/** A value that was read without the definition of its type. It is written back as it came. */
export class UnresolvedData extends Rich {
  constructor(readonly data: Hash) {
    super();
  }

  get typeName(): string {
    return String(this.data.get(TYPE_KEY));
  }

  override key(): string {
    return keyOf(this.data);
  }

  toString(): string {
    return rubyInspect(this.data);
  }
}
