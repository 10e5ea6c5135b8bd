// The `[]` operator on a type. The type parser (by-name.ts) takes slightly different parameters and has other errors.
import type { Span } from '../../base/source.js';
import { labelOf, rubyClassName, withArticle } from '../../values/printing.js';
import { Regexp } from '../../values/regexp.js';
import { DEFAULT, Type } from '../../values/rich.js';
import { deeplyUnboxed } from '../../values/strings.js';
import { flatten, Hash, isInteger, isNumeric, type Value } from '../../values/value.js';
import { generalize } from '../algebra/generalize.js';
import { ArrayType, CollectionType, HashType, TupleType } from '../model/collections.js';
import { InitType } from '../model/init.js';
import { type KnownType, known } from '../model/known.js';
import { IterableType, IteratorType, TypeType } from '../model/reflective.js';
import { BooleanType, EnumType, IntegerType, PatternType, RegexpType, StringType } from '../model/scalars.js';
import { NotUndefType, OptionalType, SensitiveType, variantOf } from '../model/wrappers.js';
import { ObjectExtension, ObjectType } from '../objects/object-type.js';
import { TypeSet } from '../objects/type-set.js';
import { SemVerRange } from '../scalars/index.js';
import * as make from './factories.js';
import { Keys } from './keys.js';
import { classReferences, resourceReferences } from './references.js';

/**
 * Gives an array for several titles. Not for a type that `hasTitle`.
 * `spans` are those of the keys, for errors; one that blames the whole expression is thrown bare.
 */
export function parameterize(subject: Type, given: Value[], spans: readonly Span[] = []): Value {
  const args = given.map(deeplyUnboxed);
  const type = known(subject);
  if (type.kind === 'Resource') return resourceReferences(type, args, spans);
  if (type.kind === 'Class') return classReferences(args, spans);
  const keepsArrays = type.kind === 'Callable' || type.kind === 'Struct' || type.kind === 'Init';
  return build(type, new Keys(type, keepsArrays ? args : flatten(args), spans));
}

const isString = (value: Value): value is string => typeof value === 'string';
const isType = (value: Value): value is Type => value instanceof Type;

function build(type: KnownType, keys: Keys): Type {
  const { values } = keys;
  switch (type.kind) {
    case 'Boolean':
      return new BooleanType(keys.all(1, 1, 'TrueClass or FalseClass', (key) => typeof key === 'boolean')[0]);
    case 'Integer':
      checkRange(keys, 'Integer', 'integers', isInteger);
      return make.integerRange(...values);
    case 'Float':
      checkRange(keys, 'Float', 'floats, or integers', isNumeric);
      return make.floatRange(...values);
    case 'String':
      if (!keys.number(1, 2)) throw keys.error(`String supports [] with one or two arguments. Got ${values.length}`);
      return new StringType(sizeFrom(keys, 0));
    case 'Enum': {
      const last = values.at(-1);
      const names = typeof last === 'boolean' ? keys.with(values.slice(0, -1)) : keys;
      return new EnumType(names.all(1, Infinity, 'String', isString), last === true);
    }
    case 'Pattern':
      return make.patternOf(keys.all(1, Infinity, 'String or Regexp or Pattern-Type or Regexp-Type', isPatternPart));
    case 'Regexp':
      if (values.length !== 1) throw keys.wrongCount(1, 1, { blamed: 1 });
      return new RegexpType(make.regexpOf(keys.all(1, 1, 'String or Regexp', isRegexpSource)[0]));
    case 'SemVer':
      return make.versionsOf(keys.all(1, Infinity, 'String or SemanticPuppet::VersionRange', isVersionRange));
    case 'Timestamp':
    case 'Timespan':
      if (values.length > 2) throw keys.wrongCount(0, 2);
      return make.timeRange(type.kind, values);
    case 'URI':
      if (!make.uriParameterType().isInstance(keys.only())) throw keys.notType(0);
      return make.uriOf(values[0]);
    case 'Collection':
      keys.count(1, 2);
      return new CollectionType(sizeFrom(keys, 0));
    case 'Array':
      keys.count(1, 3);
      if (values.length === 2 && !isType(values[0])) return new ArrayType(undefined, sizeFrom(keys, 0));
      return new ArrayType(keys.type(0), sizeFrom(keys, 1));
    case 'Hash':
      return hashFrom(keys);
    case 'Tuple': {
      const [types, size] = make.splitSize(values);
      return new TupleType(keys.with(types).all(1, Infinity, 'Any-Type', isType), size);
    }
    case 'Struct':
      return make.structOf(keys.all(1, 1, 'Hash', (key) => key instanceof Hash)[0]);
    case 'Variant':
      return variantOf(keys.all(1, Infinity, 'Any-Type', isType));
    case 'Optional':
      return new OptionalType(isString(keys.only()) ? new StringType(`${values[0]}`) : keys.type(0));
    case 'NotUndef':
      return notUndefFrom(keys);
    case 'Sensitive':
      return new SensitiveType(generalize(keys.onlyType()));
    case 'Type':
      return new TypeType(keys.onlyType());
    case 'Iterable':
      return new IterableType(keys.onlyType());
    case 'Iterator':
      return new IteratorType(keys.onlyType());
    case 'Init':
      return new InitType(keys.type(0), values.slice(1));
    case 'Runtime':
      keys.all(2, 2, 'String or String', isString);
      return make.runtimeOf(values[0], values[1]);
    case 'Callable':
      if (Array.isArray(values[0]) && values.length !== 2) throw keys.wrongCount(2, 2);
      if (Array.isArray(values[0]) && !isType(values[1])) throw keys.wrongKey(1, 'Any-Type');
      return make.callableOf(values);
    case 'Object':
      return type.name === undefined ? ObjectType.of(keys.only()) : new ObjectExtension(type, values);
    case 'TypeSet':
      return TypeSet.of(keys.only());
    case 'TypeReference':
      throw keys.error(`Resource type not found: ${type.text}`);
    default:
      throw keys.error(`Operator '[]' is not applicable to ${withArticle(labelOf(type))}.`);
  }
}

