// Each call has a scope object of its own, which knows the call's place and local variables.
// Puppet has one for a whole class, define or node, so those of one body share their identity and instance variables.

import { entryOf } from '../../base/tables.js';
import type { CallContext } from '../../calls/context.js';
import { MANY, type Methods, type RClass, RObject, type VM } from '../../ruby/index.js';
import { runtimeOf } from '../runtime.js';
import { ReaderHandle } from './reader-handle.js';

export const SCOPE = 'Puppet::Parser::Scope';

const VARIABLES = ['@compiler', '@resource', '@source', '@parent', '@defaults'];

class Identity extends RObject {
  /** The one object for the scope, where a spec holds it and may mock it. */
  lasting: RObject | undefined = undefined;
  /** It holds the methods that Ruby code has given this one scope. */
  singleton: RClass | undefined = undefined;
}

const newIdentities = (): Map<object, Identity> => new Map();

class ScopeHandle extends ReaderHandle<CallContext> {
  readonly identity: Identity;

  constructor(vm: VM, context: CallContext) {
    super(vm, SCOPE, context, VARIABLES);
    this.identity = entryOf(runtimeOf(vm).compileState(newIdentities), context.scope.owner, () => new Identity());
    this.identity.ivars ??= new Map();
    this.ivars = this.identity.ivars;
    if (this.identity.singleton) this.klass = this.identity.singleton;
  }
}

export function scopeObject(vm: VM, context: CallContext): RObject {
  const scope = new ScopeHandle(vm, context);
  return scope.identity.lasting ?? scope;
}

export function lastingScopeObject(vm: VM, context: CallContext): RObject {
  const scope = new ScopeHandle(vm, context);
  scope.identity.lasting = scope;
  return scope;
}

/** Lets the later objects for the same scope have the methods of this one. */
export function keepOwnMethods(vm: VM, scope: RObject): void {
  if (scope instanceof ScopeHandle) scope.identity.singleton = vm.singletonClass(scope);
}

export const SCOPE_IDENTITY: Methods<ScopeHandle> = {
  extend: [
    1,
    MANY,
    (vm, self, modules) => {
      keepOwnMethods(vm, self);
      return vm.classes.object.findMethod('extend')?.call(vm, self, modules) ?? self;
    },
  ],
  '== eql? equal?': [1, 1, (_vm, self, [other]) => other instanceof ScopeHandle && other.identity === self.identity],
  'hash object_id __id__': [0, 0, (vm, self) => vm.objectId(self.identity)],
};
