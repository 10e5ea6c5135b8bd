// Walks an expected and an actual type side by side, to find the parts that differ.
import type { Type } from '../../values/rich.js';
import { isAssignable } from '../algebra/assignable.js';
import { innerTypes, keyTypeOf } from '../algebra/elements.js';
import { normalize } from '../algebra/normalize.js';
import { TypeAlias, TypeReference } from '../model/alias.js';
import type { CallableType } from '../model/callable.js';
import { ArrayType, HashType, type StructType, type TupleType } from '../model/collections.js';
import { type KnownType, known } from '../model/known.js';
import { ANY_SIZE, exactly, IntegerType } from '../model/scalars.js';
import { ANY, UNDEF } from '../model/simple.js';
import { OptionalType, type VariantType } from '../model/wrappers.js';
import { type Mismatch, mergeBranches, type Path, remark, wrongType } from './mismatch.js';

export function compareTypes(expected: Type, actual: Type, path: Path): Mismatch[] {
  const unresolved = findUnresolved(expected, new Set());
  if (unresolved) return [remark(path, `references an unresolved type '${unresolved.text}'`)];
  return new Comparison(expected, known(actual), path).against(normalize(expected));
}

function findUnresolved(type: Type, seen: Set<Type>): TypeReference | undefined {
  if (type instanceof TypeReference) return type;
  if (seen.has(type)) return undefined;
  seen.add(type);
  for (const inner of innerTypes(type)) {
    const found = findUnresolved(inner, seen);
    if (found) return found;
  }
  return undefined;
}

function entryCount({ members }: StructType): IntegerType {
  return new IntegerType(members.filter((member) => !member.optional).length, members.length);
}

class Comparison {
  constructor(
    /** What a message calls the expected type: the alias or optional that it was found inside. */
    private readonly shown: Type,
    private readonly actual: KnownType,
    private readonly path: Path,
  ) {}

  against(subject: Type): Mismatch[] {
    const expected = known(subject);
    switch (expected.kind) {
      case 'TypeAlias':
        return this.showing(expected).against(normalize(expected.target));
      case 'Optional':
        if (this.actual === UNDEF || !expected.type) return [];
        return (this.shown instanceof TypeAlias ? this : this.showing(expected)).against(expected.type);
      case 'Enum':
      case 'Pattern':
        // Puppet reports these without checking, which shows beside a real fault in a tuple.
        return [wrongType(this.path, this.shown, this.actual, 'pattern')];
      case 'Variant':
        return this.variant(expected);
      case 'Array':
        return this.array(expected);
      case 'Hash':
        return this.hash(expected);
      case 'Struct':
        return this.struct(expected);
      case 'Tuple':
        return this.tuple(expected, 'size');
      case 'Callable':
        return this.callable(expected);
      default:
        return isAssignable(expected, this.actual) ? [] : this.wrong();
    }
  }

  private showing(shown: Type): Comparison {
    return new Comparison(shown, this.actual, this.path);
  }

  private wrong(actual: Type = this.actual): Mismatch[] {
    return [wrongType(this.path, this.shown, actual)];
  }

  private wrongSize(expected: IntegerType | undefined, actual = ANY_SIZE): Mismatch[] | undefined {
    return !expected || expected.covers(actual) ? undefined : [{ path: this.path, kind: 'size', expected, actual }];
  }

  private inside(text: string, expected: Type, actual: Type): Mismatch[] {
    return isAssignable(expected, actual) ? [] : compareTypes(expected, actual, [...this.path, { text }]);
  }

  private variant({ types }: VariantType): Mismatch[] {
    const branches: Mismatch[][] = [];
    for (const type of this.shown instanceof OptionalType ? [UNDEF, ...types] : types) {
      const step = { text: `variant ${branches.length}`, isBranch: true };
      const found = compareTypes(type, this.actual, [...this.path, step]);
      if (found.length === 0) return found;
      branches.push(found);
    }
    const merged = mergeBranches(branches, this.path.length, ['size', 'count']);
    return this.shown instanceof TypeAlias && merged.length === 1 ? this.wrong() : merged;
  }

  private array({ element, size }: ArrayType): Mismatch[] {
    const actual = this.actual;
    if (actual.kind === 'Array') return this.wrongSize(size, actual.size) ?? this.wrong(new ArrayType(actual.element));
    if (actual.kind !== 'Tuple') return this.wrong();
    return (
      this.wrongSize(size, actual.size ?? exactly(actual.types.length)) ??
      actual.types.flatMap((type, index) => this.inside(`index ${index}`, element, type))
    );
  }

  private wholeHash(size: IntegerType | undefined): Mismatch[] {
    const actual = this.actual;
    if (actual.kind !== 'Hash') return this.wrong();
    return this.wrongSize(size, actual.size) ?? this.wrong(new HashType(actual.keyType, actual.valueType));
  }

  private hash({ keyType, valueType, size }: HashType): Mismatch[] {
    const actual = this.actual;
    if (actual.kind !== 'Struct') return this.wholeHash(size);
    return (
      this.wrongSize(size, entryCount(actual)) ??
      actual.members.flatMap((member) => [
        ...this.inside(`key of entry '${member.name}'`, keyType, keyTypeOf(member)),
        ...this.inside(`entry '${member.name}'`, valueType, member.type),
      ])
    );
  }

  private struct(expected: StructType): Mismatch[] {
    if (this.actual.kind !== 'Struct') return this.wholeHash(entryCount(expected));
    const unmatched = this.actual.membersByName();
    const found = expected.members.flatMap((member) => {
      const given = unmatched.get(member.name);
      if (!given) return member.optional ? [] : [remark(this.path, `expects a value for key '${member.name}'`)];
      unmatched.delete(member.name);
      return [
        ...this.inside(`key of entry '${member.name}'`, keyTypeOf(member), keyTypeOf(given)),
        ...this.inside(`entry '${member.name}'`, member.type, given.type),
      ];
    });
    return [...found, ...Array.from(unmatched.keys(), (name) => remark(this.path, `unrecognized key '${name}'`))];
  }

  private tuple(expected: TupleType, kind: 'size' | 'count'): Mismatch[] {
    const { actual, path } = this;
    if (actual.kind !== 'Tuple' && actual.kind !== 'Array') return this.wrong();
    if (expected.equals(actual) || (expected.types.length === 0 && actual.kind === 'Array')) return [];
    const size = actual.kind === 'Tuple' ? actual.range : (actual.size ?? ANY_SIZE);
    if (!expected.range.covers(size)) return [{ path, kind, expected: expected.range, actual: size }];
    const given = actual.kind === 'Tuple' ? actual.types : expected.types.map(() => actual.element);
    return given.flatMap((type, index) => {
      const text = `index ${Math.min(index, expected.types.length - 1)}`;
      return compareTypes(expected.typeAt(index), type, [...path, { text }]);
    });
  }

  private callable({ parameters, block = UNDEF, returns = ANY }: CallableType): Mismatch[] {
    const { actual, path } = this;
    if (actual.kind !== 'Callable') return this.wrong();
    if (!parameters && returns === ANY) return [];
    if (parameters) {
      if (!actual.parameters) return this.wrong();
      const found = new Comparison(parameters, actual.parameters, path).tuple(parameters, 'count');
      if (found.length > 0) return found;
    }
    const { block: givenBlock = UNDEF, returns: givenReturn = ANY } = actual;
    if (!isAssignable(returns, givenReturn)) return [wrongType([...path, { text: 'return' }], returns, givenReturn)];
    return isAssignable(givenBlock, block) ? [] : [wrongType([...path, { text: 'block' }], block, givenBlock)];
  }
}
