// From a part of Hiera's answer to the line that gave it, and to the lines that it hides.
import { quietly } from '../../base/errors.js';
import { type Span, textOf } from '../../base/source.js';
import type { Scope } from '../../evaluator/scope.js';
import { ScopeForHiera } from '../../evaluator/views/hiera-host.js';
import type { Explanation, Step } from '../../hiera/index.js';
import { parseKey } from '../../hiera/key.js';
import { toPlain } from '../../values/plain.js';
import { Sensitive } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { entriesOf, type Focus, type Input, type Lead, NAMELESS, partOf, under, WHOLE, wantedOf } from '../lead.js';
import { placeInText } from '../text-places.js';
import { isSame, likeness, placesOf } from '../values/matching.js';
import { endOf, variableLeads } from '../values/variables.js';
import { type DataPlace, placeInData } from './places.js';

const INTERPOLATION = /%\{\s*(?:(\w+)\(\\?['"]+(.+?)\\?['"]+\)|([^}]+?))\s*\}/g;

/** The value that one file, or one backend, has for a key. */
interface Supply {
  readonly key: string;
  readonly level: string;
  readonly value: Value;
  readonly span: Span | undefined;
  /** `lookup_options` makes the answer Sensitive, which the file's own value is not yet. */
  readonly isPrivate: boolean;
}

function suppliesOf(step: Step, key: string, level = '', isPrivate = step.value instanceof Sensitive): Supply[] {
  if (step.value === undefined) return [];
  if (step.kind === 'location') return [{ key, level, value: step.value, span: step.span, isPrivate }];
  const inner = step.steps.filter(({ kind }) => kind !== 'lookup' && kind !== 'interpolation');
  return inner.flatMap((one) => suppliesOf(one, key, step.kind === 'level' ? step.subject : level, isPrivate));
}

/** Asks again, once the compile is over. A level that cannot answer, as for want of a key to decrypt, gives nothing. */
function askAgain(key: string, scope: Scope, triesEveryLevel: boolean): Explanation | undefined {
  return quietly(() => scope.run.lookups.explain(key, new ScopeForHiera(scope, undefined), { triesEveryLevel }));
}

export function notInData({ subject }: Explanation): Lead {
  return { kind: 'unset', role: 'note', label: subject, remark: 'is not in Hiera' };
}

/** All that Hiera has for a key that something else decided. */
export function overriddenData(key: string, scope: Scope, focus: Focus): Lead[] {
  const everywhere = askAgain(key, scope, true);
  return lostAmong(everywhere ? suppliesOf(everywhere, key) : [], scope, focus);
}

function lostAmong(supplies: readonly Supply[], scope: Scope, { path }: Focus): Lead[] {
  const rivals = supplies.filter(({ value }) => partOf(value, path) !== undefined);
  return rivals.map((supply) => ({ ...supplyLead(supply, scope, { path }), role: 'lost' }));
}

export function lookupInput(explanation: Explanation, scope: Scope): Input {
  return { value: explanation.value, follow: (focus) => lookupLeads(explanation, scope, focus) };
}

function lookupLeads(explanation: Explanation, scope: Scope, asked: Focus): Lead[] {
  const { root, segments } = parseKey(explanation.subject);
  const supplies = suppliesOf(explanation, root);
  const focus = under(segments, asked);
  const wanted = wantedOf(explanation.value, asked);
  if (supplies.length > 1 && wanted !== undefined) return mergedLeads(supplies, scope, wanted, focus);
  const [winner] = supplies;
  if (!winner) return [];
  const everywhere = askAgain(root, scope, true);
  const all = everywhere ? suppliesOf(everywhere, root) : [];
  const at = all.findIndex(
    ({ level, span }) => level === winner.level && span?.source.path === winner.span?.source.path,
  );
  const hidden = at < 0 ? [] : all.slice(at + 1);
  return [supplyLead(winner, scope, focus), ...lostAmong(hidden, scope, focus)];
}

/** Each part of a merge is followed by itself, down to where a single level gives it. */
function mergedLeads(supplies: readonly Supply[], scope: Scope, wanted: Value, focus: Focus): Lead[] {
  const { path, isKey } = focus;
  const isIndexed = path.some((key) => typeof key === 'number');
  const having = supplies.filter(({ value }) => partOf(value, path) !== undefined);
  const winner = having.find(({ value }) => isKey || isSame(partOf(value, path), wanted));
  if (winner && !isIndexed) {
    const others = isKey ? [] : having.filter((supply) => supply !== winner);
    return [supplyLead(winner, scope, focus), ...lostAmong(others, scope, focus)];
  }
  // Merging moves the items of a list, so they are looked for by value.
  const places = (isIndexed ? supplies : []).flatMap((supply) =>
    placesOf(wanted, supply.value).map((place) => ({ supply, place })),
  );
  if (places.length > 0) {
    const rank = ({ place }: (typeof places)[0]): number => Math.round(likeness(place, focus) * 2 - 0.49);
    const { supply, place } = places.reduce((best, one) => (rank(one) > rank(best) ? one : best));
    return [supplyLead(supply, scope, { ...place, range: focus.range })];
  }
  const parts = entriesOf(wanted);
  if (parts.length > 0)
    return parts.flatMap(([key, part]) => mergedLeads(supplies, scope, part, { path: [...path, key] }));
  return (having.length > 0 ? having : supplies).map((supply) => supplyLead(supply, scope, focus));
}

function supplyLead({ key, level, value, span, isPrivate }: Supply, scope: Scope, focus: Focus): Lead {
  const isValue = (data: unknown): boolean => quietly(() => JSON.stringify(toPlain(value))) === JSON.stringify(data);
  const isData = span && /\.(e?ya?ml|json)$/.test(span.source.path);
  const place = isData ? placeInData(span.source, [key, ...focus.path], isValue) : undefined;
  const part = partOf(value, focus.path);
  const inText = place && focus.range && typeof part === 'string' && part.includes('\n');
  return {
    kind: 'data',
    label: key,
    remark: `in Hiera's level '${level}'`,
    span: inText ? placeInText(place.value, part, focus.range) : (place?.span ?? span),
    value,
    focus,
    isPrivate,
    next: place && (() => (focus.isKey && place.rest.length === 0 ? [] : interpolatedIn(place, scope, focus))),
  };
}

function interpolatedIn(place: DataPlace, scope: Scope, focus: Focus): Lead[] {
  const isAlone = /^['"]?%\{[^}]*\}['"]?$/.test(textOf(place.value));
  const leads = [...textOf(place.value).matchAll(INTERPOLATION)].flatMap(([, method = 'scope', quoted, bare]) => {
    const key = quietly(() => parseKey(quoted ?? bare));
    if (!key || method === 'literal') return [];
    if (method === 'scope') return variableLeads(endOf(scope), key.root, { path: key.segments });
    const explanation = askAgain(key.text, scope, false);
    const inner = isAlone ? { ...focus, path: place.rest } : WHOLE;
    return explanation ? lookupLeads(explanation, scope, inner) : [];
  });
  return isAlone || leads.length === 0 ? leads : [{ kind: 'literal', label: NAMELESS, span: place.span }, ...leads];
}
