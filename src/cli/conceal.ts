import { REDACTED, Redactor } from '../text/secrets.js';
import { mapLeafValues } from '../values/nested.js';
import { Sensitive } from '../values/rich.js';
import { isText } from '../values/strings.js';
import { isNumeric, type Value } from '../values/value.js';

/** A copy of data that is about to be printed, with a placeholder for each secret. */
export function conceal(value: Value, secrets: ReadonlySet<string>): Value {
  const redactor = new Redactor(secrets, 'whole');
  return mapLeafValues(value, (leaf) => {
    if (leaf instanceof Sensitive) return leaf.toString();
    if (!isText(leaf) && !isNumeric(leaf)) return leaf;
    const text = String(leaf);
    return isText(leaf) && secrets.has(text) ? REDACTED : redactor.isIn(text) ? redactor.hide(text) : leaf;
  });
}
