import { Binary, DEFAULT, isUndef } from '../../values/rich.js';
import { Float, Rich, StringObject, type Value } from '../../values/value.js';
import { DataType } from './data-type.js';

export type SimpleKind =
  | 'Any'
  | 'Unit'
  | 'Undef'
  | 'Default'
  | 'Scalar'
  | 'ScalarData'
  | 'Numeric'
  | 'Binary'
  | 'SemVerRange'
  | 'CatalogEntry';

/** A type without parameters. Each has one instance, so `===` tells them apart. */
export class SimpleType extends DataType {
  constructor(
    readonly kind: SimpleKind,
    readonly isInstance: (value: Value) => boolean,
  ) {
    super();
  }
}

function isScalarData(value: Value): boolean {
  return typeof value !== 'object' || value instanceof Float || value instanceof StringObject;
}

const RICH_SCALARS: readonly string[] = ['Regexp', 'SemVer', 'SemVerRange', 'Timespan', 'Timestamp'];

export const ANY = new SimpleType('Any', () => true);
/** The element type of an empty collection: assignable to and from everything. */
export const UNIT = new SimpleType('Unit', () => true);
export const UNDEF = new SimpleType('Undef', isUndef);
export const DEFAULT_TYPE = new SimpleType('Default', (value) => value === DEFAULT);
export const SCALAR_DATA = new SimpleType('ScalarData', isScalarData);
export const SCALAR = new SimpleType(
  'Scalar',
  (value) => isScalarData(value) || (value instanceof Rich && RICH_SCALARS.includes(value.typeName)),
);
export const NUMERIC = new SimpleType(
  'Numeric',
  (value) =>
    typeof value === 'number' || typeof value === 'bigint' || (value instanceof Float && !Number.isNaN(value.value)),
);
export const BINARY = new SimpleType('Binary', (value) => value instanceof Binary);
export const SEMVER_RANGE = new SimpleType(
  'SemVerRange',
  (value) => value instanceof Rich && value.typeName === 'SemVerRange',
);
/** A reference such as `File['/a']` is a type, so no value is an instance of this. */
export const CATALOG_ENTRY = new SimpleType('CatalogEntry', () => false);
