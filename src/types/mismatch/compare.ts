// Finds the innermost places at which a value's type departs from the one wanted.
import type { Type } from '../../values/rich.js';
import { isAssignable } from '../algebra/assignable.js';
import { innerTypes } from '../algebra/elements.js';
import { normalize } from '../algebra/normalize.js';
import { TypeAlias, TypeReference } from '../model/alias.js';
import type { CallableType } from '../model/callable.js';
import { ArrayType, HashType } from '../model/collections.js';
import { type KnownType, known } from '../model/known.js';
import { ANY, UNDEF } from '../model/simple.js';
import { OptionalType } from '../model/wrappers.js';
import { type Counted, commonFault, type Fault, inside, outOfRange, remark, whileTrying, wrongType } from './faults.js';
import { type Container, entryCount, isContainer, isList, partsOf } from './parts.js';

export function faultsOf(wanted: Type, given: Type): Fault[] {
  const unresolved = firstUnresolved(wanted);
  if (unresolved) return remark(`references an unresolved type '${unresolved.text}'`);
  const got = known(given);
  const { core, face, takesUndef } = unwrap(wanted);
  if (core === undefined || (takesUndef && got === UNDEF)) return [];
  if (core.kind === 'Variant') return faultsOfChoices(core.types, face, got);
  if (core.kind === 'Enum' || core.kind === 'Pattern') return wrongType(face, got, true);
  if (core.kind === 'Callable') return (got.kind === 'Callable' && faultsOfCallable(core, got)) || wrongType(face, got);
  if (!isContainer(core)) return isAssignable(core, got) ? [] : wrongType(face, got);
  if (!isContainer(got) || isList(core) !== isList(got)) return wrongType(face, got);
  return faultsOfContents(core, got, 'entries') ?? wrongType(face, withoutSize(got));
}

/** None where the type is assignable. `faultsOf` can find fault even there, as Puppet does. */
export function faultsUnlessAssignable(wanted: Type, got: Type): Fault[] {
  return isAssignable(wanted, got) ? [] : faultsOf(wanted, got);
}

function firstUnresolved(root: Type): TypeReference | undefined {
  const seen = new Set<Type>();
  for (const pending = [root]; pending.length > 0; ) {
    const type = pending.pop() as Type;
    if (type instanceof TypeReference) return type;
    if (!seen.has(type)) pending.push(...innerTypes(type).reverse());
    seen.add(type);
  }
  return undefined;
}

interface Unwrapped {
  /** What is inside the aliases and optionals. Undefined for a bare `Optional`. */
  readonly core: KnownType | undefined;
  /** What a message calls it: the innermost alias, or else the optional. */
  readonly face: Type;
  readonly takesUndef: boolean;
}

function unwrap(type: Type): Unwrapped {
  const wrappers = new Set<Type>();
  let core: Type | undefined = normalize(type);
  while (core instanceof TypeAlias || core instanceof OptionalType) {
    // An alias that is only an optional of itself holds nothing but undef.
    if (wrappers.has(core)) core = UNDEF;
    else {
      wrappers.add(core);
      core = core instanceof TypeAlias ? normalize(core.target) : core.type;
    }
  }
  const outer = [...wrappers];
  return {
    core: core && known(core),
    face: outer.findLast((wrapper) => wrapper instanceof TypeAlias) ?? outer.at(-1) ?? type,
    takesUndef: outer.some((wrapper) => wrapper instanceof OptionalType),
  };
}

function faultsOfChoices(members: readonly Type[], face: Type, got: Type): Fault[] {
  const choices = face instanceof OptionalType ? [UNDEF, ...members] : members;
  const failures = choices.map((choice) => faultsOf(choice, got));
  if (failures.some((faults) => faults.length === 0)) return [];
  const common = commonFault(failures, 'variants');
  if (common) return face instanceof TypeAlias ? wrongType(face, got) : [common];
  return failures.flatMap((faults, index) => whileTrying(`variant ${index}`, faults));
}

/** A wrong size hides all else. Undefined where no one part can be blamed. */
function faultsOfContents(wanted: Container, got: Container, counted: Counted): Fault[] | undefined {
  const isTuple = wanted.kind === 'Tuple';
  if (isTuple && (wanted.equals(got) || (wanted.types.length === 0 && got.kind === 'Array'))) return [];
  const goesByKeys = wanted.kind === 'Struct' && got.kind === 'Struct';
  const ofSize = goesByKeys ? [] : outOfRange(entryCount(wanted), entryCount(got, wanted), counted);
  if (ofSize.length > 0) return ofSize;
  // Beside a real fault in a tuple, Puppet also blames each string that it was given for an enum or a pattern.
  const judge = isTuple ? faultsOf : faultsUnlessAssignable;
  return partsOf(wanted, got)?.flatMap((part) => {
    if ('label' in part) return inside(part.label, judge(part.wanted, part.got));
    return remark(
      'missingKey' in part ? `expects a value for key '${part.missingKey}'` : `unrecognized key '${part.strayKey}'`,
    );
  });
}

function withoutSize(type: Container): Type {
  if (type.kind === 'Array') return new ArrayType(type.element);
  return type.kind === 'Hash' ? new HashType(type.keyType, type.valueType) : type;
}

/** Those of the first aspect that has any. Undefined where the given type does not say what it takes. */
function faultsOfCallable(wanted: CallableType, got: CallableType): Fault[] | undefined {
  if (!wanted.parameters && !wanted.returns) return [];
  const ofParameters = wanted.parameters
    ? got.parameters && faultsOfContents(wanted.parameters, got.parameters, 'arguments')
    : [];
  if (ofParameters?.length !== 0) return ofParameters;
  const [wantedResult, result] = [wanted.returns ?? ANY, got.returns ?? ANY];
  const [passedBlock, takenBlock] = [wanted.block ?? UNDEF, got.block ?? UNDEF];
  if (!isAssignable(wantedResult, result)) return inside('return', wrongType(wantedResult, result));
  return isAssignable(takenBlock, passedBlock) ? [] : inside('block', wrongType(passedBlock, takenBlock));
}
