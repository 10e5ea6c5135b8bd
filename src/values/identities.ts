// In Puppet a manifest and Ruby hold the same objects, so what Ruby changes shows wherever else the object is.
// Here a string is a primitive, and an array or hash may belong to other compiles too. Neither can take a change.
// A compile therefore only notes that Ruby tried, and then runs again with objects of its own in those places.
import { encodedText, mapStrings, type Text } from './strings.js';
import { deepCopy, Hash, StringObject, type Twin, type Value } from './value.js';

/** Stands in the `twin` of a hash that compiles share, which must not keep one compile's Ruby alive. */
const SHARED: Twin = {};
const sharedArrays = new WeakSet<Value[]>();

export function isShared(container: Value[] | Hash): boolean {
  return container instanceof Hash ? container.twin === SHARED : sharedArrays.has(container);
}

function markShared(value: Value): void {
  if ((!Array.isArray(value) && !(value instanceof Hash)) || isShared(value)) return;
  if (value instanceof Hash) value.twin = SHARED;
  else sharedArrays.add(value);
  for (const member of value.values()) markShared(member);
}

/** Says which values have an identity in one attempt at a compile. */
export class Identities {
  /** False in the first attempt, which is the only one for nearly every compile. */
  readonly isRetry: boolean;
  private readonly changedTexts = new Set<string>();
  private mustRepeat = false;
  /** A test of a function calls into a compile that has ended, and so cannot run again. */
  private isOver = false;
  private readonly borrowed = new Set<Value>();
  private readonly literals = new Map<object, Text>();

  /** `texts` are those that Ruby has tried to change in an earlier attempt. */
  constructor(private readonly texts?: ReadonlySet<string> | 'all') {
    this.isRetry = texts !== undefined;
  }

  /** A string with such a text has an identity, unless Puppet would have frozen it. */
  follows(text: string): boolean {
    return this.texts !== undefined && (this.texts === 'all' || this.texts.has(text));
  }

  /** For a value in which Puppet would have made each string anew, or copied the frozen ones. */
  fresh(value: Text): Text;
  fresh(value: Value): Value;
  fresh(value: Value): Value {
    if (!this.isRetry) return value;
    return mapStrings(value, (string) => {
      const content = encodedText(string);
      const isSettled = (string instanceof StringObject && string.hasIdentity) || !this.follows(content.text);
      return isSettled ? string : new StringObject(content, true);
    });
  }

  /** For a literal that Puppet leaves unfrozen. It is one object, however often it is evaluated. */
  literal(node: object, text: string): Text {
    if (!this.follows(text)) return text;
    const known = this.literals.get(node) ?? this.fresh(text);
    this.literals.set(node, known);
    return known;
  }

  /**
   * Takes in a value that outlives the compile, where Puppet would have made a new one. It is not copied, unless this
   * compile has had it before: Ruby can tell one object from two, and `to_yaml` shows it.
   */
  borrow(value: Value): Value {
    if (this.isRetry || this.isOver || this.borrowed.has(value)) return this.fresh(deepCopy(value));
    if (typeof value === 'object') this.borrowed.add(value);
    markShared(value);
    return value;
  }

  /** For a string without an identity that Ruby changes, or asks whether it is frozen. */
  noteChangeOfText(text: string): void {
    this.changedTexts.add(text);
  }

  noteChangeOfShared(): void {
    this.mustRepeat = true;
  }

  /** For an attempt that has gone astray in some other way. */
  abandon(): void {
    this.mustRepeat = true;
  }

  /** False once it is known that the compile will run again. */
  get stands(): boolean {
    return this.texts === 'all' || (this.changedTexts.size === 0 && !this.mustRepeat);
  }

  /** Undefined where this attempt stands. The third follows every string, and so is the last. */
  nextAttempt(): Identities | undefined {
    this.isOver = true;
    if (this.stands) return undefined;
    return new Identities(this.isRetry ? 'all' : this.changedTexts);
  }
}
