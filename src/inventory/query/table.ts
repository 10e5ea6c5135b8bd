/** Rows in their default order, with indexes that are built when first used. Part of a table is a table too. */
export class Table<Row> {
  private readonly indexes = new Map<string, Map<string, Table<Row>>>();
  private unions: WeakMap<ReadonlySet<string>, { name: string; part: Table<Row> }> | undefined;

  constructor(
    private readonly all: readonly Row[],
    private readonly positions: number[] = all.map((_, position) => position),
  ) {}

  filter(test: (row: Row) => unknown): Row[] {
    const found: Row[] = [];
    for (const position of this.positions) if (test(this.all[position])) found.push(this.all[position]);
    return found;
  }

  /** The rows that have any of the wanted keys. `name` stands for `keysOf`, whose results are kept. */
  having(name: string, keysOf: (row: Row) => Iterable<string>, wanted: ReadonlySet<string>): Table<Row> {
    const index = this.indexes.get(name) ?? this.buildIndex(name, keysOf);
    // Many queries share a subquery, and so its set of keys.
    const known = this.unions?.get(wanted);
    if (known?.name === name) return known.part;
    const keys = wanted.size <= index.size ? [...wanted] : [...index.keys()].filter((key) => wanted.has(key));
    const part = this.union(keys.flatMap((key) => index.get(key) ?? []));
    if (keys.length > 1) {
      this.unions ??= new WeakMap();
      this.unions.set(wanted, { name, part });
    }
    return part;
  }

  union(parts: readonly Table<Row>[]): Table<Row> {
    if (parts.length === 1) return parts[0];
    const positions = new Set(parts.flatMap((part) => part.positions));
    return new Table(
      this.all,
      [...positions].sort((a, b) => a - b),
    );
  }

  private buildIndex(name: string, keysOf: (row: Row) => Iterable<string>): Map<string, Table<Row>> {
    const index = new Map<string, Table<Row>>();
    for (const position of this.positions) {
      for (const key of keysOf(this.all[position])) {
        const part = index.get(key);
        if (!part) index.set(key, new Table(this.all, [position]));
        else if (part.positions.at(-1) !== position) part.positions.push(position);
      }
    }
    this.indexes.set(name, index);
    return index;
  }
}
