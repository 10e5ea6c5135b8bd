// Translates the Ruby patterns that people write, at a small part of the cost of oniguruma-to-es.
import { itemSource, readCharacterClass } from './character-class.js';
import { NeedsLibrary, PatternReader, WORD_MEMBERS } from './pattern-reader.js';

export interface Translation {
  readonly pattern: string;
  readonly flags: string;
  /** The JavaScript group of each Ruby group, where the two differ. */
  readonly groups: readonly number[] | undefined;
  /** The JavaScript group that marks `\K`. */
  readonly keepGroup: number | undefined;
  readonly names: ReadonlyMap<string, readonly number[]>;
}

interface Options {
  readonly foldCase: boolean;
  readonly dotAll: boolean;
  readonly extended: boolean;
}

const WORD = `[${WORD_MEMBERS}]`;
const ANCHORS: Readonly<Record<string, string>> = {
  A: '^',
  z: '$',
  Z: '(?=\\n?$)',
  b: `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  B: `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
  R: '(?:\\r\\n|(?!\\r\\n)[\\n-\\r\\x85\\u2028\\u2029])',
};
const MAX_REPEAT = 100_000;

/** Undefined for a pattern that needs the library. Throws Onigmo's error for an invalid one. */
export function translateDirectly(source: string, flags: string): Translation | undefined {
  try {
    const plain = new Translator(source, flags, true).translate();
    // Once one group has a name, those without one don't capture.
    return plain.names.size > 0 ? new Translator(source, flags, false).translate() : plain;
  } catch (error) {
    if (error instanceof NeedsLibrary) return undefined;
    throw error;
  }
}

class Translator {
  private readonly reader: PatternReader;
  private readonly groups = [0];
  private readonly names = new Map<string, number[]>();
  /** JavaScript can ignore case only for a whole pattern. */
  private readonly foldsNatively: boolean;
  private groupCount = 0;
  private keepGroup: number | undefined = undefined;
  private lookBehindDepth = 0;

