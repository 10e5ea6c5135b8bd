import { unsupported } from '../../base/errors.js';
import { appendTo } from '../../base/tables.js';
import { itemSource, readCharacterClass } from './character-class.js';
import { NeedsLibrary, PatternReader, WORD_MEMBERS } from './pattern-reader.js';
import { recursesEndlessly } from './recursion.js';
import { childrenOf, LINE_START, type RegexNode, type RegexTree, type Target } from './tree.js';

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
  B: `(?:(?<=${WORD})(?=${WORD})|(?<=^|[^${WORD_MEMBERS}])(?!${WORD}))`,
};
const LINE_BREAK = '(?:\\r\\n|(?!\\r\\n)[\\n-\\r\\x85\\u2028\\u2029])';
const LITERAL_RUN = /[\w ,/:;<=>@-]+(?![*+?{]|\(\?#)/y;
const MAX_REPEAT = 100_000;
const UNBOUNDED = Number.POSITIVE_INFINITY;

/** Undefined for a pattern that needs the library. Throws Onigmo's error for an invalid one. */
export function parseRegex(source: string, flags: string): RegexTree | undefined {
  try {
    const plain = new Parser(source, flags, true).parse();
    // Once one group has a name, those without one don't capture.
    return plain.names.size > 0 ? new Parser(source, flags, false).parse() : plain;
  } catch (error) {
    if (error instanceof NeedsLibrary) return undefined;
    throw error;
  }
}

function hasVariableLength(node: RegexNode): boolean {
  if (node.kind === 'repeat' && node.least !== node.most) return true;
  return node.kind === 'backreference' || node.kind === 'atomic' || childrenOf(node).some(hasVariableLength);
}

class Parser {
  private readonly reader: PatternReader;
  private readonly names = new Map<string, number[]>();
  private readonly targets: Target[] = [];
  private readonly openGroups: number[] = [];
  private groupCount = 0;

  constructor(
    source: string,
    private readonly flags: string,
    private readonly plainGroupsCapture: boolean,
  ) {
    this.reader = new PatternReader(source, flags);
  }

  parse(): RegexTree {
    const { flags, reader, names } = this;
    const root = this.alternatives({
      foldCase: flags.includes('i'),
      dotAll: flags.includes('m'),
      extended: flags.includes('x'),
    });
    if (!reader.done) reader.fail('unmatched close parenthesis');
    for (const target of this.targets) {
      if (typeof target === 'string' && !names.has(target)) reader.fail(`undefined name <${target}> reference`);
      if (typeof target === 'string' || target === 0) continue;
      if (names.size > 0) reader.fail('numbered backref/call is not allowed. (use name)');
      if (target < 0 || target > this.groupCount) reader.fail('invalid backref number/name');
    }
    const tree = { root, groupCount: this.groupCount, names };
    const isFinal = names.size === 0 || !this.plainGroupsCapture;
    if (isFinal && reader.source.includes('\\g') && recursesEndlessly(tree)) reader.fail('never ending recursion');
    return tree;
  }

  private alternatives(options: Options): RegexNode {
    const { reader } = this;
    let parts: RegexNode[] = [];
    const branches: RegexNode[] = [{ kind: 'sequence', parts }];
    for (this.skipComments(options); !reader.done && reader.peek() !== ')'; this.skipComments(options)) {
      if (!reader.skip('|')) parts.push(this.term(options));
      else {
        parts = [];
        branches.push({ kind: 'sequence', parts });
      }
    }
    return branches.length === 1 ? branches[0] : { kind: 'choice', parts: branches };
  }

  private skipComments({ extended }: Options): void {
    const { reader } = this;
    if (extended) reader.scan(/(?:[ \t\n\r\f]|#[^\n]*|\(\?#(?:\\[\s\S]|[^\\)])*\))*/y);
    else if (reader.peek() === '(') reader.scan(/(?:\(\?#(?:\\[\s\S]|[^\\)])*\))*/y);
  }

  private term(options: Options): RegexNode {
    const { reader } = this;
    const run = options.foldCase || options.extended ? null : reader.scan(LITERAL_RUN);
    if (run) return { kind: 'character', source: run[0] };
    for (let body = this.atom(options); ; ) {
      this.skipComments(options);
      const isCount = reader.peek() === '{';
      const bounds = this.quantifier();
      if (!bounds) return body;
      const [least, most = least] = bounds;
      if (most < least) reader.fail('upper is smaller than lower in repeat range');
      // After an exact count, `?` makes the whole optional; after any count, `+` repeats it.
      const lazy = bounds.length === 2 && reader.skip('?');
      body = { kind: 'repeat', body, least, most, lazy };
      if (!lazy && !isCount && reader.skip('+')) body = { kind: 'atomic', body };
    }
  }

  private quantifier(): readonly number[] | undefined {
    const { reader } = this;
    const symbol = reader.peek();
    if (symbol === '*' || symbol === '+' || symbol === '?') {
      reader.at++;
      return [symbol === '+' ? 1 : 0, symbol === '?' ? 1 : UNBOUNDED];
    }
    const found = symbol === '{' ? reader.scan(/\{(?=,?\d)(\d*)(,?)(\d*)\}/y) : null;
    if (!found) return undefined;
    const [, low, comma, high] = found;
    if (Math.max(Number(low), Number(high)) > MAX_REPEAT) reader.fail('too big number for repeat range');
    return comma ? [Number(low), high ? Number(high) : UNBOUNDED] : [Number(low)];
  }

  private atom(options: Options): RegexNode {
    const { reader } = this;
    if (this.quantifier()) reader.fail('target of repeat operator is not specified');
    const symbol = reader.peek();
    const code = reader.character();
    switch (symbol) {
      case '.':
        return { kind: 'character', source: options.dotAll ? '[^]' : '[^\\n]' };
      case '^':
        return { kind: 'anchor', source: LINE_START };
      case '$':
        return { kind: 'anchor', source: '(?=\\n|$)' };
      case '[':
        return { kind: 'character', source: readCharacterClass(reader, options.foldCase) };
      case '(':
        return this.group(options);
      case '\\':
        return this.escape(options);
      default:
        return { kind: 'character', source: itemSource(code, options.foldCase) };
    }
  }

  private escape({ foldCase }: Options): RegexNode {
    const { reader } = this;
    const letter = reader.peek() ?? '';
    if (ANCHORS[letter]) return { kind: 'anchor', source: ANCHORS[reader.source[reader.at++]] };
    if (reader.skip('K')) return { kind: 'keep' };
    if (reader.skip('G')) return { kind: 'searchStart' };
    if (reader.skip('R')) return { kind: 'character', source: LINE_BREAK };
    if (letter === 'X') throw new NeedsLibrary();
    const start = reader.at;
    const found = 'gk123456789'.includes(letter) ? reader.scan(/(\d+)|[gk](?:<([^>]*)>|'([^']*)')/y) : null;
    // A number of two digits or more that is no group's is an octal escape.
    if (found && !(found[1]?.length > 1 && Number(found[1]) > this.groupCount)) {
      const target = this.target(found[1] ?? found[2] ?? found[3]);
      const numbers = typeof target === 'number' ? [target] : (this.names.get(target) ?? []);
      if (letter !== 'g' && numbers.some((number) => this.openGroups.includes(number))) {
        throw unsupported(`pupc cannot match a backreference inside its own group: /${reader.source}/`);
      }
      return letter === 'g' ? { kind: 'call', target } : { kind: 'backreference', target, foldCase };
    }
    reader.at = start;
    return { kind: 'character', source: itemSource(reader.escape(), foldCase) };
  }

  private target(name: string): Target {
    if (/.[-+]\d+$/.test(name)) throw new NeedsLibrary();
    const base = name[0] === '-' ? this.groupCount + 1 : name[0] === '+' ? this.groupCount : 0;
    const target = /^[-+]?\d+$/.test(name) ? base + Number(name) : name;
    this.targets.push(target);
    return target;
  }

  private group(options: Options): RegexNode {
    const { reader } = this;
    if (!reader.skip('?')) return this.plainGroupsCapture ? this.capture(options) : this.body(options);
    if (reader.skip(':')) return this.body(options);
    if (reader.skip('>')) return { kind: 'atomic', body: this.body(options) };
    if (reader.skip('~')) return { kind: 'absent', body: this.body(options) };
    const look = reader.scan(/<?[=!]/y)?.[0];
    if (look) {
      const body = this.body(options);
      if (look.length > 1 && hasVariableLength(body)) reader.fail('invalid pattern in look-behind');
      return { kind: 'look', behind: look.length > 1, negated: look.endsWith('!'), body };
    }
    const condition = reader.scan(/\((?:(\d+)|<([^>]*)>|'([^']*)')\)/y);
    if (condition) {
      const target = this.target(condition[1] ?? condition[2] ?? condition[3]);
      const body = this.body(options);
      const parts = body.kind === 'choice' ? body.parts : [body];
      return parts.length > 2 ? reader.fail('invalid condition pattern') : { kind: 'condition', target, parts };
    }
    const named = reader.scan(/<([^>]*)>|'([^']*)'/y);
    if (!named) return this.optionGroup(options);
    const name = named[1] ?? named[2];
    if (name === '') reader.fail('group name is empty');
    if (/^[\d-]/.test(name)) reader.fail(`invalid group name <${name}>`);
    appendTo(this.names, name, this.groupCount + 1);
    return this.capture(options);
  }

  private capture(options: Options): RegexNode {
    const number = ++this.groupCount;
    this.openGroups.push(number);
    const body = this.body(options);
    this.openGroups.pop();
    return { kind: 'capture', number, body };
  }

  private optionGroup(outer: Options): RegexNode {
    const { reader } = this;
    if (reader.scan(/[imx]*[adu]/y)) throw new NeedsLibrary();
    const found = reader.scan(/(?=[imx-])([imx]*)-?([imx-]*)([:)])/y);
    if (!found) return reader.fail(reader.scan(/[imx-]*$|#/y) ? 'end pattern in group' : 'undefined group option');
    const [, on, off, end] = found;
    const isSet = (flag: string, before: boolean): boolean => !off.includes(flag) && (before || on.includes(flag));
    const options = {
      foldCase: isSet('i', outer.foldCase),
      dotAll: isSet('m', outer.dotAll),
      extended: isSet('x', outer.extended),
    };
    // `a(?i)b|c` means `a(?i:b|c)`.
    return end === ':' ? this.body(options) : this.alternatives(options);
  }

  private body(options: Options): RegexNode {
    const node = this.alternatives(options);
    return this.reader.skip(')') ? node : this.reader.fail('end pattern with unmatched parenthesis');
  }
}
