import type { ResourceReference } from '../../values/reference.js';
import { DataType } from './data-type.js';

/** `Resource`, `File` or `File['/a']`. */
export class ResourceType extends DataType {
  readonly kind = 'Resource';
  /** What it becomes as a parameter, once it has been one. */
  reference: ResourceReference | undefined = undefined;

  constructor(
    /** In the case that it was given. */
    readonly resourceType?: string,
    readonly title?: string,
  ) {
    super();
  }

  isInstance(): boolean {
    return false;
  }
}

/** `Class` or `Class['a']`. */
export class ClassType extends DataType {
  readonly kind = 'Class';
  reference: ResourceReference | undefined = undefined;

  constructor(readonly className?: string) {
    super();
  }

  isInstance(): boolean {
    return false;
  }
}
