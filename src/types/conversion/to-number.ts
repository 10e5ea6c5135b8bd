import { argumentError } from '../../base/errors.js';
import { inspectString } from '../../text/inspect.js';
import { parseFloatText, parseInteger } from '../../text/numbers.js';
import { toDouble } from '../../values/numbers.js';
import { rubyToS } from '../../values/printing.js';
import { DEFAULT, type Type } from '../../values/rich.js';
import { Float, type Hash, type Integer, isNumeric, type Numeric, type Value } from '../../values/value.js';
import type { TypeResolver } from '../context.js';
import { assertInstance } from '../mismatch/index.js';
import { TimeValue } from '../scalars/time-value.js';
import { type Constructor, cannotConvert, conversionError, form } from './constructor.js';
import { absolute, wholeNumber } from './numbers.js';

type Convertible = Numeric | boolean | string | TimeValue;

const HEX = '(?:0[xX][0-9A-Fa-f]+)';
const BINARY = '(?:0[bB][01]+)';
const INTEGER_TEXT = `Pattern[/\\A[+-]?\\s*(?:(?:\\d+)|${HEX}|${BINARY})\\z/]`;
const FLOAT_TEXT = `Pattern[/\\A[+-]?\\s*(?:(?:(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE]-?\\d+)?)|${HEX}|(?:0[0-7]+)|${BINARY})\\z/]`;

function closeSign(text: string): string {
  return text.replace(/^([-+])[ \t]+/, '$1');
}

function signed(value: Numeric | null, dropSign: Value | undefined): Value {
  return dropSign && value !== null ? absolute(value) : value;
}

function toInteger(from: Convertible, radix: Value | undefined): Integer {
  if (from instanceof Float) return wholeNumber(from.value);
  if (from instanceof TimeValue) return from.toInteger();
  if (typeof from !== 'string') return typeof from === 'boolean' ? Number(from) : from;
  const value = parseInteger(closeSign(from), typeof radix === 'number' ? radix : undefined);
  if (value === undefined) throw conversionError(`invalid value for Integer(): ${inspectString(from)}`);
  return value;
}

function toFloat(from: Convertible): Float {
  if (from instanceof Float) return from;
  if (typeof from !== 'string') return new Float(from instanceof TimeValue ? from.toDouble() : Number(from));
  // Puppet looks at the character after a leading zero without checking that there is one.
  if (from === '0') throw conversionError("undefined method `casecmp' for nil:NilClass");
  const value = /^0b/i.test(from) ? Number(from) : parseFloatText(closeSign(from));
  if (value === undefined) throw conversionError(`invalid value for Float(): ${inspectString(from)}`);
  return new Float(value);
}

/** Null for the odd texts that fit the signature and that Puppet then cannot read. */
function toNumeric(from: Convertible): Numeric | null {
  if (from instanceof TimeValue) return toFloat(from);
  if (typeof from !== 'string') return typeof from === 'boolean' ? Number(from) : from;
  const text = closeSign(from);
  if (/[\n\r\f\v]/.test(text) || /^.+0b[01]+$/i.test(from.replace(/x.*/i, ''))) return null;
  if (/x/i.test(text) || !/[.e]/i.test(text)) return parseInteger(text) ?? null;
  return /^\W*0\.?0*e/i.test(text) || !Number.isFinite(Number(text)) ? null : new Float(Number(text));
}

function checkRadix(radix: Value): void {
  if (radix !== DEFAULT && ![2, 8, 10, 16].includes(radix as number)) {
    throw argumentError(`Illegal radix: ${rubyToS(radix)}, expected 2, 8, 10, 16, or default`);
  }
}

function explainIntegerHash([argument]: Value[], types: TypeResolver): string {
  const hash = argument as Hash;
  const from = hash.get('from');
  if (from !== undefined && !types.resolveType('Convertible')?.isInstance(from)) return cannotConvert(from, 'Integer');
  checkRadix(hash.get('radix') ?? DEFAULT);
  return rubyToS(assertInstance('Integer.new', types.resolveType('NamedArgs') as Type, hash));
}

export const NEW_INTEGER: Constructor = {
  name: 'new',
  localTypes: {
    Radix: 'Variant[Default, Integer[2,2], Integer[8,8], Integer[10,10], Integer[16,16]]',
    Convertible: `Variant[Numeric, Boolean, ${INTEGER_TEXT}, Timespan, Timestamp]`,
    NamedArgs: 'Struct[{from => Convertible, Optional[radix] => Radix, Optional[abs] => Boolean}]',
  },
  forms: [
    form<[Convertible, Value?, boolean?]>('Convertible $from, Radix $radix?, Boolean $abs?', ([from, radix, abs]) =>
      signed(toInteger(from, radix), abs),
    ),
    form<[Hash]>('NamedArgs $hash_args', ([hash]) =>
      signed(toInteger(hash.get('from') as Convertible, hash.get('radix')), hash.get('abs')),
    ),
  ],
  refusals: [
    { signature: 'Hash $hash_args', explain: explainIntegerHash },
    {
      signature: 'Any $from, Integer $radix?, Boolean $abs?',
      explain: ([from, radix = DEFAULT]) => {
        checkRadix(radix);
        return cannotConvert(from, 'Integer');
      },
    },
  ],
};

function withoutRadix(target: string, numbers: string, convert: (from: Convertible) => Numeric | null): Constructor {
  return {
    name: `new_${target.toLowerCase()}`,
    localTypes: {
      Convertible: `Variant[${numbers}, Boolean, ${FLOAT_TEXT}, Timespan, Timestamp]`,
      NamedArgs: 'Struct[{from => Convertible, Optional[abs] => Boolean}]',
    },
    forms: [
      form<[Convertible, boolean?]>('Convertible $from, Boolean $abs?', ([from, abs]) => signed(convert(from), abs)),
      form<[Hash]>('NamedArgs $hash_args', ([hash]) =>
        signed(convert(hash.get('from') as Convertible), hash.get('abs')),
      ),
    ],
    refusals: [{ signature: 'Any $from, Boolean $abs?', explain: ([from]) => cannotConvert(from, target) }],
  };
}

export const NEW_FLOAT = withoutRadix('Float', 'Numeric', toFloat);
export const NEW_NUMERIC = withoutRadix('Numeric', 'Integer, Float', toNumeric);

export const NEW_BOOLEAN: Constructor = {
  name: 'new_boolean',
  forms: [
    form<[Value]>("Variant[Integer, Float, Boolean, Enum['false','true','yes','no','y','n',true]] $from", ([from]) =>
      isNumeric(from) ? toDouble(from) !== 0 : /^[ty]/i.test(String(from)),
    ),
  ],
  refusals: [{ signature: 'Any $from', explain: ([from]) => cannotConvert(from, 'Boolean') }],
};
