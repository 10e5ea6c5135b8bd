import { type CharacterItem, literal, type PatternReader, posixSet } from './pattern-reader.js';

const LAST_CASED_CHARACTER = 0x1e943;
/** Onigmo takes a longer `[:name:]` for plain characters. */
const LONGEST_POSIX_NAME = 20;

/** JavaScript source that matches one character. `foldCase` spells out both cases. */
export function itemSource(item: CharacterItem, foldCase: boolean): string {
  if (typeof item === 'object') return `[${item.negated ? '^' : ''}${membersOf(item.members, foldCase)}]`;
  const others = foldCase ? otherCases(item, item) : '';
  return others ? `[${literal(item)}${others}]` : literal(item);
}

/** Reads a class after its `[`. Node 20 has no working set operations, so lookaheads stand in for them. */
export function readCharacterClass(reader: PatternReader, foldCase: boolean): string {
  const negated = reader.skip('^');
  if (reader.peek() === ']' && !reader.source.includes(']', reader.at + 1)) reader.fail('empty char-class');
  const operands = [readUnion(reader, foldCase, true)];
  while (reader.skip('&&')) operands.push(readUnion(reader, foldCase, false));
  reader.at++;
  if (operands.length === 1 && operands[0].nested.length === 0) return `[${negated ? '^' : ''}${operands[0].members}]`;
  const conditions = operands.map(({ members, nested }) => `(?=${[`[${members}]`, ...nested].join('|')})`).join('');
  return negated ? `(?:(?!${conditions})[^])` : `(?:${conditions}[^])`;
}

interface Union {
  members: string;
  readonly nested: string[];
}

function readUnion(reader: PatternReader, foldCase: boolean, isFirst: boolean): Union {
  const union: Union = { members: '', nested: [] };
  const start = isFirst ? reader.at : -1;
  while ((reader.peek() !== ']' || reader.at === start) && !reader.source.startsWith('&&', reader.at)) {
    const item = readItem(reader, foldCase);
    if (typeof item === 'object' && reader.scan(/-(?!\]|&&)/y)) reader.fail('unmatched range specifier in char-class');
    if (typeof item === 'string') union.nested.push(item);
    else if (typeof item === 'number') union.members += readRange(reader, item, foldCase);
    else if (item.negated) union.nested.push(itemSource(item, foldCase));
    else union.members += membersOf(item.members, foldCase);
  }
  return union;
}

/** A string is the source of a nested class. */
function readItem(reader: PatternReader, foldCase: boolean): CharacterItem | string {
  if (reader.done) reader.fail('premature end of char-class');
  if (reader.skip('\\')) return reader.skip('b') ? 8 : reader.escape();
  if (!reader.skip('[')) return reader.character();
  const start = reader.at;
  const bracket = reader.scan(/:(\^?)([^:\]]*):\]/y);
  if (!bracket) return readCharacterClass(reader, foldCase);
  const set = posixSet(bracket[2], bracket[1] === '^');
  if (!set && bracket[2].length <= LONGEST_POSIX_NAME) reader.fail('invalid POSIX bracket type');
  if (!set) reader.at = start;
  return set ?? 0x5b;
}

function readRange(reader: PatternReader, low: number, foldCase: boolean): string {
  let high = low;
  if (reader.scan(/-(?![[\]]|&&)/y)) {
    const end = readItem(reader, foldCase);
    if (typeof end !== 'number') reader.fail('char-class value at end of range');
    if (end < low) reader.fail('empty range in char class');
    high = end;
  }
  return (high > low ? `${literal(low)}-${literal(high)}` : literal(low)) + (foldCase ? otherCases(low, high) : '');
}

function membersOf(members: string, foldCase: boolean): string {
  return foldCase && /^\\p\{(L[lu]|(Low|Upp)ercase)\}$/.test(members) ? '\\p{Cased}' : members;
}

function otherCases(low: number, high: number): string {
  let members = '';
  for (let code = low; code <= Math.min(high, LAST_CASED_CHARACTER); code++) {
    const character = String.fromCodePoint(code);
    for (const other of [character.toLowerCase(), character.toUpperCase()]) {
      const otherCode = other.codePointAt(0) as number;
      if ((otherCode < low || otherCode > high) && other.length === character.length) members += literal(otherCode);
    }
  }
  return members;
}
