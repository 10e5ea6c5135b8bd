import { PupcError } from '../../base/errors.js';
import { referenceOfType } from '../../calls/legacy.js';
import type { Access, Expression } from '../../syntax/index.js';
import { withoutRoot } from '../../syntax/names.js';
import { characterCount } from '../../text/compare.js';
import {
  type ClassType,
  callMember,
  hasTitle,
  parameterize,
  ResourceType,
  typeFromReference,
} from '../../types/index.js';
import { addIntegers, MIN_INTEGER, subtractIntegers } from '../../values/numbers.js';
import { labelOf, rubyToS, withArticle } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { Binary, Type } from '../../values/rich.js';
import { isText, textLike, unboxed } from '../../values/strings.js';
import { flatten, Hash, type Integer, isInteger, type Value } from '../../values/value.js';
import { type Code, failure, generalTypeOf, locate } from '../code.js';
import { readingNarrowly } from '../reuse/paths.js';
import type { Scope } from '../scope.js';
import { compileExpression } from './compile.js';
import { coerceNumber, readNumber } from './numbers.js';
import { isConstant, keepingType } from './type-names.js';

export function compileAccess(node: Access): Code {
  const target = compileExpression(node.target);
  const keys = node.keys.map((key) => compileKey(key, node));
  const onlyKey = keys.length === 1 ? keys[0] : undefined;
  const allKeys: Code<Value[]> = (scope) => keys.map((key) => key(scope));
  const code: Code = (scope) => {
    const value = target(scope);
    if (onlyKey && value instanceof Hash) return value.get(unboxed(onlyKey(scope))) ?? null;
    const given = onlyKey ? [onlyKey(scope)] : allKeys(scope);
    try {
      return access(value, given, node, scope);
    } catch (thrown) {
      throw locate(thrown, node);
    }
  };
  return isConstant(node) ? keepingType(code) : readingNarrowly(node, code);
}

// `Class[Foo]` is a mistake of its own, whether or not there is a type Foo.
function compileKey(key: Expression, { target }: Access): Code {
  if (key.kind !== 'typeName' || target.kind !== 'typeName' || target.value !== 'Class') return compileExpression(key);
  return (scope) => typeFromReference(key.value, scope.run.types);
}

function access(target: Value, keys: Value[], node: Access, scope: Scope): Value {
  if (target instanceof Type) {
    if (hasTitle(target)) return resourceParameters(target as ResourceType | ClassType, keys, node, scope);
    const result = parameterize(target, keys, node.keys);
    const isNamedByText = node.target.kind !== 'typeName' || node.target.value === 'Resource';
    if (isNamedByText) for (const type of flatten([result])) takeUnknownForClass(type, scope);
    return result;
  }
  if (Array.isArray(target)) {
    const index = keys[0];
    if (keys.length === 1 && typeof index === 'number') return target.at(index) ?? null;
    return accessArray(target, flatten(keys), node, scope);
  }
  if (isText(target)) {
    const part = textLike(target, accessString(unboxed(target), flatten(keys), node));
    return scope.run.secrecy.derive([target], scope.run.identities.fresh(part));
  }
  if (target instanceof Hash) {
    if (keys.length === 0) throw failure('Hash supports [] with one or more arguments. Got 0', node.target);
    return keys.map((key) => target.get(unboxed(key)) ?? null).filter((value) => value !== null);
  }
  if (target instanceof Binary) {
    const part = Buffer.from(accessString(target.bytes.toString('latin1'), flatten(keys), node), 'latin1');
    return scope.run.secrecy.derive([target], new Binary(part));
  }
  if (target instanceof ResourceReference)
    return access(new ResourceType(target.type, target.title), keys, node, scope);
  const member = callMember(target, '[]', keys);
  if (member !== undefined) return member;
  const hint = target === null && node.target.kind === 'access' ? missingKeyHint(node.target) : undefined;
  throw failure(`Operator '[]' is not applicable to ${withArticle(labelOf(target))}.`, node.target, hint);
}

