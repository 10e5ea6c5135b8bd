// `contain_<type>(title)` and all that can follow it.
import type { Note } from '../../base/errors.js';
import { nearestWords } from '../../base/spelling.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import {
  equal,
  inspect,
  RArray,
  RHash,
  RProc,
  RRegexp,
  RString,
  type RValue,
  splat,
  str,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { ResourceReference } from '../../values/reference.js';
import { Sensitive } from '../../values/rich.js';
import type { Difference } from '../results.js';
import { type Explanation, forDiff, Matcher } from '../rspec/matcher.js';
import type { SpecCatalog } from './catalog.js';
import { catalogFrom } from './catalog-objects.js';
import { SENSITIVE, toRuby } from './objects.js';
import { sessionOf } from './session.js';

const MOST_TITLES_LISTED = 5;

interface Wanted {
  readonly name: string;
  readonly value: RValue;
  /** False after `without`. */
  readonly shouldMatch: boolean;
}

/** In the order that a description prefers them. */
const RELATIONS = {
  that_comes_before: { words: 'that comes before', test: 'precedes', isFirst: true },
  that_requires: { words: 'that requires', test: 'precedes', isFirst: false },
  that_subscribes_to: { words: 'that subscribes to', test: 'notifies', isFirst: false },
  that_notifies: { words: 'that notifies', test: 'notifies', isFirst: true },
} as const;

type Relation = (typeof RELATIONS)[keyof typeof RELATIONS];

/** `apache__vhost` to `Apache::Vhost`. */
export function typeNamed(name: string): string {
  return name
    .split('__')
    .map((part) => part.charAt(0).toUpperCase() + part.slice(1).toLowerCase())
    .join('::');
}

/** Scalars compare as text. After `without`, an unset parameter and a collection of the same kind both fail. */
function fits(vm: VM, expected: RValue, actual: RValue, shouldMatch: boolean): boolean {
  if (expected instanceof RProc) return expected.call([actual]) === shouldMatch;
  if (actual === null && expected !== null) return false;
  if (expected instanceof RRegexp) return truthy(vm.send(expected, 'match?', [str(toS(vm, actual))])) === shouldMatch;
  if (expected instanceof RArray) {
    if (!shouldMatch || !(actual instanceof RArray) || actual.items.length !== expected.items.length) return false;
    return expected.items.every((item, i) => fits(vm, item, actual.items[i], true));
  }
  if (expected instanceof RHash) {
    if (!shouldMatch || !(actual instanceof RHash) || actual.size !== expected.size) return false;
    return [...expected.entries()].every(({ key, value }) => fits(vm, value, actual.get(key) ?? null, true));
  }
  if (!(expected instanceof RString) && vm.isA(expected, SENSITIVE)) return equal(vm, expected, actual);
  return (toS(vm, expected) === toS(vm, actual)) === shouldMatch;
}

export class Contain extends Matcher {
  private readonly parameters: Wanted[] = [];
  private readonly relations: (readonly [Relation, string])[] = [];
  private exactCount: number | undefined = undefined;
  private faults: string[] = [];
  private notes: Note[] = [];
  private differences: Difference[] = [];
  private catalog: SpecCatalog | undefined = undefined;

  constructor(
    vm: VM,
    private readonly type: string,
    private readonly title: RValue,
  ) {
    super(vm);
  }

  override refine(word: string, [argument = null]: RValue[]): boolean {
    const { vm } = this;
    if (Object.hasOwn(RELATIONS, word)) {
      const relation = RELATIONS[word as keyof typeof RELATIONS];
      for (const reference of splat(vm, argument)) this.relations.push([relation, toS(vm, reference)]);
      return true;
    }
    const [, verb, name] = /^(with|only_with|without)(?:_(.*))?$/.exec(word) ?? [];
    if (!verb) return false;
    if (name === undefined && verb !== 'without' && argument !== null) vm.send(argument, 'to_a');
    const pairs =
      name === undefined
        ? splat(vm, argument).map((pair) => (pair instanceof RArray ? pair.items : [pair]))
        : [[str(name), argument]];
    for (const [key, value = null] of pairs) {
      this.parameters.push({ name: toS(vm, key), value, shouldMatch: verb !== 'without' });
    }
    if (verb === 'only_with') {
      this.exactCount = (this.exactCount ?? 0) + (name ? 1 : pairs.filter(([, value]) => value !== null).length);
    }
    return true;
  }

  description(): string {
    const relation = Object.values(RELATIONS).find((kind) => this.relations.some(([used]) => used === kind));
    const ordered = [true, false].flatMap((side) => this.parameters.filter((wanted) => wanted.shouldMatch === side));
    const clauses = relation
      ? this.relations.filter(([used]) => used === relation).map(([, reference]) => reference)
      : ordered.map((wanted) => this.describe(wanted));
    if (!relation && this.exactCount !== undefined) clauses.unshift(`exactly ${this.exactCount} parameters`);
    if (clauses.length === 0) return `contain ${this.reference}`;
    const list = clauses.length === 1 ? clauses[0] : `${clauses.slice(0, -1).join(', ')} and ${clauses.at(-1)}`;
    return `contain ${this.reference} ${relation?.words ?? 'with'} ${list}`;
  }

  override failure(isNegated: boolean): string {
    const faults = this.faults.length > 0 ? ` with ${this.faults.join(', and parameter ')}` : '';
    return `expected that the catalogue would ${isNegated ? 'not ' : ''}contain ${this.reference}${faults}`;
  }

