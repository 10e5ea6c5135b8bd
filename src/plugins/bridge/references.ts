import { RHash, RObject, type VM } from '../../ruby/index.js';
import { ClassType, ResourceType } from '../../types/index.js';
import { capitalizeName } from '../../values/reference.js';
import type { Value } from '../../values/value.js';

/** A `Puppet::Resource` outside any catalog, which is how 3.x functions see `File['/a']`. */
export class ResourceReference extends RObject {
  readonly type: string;
  readonly title: string;
  readonly parameters = new RHash();

  constructor(vm: VM, type: string, title: string) {
    super(vm.classNamed('Puppet::Resource'));
    this.type = type === '' || type.toLowerCase() === 'component' ? 'Class' : capitalizeName(type);
    this.title = this.type === 'Class' ? capitalizeName(title) || 'main' : title;
  }
}

/** Undefined for a value that is no reference. */
export function referenceToRuby(vm: VM, value: Value): ResourceReference | undefined {
  const unrooted = (name = ''): string => name.replace(/^::/, '');
  if (value instanceof ClassType) return new ResourceReference(vm, 'Class', unrooted(value.className));
  if (!(value instanceof ResourceType)) return undefined;
  return new ResourceReference(vm, unrooted(value.resourceType), value.title ?? '');
}
