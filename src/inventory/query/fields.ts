import { spellingHint } from '../../base/spelling.js';
import type { Value } from '../../values/value.js';
import type { Column, Entity } from './entity.js';
import { queryError, quotedList } from './errors.js';

/** A key, an array's index, or with `match("...")` a regex over keys. */
export type Step = string | number | { readonly pattern: string };

/** A column, or with steps a place inside one, such as `facts.os.family`. */
export interface Field {
  readonly name: string;
  readonly column: Column<unknown>;
  readonly steps: readonly Step[];
}

const STEP = /\.(?:match\("(.*?[^\\])"\)|"(.*?[^\\])"|([^.]+))(?=\.|$)/sy;

/** Undefined where the entity has no such field. */
function findField(entity: Entity, name: Value): Field | undefined {
  if (typeof name !== 'string') return undefined;
  const [head] = name.split('.', 1);
  const column = entity.columns.get(head);
  if (!column || (head !== name && column.type !== 'document')) return undefined;
  const steps: Step[] = [];
  for (STEP.lastIndex = head.length; STEP.lastIndex < name.length; ) {
    const match = STEP.exec(name);
    if (!match) return undefined;
    const key = match[2] ?? match[3];
    const indexed = key && /^(.+)\[(\d+)\]$/s.exec(key);
    if (indexed) steps.push(indexed[1], Number(indexed[2]));
    else steps.push(key ?? { pattern: match[1] });
  }
  return { name, column, steps };
}

function queryableNames(entity: Entity): string[] {
  const names = [...entity.columns].filter(([, { type }]) => type !== 'children').map(([name]) => name);
  return names.includes('tags') ? [...names, 'tag'] : names;
}

export function queryableField(entity: Entity, name: Value, clause: Value[]): Field {
  const field = findField(entity, name === 'tag' ? 'tags' : name);
  if (field && field.column.type !== 'children') return field;
  const known = queryableNames(entity).sort();
  const isFact = /^(?:facts|trusted)\./.test(String(name));
  const hint = isFact ? `Write: certname in inventory[certname] { ${name} = ... }` : spellingHint(String(name), known);
  const message = `'${name}' is not a queryable object for ${entity.name}. Known queryable objects are ${quotedList(known)}`;
  throw queryError(clause, message, hint);
}

export function extractableField(entity: Entity, name: Value, clause: Value[]): Field & { steps: readonly string[] } {
  const field = findField(entity, name);
  if (!field) {
    const known = [...entity.columns.keys()];
    const message = `Can't extract unknown '${entity.name}' field '${name}'. Acceptable fields are ${quotedList(known)}`;
    throw queryError(clause, message, spellingHint(String(name), known));
  }
  const steps = field.steps.filter((step) => typeof step === 'string');
  if (steps.length === field.steps.length) return { ...field, steps };
  throw queryError(clause, `Can't extract '${name}': PuppetDB takes no index or match() in a projection`);
}
