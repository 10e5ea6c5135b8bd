// The `new` function.
import { argumentError } from '../../base/errors.js';
import type { Callable, Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import type { TypeContext } from '../context.js';
import { assertInstance } from '../mismatch/index.js';
import { type KnownType, type TypeKind, unaliased } from '../model/known.js';
import { newObject, objectSignatures } from '../objects/instance.js';
import type { Signature } from '../signatures/signature.js';
import { type Constructor, construct, form, parsed } from './constructor.js';
import { NEW_BINARY } from './to-binary.js';
import { NEW_ARRAY, NEW_HASH } from './to-collection.js';
import { NEW_BOOLEAN, NEW_FLOAT, NEW_INTEGER, NEW_NUMERIC } from './to-number.js';
import * as scalars from './to-scalar.js';

let constructors: Partial<Record<TypeKind, Constructor>> | undefined;

function constructorOf({ kind }: KnownType): Constructor | undefined {
  constructors ??= {
    Integer: NEW_INTEGER,
    Float: NEW_FLOAT,
    Numeric: NEW_NUMERIC,
    Boolean: NEW_BOOLEAN,
    Array: NEW_ARRAY,
    Tuple: NEW_ARRAY,
    Hash: NEW_HASH,
    Struct: NEW_HASH,
    Binary: NEW_BINARY,
    String: scalars.NEW_STRING,
    Regexp: scalars.NEW_REGEXP,
    Type: scalars.NEW_TYPE,
    Unit: scalars.NEW_UNIT,
    NotUndef: scalars.NEW_UNIT,
    Sensitive: scalars.NEW_SENSITIVE,
    Timespan: scalars.NEW_TIMESPAN,
    Timestamp: scalars.NEW_TIMESTAMP,
    SemVer: scalars.NEW_SEMVER,
    SemVerRange: scalars.NEW_SEMVER_RANGE,
    URI: scalars.NEW_URI,
  };
  return constructors[kind];
}

/** The type whose constructor serves another. */
function createdType(type: Type): KnownType {
  const target = unaliased(type);
  if (target.kind === 'ObjectExtension') return target.base;
  return (target.kind === 'Optional' || target.kind === 'NotUndef') && target.type ? createdType(target.type) : target;
}

/** Undefined where the type has no `new`. */
export function constructorSignatures(type: Type): readonly Signature[] | undefined {
  const target = createdType(type);
  if (target.kind === 'Object') return objectSignatures(target);
  const maker = constructorOf(target);
  return maker && parsed(maker).signatures;
}

let initArgument: Constructor | undefined;

function create(type: Type, args: Value[], context: TypeContext): Value {
  const target = createdType(type);
  if (target.kind === 'Object') return newObject(target, args);
  if (target.kind === 'Init' && target.type) {
    initArgument ??= { name: 'new_Init', keepsStrings: true, forms: [form<[Value]>('Any $value', ([value]) => value)] };
    return newInstance(target.type, target.argumentsFor(construct(initArgument, args, context)), context);
  }
  const maker = constructorOf(target);
  if (!maker) throw argumentError(`Creation of new instance of type '${target}' is not supported`);
  return construct(maker, args, context);
}

export function newInstance(type: Type, args: Value[], context: TypeContext, block?: Callable): Value {
  // Puppet skips the lambda too when there is nothing to convert.
  if (args.length === 1 && (type as KnownType).kind !== 'Init' && type.isInstance(args[0])) return args[0];
  const result = assertInstance(() => `Converted value from ${type}.new()`, type, create(type, args, context));
  return block ? block.call([result]) : result;
}
