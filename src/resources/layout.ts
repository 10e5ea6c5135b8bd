import type { Shape } from '../base/name-map.js';
import { ParameterNames } from '../catalog/parameter-table.js';
import { METAPARAMETERS, RELATIONSHIP_PARAMETERS } from './core-schemas.js';

/** What a class or define hands down to the resources in it. */
export const INHERITED_PARAMETERS = [...METAPARAMETERS].filter((name) => !RELATIONSHIP_PARAMETERS.has(name));

/** What follows from the names of a resource's parameters, worked out once for all that have the same names. */
export class Layout {
  /** Each is a slot, or -1. */
  readonly tag: number;
  readonly alias: number;
  readonly stage: number;
  readonly name: number;
  readonly relationships: number[] = [];
  readonly handsDown: boolean = false;
  /** The attributes of the last type that was found to accept every name. */
  acceptedBy: ReadonlySet<string> | undefined = undefined;
  private published: ParameterNames | null | undefined = undefined;

  constructor(private readonly shape: Shape) {
    this.tag = shape.slotOf('tag');
    this.alias = shape.slotOf('alias');
    this.stage = shape.slotOf('stage');
    this.name = shape.slotOf('name');
    for (let slot = 0; slot < shape.size; slot++) {
      if (RELATIONSHIP_PARAMETERS.has(shape.names[slot])) this.relationships.push(slot);
      else if (METAPARAMETERS.has(shape.names[slot])) this.handsDown = true;
    }
  }

  /** Null where a catalog spells one of them otherwise. */
  get publishedNames(): ParameterNames | null {
    if (this.published === undefined) {
      const { names, size } = this.shape;
      const own = names.slice(0, size);
      this.published = own.every((name) => name === name.toLowerCase()) ? new ParameterNames(own) : null;
    }
    return this.published;
  }
}

export function layoutOf(shape: Shape): Layout {
  shape.layout ??= new Layout(shape);
  return shape.layout as Layout;
}
