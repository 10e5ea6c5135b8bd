/** The entry for a key, made on first use. */
export function entryOf<K, T>(table: Map<K, T>, key: K, make: () => T): T {
  let entry = table.get(key);
  if (entry === undefined) {
    entry = make();
    table.set(key, entry);
  }
  return entry;
}

/** As `entryOf`, for a table that keeps only the `most` entries used last. */
export function recentEntryOf<K, T>(table: Map<K, T>, most: number, key: K, make: () => T): T {
  const entry = table.get(key) ?? make();
  table.delete(key);
  if (table.size >= most) table.delete(table.keys().next().value as K);
  table.set(key, entry);
  return entry;
}

export function appendTo<K, T>(lists: Map<K, T[]>, key: K, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
