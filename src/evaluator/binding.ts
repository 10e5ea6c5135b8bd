import { type NameMap, type Shape, shapeOf } from '../base/name-map.js';
import { METAPARAMETERS } from '../resources/core-schemas.js';
import type { Value } from '../values/value.js';

/** Where the parameters of a class or define go among its variables. It holds for all calls with the same names. */
export class Binding {
  /** The variable of each declared parameter. */
  readonly slots: readonly number[];
  /** False where a name is given that the definition does not have. */
  readonly namesFit: boolean;
  private readonly shape: Shape;
  private readonly blank: undefined[];
  /** The variables that are already set, and that no parameter replaces. */
  private readonly kept: readonly number[];
  /** The variable of each given parameter, or -1. */
  private readonly targets: readonly number[];

  constructor(
    /** The variables that are set before the parameters. */
    readonly before: Shape,
    declared: readonly string[],
    given: readonly string[],
  ) {
    const isVariable = (name: string): boolean => name !== 'name' && name !== 'title';
    const shape = shapeOf([...declared, ...given.filter(isVariable)], before);
    const known = new Set(declared);
    this.shape = shape;
    this.slots = declared.map((name) => shape.slotOf(name));
    this.targets = given.map((name) => (isVariable(name) ? shape.slotOf(name) : -1));
    this.namesFit = given.every((name) => known.has(name) || name === 'name' || METAPARAMETERS.has(name));
    this.blank = [];
    for (let slot = 0; slot < shape.size; slot++) this.blank.push(undefined);
    this.kept = before.names.slice(0, before.size).flatMap((name, slot) => (known.has(name) ? [] : slot));
  }

  /** A parameter that is not given becomes known and has no value, so that a default cannot see past it. */
  bind(variables: NameMap<Value | undefined>, given: readonly Value[]): void {
    const { kept, targets } = this;
    const values: (Value | undefined)[] = this.blank.slice();
    for (let i = 0; i < kept.length; i++) values[kept[i]] = variables.values[kept[i]];
    for (let i = 0; i < targets.length; i++) if (targets[i] >= 0) values[targets[i]] = given[i];
    variables.shape = this.shape;
    variables.values = values;
  }
}
