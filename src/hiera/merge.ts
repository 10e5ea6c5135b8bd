import { spellingHint } from '../base/spelling.js';
import { uniqueValues } from '../values/equality.js';
import { rubyToS } from '../values/printing.js';
import { deeplyUnboxed } from '../values/strings.js';
import { deepCopy, flatten, Hash, isTruthy, type Value } from '../values/value.js';
import { DeepMerge } from './deep-merge.js';
import { dataArgumentError } from './errors.js';
import { assertFixedType } from './fixed-types.js';

export type StrategyName = 'first' | 'unique' | 'hash' | 'deep';

/** How the answers of several places become one. It applies to layers, to a layer's levels and to a level's files. */
export abstract class Strategy {
  abstract readonly name: StrategyName;

  over<T>(places: readonly T[], ask: (place: T) => Value | undefined): Value | undefined {
    let result: Value | undefined;
    for (const place of places) {
      const value = ask(place);
      if (value === undefined) continue;
      result = result === undefined ? this.begin(value, places.length === 1) : this.combine(result, value);
    }
    return result;
  }

  abstract combine(high: Value, low: Value): Value;

  protected begin(value: Value, _isOnlyPlace: boolean): Value {
    return value;
  }
}

class First extends Strategy {
  readonly name = 'first';

  override over<T>(places: readonly T[], ask: (place: T) => Value | undefined): Value | undefined {
    for (const place of places) {
      const value = ask(place);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  combine(high: Value): Value {
    return high;
  }
}

class EveryLevel extends Strategy {
  readonly name = 'first';

  combine(high: Value): Value {
    return high;
  }
}

/** Gives the first answer, but asks every place. */
export const EVERY_LEVEL: Strategy = new EveryLevel();

class Unique extends Strategy {
  readonly name = 'unique';

  combine(high: Value, low: Value): Value {
    assertOperands('Variant[Scalar, Array[Data]]', high, low);
    return uniqueValues(flatten([high, low]));
  }

  protected override begin(value: Value, isOnlyPlace: boolean): Value {
    if (!isOnlyPlace) return flatten([value]);
    return Array.isArray(value) ? uniqueValues(value) : value;
  }
}

class Shallow extends Strategy {
  readonly name = 'hash';

  combine(high: Value, low: Value): Value {
    assertOperands('Hash[String, Data]', high, low);
    return new Hash([...(low as Hash), ...(high as Hash)]);
  }
}

class Deep extends Strategy {
  readonly name = 'deep';
  private readonly merger: DeepMerge;

  constructor(
    options: Hash,
    private readonly lowestWins: boolean,
  ) {
    super();
    this.merger = new DeepMerge(options);
  }

  combine(high: Value, low: Value): Value {
    return this.lowestWins ? this.merger.merge(low, deepCopy(high)) : this.merger.merge(high, deepCopy(low));
  }
}

export const FIRST: Strategy = new First();
const UNIQUE: Strategy = new Unique();
export const HASH: Strategy = new Shallow();

const PLAIN = new Map([
  ['first', FIRST],
  ['default', FIRST],
  ['unique', UNIQUE],
  ['hash', HASH],
]);

const DEEP_OPTIONS = `Struct[{strategy => Optional[Pattern[deep]], knockout_prefix => Optional[String],
  merge_debug => Optional[Boolean], merge_hash_arrays => Optional[Boolean], sort_merged_arrays => Optional[Boolean]}]`;

/** `merge` is a strategy's name, or a hash of `strategy` and its options. */
export function strategyOf(given: Value = null): Strategy {
  if (!isTruthy(given)) return FIRST;
  const merge = deeplyUnboxed(given);
  const name = (merge instanceof Hash ? merge.get('strategy') : merge) ?? null;
  if (name === null) {
    throw dataArgumentError(
      "The hash given as 'merge' must contain the name of a strategy in string form for the key 'strategy'",
    );
  }
  const options = merge instanceof Hash && merge.size > 1 ? merge : undefined;
  const plain = typeof name === 'string' ? PLAIN.get(name) : undefined;
  if (plain) {
    if (options) assertFixedType('The merge options', `Struct[{strategy => Optional[Pattern[/${name}/]]}]`, options);
    return plain;
  }
  if (name === 'deep' && options) assertFixedType('The merge options', DEEP_OPTIONS, options);
  if (name === 'deep' || name === 'unconstrained_deep' || name === 'reverse_deep') {
    return new Deep(options ?? new Hash(), name === 'reverse_deep');
  }
  throw dataArgumentError(`Unknown merge strategy: '${rubyToS(name)}'`, {
    hint: spellingHint(rubyToS(name), ['first', 'unique', 'hash', 'deep']) ?? 'Use first, unique, hash or deep.',
  });
}

function assertOperands(type: string, high: Value, low: Value): void {
  assertFixedType('The first element of the merge', type, high);
  assertFixedType('The second element of the merge', type, low);
}
