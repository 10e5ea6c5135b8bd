// Each throws Node's own AssertionError, which every test runner knows.
import { AssertionError } from 'node:assert';
import { types } from 'node:util';
import { describePlace } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import type { RelationshipGraph } from '../../catalog/graph.js';
import { fromPlain } from '../../values/plain.js';
import { rubyToS } from '../../values/printing.js';
import { capitalizeName, ResourceReference } from '../../values/reference.js';
import { Sensitive } from '../../values/rich.js';
import { Float, Hash, Rich, type Value } from '../../values/value.js';
import type { Scrubber } from './snapshot.js';

const MOST_TITLES = 8;

export function failure(message: string): AssertionError {
  return new AssertionError({ message, operator: 'fail' });
}

/** Unlike rspec-puppet, 80 does not match '80'. A regular expression may stand for text at any depth. */
function matches(expected: unknown, actual: Value): boolean {
  if (actual instanceof Sensitive) return matches(expected, actual.value);
  if (types.isRegExp(expected)) return actual !== null && rubyToS(actual).search(expected) >= 0;
  if (actual instanceof Float) return expected === actual.value;
  if (actual instanceof Rich) return expected === actual.toString();
  if (typeof expected !== 'object' || expected === null) return fromPlain(expected) === actual;
  if (Array.isArray(expected))
    return (
      Array.isArray(actual) && actual.length === expected.length && actual.every((one, i) => matches(expected[i], one))
    );
  const entries = types.isMap(expected) ? [...expected] : Object.entries(expected);
  if (!(actual instanceof Hash) || actual.size !== entries.length) return false;
  return entries.every(
    ([key, entry]) => actual.has(fromPlain(key)) && matches(entry, actual.get(fromPlain(key)) ?? null),
  );
}

export class Assertions {
  constructor(
    private readonly resources: readonly CatalogResource[],
    private readonly graph: RelationshipGraph,
    private readonly scrubber: Scrubber,
  ) {}

  resource(reference: string, parameters: object = {}): void {
    const resource = this.existing(reference);
    const wrong = Object.entries(parameters).filter(([name, expected]) => {
      const fromTitle = name === 'name' || (name === 'path' && resource.type === 'File') ? resource.title : null;
      return !matches(expected, resource.parameters.get(name) ?? fromTitle);
    });
    if (wrong.length === 0) return;
    const lines = wrong.map(([name, expected]) => {
      const wanted = resource.sensitiveParameters.includes(name) ? 'another value' : this.shown(expected);
      return `  ${name}: expected ${wanted}, got ${this.scrubber.parameter(resource, name)}`;
    });
    throw failure([`${this.placed(resource)} has other parameters:`, ...lines].join('\n'));
  }

  noResource(reference: string): void {
    const found = this.find(reference);
    if (found) throw failure(`Expected no ${this.placed(found)}`);
  }

  order(references: readonly string[]): void {
    const resources = references.map((reference) => this.existing(reference));
    for (const [i, second] of resources.slice(1).entries()) {
      if (!this.graph.precedes(resources[i], second))
        throw failure(`No relationship puts ${this.placed(resources[i])} before ${this.placed(second)}`);
    }
  }

  refreshes(changed: string, refreshed: string): void {
    const [source, target] = [this.existing(changed), this.existing(refreshed)];
    if (this.graph.refreshedBy(source).includes(target)) return;
    throw failure(`A change to ${this.placed(source)} does not refresh ${this.placed(target)}`);
  }

  private shown(expected: unknown): string {
    if (types.isRegExp(expected)) return String(expected);
    const text = JSON.stringify(expected ?? null, (_key, one) =>
      types.isRegExp(one) || typeof one === 'bigint' ? String(one) : one,
    );
    return text === 'null' ? 'undef' : this.scrubber.text(text);
  }

  private placed(resource: CatalogResource): string {
    return `${referenceOf(resource)} ${describePlace(resource)}`.trim();
  }

  private parsed(reference: string): ResourceReference {
    const parsed = ResourceReference.parse(reference);
    if (!parsed) throw new TypeError(`'${reference}' is not a reference, such as File[/etc/motd]`);
    return parsed;
  }

  private find(reference: string): CatalogResource | undefined {
    const { type, title } = this.parsed(reference);
    return this.graph.find(capitalizeName(type), title);
  }

  private existing(reference: string): CatalogResource {
    const found = this.find(reference);
    if (found) return found;
    const { type } = this.parsed(reference);
    const others = this.resources.filter((one) => one.type === capitalizeName(type)).map(referenceOf);
    const listed = `It has ${others.slice(0, MOST_TITLES).join(', ')}${others.length > MOST_TITLES ? ' and more' : ''}.`;
    const hint = others.length === 0 ? `It has no ${type} at all.` : (spellingHint(reference, others) ?? listed);
    throw failure(this.scrubber.text(`The catalog has no ${reference}. ${hint}`));
  }
}
