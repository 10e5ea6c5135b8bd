// Ruby refuses a group that calls itself before it has matched any text, or on every path through it.
import { childrenOf, type RegexNode, type RegexTree } from './tree.js';

export function recursesEndlessly({ root, names }: RegexTree): boolean {
  const groups = new Map([[0, root]]);
  const collect = (node: RegexNode): void => {
    if (node.kind === 'capture') groups.set(node.number, node.body);
    childrenOf(node).forEach(collect);
  };
  collect(root);

  const called = (node: RegexNode): RegexNode[] => {
    if (node.kind !== 'call') return [];
    const body = groups.get(typeof node.target === 'number' ? node.target : (names.get(node.target)?.[0] ?? -1));
    return body ? [body] : [];
  };

  /** The bodies that have some way to match, and with `isEmpty` to do so without taking text. */
  const matching = (isEmpty: boolean): ((node: RegexNode) => boolean) => {
    const known = new Set<RegexNode>();
    const holds = (node: RegexNode): boolean => {
      if (node.kind === 'character' || node.kind === 'backreference') return !isEmpty;
      if (node.kind === 'call') return called(node).every((body) => known.has(body));
      if (node.kind === 'choice') return node.parts.some(holds);
      if (node.kind === 'condition' || (node.kind === 'repeat' && node.least === 0)) return true;
      return (isEmpty && node.kind === 'look') || childrenOf(node).every(holds);
    };
    for (let size = -1; size < known.size; ) {
      size = known.size;
      for (const body of groups.values()) if (holds(body)) known.add(body);
    }
    return holds;
  };

  const canBeEmpty = matching(true);
  const opening = (node: RegexNode): readonly RegexNode[] => {
    if (node.kind === 'repeat' && node.most === 0) return [];
    if (node.kind !== 'sequence') return [...childrenOf(node), ...called(node)];
    const firstText = node.parts.findIndex((part) => !canBeEmpty(part));
    return firstText < 0 ? node.parts : node.parts.slice(0, firstText + 1);
  };
  const opensWithItself = (body: RegexNode): boolean => {
    const reached = new Set(opening(body));
    for (const node of reached) for (const next of opening(node)) reached.add(next);
    return reached.has(body);
  };

  const canEnd = matching(false);
  return [...groups.values()].some((body) => !canEnd(body) || opensWithItself(body));
}
