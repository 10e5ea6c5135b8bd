import type { PupcError } from '../base/errors.js';
import { describePlace } from '../base/source.js';

/** An error as Puppet writes it in one line, with its phase, place and node. Scripts and specs match on those too. */
export function puppetMessage(error: PupcError, nodeName: string): string {
  const place = describePlace(error.location);
  const activity = error.evaluating ? `Error while evaluating ${error.evaluating}, ` : '';
  const phase = isFromEvaluator(error) ? 'Evaluation Error: ' : '';
  return `${phase}${activity}${error.message}${place && ` ${place}`} on node ${nodeName}`;
}

/** Whether Puppet's evaluator would have caught it and added its place. */
export function isFromEvaluator(error: PupcError): boolean {
  return Boolean(error.evaluating) || (error.kind === 'evaluation' && describePlace(error.location) !== '');
}
