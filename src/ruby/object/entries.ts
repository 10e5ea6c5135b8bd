// The storage of a hash. Most hashes are small, or are made and never searched, so the index comes only when it pays.
import { RString, type RValue } from './objects.js';

const LONGEST_SEARCHED = 8;
/** The slot of a deleted entry, which stays in the list for the sake of any iteration that is under way. */
const GONE = Symbol('gone');

export class HashEntry {
  constructor(
    /** Equal for two keys exactly when the hash takes them for the same. */
    public slot: unknown,
    /** Undefined for a string key that is still only the text in `slot`. */
    private madeKey: RValue | undefined,
    public value: RValue,
  ) {}

  get key(): RValue {
    if (this.madeKey === undefined) this.madeKey = new RString(this.slot as string).freeze();
    return this.madeKey;
  }

  copy(): HashEntry {
    return new HashEntry(this.slot, this.madeKey, this.value);
  }

  delete(): void {
    this.madeKey = this.key;
    this.slot = GONE;
  }
}

export class Entries {
  size: number;
  /** Positions in the list. Copies share it until one of them adds a key. */
  private index: Map<unknown, number> | undefined = undefined;
  private ownsIndex = true;
  /** All before it are deleted, as in a hash that serves as a queue. */
  private first = 0;

  constructor(private list: HashEntry[] = []) {
    this.size = list.length;
  }

  find(slot: unknown): HashEntry | undefined {
    const { list } = this;
    if (list.length > LONGEST_SEARCHED) {
      const position = (this.index ?? this.indexed()).get(slot);
      return position === undefined || list[position].slot === GONE ? undefined : list[position];
    }
    for (let i = 0; i < list.length; i++) if (list[i].slot === slot) return list[i];
    return undefined;
  }

  /** `find`, for a caller that expects the entry at the position which it was given last time. */
  findNear(slot: unknown, guess: { position: number }): HashEntry | undefined {
    const { list } = this;
    if (guess.position < list.length && list[guess.position].slot === slot) return list[guess.position];
    const entry = this.find(slot);
    if (entry && list.length <= 2 * LONGEST_SEARCHED) guess.position = list.indexOf(entry);
    return entry;
  }

  /** For a slot that is not there. */
  add(entry: HashEntry): void {
    if (this.ownsIndex) this.index?.set(entry.slot, this.list.length);
    else this.index = undefined;
    this.list.push(entry);
    this.size++;
  }

  delete(entry: HashEntry): void {
    entry.delete();
    this.size--;
    while (this.first < this.list.length && this.list[this.first].slot === GONE) this.first++;
    if (this.list.length > 2 * this.size + LONGEST_SEARCHED) this.replace(this.list.filter(isLive));
  }

  clear(): void {
    for (const entry of this.list) if (isLive(entry)) entry.delete();
    this.replace([]);
  }

  /** Goes on until the visitor returns true. It meets entries that are added on the way, and none that are deleted. */
  visit(visitor: (entry: HashEntry) => unknown): void {
    const { list } = this;
    for (let i = this.first; i < list.length; i++) if (list[i].slot !== GONE && visitor(list[i]) === true) return;
  }

  *[Symbol.iterator](): IterableIterator<HashEntry> {
    const { list } = this;
    for (let i = this.first; i < list.length; i++) if (list[i].slot !== GONE) yield list[i];
  }

  map<T>(change: (entry: HashEntry) => T): T[] {
    return (this.list.length === this.size ? this.list : this.list.filter(isLive)).map(change);
  }

  copy(): Entries {
    const copy = new Entries(this.map((entry) => entry.copy()));
    if (this.index && this.list.length === this.size) {
      copy.index = this.index;
      copy.ownsIndex = false;
      this.ownsIndex = false;
    }
    return copy;
  }

  private replace(list: HashEntry[]): void {
    this.list = list;
    this.size = list.length;
    this.first = 0;
    this.index = undefined;
  }

  private indexed(): Map<unknown, number> {
    const { list } = this;
    const index = new Map<unknown, number>();
    for (let i = this.first; i < list.length; i++) index.set(list[i].slot, i);
    this.index = index;
    this.ownsIndex = true;
    return index;
  }
}

function isLive(entry: HashEntry): boolean {
  return entry.slot !== GONE;
}
