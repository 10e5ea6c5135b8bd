import { unsupported } from '../base/errors.js';
import type { Span } from '../base/source.js';
import type { Value } from '../values/value.js';
import type { HieraHost, LookupSetup } from './host.js';

/** The lookups of one compile. */
export class Lookups {
  constructor(readonly setup: LookupSetup) {}

  /** Undefined where no level has the key. An undef that is found (null) does not replace a default expression. */
  classParameter(className: string, parameter: string, scope: HieraHost): Value | undefined {
    return this.find(`${className}::${parameter}`, scope);
  }

  find(key: string, _scope: HieraHost): Value | undefined {
    throw unsupported(`Cannot look up ${key}`);
  }

  /** Where a key is written in the data file that supplies it. It looks the key up again, so call it only on failure. */
  originOf(_key: string, _scope: HieraHost): Span | undefined {
    return undefined;
  }
}
