import type { Span } from '../../base/source.js';
import type { CallContext, PuppetFunction } from '../../calls/context.js';
import type { BackendFunction, HieraHost } from '../../hiera/index.js';
import type { TypeContext } from '../../types/index.js';
import type { Value } from '../../values/value.js';
import { reusingBackend } from '../reuse/calls.js';
import type { Scope } from '../scope.js';
import { findVariable, whyUndefined } from '../variables.js';
import { CallSite } from './call-site.js';

export class ScopeForHiera implements HieraHost {
  constructor(
    private readonly scope: Scope,
    private readonly span: Span | undefined,
  ) {}

  get types(): TypeContext {
    return new CallSite(this.scope, this.span);
  }

  findVariable(name: string): Value | undefined {
    return findVariable(this.scope, name);
  }

  whyUndefined(name: string): string {
    return whyUndefined(this.scope, name);
  }

  callingClass(): string | undefined {
    let scope: Scope | undefined = this.scope;
    while (scope && scope.resource.type !== 'Class') scope = scope.parent;
    return scope?.origin.name;
  }

  findBackend(name: string): BackendFunction | undefined {
    const context = new CallSite(this.scope, this.span);
    const found = context.findFunction(name);
    return found && new Backend(found, context, this.scope);
  }
}

class Backend implements BackendFunction {
  constructor(
    private readonly found: PuppetFunction,
    private readonly context: CallContext,
    private readonly scope: Scope,
  ) {}

  get returnTypes(): PuppetFunction['returnTypes'] {
    return this.found.returnTypes;
  }

  call(args: Value[]): Value | undefined {
    const { found, context, scope } = this;
    if (!found.callAsBackend) return found.call(context, args, undefined);
    const { reuse } = scope.run;
    if (!reuse) return found.callAsBackend(context, args);
    return reusingBackend(reuse.units, found, args, scope, context.span, () => found.callAsBackend?.(context, args));
  }
}
