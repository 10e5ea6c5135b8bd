import { DataType } from './data-type.js';

/** `apache::vhost` as `Apache::Vhost`. A name that starts with a capital is left alone. */
export function capitalizeSegments(name: string): string {
  if (/^[A-Z]/.test(name)) return name;
  return name
    .split('::')
    .map((segment) => segment.charAt(0).toUpperCase() + segment.slice(1).toLowerCase())
    .join('::');
}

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
