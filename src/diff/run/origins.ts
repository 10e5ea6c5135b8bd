// Where each side gets a node's catalog from, and under which key the cache knows it.
import { asPupcError, PupcError } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import { entryOf } from '../../base/tables.js';
import type { Hash } from '../../values/value.js';
import { CodeSide, type Side } from '../sides/side.js';
import { digestOfData } from './digests.js';
import { isCompiled, type Origin, type Pair } from './node-differ.js';

/** Both sides mostly have the very same facts. */
const digestOfFacts = oncePer((facts: Hash): string => digestOfData(facts));

export class Origins {
  private readonly known = new Map<string, Pair<Origin>>();
  /** Each stands for pupc's build, a side's options, and what any answer from its inventory has to assume. */
  private readonly keys: readonly string[];

  constructor(
    private readonly sides: Pair<Side>,
    build: string,
  ) {
    this.keys = sides.map((side) =>
      side instanceof CodeSide ? digestOfData(build, side.options, side.inventory?.doubt) : '',
    );
  }

  of(name: string): Pair<Origin> {
    return entryOf(this.known, name, () => [this.onSide(0, name), this.onSide(1, name)]);
  }

  /** Stands for all that describes any node. Undefined unless both sides describe every node alike. */
  keyOfFleet(): string | undefined {
    const [from, to] = this.sides.map((side, at) => {
      const sources = side instanceof CodeSide ? side.descriptionSources() : undefined;
      return sources && digestOfData('fleet', this.keys[at], sources);
    });
    return from === to ? from : undefined;
  }

  /** The node's facts file, where the sides differ in it. */
  changedFacts(name: string): string | undefined {
    const [from, to] = this.of(name);
    if (!isCompiled(from) || !isCompiled(to) || from.key === to.key) return undefined;
    const [old, current] = this.sides.map((side) => (side as CodeSide).inventory?.node(name));
    return old && current && digestOfFacts(old.facts) !== digestOfFacts(current.facts) ? current.path : undefined;
  }

  private onSide(index: number, name: string): Origin {
    const side = this.sides[index];
    if (!(side instanceof CodeSide)) {
      // On the new side, the compile that should have saved it may have failed.
      const lack = index === 0 ? null : new PupcError(`${side.label} has no catalog of this node`, { kind: 'input' });
      return side.catalogs.get(name) ?? lack;
    }
    if (!side.knows(name)) return null;
    try {
      const [node, code] = [side.describe(name), side.codeFor(name)];
      return {
        node,
        code,
        key: digestOfData(this.keys[index], digestOfFacts(node.facts), { ...node, facts: null }, code),
      };
    } catch (thrown) {
      return asPupcError(thrown);
    }
  }
}
