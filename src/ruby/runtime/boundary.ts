import { asPupcError, PupcError } from '../../base/errors.js';
import { RException, RSymbol } from '../object/objects.js';
import { methodHint } from './missing.js';
import { toS } from './protocols.js';
import type { VM } from './vm.js';

const MOST_NOTES = 6;

/** An exception that nothing rescued, with its message, its class and the place where it was raised. */
export function toPupcError(vm: VM, exception: RException): PupcError {
  const message = toS(vm, vm.send(exception, 'message'));
  if (exception.original?.message === message) return exception.original;
  const [first, ...rest] = exception.trace ?? [];
  const name = exception.details?.get('name');
  const receiver = exception.details?.get('receiver');
  const isMisspelt = name instanceof RSymbol && receiver != null && exception.details?.get('undefined') === true;
  return new PupcError(message, {
    rubyClass: vm.className(exception),
    span: first?.span,
    hint: isMisspelt ? methodHint(vm, receiver, name.name) : undefined,
    notes: rest.slice(0, MOST_NOTES).map(({ span, label }) => ({ message: `called from ${label}`, span })),
  });
}

/** Runs code that calls Ruby, and turns an exception into a PupcError. Jumps pass through to the Ruby code beyond. */
export function protect<T>(vm: VM, body: () => T): T {
  try {
    return body();
  } catch (thrown) {
    if (thrown instanceof RException) throw toPupcError(vm, thrown);
    throw thrown instanceof Error ? asPupcError(thrown) : thrown;
  }
}
