// The storage of a hash. Most hashes are small, or are made and hardly searched, so the index comes only when it pays.
import { RString, type RValue } from './objects.js';

const LONGEST_SEARCHED = 8;
/** To index a list costs about as much as this many searches through it. */
const SEARCHES_BEFORE_INDEX = 8;

/** Never changed, so that the copies of a hash share it. */
export class HashEntry {
  constructor(
    /** Equal for two keys exactly when the hash takes them for the same. */
    readonly slot: unknown,
    /** Undefined for a string key that is still only the text in `slot`. */
    private madeKey: RValue | undefined,
    readonly value: RValue,
  ) {}

  get key(): RValue {
    if (this.madeKey === undefined) this.madeKey = new RString(this.slot as string).freeze();
    return this.madeKey;
  }

  /** The key, where it is a string that no Ruby code has seen as an object. */
  get bareText(): string | undefined {
    return this.madeKey === undefined ? (this.slot as string) : undefined;
  }

  with(value: RValue): HashEntry {
    return new HashEntry(this.slot, this.madeKey, value);
  }
}

/** Holds the place of a deleted entry, for the sake of any iteration that is under way. */
const GONE = new HashEntry(Symbol('gone'), null, null);

export class Entries {
  size: number;
  /** Positions in the list. Copies share it until one of them adds a key. */
  private index: Map<unknown, number> | undefined = undefined;
  private ownsIndex = true;
  private searches = 0;
  /** All before it are deleted, as in a hash that serves as a queue. */
  private first = 0;

  constructor(private list: HashEntry[] = []) {
    this.size = list.length;
  }

  /** -1 where there is none. */
  positionOf(slot: unknown): number {
    const { list } = this;
    if (list.length > LONGEST_SEARCHED && (this.index !== undefined || ++this.searches > SEARCHES_BEFORE_INDEX)) {
      const position = (this.index ?? this.indexed()).get(slot);
      return position === undefined || list[position] === GONE ? -1 : position;
    }
    for (let i = 0; i < list.length; i++) if (list[i].slot === slot) return i;
    return -1;
  }

  find(slot: unknown): HashEntry | undefined {
    const position = this.positionOf(slot);
    return position < 0 ? undefined : this.list[position];
  }

  /** `find`, for a caller that expects the entry at the position which it was given last time. */
  findNear(slot: unknown, guess: { position: number }): HashEntry | undefined {
    const { list } = this;
    if (guess.position < list.length && list[guess.position].slot === slot) return list[guess.position];
    const position = this.positionOf(slot);
    if (position < 0) return undefined;
    guess.position = position;
    return list[position];
  }

  /** For a slot that is not there. Only this moves entries, as Ruby lets no key be added during an iteration. */
  add(entry: HashEntry): void {
    if (this.list.length > 2 * this.size + LONGEST_SEARCHED) this.compact();
    if (this.ownsIndex) this.index?.set(entry.slot, this.list.length);
    else this.index = undefined;
    this.list.push(entry);
    this.size++;
  }

  changeAt(position: number, value: RValue): void {
    this.list[position] = this.list[position].with(value);
  }

  deleteAt(position: number): HashEntry {
    const { list } = this;
    const entry = list[position];
    list[position] = GONE;
    this.size--;
    while (this.first < list.length && list[this.first] === GONE) this.first++;
    return entry;
  }

  clear(): void {
    this.list.fill(GONE);
    this.size = 0;
    this.compact();
  }

  /** Goes on until the visitor returns true. It meets entries that are added on the way, and none that are deleted. */
  visit(visitor: (entry: HashEntry) => unknown): void {
    const { list } = this;
    for (let i = this.first; i < list.length; i++) if (list[i] !== GONE && visitor(list[i]) === true) return;
  }

  *[Symbol.iterator](): IterableIterator<HashEntry> {
    const { list } = this;
    for (let i = this.first; i < list.length; i++) if (list[i] !== GONE) yield list[i];
  }

  /** The entries as they are now, in a list that nothing may change. */
  get live(): readonly HashEntry[] {
    return this.list.length === this.size ? this.list : this.list.filter(isLive);
  }

  copy(): Entries {
    const copy = new Entries(this.live.slice());
    if (this.index && this.list.length === this.size) {
      copy.index = this.index;
      copy.ownsIndex = false;
      this.ownsIndex = false;
    }
    return copy;
  }

  private compact(): void {
    this.list = this.list.filter(isLive);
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
  return entry !== GONE;
}
