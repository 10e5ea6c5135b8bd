// A compile's errors as the exceptions that a spec would rescue.
import type { PupcError } from '../../base/errors.js';
import { describePlace } from '../../base/source.js';
import { isFromEvaluator, puppetMessage } from '../../compiler/puppet-message.js';
import { exceptionsBehind } from '../../plugins/runtime.js';
import { RClass, type RException, type VM } from '../../ruby/index.js';

function exception(vm: VM, error: PupcError, className: string, message: string): RException | PupcError {
  if (error.isFatal) return error;
  // Puppet rewords only a StandardError, so a mock's complaint comes through as it is.
  const behind = exceptionsBehind.get(error);
  if (behind && !vm.isA(behind, 'StandardError')) return behind;
  const klass = vm.builtins.find(className) ?? vm.findConstant(className);
  const raised = vm.error(klass instanceof RClass ? klass : 'StandardError', message);
  raised.original = error;
  return raised;
}

export function compileError(vm: VM, error: PupcError, nodeName: string, environment: string): RException | PupcError {
  const message = puppetMessage(error, nodeName);
  if (isFromEvaluator(error)) return exception(vm, error, 'Puppet::PreformattedError', message);
  if (error.kind !== 'syntax') return exception(vm, error, 'Puppet::Error', message);
  const start = error.location.file ? '' : `Could not parse for environment ${environment}: `;
  return exception(vm, error, 'Puppet::ParseErrorWithIssue', start + message);
}

/** For what is raised outside a compile. Only Puppet code that was under way adds to the message. */
export function callError(vm: VM, error: PupcError): RException | PupcError {
  if (error.evaluating) {
    return exception(vm, error, 'Puppet::PreformattedError', puppetMessage(error, '').replace(/ on node $/, ''));
  }
  const behind = exceptionsBehind.get(error);
  if (behind) return behind;
  const place = error.place && describePlace(error.place);
  return exception(vm, error, error.rubyClass, place ? `${error.message} ${place}` : error.message);
}

/** For a resource that its type refuses. */
export function validationError(vm: VM, error: PupcError): RException | PupcError {
  return exception(vm, error, error.rubyClass, `${error.message} ${describePlace(error.location)}`.trimEnd());
}
