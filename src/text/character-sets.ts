// The `a-z` and `^abc` selectors of Ruby's tr, delete, squeeze and count.
import { argumentError } from '../base/errors.js';

interface Selector {
  readonly isNegated: boolean;
  readonly ranges: readonly (readonly [number, number])[];
}

const BACKSLASH = 0x5c;
const HYPHEN = 0x2d;
const CARET = 0x5e;

function codePointOf(character: string): number {
  return character.codePointAt(0) as number;
}

function parseSelector(text: string, mayNegate: boolean): Selector {
  const points = Array.from(text, codePointOf);
  const isNegated = mayNegate && points.length > 1 && points[0] === CARET;
  const ranges: [number, number][] = [];
  for (let at = isNegated ? 1 : 0; at < points.length; ) {
    let first = points[at++];
    if (first === BACKSLASH && at < points.length) first = points[at++];
    let last = first;
    if (points[at] === HYPHEN && at + 1 < points.length) {
      last = points[at + 1];
      at += 2;
    }
    if (last < first) {
      const shown = first < 0x80 ? ` "${String.fromCodePoint(first, HYPHEN, last)}"` : '';
      throw argumentError(`invalid range${shown} in string transliteration`);
    }
    ranges.push([first, last]);
  }
  return { isNegated, ranges };
}

/** The last place of a character in the selector's expansion, or -1. */
function placeIn(selector: Selector, point: number): number {
  let place = -1;
  let passed = 0;
  for (const [first, last] of selector.ranges) {
    if (point >= first && point <= last) place = passed + point - first;
    passed += last - first + 1;
  }
  return place;
}

/** The expansion repeats its last character for ever. */
function characterAt(selector: Selector, place: number): string {
  let left = place;
  for (const [first, last] of selector.ranges) {
    if (left <= last - first) return String.fromCodePoint(first + left);
    left -= last - first + 1;
  }
  return String.fromCodePoint(selector.ranges[selector.ranges.length - 1][1]);
}

function intersectionOf(selectors: readonly string[]): (character: string) => boolean {
  const parsed = selectors.map((text) => parseSelector(text, true));
  return (character) => parsed.every((set) => placeIn(set, codePointOf(character)) >= 0 !== set.isNegated);
}

/** `String#tr`, or `String#tr_s` when squeezing. */
export function translate(text: string, from: string, to: string, squeezing = false): string {
  if (text === '' || from === '') return text;
  if (to === '') return deleteCharacters(text, [from]);
  const source = parseSelector(from, true);
  const target = parseSelector(to, false);
  let result = '';
  let previous: string | undefined;
  for (const character of text) {
    const place = placeIn(source, codePointOf(character));
    if (place >= 0 === source.isNegated) {
      result += character;
      previous = undefined;
    } else {
      const replacement = characterAt(target, source.isNegated ? Number.POSITIVE_INFINITY : place);
      if (!squeezing || replacement !== previous) result += replacement;
      previous = replacement;
    }
  }
  return result;
}

export function deleteCharacters(text: string, selectors: readonly string[]): string {
  if (text === '') return text;
  const isSelected = intersectionOf(selectors);
  let result = '';
  for (const character of text) if (!isSelected(character)) result += character;
  return result;
}

/** With no selector, every run of one character shrinks. */
export function squeeze(text: string, selectors: readonly string[]): string {
  const isSelected = intersectionOf(selectors);
  let result = '';
  let previous = '';
  for (const character of text) {
    if (character !== previous || !isSelected(character)) result += character;
    previous = character;
  }
  return result;
}

export function countCharacters(text: string, selectors: readonly string[]): number {
  const isSelected = intersectionOf(selectors);
  let count = 0;
  for (const character of text) if (isSelected(character)) count++;
  return count;
}
