interface Entry<T> {
  readonly value: T;
  readonly weight: number;
  isUsed: boolean;
}

/**
 * A table that holds only so much. When it is full, the oldest entry that has not been used lately goes. A hit sets one
 * flag and moves nothing, since some of these tables are asked in a compile's innermost loops.
 */
export class BoundedCache<K, T> {
  private readonly entries = new Map<K, Entry<T>>();
  private weight = 0;
  /** Where the search for an entry to drop goes on. Starting afresh would step over every deleted one again. */
  private hand: Iterator<[K, Entry<T>], undefined> | undefined = undefined;

  /** `capacity` is the most that the entries may weigh together, and each weighs 1 unless `set` is told otherwise. */
  constructor(private readonly capacity: number) {}

  get(key: K): T | undefined {
    const entry = this.entries.get(key);
    if (entry === undefined) return undefined;
    entry.isUsed = true;
    return entry.value;
  }

  /** Gives the value back. The newest entry is kept, whatever it weighs. */
  set(key: K, value: T, weight = 1): T {
    this.delete(key);
    while (this.weight + weight > this.capacity && this.entries.size > 0) this.sweep();
    this.entries.set(key, { value, weight, isUsed: false });
    this.weight += weight;
    return value;
  }

  delete(key: K): void {
    const entry = this.entries.get(key);
    if (entry === undefined) return;
    this.entries.delete(key);
    this.weight -= entry.weight;
    // An idle iterator would keep each table that the map has left behind.
    this.hand = undefined;
  }

  clear(): void {
    for (const key of this.entries.keys()) this.delete(key);
  }

  /** Drops the entry at the hand, or moves it to the back if it has been used since the hand last came by. */
  private sweep(): void {
    this.hand ??= this.entries.entries();
    const [key, entry] = this.hand.next().value as [K, Entry<T>];
    this.entries.delete(key);
    if (entry.isUsed) this.entries.set(key, entry);
    else this.weight -= entry.weight;
    entry.isUsed = false;
  }
}
