import { BoundedCache } from '../base/bounded-cache.js';
import { PupcError } from '../base/errors.js';
import { Rich, type Value } from './value.js';

/** What `File['/a']` turns into once it is a resource's parameter. Unlike the type, it prints as `File[/a]`. */
export class ResourceReference extends Rich {
  /** Capitalised, as is the title of a class. */
  readonly type: string;
  readonly title: string;
  readonly rubyClass = 'Puppet::Resource';

  private printed: string | undefined;

  /** `printed` says that the type and the title are those of another reference. */
  constructor(type: string, title: string, printed?: string) {
    super();
    this.printed = printed;
    this.type = printed ? type : typeNamed(type);
    this.title = printed || this.type !== 'Class' ? title : title === '' ? 'main' : capitalizeName(title);
  }

  /** Reads `Type[title]`. */
  static parse(text: string): ResourceReference | undefined {
    const parts = /^([^[\]]+)\[(.+)\]$/s.exec(text);
    return parts ? new ResourceReference(parts[1], parts[2]) : undefined;
  }

  /** Ruby's set operations tell equal references apart, so each use needs its own. */
  copy(): ResourceReference {
    return new ResourceReference(this.type, this.title, this.toString());
  }

  get typeName(): string {
    return 'Resource';
  }

  /** Puppet takes whatever has a title for another resource, and so fails on a resource's type. */
  override equals(other: Value): boolean {
    if (!(other instanceof Rich) || other instanceof ResourceReference || !('title' in other))
      return super.equals(other);
    if (/^Class\b/.test(other.toString())) return false;
    throw new PupcError(`undefined method \`type' for ${other}`, {
      rubyClass: 'NoMethodError',
      hint: 'Puppet cannot compare a reference that came through a parameter with one that is written out.',
    });
  }

  override key(): string {
    return this.toString();
  }

  toString(): string {
    this.printed ??= `${this.type}[${this.title}]`;
    return this.printed;
  }
}

function typeNamed(written: string): string {
  const isClass = written === '' || (written.length === 9 && written.toLowerCase() === 'component');
  return isClass ? 'Class' : capitalizeName(written);
}

/** `apache::vhost` to `Apache::Vhost`. Puppet leaves alone a name that starts with a capital. */
export function capitalizeName(name: string): string {
  const first = name.charCodeAt(0);
  if (first >= 65 && first <= 90) return name;
  return capitalized.get(name) ?? capitalized.set(name, capitalizeEach(name));
}

// Every reference and every class goes through here, and a site has few names.
const capitalized = new BoundedCache<string, string>(20_000);

function capitalizeEach(name: string): string {
  return name
    .split('::')
    .map((segment) => segment.charAt(0).toUpperCase() + segment.slice(1).toLowerCase())
    .join('::');
}
