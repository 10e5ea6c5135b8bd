import { characterCount } from '../../text/compare.js';
import type { Type } from '../../values/rich.js';
import { ArrayType, COLLECTION, HashType } from '../model/collections.js';
import { known } from '../model/known.js';
import { TimeType, UriType } from '../model/rich-scalars.js';
import { BOOLEAN, FLOAT, INTEGER, IntegerType, STRING, StringType } from '../model/scalars.js';
import { mapInner } from './map-inner.js';

/** Drops values, ranges and sizes. Puppet leaves them on tuples, regexps and versions. */
export function generalize(subject: Type): Type {
  const type = known(subject);
  switch (type.kind) {
    case 'Boolean':
      return BOOLEAN;
    case 'Integer':
      return INTEGER;
    case 'Float':
      return FLOAT;
    case 'String':
      return STRING;
    case 'Enum': {
      const sizes = type.values.map(characterCount).sort((a, b) => a - b);
      return sizes.length === 0 ? STRING : new StringType(new IntegerType(sizes[0], sizes[sizes.length - 1]));
    }
    case 'Collection':
      return COLLECTION;
    case 'Array':
      return new ArrayType(generalize(type.element));
    case 'Hash':
      return type.size?.max === 0 ? type : new HashType(generalize(type.keyType), generalize(type.valueType));
    case 'Timestamp':
    case 'Timespan':
      return new TimeType(type.kind);
    case 'URI':
      return new UriType();
    case 'ObjectExtension':
      return type.base;
    default:
      return mapInner(type, generalize);
  }
}
