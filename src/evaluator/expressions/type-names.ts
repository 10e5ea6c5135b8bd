import type { Remembered } from '../../base/file-store.js';
import { Trace } from '../../base/trace.js';
import type { Expression, TypeName } from '../../syntax/index.js';
import { TypeReference, typeFromReference } from '../../types/index.js';
import { Type } from '../../values/rich.js';
import { type Code, failure, located } from '../code.js';
import { hintForType } from '../loading/hints.js';

export function compileTypeName(node: TypeName): Code {
  return keepingType(
    located(node, ({ run }) => {
      const type = typeFromReference(node.value, run.types);
      if (!(type instanceof TypeReference)) return type;
      throw failure(`Resource type not found: ${type.text}`, node, hintForType(run, node.value));
    }),
  );
}

/** For an expression that depends on nothing but the meaning of type names. */
export function keepingType(code: Code): Code {
  let epoch = -1;
  let kept: Remembered<Type> | undefined;
  return (scope) => {
    const { types, host } = scope.run;
    if (kept && epoch === types.epoch && host.files.reuse(kept.trace)) return kept.value;
    const trace = new Trace();
    const value = host.files.track(trace, () => code(scope));
    if (value instanceof Type) {
      epoch = types.epoch;
      kept = { value, trace };
    }
    return value;
  };
}

/** True for literals and for types that are written with literals only. */
export function isConstant(node: Expression): boolean {
  switch (node.kind) {
    case 'string':
    case 'integer':
    case 'float':
    case 'boolean':
    case 'undef':
    case 'default':
    case 'regex':
    case 'name':
    case 'typeName':
      return true;
    case 'negate':
      return node.operand.kind === 'integer' || node.operand.kind === 'float';
    case 'array':
      return node.items.every(isConstant);
    case 'hash':
      return node.entries.every(({ key, value }) => isConstant(key) && isConstant(value));
    case 'access':
      return node.target.kind === 'typeName' && node.keys.every(isConstant);
    default:
      return false;
  }
}
