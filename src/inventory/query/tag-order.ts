/**
 * A resource's tags in the order in which PuppetDB returns them, which templates then print. It keeps them in a
 * Clojure set: a trie over the Murmur3 mix of Java's string hash, five bits a level from the lowest up.
 */
export function inSetOrder(tags: readonly string[]): string[] {
  const ranked = tags.map((tag) => ({ tag, rank: trieRank(mix(javaHash(tag))) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ tag }) => tag);
}

function javaHash(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

function rotate(value: number, bits: number): number {
  return (value << bits) | (value >>> (32 - bits));
}

function mix(value: number): number {
  if (value === 0) return 0;
  const block = Math.imul(rotate(Math.imul(value, 0xcc9e2d51), 15), 0x1b873593);
  let hash = (Math.imul(rotate(block, 13), 5) + 0xe6546b64) ^ 4;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

function trieRank(hash: number): number {
  let rank = 0;
  for (let shift = 0; shift < 32; shift += 5) rank = rank * 32 + ((hash >>> shift) & 31);
  return rank;
}
