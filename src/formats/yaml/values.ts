// What YAML can hold and Puppet has no value for.
import { strftime, type ZonedTime } from '../../text/strftime.js';
import { Rich, type Value } from '../../values/value.js';

/** A Ruby `Date` or `Time`. */
export class YamlTime extends Rich {
  constructor(
    readonly rubyClass: 'Date' | 'Time',
    readonly time: ZonedTime,
  ) {
    super();
  }

  get typeName(): string {
    return this.rubyClass;
  }

  override key(): string {
    return `${this.time.seconds}.${this.time.nanoseconds}`;
  }

  toString(): string {
    const zone = this.time.zone === 'UTC' ? 'UTC' : '%z';
    return strftime(this.rubyClass === 'Date' ? '%F' : `%F %T ${zone}`, this.time);
  }
}

/** A Ruby object, as its tag (such as `!ruby/object:Foo`) and its text, items or fields. */
export class TaggedYaml extends Rich {
  constructor(
    readonly tag: string,
    readonly content: Value,
  ) {
    super();
  }

  get typeName(): string {
    return 'Object';
  }

  toString(): string {
    return this.tag;
  }
}
