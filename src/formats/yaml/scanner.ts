import { type Cursor, isBlank, isBreak, isSeparator } from './cursor.js';
import { readBlock, readPlain, readQuoted } from './scalars.js';

export type TokenKind =
  | 'plain'
  /** A quoted or block scalar. */
  | 'text'
  | 'alias'
  | 'anchor'
  | 'tag'
  | 'directive'
  | 'mapping'
  | 'sequence'
  | 'dedent'
  | 'end'
  | '---'
  | '...'
  | '-'
  | '?'
  | ':'
  | ','
  | '['
  | ']'
  | '{'
  | '}';

export interface Token {
  readonly kind: TokenKind;
  readonly start: number;
  readonly text: string;
}

/** A token that becomes a key if a `:` follows on its line. */
interface PossibleKey {
  readonly token: Token;
  readonly lineStart: number;
  /** It stands where only a key can. */
  readonly required: boolean;
}

const LONGEST_KEY = 1024;
const NAME = /[\w-]*/y;
/** Nearly every key is like this. It is known for a key at once, so no token waits to hear whether it is one. */
const EVIDENT_KEY = /\w(?:[\w./-]|:(?=[\w:])){0,200}(?=:[ \n])/y;
const TAG = /!(?:<[\w\-;/?:@&=+$.%!~*'(),[\]]*>?|[\w\-;/?:@&=+$.%!~*'()]*)/y;

/** Tokens as libyaml finds them, so that the same text is accepted and the same fault is named. */
export class Scanner {
  private readonly queue: Token[] = [];
  private readonly indents: number[] = [];
  private indent = -1;
  /** One for the block context, and one for each open bracket. */
  private readonly possibleKeys: (PossibleKey | undefined)[] = [undefined];
  private keyAllowed = true;
  private head: Token | undefined = undefined;

  constructor(private readonly cursor: Cursor) {}

  peek(): Token {
    if (this.head) return this.head;
    const { queue } = this;
    while (queue.length === 0 || this.mayBecomeKey(queue[0])) this.scan();
    this.head = queue.shift() as Token;
    return this.head;
  }

  next(): Token {
    const token = this.peek();
    this.head = undefined;
    return token;
  }

  skip(kind: TokenKind): boolean {
    const found = this.peek().kind === kind;
    if (found) this.head = undefined;
    return found;
  }

  private get inFlow(): boolean {
    return this.possibleKeys.length > 1;
  }

  private mayBecomeKey(token: Token): boolean {
    const keys = this.possibleKeys;
    if (keys.length === 1 && keys[0] === undefined) return false;
    this.dropStaleKeys();
    for (let level = 0; level < keys.length; level++) if (keys[level]?.token === token) return true;
    return false;
  }

  private dropStaleKeys(): void {
    const { cursor, possibleKeys } = this;
    for (let level = 0; level < possibleKeys.length; level++) {
      const key = possibleKeys[level];
      if (key && (key.lineStart !== cursor.lineStart || key.token.start + LONGEST_KEY < cursor.at)) this.dropKey(level);
    }
  }

  private dropKey(level = this.possibleKeys.length - 1): void {
    const key = this.possibleKeys[level];
    if (key?.required) {
      this.cursor.fail("could not find expected ':'", 'scanning a simple key', key.token.start, key.token.start);
    }
    this.possibleKeys[level] = undefined;
  }

  private skipToToken(): number {
    const { cursor } = this;
    for (;;) {
      const code = cursor.code();
      if (code === 32) cursor.skipSpaces();
      else if (code === 9 && (this.inFlow || !this.keyAllowed)) cursor.at++;
      else if (code === 0x23) cursor.takeRestOfLine();
      else if (!isBreak(code)) return code;
      else {
        cursor.takeBreak();
        if (!this.inFlow) this.keyAllowed = true;
      }
    }
  }

