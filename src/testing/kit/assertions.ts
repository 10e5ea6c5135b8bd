// Each throws Node's own AssertionError, which every test runner knows.
import { AssertionError } from 'node:assert';
import { types } from 'node:util';
import { describePlace } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import type { RelationshipGraph } from '../../catalog/graph.js';
import { mapLeaves } from '../../values/nested.js';
import { fromPlain, toPlain } from '../../values/plain.js';
import { rubyToS } from '../../values/printing.js';
import { capitalizeName, ResourceReference } from '../../values/reference.js';
import { Sensitive } from '../../values/rich.js';
import { Float, Hash, Rich, type Value } from '../../values/value.js';
import type { Scrubber } from './snapshot.js';
import type { Vocabulary } from './vocabulary.js';

const MOST_TITLES = 8;
const QUOTED_TITLE = /^([\w:]+)\[\s*(['"])(.*)\2\s*\]$/s;

export function failure(message: string): AssertionError {
  return new AssertionError({ message, operator: 'fail' });
}

/** Such as `expect.stringContaining('a')`, in Vitest and Jest alike. */
interface AsymmetricMatcher {
  asymmetricMatch(actual: unknown): boolean;
  toAsymmetricMatcher?(): string;
  readonly sample?: unknown;
}

function isMatcher(expected: unknown): expected is AsymmetricMatcher {
  return typeof (expected as Partial<AsymmetricMatcher> | null | undefined)?.asymmetricMatch === 'function';
}

/** As `matches` sees a value: secrets unwrapped, and other rich values as text. */
function forMatcher(value: Value): unknown {
  const plain = (leaf: Value): Value => {
    if (leaf instanceof Sensitive) return mapLeaves(leaf.value, plain);
    return leaf instanceof Rich ? leaf.toString() : leaf;
  };
  return toPlain(mapLeaves(value, plain));
}

function describeMatcher(matcher: AsymmetricMatcher): unknown {
  const { sample } = matcher;
  const isPlain = sample !== undefined && typeof sample !== 'function';
  return isPlain ? { [String(matcher)]: sample } : (matcher.toAsymmetricMatcher?.() ?? String(matcher));
}

/** Unlike rspec-puppet, 80 does not match '80'. A regular expression may stand for text at any depth. */
function matches(expected: unknown, actual: Value): boolean {
  if (actual instanceof Sensitive) return matches(expected, actual.value);
  if (isMatcher(expected)) return expected.asymmetricMatch(forMatcher(actual));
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
    private readonly vocabulary: Vocabulary,
  ) {}

  resource(reference: string, parameters: object = {}): void {
    const resource = this.existing(reference);
    const wrong = Object.entries(parameters).filter(([name, expected]) => {
      this.vocabulary.assertParameter(resource, name);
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
    const text = JSON.stringify(expected ?? null, (_key, one) => {
      if (isMatcher(one)) return describeMatcher(one);
      return types.isRegExp(one) || typeof one === 'bigint' ? String(one) : one;
    });
    return text === 'null' ? 'undef' : this.scrubber.text(text);
  }

  private placed(resource: CatalogResource): string {
    return `${referenceOf(resource)} ${describePlace(resource)}`.trim();
  }

  private parsed(reference: string): ResourceReference {
    const parsed = ResourceReference.parse(reference.trim().replace(QUOTED_TITLE, '$1[$3]'));
    if (!parsed) throw new TypeError(`'${reference}' is not a reference, such as File[/etc/motd]`);
    return parsed;
  }

  private find(reference: string): CatalogResource | undefined {
    // A title may itself be in quotes.
    const [exact, unquoted] = [ResourceReference.parse(reference), this.parsed(reference)];
    const found = [exact ?? unquoted, unquoted]
      .map(({ type, title }) => this.graph.find(capitalizeName(type), title))
      .find(Boolean);
    if (!found) this.vocabulary.assertKnown(unquoted);
    return found;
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
