// Works out which parts of a text were made from secrets, given all the text that went into it.
import type { Range } from './secret-finder.js';

const SHORTEST_QUOTE = 4;
/** How many characters one step may scan for parts of words, so that a large text costs no square. */
const MOST_SCANNED = 50_000_000;
/** Escapes such as `\n`, `%40` and `&amp;` part words, as what they stand for would. */
const TOKEN = /\\(?:u[\da-f]{4}|x[\da-f]{2}|[nrt])|%[\da-f]{2}|&#?\w{2,5};|([\p{L}\p{N}\udc80-\udcff]+)/giu;
const DELIMITER = /[\s"'`=:,;<>[\]{}()|]/;
/** What serialisers write by themselves. */
const OWN_WORDS = 'true false null nil undef default binary sensitive value redacted';

/** The stretches of a text before, between and after the ranges. */
export function textAround(text: string, ranges: readonly Range[]): string[] {
  return [...ranges, [text.length]].map(([start], at) => text.slice(ranges[at - 1]?.[1] ?? 0, start));
}

/** True for the name of a setting at the start of a line, as in `id = 1`. */
function isLabel(text: string, start: number, end: number): boolean {
  return /\n[ \t]*$/.test(text.slice(Math.max(0, start - 20), start)) && /^ ?[=:](?!=)/.test(text.slice(end, end + 3));
}

interface Word {
  readonly start: number;
  readonly end: number;
  /** A `doubtful` word goes with the derived words around it, and is otherwise open. */
  readonly origin: 'open' | 'doubtful' | 'derived';
}

/** Texts in lower case, in which words are looked for. */
class Words {
  private readonly text: string;
  private readonly words: ReadonlySet<string>;
  private scanned = 0;

  constructor(texts: readonly string[]) {
    this.text = texts.join('\0').toLowerCase();
    this.words = new Set(Array.from(this.text.matchAll(TOKEN), ([, word]) => word));
  }

  has(word: string): boolean {
    return this.words.has(word);
  }

  /** Past the limit only whole words are found, and a part of one counts as made from a secret. */
  holds(part: string): boolean {
    if (this.words.has(part)) return true;
    this.scanned += this.text.length;
    return this.scanned < MOST_SCANNED && this.text.includes(part);
  }
}

/** One step of a compile that took in secrets. A word of its result that its open text does not explain is secret. */
export class Derivation {
  private readonly secret: Words;
  private readonly open: Words;
  private readonly code: Words;
  private readonly hasSecretNumber: boolean;

  /** `code` is that of a function. Its words may be its own literals, or be in a secret by chance. */
  constructor(secrets: readonly string[], open: readonly string[], code: readonly string[]) {
    this.secret = new Words(secrets);
    this.open = new Words(open);
    this.code = new Words([...code, OWN_WORDS]);
    this.hasSecretNumber = secrets.some((secret) => /^[\d.-]+$/.test(secret));
  }

  /** `isWhole` says that the text is all of a value, and not what stands beside a known secret. */
  secretsIn(text: string, isWhole: boolean): string[] {
    if (isWhole && text.trim() !== '' && this.secret.holds(text.toLowerCase())) return [text];
    const words = this.wordsOf(text);
    const runs: [first: Word, last: Word][] = [];
    let isJoinable = false;
    for (const word of words) {
      const run = runs.at(-1);
      if (word.origin === 'open') isJoinable = false;
      if (word.origin !== 'derived') continue;
      if (run && isJoinable) run[1] = word;
      else runs.push([word, word]);
      isJoinable = true;
    }
    const isAllDerived = isWhole && runs.length > 0 && words.every(({ origin }) => origin !== 'open');
    if (isAllDerived && !text.trim().includes('\n') && !/["']/.test(text)) return [text.trim()];
    return runs.map(([first, last]) => text.slice(this.edge(text, first.start, -1), this.edge(text, last.end, 1)));
  }

  /** The words of a message that come straight from a secret. */
  quotedIn(message: string): string[] {
    const words = this.wordsOf(message).map(({ start, end }) => message.slice(start, end));
    return words.filter((word) => word.length >= SHORTEST_QUOTE && this.secret.holds(word.toLowerCase()));
  }

  private wordsOf(text: string): Word[] {
    const words: Word[] = [];
    for (const { 1: word, index: start } of text.matchAll(TOKEN))
      if (word) {
        const [end, origin] = [start + word.length, this.originOf(word, word === text)];
        words.push({ start, end, origin: origin === 'doubtful' && isLabel(text, start, end) ? 'open' : origin });
      }
    return words;
  }

  private originOf(written: string, isAlone: boolean): Word['origin'] {
    const word = written.toLowerCase();
    // Encoded text has short words by chance, and so does any open text.
    if (this.open.has(word)) return word.length < 3 || this.secret.holds(word) ? 'doubtful' : 'open';
    if (this.secret.holds(word) && word.length > 2) return 'derived';
    const isComputed = /^\d+$/.test(word) && !isAlone && !this.hasSecretNumber;
    return isComputed || this.open.holds(word) || this.code.holds(word) ? 'doubtful' : 'derived';
  }

  /** Takes in the punctuation at one end of a run. */
  private edge(text: string, from: number, step: 1 | -1): number {
    const next = (at: number): string => text.charAt(step === 1 ? at : at - 1);
    let at = from;
    while (/[^\p{L}\p{N}]/u.test(next(at)) && !DELIMITER.test(next(at))) at += step;
    return at;
  }
}