  private scan(): void {
    const { cursor, inFlow } = this;
    const code = this.skipToToken();
    this.dropStaleKeys();
    const { column } = cursor;
    if (column < this.indent) this.dedent(column);
    if (this.keyAllowed && !inFlow && this.scanEvidentKey(column)) return;
    if (code === 0 || (column === 0 && (code === 0x25 || cursor.atDocumentMarker()))) {
      this.scanBoundary(code);
      return;
    }
    const symbol = cursor.text[cursor.at];
    switch (symbol) {
      case '-':
      case '?':
      case ':':
        if (!isSeparator(cursor.code(1)) && (symbol === '-' || !inFlow)) this.scanNode('plain');
        else if (symbol === ':') this.scanColon();
        else this.scanEntry(symbol);
        break;
      case '[':
      case '{':
        this.scanNode(symbol);
        this.possibleKeys.push(undefined);
        this.keyAllowed = true;
        break;
      case ']':
      case '}':
      case ',':
        this.dropKey();
        if (symbol !== ',' && inFlow) this.possibleKeys.pop();
        this.pushSymbol(symbol, symbol === ',');
        break;
      case '*':
        this.scanNode('alias');
        break;
      case '&':
        this.scanNode('anchor');
        break;
      case '!':
        this.scanNode('tag');
        break;
      case '"':
      case "'":
        this.scanNode('text');
        break;
      case '|':
      case '>':
        if (inFlow) this.failAtCharacter();
        this.dropKey();
        this.keyAllowed = true;
        this.queue.push({ kind: 'text', start: cursor.at, text: readBlock(cursor, this.indent) });
        break;
      case '%':
      case '@':
      case '`':
      case '\t':
        this.failAtCharacter();
        break;
      default:
        this.scanNode('plain');
    }
  }

  private scanEvidentKey(column: number): boolean {
    const { cursor, queue } = this;
    const { text, at: start } = cursor;
    EVIDENT_KEY.lastIndex = start;
    if (!EVIDENT_KEY.test(text)) return false;
    const end = EVIDENT_KEY.lastIndex;
    this.dropKey();
    if (this.indentTo(column)) queue.push({ kind: 'mapping', start, text: '' });
    queue.push({ kind: '?', start, text: '' }, { kind: 'plain', start, text: text.slice(start, end) });
    cursor.at = end;
    this.pushSymbol(':', false);
    return true;
  }

  private failAtCharacter(): void {
    this.cursor.fail('found character that cannot start any token', 'scanning for the next token', this.cursor.at);
  }

  /** The end, a directive or a document marker. */
  private scanBoundary(code: number): void {
    const { cursor } = this;
    const start = cursor.at;
    this.dedent(-1);
    this.dropKey();
    this.keyAllowed = false;
    if (code === 0) {
      cursor.lineStart = start;
      this.queue.push({ kind: 'end', start, text: '' });
    } else if (code === 0x25) this.queue.push({ kind: 'directive', start, text: this.readDirective() });
    else {
      cursor.at += 3;
      this.queue.push({ kind: code === 0x2d ? '---' : '...', start, text: '' });
    }
  }

  private readDirective(): string {
    const { cursor } = this;
    const start = cursor.at++;
    const context = 'scanning a directive';
    const name = cursor.take(NAME);
    if (name === '') cursor.fail('could not find expected directive name', context, start);
    if (!isSeparator(cursor.code())) cursor.fail('found unexpected non-alphabetical character', context, start);
    if (name !== 'YAML' && name !== 'TAG') cursor.fail('found unknown directive name', context, start);
    const text = cursor.take(name === 'YAML' ? /(?:[ \t]+\d+\.\d+)?/y : /(?:[ \t]+!(?:[\w-]*!)?[ \t]+\S+)?/y);
    if (text === '') {
      cursor.fail(
        `did not find expected ${name === 'YAML' ? 'version number' : 'tag URI'}`,
        `scanning a %${name} directive`,
        start,
      );
    }
    cursor.finishLine(context, start);
    return text.trim();
  }