function isRegexpSource(key: Value): key is string | Regexp {
  return isString(key) || key instanceof Regexp;
}

function isPatternPart(key: Value): key is string | Regexp | Type {
  return isRegexpSource(key) || key instanceof PatternType || key instanceof RegexpType;
}

function isVersionRange(key: Value): key is string | SemVerRange {
  return isString(key) || key instanceof SemVerRange;
}

function checkRange(keys: Keys, name: string, noun: string, isNumber: (key: Value) => boolean): void {
  const { values } = keys;
  if (!keys.number(1, 2)) {
    throw keys.error(`${name}-Type supports [] with one or two arguments (from, to). Got ${values.length}`);
  }
  const wrong = values.findIndex((key) => key !== DEFAULT && !isNumber(key));
  if (wrong < 0) return;
  const got = rubyClassName(values[wrong]);
  throw keys.error(`${name}-Type [] requires all arguments to be ${noun} (or default). Got ${got}`, wrong);
}

function sizeFrom(keys: Keys, start: number): IntegerType | undefined {
  const bounds = keys.values.slice(start);
  if (bounds.length === 0) return undefined;
  if (bounds.length === 1 && bounds[0] instanceof IntegerType) return bounds[0];
  const wrong = bounds.findIndex((key) => key !== DEFAULT && !isInteger(key));
  if (wrong < 0) return make.integerRange(...bounds);
  const key = bounds[wrong];
  const got = withArticle(key instanceof Type ? `${known(key).kind}-Type` : rubyClassName(key));
  throw keys.error(
    `A Type's size constraint arguments must be a single Integer type, or 1-2 integers (or default). Got ${got}`,
    start + wrong,
  );
}

function hashFrom(keys: Keys): Type {
  const { values } = keys;
  if (values.length === 2 && values.every(isInteger)) return new HashType(undefined, undefined, sizeFrom(keys, 0));
  const [keyType, valueType] = values.slice(0, 2).map((_, index) => keys.type(index));
  keys.count(2, 4);
  return new HashType(keyType, valueType, sizeFrom(keys, 2));
}

function notUndefFrom(keys: Keys): Type {
  keys.count(0, 1);
  const [key] = keys.values;
  if (key === undefined) return new NotUndefType();
  if (isString(key) || isType(key)) return new NotUndefType(make.keyOrType(key));
  throw keys.error(`NotUndef-Type[] argument must be a Type or a String. Got ${rubyClassName(key)}`, 0);
}
