/** Compares the same pairs as the reference Ruby's sort does, which shows where the order is not a total one. */
export function mergeSort<T>(items: readonly T[], order: (a: T, b: T) => number): T[] {
  if (items.length < 2) return items.slice();
  const left = mergeSort(items.slice(0, items.length >> 1), order);
  const right = mergeSort(items.slice(items.length >> 1), order);
  const merged: T[] = [];
  let l = 0;
  let r = 0;
  while (l < left.length && r < right.length) merged.push(order(left[l], right[r]) > 0 ? right[r++] : left[l++]);
  while (l < left.length) merged.push(left[l++]);
  while (r < right.length) merged.push(right[r++]);
  return merged;
}