  /** Whatever can start a key. */
  private scanNode(kind: TokenKind): void {
    const { cursor, inFlow, keyAllowed } = this;
    const { at: start, lineStart } = cursor;
    if (keyAllowed) this.dropKey();
    const token = { kind, start, text: this.readNode(kind) };
    this.queue.push(token);
    if (keyAllowed) {
      const required = !inFlow && this.indent === start - lineStart;
      this.possibleKeys[this.possibleKeys.length - 1] = { token, lineStart, required };
    }
    this.keyAllowed = kind === 'plain' && cursor.lineStart !== lineStart && this.endsAfterBreak();
  }

  private endsAfterBreak(): boolean {
    const { text, at, lineStart } = this.cursor;
    let before = at;
    while (before > lineStart && isBlank(text.charCodeAt(before - 1))) before--;
    return before === lineStart;
  }

  private readNode(kind: TokenKind): string {
    const { cursor } = this;
    if (kind === 'plain') return readPlain(cursor, this.indent, this.inFlow);
    if (kind === 'text') return readQuoted(cursor);
    if (kind === 'tag') return this.readTag();
    const start = cursor.at++;
    if (kind === '[' || kind === '{') return '';
    const name = cursor.take(NAME);
    if (name && (isSeparator(cursor.code()) || '?:,]}%@`'.includes(cursor.text[cursor.at]))) return name;
    return cursor.fail('did not find expected alphabetic or numeric character', `scanning an ${kind}`, start);
  }

  private readTag(): string {
    const { cursor } = this;
    const start = cursor.at;
    const tag = cursor.take(TAG);
    if (/%(?![\da-f]{2})/i.test(tag)) cursor.fail('did not find URI escaped octet', 'parsing a tag', start);
    if (/^!(?:<>?|[\w-]*!)$/.test(tag)) cursor.fail('did not find expected tag URI', 'parsing a tag', start);
    if (tag[1] === '<' && !tag.endsWith('>')) cursor.fail("did not find the expected '>'", 'scanning a tag', start);
    if (isSeparator(cursor.code()) || (this.inFlow && cursor.code() === 0x2c)) return tag;
    return cursor.fail('did not find expected whitespace or line break', 'scanning a tag', start);
  }

  private scanEntry(symbol: '-' | '?'): void {
    if (symbol === '-') this.openBlockHere('sequence', 'block sequence entries');
    else this.openBlockHere('mapping', 'mapping keys');
    this.dropKey();
    this.pushSymbol(symbol, symbol === '-' || !this.inFlow);
  }

  private scanColon(): void {
    const level = this.possibleKeys.length - 1;
    const key = this.possibleKeys[level];
    if (key) {
      const { start } = key.token;
      const position = this.queue.lastIndexOf(key.token);
      this.queue.splice(position, 0, { kind: '?', start, text: '' });
      if (this.indentTo(start - key.lineStart)) this.queue.splice(position, 0, { kind: 'mapping', start, text: '' });
      this.possibleKeys[level] = undefined;
    } else this.openBlockHere('mapping', 'mapping values');
    this.pushSymbol(':', !key && !this.inFlow);
  }

  private openBlockHere(kind: TokenKind, subject: string): void {
    const { cursor } = this;
    if (!this.inFlow && !this.keyAllowed) cursor.fail(`${subject} are not allowed in this context`, '', cursor.at);
    if (this.indentTo(cursor.column)) this.queue.push({ kind, start: cursor.at, text: '' });
  }

  private pushSymbol(kind: TokenKind, keyAllowed: boolean): void {
    this.keyAllowed = keyAllowed;
    this.queue.push({ kind, start: this.cursor.at++, text: '' });
  }

  private indentTo(column: number): boolean {
    if (this.inFlow || column <= this.indent) return false;
    this.indents.push(this.indent);
    this.indent = column;
    return true;
  }

  private dedent(column: number): void {
    while (this.indent > column && !this.inFlow) {
      this.queue.push({ kind: 'dedent', start: this.cursor.at, text: '' });
      this.indent = this.indents.pop() as number;
    }
  }
}
