import { argumentError } from '../../base/errors.js';
import type { CallContext, CompileContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import { unaliased } from '../../types/index.js';
import { objectFromHash } from '../../types/objects/instance.js';
import type { ObjectType } from '../../types/objects/object-type.js';
import { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';

/** Kept by compile, because an annotated type outlives the compile that annotated it. */
const annotationsByCompile = new WeakMap<CompileContext, Map<Value, Hash>>();

function annotationsOf(subject: Value, { compile }: CallContext): Hash {
  const all = annotationsByCompile.get(compile) ?? new Map<Value, Hash>();
  const own = all.get(subject) ?? new Hash();
  annotationsByCompile.set(compile, all.set(subject, own));
  return own;
}

/** What the definition of an Object type says under `annotations`. */
function declared(type: Type, subject: Value): Value | undefined {
  const target = subject instanceof Type ? unaliased(subject) : undefined;
  return target?.kind === 'Object' ? target.annotations?.get(type) : undefined;
}

function attach(type: Type, subject: Value, attributes: Value, context: CallContext): Value {
  if (!(attributes instanceof Hash)) throw argumentError(`The attributes of a ${type} must be a Hash`);
  const annotation = objectFromHash(unaliased(type) as ObjectType, attributes);
  annotationsOf(subject, context).set(type, annotation);
  return annotation;
}

function findOrAttach(type: Type, subject: Value, context: CallContext, supply: () => Value | undefined): Value {
  const existing = annotationsOf(subject, context).get(type);
  if (existing !== undefined) return existing;
  const attributes = declared(type, subject) ?? supply() ?? null;
  return attributes === null ? null : attach(type, subject, attributes, context);
}

function replace([type, subject, attributes]: [Type, Value, Hash | 'clear'], context: CallContext): Value {
  if (declared(type, subject) !== undefined) {
    const [name, owner] = [type, subject as Type].map((each) => (unaliased(each) as ObjectType).name);
    throw argumentError(
      `attempt to ${attributes === 'clear' ? 'clear' : 'redefine'} ${name} annotation declared on ${owner}`,
    );
  }
  if (attributes !== 'clear') return attach(type, subject, attributes, context);
  const annotations = annotationsOf(subject, context);
  const removed = annotations.get(type) ?? null;
  annotations.delete(type);
  return removed;
}

export const ANNOTATION_FUNCTIONS: Builtin[] = [
  builtin(
    'annotate',
    'Reads, sets or clears an annotation on a value.',
    overload<[Type, Value]>(
      'Type[Annotation] $type, Any $value, Callable[0, 0] &$block?',
      ([type, subject], context, block) => findOrAttach(type, subject, context, () => block?.call([])),
    ),
    overload(
      'Type[Annotation] $type, Any $value, Variant[Enum[clear],Hash[Pcore::MemberName,Any]] $annotation_hash',
      replace,
    ),
    overload<[Type, Value, Hash]>(
      'Type[Pcore] $type, Any $value, Hash[Type[Annotation], Hash[Pcore::MemberName,Any]] $annotations',
      ([, subject, annotations], context) => {
        for (const [type, attributes] of annotations) findOrAttach(type as Type, subject, context, () => attributes);
        return subject;
      },
    ),
  ),
];
