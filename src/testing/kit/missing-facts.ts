// Names the facts that a failed compile asked for in vain. Puppet's own message speaks only of undef.
import type { PupcError } from '../../base/errors.js';
import { textOf } from '../../base/source.js';
import type { Run } from '../../evaluator/run.js';
import { Hash, type Value } from '../../values/value.js';

const FROM_UNDEF = /an Undef Value|got Undef|nil:NilClass|Unknown variable|No matching entry/;

export class MissingFacts {
  /** As dotted paths. */
  private readonly missed = new Set<string>();

  constructor(private readonly given: Hash) {}

  watch({ top }: Run): void {
    this.watchHash(top.find('facts'), '');
  }

  /** Undefined where nothing suggests that facts are the cause. */
  causeOf({ message, span }: PupcError): string | undefined {
    const missed = [...this.missed];
    if (this.given.size === 0) {
      if (missed.length === 0 && !FROM_UNDEF.test(message)) return undefined;
      const asked = missed.length > 0 ? `, and the code asked for ${missed.join(', ')}` : '';
      return `The node has no facts${asked}. Give it some with the option \`os\` or \`facts\`.`;
    }
    const line = span ? textOf(span.source.lineSpan(span.source.lineAt(span.start))) : '';
    const words = new Set(line.match(/\w+/g));
    const named = missed.filter((path) => words.has(path.slice(path.lastIndexOf('.') + 1)));
    const suspects = named.length === 0 && FROM_UNDEF.test(message) ? missed.slice(-1) : named;
    if (suspects.length === 0) return undefined;
    return `The code asked for facts that the node lacks: ${suspects.join(', ')}. Add them with the option \`factOverrides\`.`;
  }

  private watchHash(facts: Value | undefined, prefix: string): void {
    if (!(facts instanceof Hash)) return;
    for (const [key, value] of facts) this.watchHash(value, `${prefix}${key}.`);
    const get = facts.get.bind(facts);
    facts.get = (key) => {
      const value = get(key);
      if (value === undefined && typeof key === 'string') this.missed.add(prefix + key);
      return value;
    };
  }
}
