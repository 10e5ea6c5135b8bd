/** The candidates that a slip of the fingers could have turned into `word`, best first. */
export function nearestWords(word: string, candidates: Iterable<string>, most = 3, mostEdits = 4): string[] {
  const wanted = word.toLowerCase();
  const allowed = Math.max(1, Math.min(mostEdits, Math.floor(wanted.length / 3)));
  const near: [string, number][] = [];
  const letters = lettersOf(wanted);
  for (const candidate of candidates instanceof Set ? candidates : new Set(candidates)) {
    if (candidate === word || Math.abs(candidate.length - wanted.length) > allowed) continue;
    // An edit brings in one letter at most and takes one away, which rules out most candidates cheaply.
    const other = lettersOf(candidate);
    if (bitsIn(letters & ~other) > allowed || bitsIn(other & ~letters) > allowed) continue;
    const distance = editDistance(wanted, candidate.toLowerCase());
    if (distance <= allowed) near.push([candidate, distance]);
  }
  return near
    .sort((a, b) => a[1] - b[1])
    .slice(0, most)
    .map(([candidate]) => candidate);
}

export function spellingHint(
  word: string,
  candidates: Iterable<string>,
  prefix = '',
  mostEdits?: number,
): string | undefined {
  const [nearest] = nearestWords(word, candidates, 1, mostEdits);
  return nearest === undefined ? undefined : `Did you mean '${prefix}${nearest}'?`;
}

/** A bit for each letter that occurs, in either case. */
function lettersOf(word: string): number {
  let bits = 0;
  for (let at = 0; at < word.length; at++) bits |= 1 << (word.charCodeAt(at) & 31);
  return bits;
}

function bitsIn(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** Swapping two neighbours counts as one edit. */
function editDistance(first: string, second: string): number {
  // Names in one namespace mostly start alike.
  let shared = 0;
  while (shared < first.length && first[shared] === second[shared]) shared++;
  const [a, b] = [first.slice(shared), second.slice(shared)];
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    older = previous;
    previous = row;
  }
  return previous[b.length];
}
