// Ruby's String#succ and String#upto.

const DIGIT = /\p{Nd}/u;
const LETTER = /\p{Alphabetic}/u;
const DECIMAL = /^[0-9]+$/;

type Kind = 'digit' | 'letter' | undefined;

function kindOf(point: number): Kind {
  if (point < 0 || point > 0x10ffff) return undefined;
  const character = String.fromCodePoint(point);
  if (DIGIT.test(character)) return 'digit';
  return LETTER.test(character) ? 'letter' : undefined;
}

/** The next character of the same kind, or the first of its run and what to carry. */
function advance(point: number): { next: number; carry?: number } | undefined {
  const kind = kindOf(point);
  if (!kind) return undefined;
  // Ruby steps over a gap of one character, such as the multiplication sign among Latin letters.
  for (const next of [point + 1, point + 2]) if (kindOf(next) === kind) return { next };
  let first = point;
  while (kindOf(first - 1) === kind) first--;
  if (first === point) return undefined;
  return { next: first, carry: kind === 'digit' ? first + 1 : first };
}

/** Advances the rightmost letters and digits. False where there is none. */
function advanceAlphanumerics(points: number[]): boolean {
  let carry = 0;
  let carryAt = -1;
  let carriedKind: Kind;
  for (let at = points.length - 1; at >= 0; at--) {
    const point = points[at];
    // A carry crosses punctuation only between characters of one kind: "1.9" gives "2.0", but "a.9" gives "a.10".
    if (carriedKind && carryAt > at + 1 && point < 0x80 && (kindOf(point) ?? carriedKind) !== carriedKind) break;
    const step = advance(point);
    if (!step) continue;
    points[at] = step.next;
    if (step.carry === undefined) return true;
    carry = step.carry;
    carryAt = at;
    carriedKind = kindOf(point);
  }
  if (carryAt >= 0) points.splice(carryAt, 0, carry);
  return carryAt >= 0;
}

/** The last and first code points that take one, two, three and four bytes. */
const WRAPS: ReadonlyMap<number, number> = new Map([
  [0x7f, 0],
  [0x7ff, 0x80],
  [0xffff, 0x800],
  [0x10ffff, 0x10000],
]);

export function successor(text: string): string {
  if (text === '') return text;
  const points = Array.from(text, (character) => character.codePointAt(0) as number);
  if (!advanceAlphanumerics(points)) {
    let at = points.length - 1;
    for (; at >= 0 && WRAPS.has(points[at]); at--) points[at] = WRAPS.get(points[at]) as number;
    if (at < 0) points.unshift(1);
    else points[at] = points[at] === 0xd7ff ? 0xe000 : points[at] + 1;
  }
  return points.map((point) => String.fromCodePoint(point)).join('');
}

/** Visits what `(first..last).each` would. The visitor bounds the work, by throwing. */
export function eachStringUpTo(
  first: string,
  last: string,
  excludesLast: boolean,
  visit: (text: string) => void,
): void {
  if (first.length === 1 && last.length === 1 && first < '\x80' && last < '\x80') {
    const end = last.charCodeAt(0) - (excludesLast ? 1 : 0);
    for (let code = first.charCodeAt(0); code <= end; code++) visit(String.fromCharCode(code));
    return;
  }
  if (DECIMAL.test(first) && DECIMAL.test(last)) {
    const end = BigInt(last) - (excludesLast ? 1n : 0n);
    for (let number = BigInt(first); number <= end; number++) visit(String(number).padStart(first.length, '0'));
    return;
  }
  if (Buffer.compare(Buffer.from(first), Buffer.from(last)) > 0) return;
  const beyond = successor(last);
  const longest = Buffer.byteLength(last);
  for (let current = first; current !== beyond; ) {
    if (current === last) {
      if (!excludesLast) visit(current);
      return;
    }
    visit(current);
    current = successor(current);
    if (current === '' || Buffer.byteLength(current) > longest) return;
  }
}
