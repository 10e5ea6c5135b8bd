// Finds the parts of some values that a stretch of text was made from, as by `join`, `to_yaml` or a loop in ERB.
import { Hash, isNumeric, type Value } from '../../values/value.js';
import { entriesOf, type Focus, type Input, type Lead, opened, type Range } from '../lead.js';
import { linesAround, offsetsOf, overlap } from '../text-places.js';

interface Match {
  readonly input: Input;
  readonly focus: Focus;
  /** The stretches of the text that it accounts for. */
  readonly covers: readonly Range[];
  readonly score: number;
}

const WORD = /\w/;
/** Outweighs the length of a short value, so that `true` is taken from under the key that stands beside it. */
const KEY_WEIGHT = 8;
/** Such a word is no accident, even inside another. */
const LONG_WORD = 10;
const MOST_MATCHES = 12;

/** `range` is the stretch of `text` in question, and what is around it helps to choose. */
export function leadsInText(
  inputs: readonly Input[],
  text: string,
  range: Range | undefined,
  words: readonly Value[],
): Lead[] {
  const search = new Search(text, range ?? [0, text.length], words);
  for (const input of inputs) search.visit(input, input.value, []);
  return search.chosen().flatMap(({ input, focus }) => input.follow(focus));
}

class Search {
  private readonly matches: Match[] = [];
  private readonly line: Range;
  private readonly needle: string;

  constructor(
    private readonly text: string,
    private readonly range: Range,
    private readonly words: readonly Value[],
  ) {
    this.line = linesAround(text, range);
    this.needle = text.slice(...range).trim();
  }

  visit(input: Input, given: Value | undefined, path: readonly Value[]): void {
    const value = opened(given);
    if (typeof value === 'string' || typeof value === 'boolean' || isNumeric(value)) this.leaf(input, `${value}`, path);
    for (const [key, entry] of entriesOf(value)) {
      const inner = [...path, key];
      const found = value instanceof Hash ? this.wordIn(this.range, String(key)) : undefined;
      if (found) this.add(input, { path: inner, isKey: true }, [found], String(key).length);
      this.visit(input, entry, inner);
    }
  }

  /** The best, for as long as each accounts for more of the text. Of equals, the nth is taken for the nth such line. */
  chosen(): Match[] {
    const ranked = this.matches.toSorted((a, b) => b.score - a.score);
    const equals = ranked.filter(
      ({ score, covers }) => score === ranked[0].score && `${covers}` === `${ranked[0].covers}`,
    );
    const turn = offsetsOf(this.text, this.text.slice(...this.line), 0, this.line[0]).length;
    const chosen: Match[] = [];
    for (const match of equals.length > 1 ? [equals[turn % equals.length], ...ranked] : ranked) {
      const isTaken = ([from, to]: Range): boolean =>
        chosen.some(({ covers }) => covers.some((other) => overlap(other, from, to - from)));
      if (chosen.length < MOST_MATCHES && !match.covers.some(isTaken)) chosen.push(match);
    }
    return chosen.sort((a, b) => a.covers[0][0] - b.covers[0][0]);
  }

  private leaf(input: Input, leaf: string, path: readonly Value[]): void {
    const { text, range, needle } = this;
    const key = path.findLast((step) => typeof step === 'string');
    const beside = key === undefined ? undefined : this.wordIn(this.line, key);
    const add = (covered: Range, inLeaf: Range | undefined, length: number): void => {
      const isNamed = beside && !overlap(beside, covered[0], covered[1] - covered[0]);
      const covers = isNamed && key === path.at(-1) ? [covered, beside] : [covered];
      this.add(input, { path, range: inLeaf }, covers, length + (isNamed ? KEY_WEIGHT + (key as string).length : 0));
    };
    const inside = this.wordIn(range, leaf.trim());
    if (inside) add(inside, undefined, inside[1] - inside[0]);
    if (inside || leaf.length <= needle.length) return;
    const start = text.lastIndexOf(leaf, range[0]);
    const shared = start < 0 ? undefined : overlap(range, start, leaf.length);
    const at = leaf.indexOf(needle);
    if (shared) add([start + shared[0], start + shared[1]], shared, shared[1] - shared[0] + 1);
    else if (at >= 0 && WORD.test(needle)) add(range, [at, at + needle.length], needle.length / 2);
  }

  private add(input: Input, focus: Focus, covers: readonly Range[], score: number): void {
    const named = focus.path.filter((key) => this.words.includes(key)).length;
    this.matches.push({ input, focus, covers, score: score + named * KEY_WEIGHT + this.nearness(focus.path) });
  }

  /** Under 1. It is higher the nearer the keys above a value come before the line, as headings do. */
  private nearness(path: readonly Value[]): number {
    let [at, distance] = [this.line[1], 0];
    for (const key of path.slice(0, -1).toReversed()) {
      if (typeof key !== 'string') continue;
      const found = this.text.lastIndexOf(key, at);
      distance += found < 0 ? this.text.length : at - found;
      if (found >= 0) at = found;
    }
    return 1 / (2 + distance);
  }

  private wordIn([from, to]: Range, word: string): Range | undefined {
    if (word.length > to - from) return undefined;
    const { text } = this;
    const joins = (before: number): boolean => WORD.test(text.charAt(before)) && WORD.test(text.charAt(before + 1));
    const isApart = (at: number): boolean =>
      (at === this.range[0] || !joins(at - 1)) && (at + word.length === this.range[1] || !joins(at + word.length - 1));
    const offsets = offsetsOf(text.slice(from, to), word);
    const at = offsets.find((offset) => isApart(from + offset)) ?? (word.length >= LONG_WORD ? offsets[0] : undefined);
    return at === undefined ? undefined : [from + at, from + at + word.length];
  }
}
