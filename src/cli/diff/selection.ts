// Which nodes a diff is about.
import { PupcError } from '../../base/errors.js';
import { parseSelector, pickedBy } from '../../compiler/fleet/selection.js';
import type { Pair } from '../../diff/run/node-differ.js';
import { CodeSide, type SavedSide, type Side } from '../../diff/sides/side.js';
import { compareStrings } from '../../text/compare.js';
import type { DiffFlags } from '../commands/diff.js';
import { askFleet } from '../fleet.js';

function namesOf(side: Side): string[] {
  return side instanceof CodeSide ? (side.fleet?.certnames() ?? []) : [...side.catalogs.keys()];
}

/** In order, and before any --shard. Never empty. */
export async function chooseNodes(sides: Pair<Side>, flags: DiffFlags): Promise<string[]> {
  const code = sides.filter((side) => side instanceof CodeSide);
  const saved = sides.filter((side): side is SavedSide => !(side instanceof CodeSide));
  const named = [flags.node, flags.hostname].flatMap((list) => list?.split(',') ?? []).filter((name) => name !== '');
  if (named.length === 0 && (flags.node ?? flags.hostname) !== undefined) throw noNode('--node names no node');
  for (const name of named) {
    for (const side of saved) if (!side.catalogs.has(name)) throw noNode(`${side.label} has no catalog of ${name}`);
    // This throws, with a hint on spelling.
    if (code.length > 0 && !code.some((side) => side.knows(name))) code[0].describe(name);
  }
  const hasOwnFacts = code.some(({ adjustments: { node } }) => node.facts ?? node.os);
  if (!flags.nodes && named.length === 0 && hasOwnFacts && saved.length === 0) {
    const side = code[code.length - 1];
    return [side.nodes.describe(side.adjustments.node).name];
  }
  const all = [...new Set((saved.length > 0 ? saved : sides).flatMap(namesOf))];
  const picked = flags.nodes || named.length > 0 ? named : all;
  for (const text of flags.nodes ?? []) {
    const selector = parseSelector(text, Date.now());
    const rows: unknown[] = [];
    if (selector.query) for (const side of code) rows.push(...(await askFleet(side, selector.query, flags)));
    picked.push(...pickedBy(selector, all, rows));
  }
  if (picked.length === 0) throw noNode('There is no node to compare');
  return [...new Set(picked)].sort(compareStrings);
}

function noNode(message: string): PupcError {
  const hint = 'Pass --inventory DIR for a fleet, or --node NAME with --facts FILE or --os NAME for one node.';
  return new PupcError(message, { kind: 'input', hint });
}
