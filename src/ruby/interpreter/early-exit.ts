// A thrown exception costs microseconds in each frame that it passes. Where nothing but statements stands between
// a native method and the embedder, the frames can simply return instead.
import type { Span } from '../../base/source.js';
import type { Frame } from '../runtime/frame.js';
import type { VM } from '../runtime/vm.js';
import type { CallSite } from './call-site.js';
import { RETURN } from './routine.js';

const statementCalls = new WeakMap<Span, CallSite>();

/** For a call in a method, after which the code looks at `Frame.jump` before it does anything else. */
export function noteStatementCall(site: CallSite): void {
  statementCalls.set(site.span, site);
}

/**
 * Makes every frame above `base` return as soon as the native method `name` does.
 * False, with nothing changed, where that takes an exception.
 */
export function returnEarly(vm: VM, name: string, base: Frame): boolean {
  let callee: Frame | undefined;
  for (let frame: Frame | undefined = vm.frame; frame !== base; frame = frame.caller) {
    const method = frame?.at && statementCalls.get(frame.at)?.method;
    if (!frame || !method || (callee ? method !== callee.method : method.name !== name || method.body.span))
      return false;
    callee = frame;
  }
  for (let frame = vm.frame; frame !== base; frame = frame.caller as Frame) frame.jump = RETURN;
  return callee !== undefined;
}
