import { isDeepStrictEqual } from 'node:util';

function essentials({ resources, edges, classes }) {
  return [
    ...resources.map(({ type, title, tags, parameters = {} }) => ({ type, title, tags: tags.toSorted(), parameters })),
    { classes },
    { edges: edges.map(({ source, target }) => `${source} > ${target}`).sort() },
  ];
}

/** Throws unless both replies hold the same resources in the same order, with the same edges and classes. */
export function assertAgree(node, peer, ourText, theirText) {
  const [ours, theirs] = [ourText, theirText].map((text, side) => {
    const { catalog, error } = JSON.parse(text);
    if (error) throw new Error(`${side === 0 ? 'pupc' : peer} failed on ${node}: ${error.message}`);
    return essentials(catalog);
  });
  const at = theirs.findIndex((part, index) => !isDeepStrictEqual(part, ours[index]));
  if (at < 0) return;
  const show = (parts) => JSON.stringify(parts[at]).slice(0, 600);
  throw new Error(`The catalogs of ${node} differ.\n${peer}: ${show(theirs)}\npupc: ${show(ours)}`);
}