/** As a parameter, `Resource['nosuch', 'a']` is `Class[A]`. */
function takeUnknownForClass(type: Value, { run }: Scope): void {
  if (!(type instanceof ResourceType) || type.resourceType === undefined || type.title === undefined) return;
  if (/^(class|node|component)$/i.test(type.resourceType) || run.resourceTypes.find(withoutRoot(type.resourceType)))
    return;
  type.reference = new ResourceReference('Class', type.title);
}

function missingKeyHint({ keys: [key] }: Access): string | undefined {
  return key && 'value' in key ? `There is no value under '${key.value}'.` : undefined;
}

/** The bounds of `[start, count]`. A negative start counts from the end, and a negative count ends there. */
function sliceBounds(length: number, start: Integer, count: Integer): [from: number, to: number] {
  const from = start < 0 ? addIntegers(length, start) : start;
  const to = count < 0 ? addIntegers(length + 1, count) : addIntegers(from, count);
  if (from > 0 && subtractIntegers(to, from) < MIN_INTEGER)
    throw new PupcError("bignum too big to convert into `long'");
  return [Math.max(Number(from), 0), Math.max(Number(to), 0)];
}

function checkArity(what: string, keys: Value[], node: Access): void {
  if (keys.length === 1 || keys.length === 2) return;
  throw failure(`${what} supports [] with one or two arguments. Got ${keys.length}`, node.target);
}

function accessArray(items: Value[], keys: Value[], node: Access, scope: Scope): Value {
  checkArity('Array', keys, node);
  const [start, count] = keys.map((key, i) => {
    const span = node.keys[i] ?? node;
    const index = coerceNumber(key, scope, span);
    if (isInteger(index)) return index;
    throw failure(`An Array[] cannot use ${generalTypeOf(index)} where Integer is expected`, span);
  });
  return count === undefined
    ? (items.at(Number(start)) ?? null)
    : items.slice(...sliceBounds(items.length, start, count));
}

function accessString(text: string, keys: Value[], node: Access): string {
  checkArity('String', keys, node);
  const [start, count = 1] = keys.map((key, i) => {
    const index = readNumber(key) ?? key;
    if (isInteger(index)) return index;
    const given = withArticle(generalTypeOf(index));
    const message = `A substring operation does not accept ${given} as a character index. Expected an Integer`;
    throw failure(message, node.keys[i] ?? node);
  });
  const length = characterCount(text);
  const bounds = sliceBounds(length, start, count);
  return length === text.length ? text.slice(...bounds) : [...text].slice(...bounds).join('');
}

/** `File['/a']['mode']`. */
function resourceParameters(type: ResourceType | ClassType, keys: Value[], node: Access, scope: Scope): Value {
  const names = flatten(keys)
    .map(unboxed)
    .filter((key) => key !== null);
  const several = keys.length > 1 || Array.isArray(keys[0]);
  if (names.length === 0) return several ? [] : null;
  const written = type instanceof ResourceType ? `${type.resourceType}['${type.title}']` : `Class['${type.className}']`;
  const resource = scope.run.draft.find(referenceOfType(type));
  if (!resource) throw failure(`Resource not found: ${written}`, node);
  const values = names.map((name) => {
    if (typeof name !== 'string' || !resource.accepts(name)) throw unknownParameter(written, name, node);
    return resource.get(name) ?? resource.declarer?.defaults.lookUp(resource.type)?.get(name)?.value ?? null;
  });
  return several ? values : values[0];
}

function unknownParameter(written: string, name: Value, node: Access): PupcError {
  const resource = written.replace(/^(.)([^[]*)/, (_, first, rest) => first.toUpperCase() + rest.toLowerCase());
  return failure(`The resource ${resource} does not have a parameter called '${rubyToS(name)}'`, node);
}
