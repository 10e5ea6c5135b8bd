// The inside of a built-in or of Ruby code is not followed. What came out of it is looked for in what went in.
import { rubyEquals } from '../../values/equality.js';
import { Hash, type Value } from '../../values/value.js';
import { entriesOf, type Focus, type Input, inRole, type Lead, opened, partOf, WHOLE } from '../lead.js';
import { leadsInText } from './text-matching.js';

export function isSame(one: Value | undefined, other: Value | undefined): boolean {
  const [a, b] = [opened(one), opened(other)];
  return a !== undefined && b !== undefined && (a === b || rubyEquals(a, b));
}

/** Each place in a value that holds the wanted one, be it as a key. */
export function placesOf(wanted: Value, value: Value | undefined, path: Value[] = [], found: Focus[] = []): Focus[] {
  if (isSame(value, wanted)) found.push({ path: [...path] });
  else {
    const isHash = opened(value) instanceof Hash;
    for (const [key, entry] of entriesOf(value)) {
      path.push(key);
      if (isHash && key === wanted) found.push({ path: [...path], isKey: true });
      placesOf(wanted, entry, path, found);
      path.pop();
    }
  }
  return found;
}

export function inferred(leads: readonly Lead[]): Lead[] {
  return leads.map((lead) => ({ ...lead, isInferred: true }));
}

/** Of equal values, the one under the same keys is the likeliest. An index says little, since lists get shifted. */
export function likeness(place: Focus, focus: Focus): number {
  let score = !place.isKey === !focus.isKey ? 0.5 : 0;
  for (let back = 1; back <= Math.min(place.path.length, focus.path.length); back++) {
    const [ours, theirs] = [place.path.at(-back), focus.path.at(-back)];
    if (typeof ours === 'number' && typeof theirs === 'number') score += ours === theirs ? 0.2 : 0.1;
    else if (ours === theirs) score++;
    else break;
  }
  return score;
}

/**
 * `wanted` is the part of a result that `focus` picks. Where inputs tie, the last one counts, as in a merge.
 * `words` are keys that the code names.
 */
export function leadsAmong(
  inputs: readonly Input[],
  wanted: Value | undefined,
  focus: Focus,
  words: readonly Value[] = [],
): Lead[] {
  const { path, range } = focus;
  if (wanted === undefined) return inputs.flatMap((input) => input.follow(WHOLE));
  const places = inputs.flatMap((input) =>
    placesOf(wanted, input.value).map((place) => {
      const named = place.path.filter((key) => words.includes(key)).length;
      const isSameSpot = path.length > 0 && place.path.length === path.length;
      return { input, place, score: likeness(place, focus) + named + (isSameSpot ? 0.05 : 0) };
    }),
  );
  const isTelling = path.length > 0 || (typeof wanted !== 'boolean' && wanted !== null);
  const likely = places.filter(
    ({ place }) => isTelling || place.path.every((key) => words.includes(key)) || inputs.length === 1,
  );
  const atPath = path.length === 0 ? [] : inputs.filter(({ value }) => partOf(value, path) !== undefined);
  if (likely.length > 0) {
    const { input, place } = likely.reduce((best, one) => (one.score >= best.score ? one : best));
    const isKeyed = typeof path[0] === 'string' && !focus.isKey;
    const others = isKeyed ? atPath.filter(({ value }) => !isSame(partOf(value, path), wanted)) : [];
    const leads = input.follow({ ...place, range });
    return [
      ...(places.length > 1 ? inferred(leads) : leads),
      ...inRole(
        'lost',
        others.flatMap((other) => other.follow({ path })),
      ),
    ];
  }
  if (atPath.length > 0 && !range) return atPath.flatMap((input) => input.follow({ path }));
  const matched = typeof wanted === 'string' ? leadsInText(inputs, wanted, range, words) : [];
  return matched.length > 0 ? inferred(matched) : inputs.flatMap((input) => input.follow(dugBy(words, input.value)));
}

/** As far into a value as the words lead. */
function dugBy(words: readonly Value[], value: Value | undefined): Focus {
  const path: Value[] = [];
  for (const word of words) if (partOf(value, [...path, word]) !== undefined) path.push(word);
  return { path };
}
