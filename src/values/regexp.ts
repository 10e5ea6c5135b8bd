import { compileRegex, type RubyRegex } from '../text/regex.js';
import { Rich } from './value.js';

export class Regexp extends Rich {
  constructor(readonly regex: RubyRegex) {
    super();
  }

  static of(source: string, flags = ''): Regexp {
    return new Regexp(compileRegex(source, flags));
  }

  get typeName(): string {
    return 'Regexp';
  }

  /** The source with its flags as a group around it: what Puppet's types and rich data hold. */
  get pattern(): string {
    const { source, flags } = this.regex;
    if (flags === '') return source;
    const on = [...'imx'].filter((flag) => flags.includes(flag)).join('');
    const off = [...'imx'].filter((flag) => !flags.includes(flag)).join('');
    return `(?${on}${off && `-${off}`}:${source})`;
  }

  /** Between slashes, as interpolation and type names show it. */
  get delimited(): string {
    return this.regex.flags === '' ? this.regex.inspect() : `/${this.regex}/`;
  }

  override key(): string {
    return `${this.regex.flags}/${this.regex.source}`;
  }

  /** Ruby's `(?-mix:source)`. Interpolation gives `delimited` instead. */
  toString(): string {
    return this.regex.toString();
  }

  override inspect(): string {
    return this.regex.inspect();
  }
}
