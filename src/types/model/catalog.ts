import { DataType } from './data-type.js';

/** `Resource`, `File` or `File['/a']`. */
export class ResourceType extends DataType {
  readonly kind = 'Resource';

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

  constructor(readonly className?: string) {
    super();
  }

  isInstance(): boolean {
    return false;
  }
}