  override explain(): Explanation {
    const { catalog, differences } = this;
    const resource = catalog && this.findIn(catalog);
    if (!resource) return { hints: catalog ? [this.nearestIn(catalog)] : [] };
    const notes = this.notes.length > 0 ? this.notes : [{ message: 'declared at', span: catalog.spanOf(resource) }];
    return { notes, differences };
  }

  protected test(subject: RValue): boolean {
    const catalog = catalogFrom(this.vm, subject, true);
    this.catalog = catalog;
    this.faults = [];
    this.notes = [];
    this.differences = [];
    const resource = this.findIn(catalog);
    if (!resource) return false;
    const { coverage, compiler } = sessionOf(this.vm);
    coverage.touched.add(referenceOf(resource));
    this.checkParameters(catalog, resource);
    // The types' automatic relationships are kept with the catalog, and so count among what it read.
    const check = (): void => compiler.observing(catalog.run, () => this.checkRelations(catalog, resource));
    if (this.relations.length > 0) catalog.reads ? catalog.reads.during(check) : check();
    return this.faults.length === 0;
  }

  private get reference(): string {
    return `${this.type}[${toS(this.vm, this.title)}]`;
  }

  private findIn(catalog: SpecCatalog): CatalogResource | undefined {
    const { vm, type, title } = this;
    if (title === null)
      throw vm.error('ArgumentError', `No title provided and "${type}" is not a valid resource reference`);
    return catalog.find(new ResourceReference(type, toS(vm, title)));
  }

  private checkParameters(catalog: SpecCatalog, resource: CatalogResource): void {
    const { vm, parameters, exactCount } = this;
    const values = catalog.parametersOf(resource);
    // The namevar counts as unset unless `with` names it.
    const namevar = catalog.firstKeyOf(resource) ?? 'name';
    const hidden = parameters.some(({ name, shouldMatch }) => shouldMatch && name === namevar) ? undefined : namevar;
    const count = values.size - (hidden !== undefined && values.has(hidden) ? 1 : 0);
    if (exactCount !== undefined && count !== exactCount) {
      this.faults.push(`exactly ${exactCount} parameters but the catalogue contains ${count}`);
    }
    for (const { name, value: expected, shouldMatch } of parameters) {
      const value = name === hidden ? null : catalog.asSeen(values.get(name) ?? null);
      const found = toRuby(vm, resource.sensitiveParameters.includes(name) ? new Sensitive(value) : value);
      const actual = expected instanceof RArray && !(found instanceof RArray) ? new RArray([found]) : found;
      if (expected === null ? actual === null : fits(vm, expected, actual, shouldMatch)) continue;
      this.faults.push(this.describeMismatch({ name, value: expected, shouldMatch }, actual));
      this.notes.push({
        message: value === null ? 'declared at' : `${name} is set at`,
        span: catalog.spanOf(resource, name),
      });
      if (
        shouldMatch &&
        expected !== null &&
        found !== null &&
        !(expected instanceof RRegexp || expected instanceof RProc)
      ) {
        this.differences.push({ label: name, expected: forDiff(vm, expected), actual: forDiff(vm, actual) });
      }
    }
  }

  private checkRelations({ relationships }: SpecCatalog, resource: CatalogResource): void {
    for (const [{ words, test, isFirst }, reference] of this.relations) {
      if (!ResourceReference.parse(reference)) {
        throw this.vm.error('ArgumentError', `No title provided and "${reference}" is not a valid resource reference`);
      }
      const other = relationships.resolve(reference);
      if (other && (isFirst ? relationships[test](resource, other) : relationships[test](other, resource))) continue;
      this.faults.push(`${words.replace('subscribes', 'is subscribed')} ${reference}`);
    }
  }

  private describe({ name, value, shouldMatch }: Wanted): string {
    if (value === null) return `${name} ${shouldMatch ? '' : 'un'}defined`;
    if (name === 'content' && value instanceof RString) return `${name} ${shouldMatch ? '' : 'not '} supplied string`;
    return `${name} ${shouldMatch ? '=' : '!'}${value instanceof RRegexp ? '~' : '>'} ${inspect(this.vm, value)}`;
  }

  private describeMismatch({ name, value, shouldMatch }: Wanted, actual: RValue): string {
    const { vm } = this;
    if (value === null) return `${name} undefined but it is set to ${inspect(vm, actual)}`;
    const start = `${name} ${shouldMatch ? '' : 'not '}set to`;
    if (name === 'content' && value instanceof RString) return `${start} supplied string`;
    return `${start} ${inspect(vm, value)} but it is set to ${inspect(vm, actual)}`;
  }

  private nearestIn(catalog: SpecCatalog): string {
    const { type } = this;
    const title = toS(this.vm, this.title);
    const titles = [...catalog.ofType(type).keys()];
    const near = nearestWords(title, titles).map((other) => `${type}[${other}]`);
    const namesakes = catalog.resources.filter((resource) => resource.title === title).map(referenceOf);
    if (near.length + namesakes.length > 0)
      return `Nearest: ${[...near, ...namesakes].slice(0, MOST_TITLES_LISTED).join(', ')}`;
    if (titles.length === 0) return `The catalog has no ${type} at all.`;
    const shared = (other: string): number => [...other].findIndex((letter, i) => letter !== title[i]) >>> 0;
    const listed = titles.sort((a, b) => shared(b) - shared(a)).slice(0, MOST_TITLES_LISTED);
    const more = titles.length - listed.length;
    return `Nearest: ${listed.map((other) => `${type}[${other}]`).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
  }
}
