import { PupcError } from '../../base/errors.js';

/** Thrown for a construct that our parser leaves to oniguruma-to-es. */
export class NeedsLibrary extends Error {}

/** One character, or the inside of a JavaScript character class that may be negated. */
export type CharacterItem = number | { readonly members: string; readonly negated: boolean };

export const WORD_MEMBERS = '\\p{Alpha}\\p{M}\\p{Nd}\\p{Pc}';

const CONTROL_ESCAPES: Readonly<Record<string, number>> = { a: 7, e: 27, f: 12, n: 10, r: 13, t: 9, v: 11 };
const ASCII_SETS: Readonly<Record<string, string>> = { d: '0-9', h: '0-9A-Fa-f', s: '\\t-\\r ', w: '0-9A-Z_a-z' };

// Unlike \d, \s and \w, Ruby's POSIX brackets reach beyond ASCII.
const POSIX_SETS: ReadonlyMap<string, CharacterItem> = new Map<string, CharacterItem>([
  ['alnum', { members: '\\p{Alpha}\\p{Nd}', negated: false }],
  ['alpha', { members: '\\p{Alpha}', negated: false }],
  ['ascii', { members: '\\x00-\\x7f', negated: false }],
  ['blank', { members: '\\t\\p{Zs}', negated: false }],
  ['cntrl', { members: '\\p{Cc}', negated: false }],
  ['digit', { members: '\\p{Nd}', negated: false }],
  ['graph', { members: '\\p{White_Space}\\p{Cc}\\p{Cn}\\p{Cs}', negated: true }],
  ['lower', { members: '\\p{Lowercase}', negated: false }],
  ['print', { members: '\\p{Cc}\\p{Cn}\\p{Cs}', negated: true }],
  ['punct', { members: '\\p{P}$+<=>\\^`|~', negated: false }],
  ['space', { members: '\\p{White_Space}', negated: false }],
  ['upper', { members: '\\p{Uppercase}', negated: false }],
  ['word', { members: WORD_MEMBERS, negated: false }],
  ['xdigit', { members: '0-9A-Fa-f', negated: false }],
]);

export function posixSet(name: string, negated: boolean): CharacterItem | undefined {
  const set = POSIX_SETS.get(name);
  return typeof set === 'object' ? { members: set.members, negated: set.negated !== negated } : undefined;
}

/** A character as JavaScript source that is safe inside and outside a class. */
export function literal(code: number): string {
  const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
  return isLetter || (code >= 48 && code <= 57) ? String.fromCharCode(code) : `\\u{${code.toString(16)}}`;
}

/** A cursor over a Ruby pattern, with the escapes that mean the same inside and outside a class. */
export class PatternReader {
  at = 0;

  constructor(
    readonly source: string,
    private readonly flags: string,
  ) {}

  get done(): boolean {
    return this.at >= this.source.length;
  }

  peek(): string | undefined {
    return this.source[this.at];
  }

  skip(text: string): boolean {
    const found = this.source.startsWith(text, this.at);
    if (found) this.at += text.length;
    return found;
  }

  scan(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.at;
    const found = sticky.exec(this.source);
    if (found) this.at = sticky.lastIndex;
    return found;
  }

  character(): number {
    const code = this.source.codePointAt(this.at) as number;
    this.at += code > 0xffff ? 2 : 1;
    return code;
  }

  /** Reads what follows a backslash. */
  escape(): CharacterItem {
    const letter = this.peek() ?? this.fail('too short escape sequence');
    if (letter >= '0' && letter <= '7') return this.byte(Number.parseInt(this.scan(/[0-7]{1,3}/y)?.[0] ?? '', 8));
    const code = this.character();
    const members = ASCII_SETS[letter.toLowerCase()];
    if (members) return { members, negated: letter < 'a' };
    switch (letter) {
      case 'x':
        return this.byte(Number.parseInt(this.scan(/[\da-f]{1,2}/iy)?.[0] ?? this.fail('invalid hex escape'), 16));
      case 'u':
        return this.codePoint();
      case 'p':
      case 'P':
        return this.peek() === '{' ? this.property(letter === 'P') : code;
      case 'c':
      case 'C':
        if ((letter === 'C' && !this.skip('-')) || this.done) this.fail('too short escape sequence');
        return this.character() & 0x1f;
      case 'M':
        throw new NeedsLibrary();
      default:
        return CONTROL_ESCAPES[letter] ?? code;
    }
  }

  fail(problem: string): never {
    throw new PupcError(`${problem}: /${printableSource(this.source)}/${this.flags}`, { rubyClass: 'RegexpError' });
  }

  /** Escaped bytes that spell a UTF-8 sequence stand for its character; any other is a raw byte. */
  private byte(lead: number): number {
    if (lead < 0x80) return lead;
    const start = this.at;
    const bytes = [lead];
    while (bytes.length < (lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2)) {
      const next = this.scan(/\\(?:x([89ab][\da-f])|(2[0-7]{2}))/iy);
      if (!next) break;
      bytes.push(next[1] ? Number.parseInt(next[1], 16) : Number.parseInt(next[2], 8));
    }
    const code = Buffer.from(bytes).toString().codePointAt(0) as number;
    if (code !== 0xfffd || bytes.join() === '239,191,189') return code;
    this.at = start;
    return 0xdc00 + (lead & 0xff);
  }

  private codePoint(): number {
    const found = this.scan(/([\da-f]{4})|\{\s*([\da-f]{1,6})\s*\}/iy);
    if (!found && this.peek() === '{') throw new NeedsLibrary();
    if (!found) this.fail('invalid Unicode escape');
    const code = Number.parseInt(found[1] ?? found[2], 16);
    return code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? this.fail('invalid Unicode range') : code;
  }

  private property(upperCase: boolean): CharacterItem {
    const found = this.scan(/\{(\^?)([^}]*)\}/y) ?? this.fail('invalid character property name');
    const negated = upperCase !== (found[1] === '^');
    const name = found[2].toLowerCase().replace(/[ _-]/g, '');
    if (name === 'punct') return { members: '\\p{P}', negated };
    const posix = posixSet(name, negated);
    if (posix) return posix;
    const capitalized = name.charAt(0).toUpperCase() + name.slice(1);
    const known = [found[2], capitalized, `sc=${found[2]}`, `sc=${capitalized}`].find(isJavaScriptProperty);
    if (!known) throw new NeedsLibrary();
    return { members: `\\p{${known}}`, negated };
  }
}

function isJavaScriptProperty(name: string): boolean {
  try {
    return new RegExp(`\\p{${name}}`, 'u').unicode;
  } catch {
    return false;
  }
}

/** The source as it stands between slashes. */
export function printableSource(source: string): string {
  return source.replace(/\\[\s\S]|[/\0-\x08\x0e-\x1f\x7f]/g, (found) => {
    if (found.length > 1) return found;
    return found === '/' ? '\\/' : `\\x${found.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  });
}