  constructor(
    source: string,
    private readonly flags: string,
    private readonly plainGroupsCapture: boolean,
  ) {
    this.reader = new PatternReader(source, flags);
    this.foldsNatively = flags.includes('i') && !/\(\?[imx]*-[mx]*i/.test(source);
  }

  translate(): Translation {
    const { flags, reader } = this;
    const sticky = !reader.source.includes('|') && reader.skip('\\G');
    const pattern = this.alternatives({
      foldCase: flags.includes('i') && !this.foldsNatively,
      dotAll: flags.includes('m'),
      extended: flags.includes('x'),
    });
    if (!reader.done) reader.fail('unmatched close parenthesis');
    return {
      pattern,
      flags: `u${this.foldsNatively ? 'i' : ''}${sticky ? 'y' : ''}`,
      groups: this.groups.length > this.groupCount ? undefined : this.groups,
      keepGroup: this.keepGroup,
      names: this.names,
    };
  }

  private alternatives(options: Options): string {
    const { reader } = this;
    let pattern = '';
    for (this.skipComments(options); !reader.done && reader.peek() !== ')'; this.skipComments(options)) {
      pattern += reader.skip('|') ? '|' : this.term(options);
    }
    return pattern;
  }

  private skipComments({ extended }: Options): void {
    const { reader } = this;
    if (extended) reader.scan(/(?:[ \t\n\r\f]|#[^\n]*|\(\?#(?:\\[\s\S]|[^\\)])*\))*/y);
    else if (reader.peek() === '(') reader.scan(/(?:\(\?#(?:\\[\s\S]|[^\\)])*\))*/y);
  }

  private term(options: Options): string {
    const { reader } = this;
    const groupsBefore = this.groupCount;
    let pattern = this.atom(options);
    for (;;) {
      this.skipComments(options);
      const symbol = reader.peek();
      const quantifier = this.quantifier();
      if (!quantifier) return pattern;
      if (this.lookBehindDepth > 0 && !/^\{\d+\}$/.test(quantifier)) reader.fail('invalid pattern in look-behind');
      // After an exact count, `?` makes the whole optional; after any count, `+` repeats it.
      const lazy = !/^\{\d+\}$/.test(quantifier) && reader.skip('?');
      pattern = `(?:${pattern})${quantifier}${lazy ? '?' : ''}`;
      if (!lazy && symbol !== '{' && reader.skip('+')) pattern = this.possessive(pattern, groupsBefore);
    }
  }

  private quantifier(): string | undefined {
    const { reader } = this;
    const symbol = reader.peek();
    if (symbol === '*' || symbol === '+' || symbol === '?') return reader.source[reader.at++];
    const found = symbol === '{' ? reader.scan(/\{(?=,?\d)(\d*)(,?)(\d*)\}/y) : null;
    if (!found) return undefined;
    const [, low, comma, high] = found;
    if (Math.max(Number(low), Number(high)) > MAX_REPEAT) reader.fail('too big number for repeat range');
    if (high && Number(high) < Number(low)) throw new NeedsLibrary();
    return `{${low || 0}${comma}${high}}`;
  }

  /** The group that makes it atomic opens before those already read inside it. */
  private possessive(pattern: string, groupsBefore: number): string {
    this.groups.forEach((group, index) => {
      if (group > groupsBefore) this.groups[index]++;
    });
    if (this.keepGroup !== undefined && this.keepGroup > groupsBefore) this.keepGroup++;
    this.groupCount++;
    return this.atomic(pattern);
  }

  private atomic(pattern: string): string {
    const name = `a${this.reader.at}`;
    return `(?=(?<${name}>${pattern}))\\k<${name}>`;
  }

  private atom(options: Options): string {
    const { reader } = this;
    if (this.quantifier()) reader.fail('target of repeat operator is not specified');
    const code = reader.character();
    switch (String.fromCodePoint(code)) {
      case '.':
        return options.dotAll ? '[^]' : '[^\\n]';
      case '^':
        return '(?:^|(?<=\\n)(?!$))';
      case '$':
        return '(?=\\n|$)';
      case '[':
        return readCharacterClass(reader, options.foldCase);
      case '(':
        return this.group(options);
      case '\\':
        return this.escape(options);
      default:
        return itemSource(code, options.foldCase);
    }
  }

  private escape(options: Options): string {
    const { reader } = this;
    const letter = reader.peek() ?? '';
    if (ANCHORS[letter]) return ANCHORS[reader.source[reader.at++]];
    if (reader.skip('K')) {
      if (this.keepGroup !== undefined) throw new NeedsLibrary();
      this.keepGroup = ++this.groupCount;
      return '()';
    }
    if (letter === 'G' || letter === 'X' || (letter === 'g' && reader.scan(/g[<']/y))) throw new NeedsLibrary();
    const groups = this.referredGroups(letter);
    if (!groups) return itemSource(reader.escape(), options.foldCase);
    if (options.foldCase || groups.length > 1) throw new NeedsLibrary();
    return `\\k<g${groups[0]}>`;
  }

  private referredGroups(letter: string): readonly number[] | undefined {
    const { reader } = this;
    const start = reader.at;
    if (letter !== 'k' && (letter < '1' || letter > '9')) return undefined;
    const found = reader.scan(/(\d+)|k<([^>]*)>|k'([^']*)'/y);
    if (!found) return undefined;
    const name = found[1] ?? found[2] ?? found[3];
    if (!/^-?\d+$/.test(name)) return this.names.get(name) ?? reader.fail(`undefined name <${name}> reference`);
    const number = Number(name) + (name.startsWith('-') ? this.groups.length : 0);
    if (found[1] && number > 9 && number >= this.groups.length) {
      reader.at = start;
      return undefined;
    }
    if (!this.plainGroupsCapture) reader.fail('numbered backref/call is not allowed. (use name)');
    if (number > 0 && number < this.groups.length) return [number];
    if (reader.source.includes('(', reader.at)) throw new NeedsLibrary();
    return reader.fail('invalid backref number/name');
  }

  private group(options: Options): string {
    const { reader } = this;
    if (!reader.skip('?')) return this.plainGroupsCapture ? this.capture(options) : `(?:${this.body(options)})`;
    const plain = reader.scan(/[:=!]|<[=!]/y)?.[0];
    if (plain) {
      const depth = this.lookBehindDepth;
      if (plain.length > 1) this.lookBehindDepth++;
      const body = this.body(options);
      this.lookBehindDepth = depth;
      return `(?${plain}${body})`;
    }
    if (reader.skip('>')) {
      this.groupCount++;
      return this.atomic(this.body(options));
    }
    const named = reader.scan(/<([^>]*)>|'([^']*)'/y);
    if (!named) return this.optionGroup(options);
    const name = named[1] ?? named[2];
    if (name === '') reader.fail('group name is empty');
    if (/^[\d-]/.test(name)) reader.fail(`invalid group name <${name}>`);
    this.names.set(name, [...(this.names.get(name) ?? []), this.groups.length]);
    return this.capture(options);
  }

  private capture(options: Options): string {
    const number = this.groups.push(++this.groupCount) - 1;
    // Naming a group slows every match down, so it is done only for backreferences.
    const name = /\\[1-9k]/.test(this.reader.source) ? `?<g${number}>` : '';
    return `(${name}${this.body(options)})`;
  }

  private optionGroup(outer: Options): string {
    const { reader } = this;
    if (reader.scan(/[(~]|[imx]*[adu]/y)) throw new NeedsLibrary();
    const found = reader.scan(/(?=[imx-])([imx]*)-?([imx-]*)([:)])/y);
    if (!found) return reader.fail(reader.scan(/[imx-]*$|#/y) ? 'end pattern in group' : 'undefined group option');
    const [, on, off, end] = found;
    const isSet = (flag: string, before: boolean): boolean => !off.includes(flag) && (before || on.includes(flag));
    const options = {
      foldCase: !this.foldsNatively && isSet('i', outer.foldCase),
      dotAll: isSet('m', outer.dotAll),
      extended: isSet('x', outer.extended),
    };
    // `a(?i)b|c` means `a(?i:b|c)`.
    return `(?:${end === ':' ? this.body(options) : this.alternatives(options)})`;
  }

  private body(options: Options): string {
    const pattern = this.alternatives(options);
    return this.reader.skip(')') ? pattern : this.reader.fail('end pattern with unmatched parenthesis');
  }
}
