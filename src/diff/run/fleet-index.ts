// One file that vouches for most of a fleet, so that no untouched node's facts are parsed and no index is opened.
//
// It holds for one state of the inventory, and says which nodes compile from the old side. It only repeats what the
// nodes' own indexes say, so a node that it lacks is looked up there, and one run may write over another's copy.
import { appendTo } from '../../base/tables.js';
import type { Vault } from '../../base/vault.js';
import type { Failure } from '../report.js';
import type { PlainSuccess } from './compile-cache.js';
import type { FileStates, ReadKey, ReadSet } from './file-states.js';
import { Numbering } from './numbering.js';

/** Nodes that read the same chunks and made the same guesses. Its own reads are those of them all. */
interface NodeGroup extends ReadSet {
  readonly names: readonly string[];
  /** The digest of the inputs from which each of them compiled, and asked no question. */
  readonly state: string;
  readonly guesses: readonly Failure[];
}

/** Each read and each chunk is written once, and then named by its place. */
interface Written {
  readonly reads: readonly ReadKey[];
  readonly chunks: readonly (readonly number[])[];
  readonly groups: readonly (Omit<NodeGroup, 'chunks'> & { readonly chunks: readonly number[] })[];
}

export class FleetIndex {
  /** Those that compile on the old side, from inputs that the new side has too, each with its guesses. */
  readonly untouched = new Map<string, readonly Failure[]>();
  private readonly listed = new Set<string>();
  private readonly groups: NodeGroup[] = [];

  /** `key` stands for pupc's build, the options and all that describes any node. Only `names` are checked. */
  constructor(
    private readonly vault: Vault,
    private readonly key: string,
    private readonly old: FileStates,
    current: FileStates,
    names: ReadonlySet<string>,
  ) {
    for (const group of groupsIn(vault.open<Written>(key))) {
      if (group.names.some((name) => names.has(name))) {
        if (old.digestOf(group) !== group.state) continue;
        if (current.digestOf(group) === group.state)
          for (const name of group.names) this.untouched.set(name, group.guesses);
      }
      this.groups.push(group);
      for (const name of group.names) this.listed.add(name);
    }
  }

  /** `successOf` tells of a node's compile on the old side, where the cache knows it. */
  enter(names: readonly string[], successOf: (name: string) => PlainSuccess | undefined): void {
    const chunks = new Numbering<readonly ReadKey[]>();
    const alike = new Map<string, (PlainSuccess & { name: string })[]>();
    for (const name of names) {
      const found = this.listed.has(name) ? undefined : successOf(name);
      if (found) appendTo(alike, JSON.stringify([chunks.of(found.reads.chunks), found.guesses]), { ...found, name });
    }
    if (alike.size === 0) return;
    for (const members of alike.values()) {
      const { guesses, reads } = members[0];
      const all = { chunks: reads.chunks, own: members.flatMap((member) => member.reads.own) };
      this.groups.push({ ...all, names: members.map(({ name }) => name), state: this.old.digestOf(all), guesses });
    }
    this.vault.seal(this.key, written(this.groups));
  }
}

function written(all: readonly NodeGroup[]): Written {
  const [reads, chunks] = [new Numbering<ReadKey>(), new Numbering<readonly ReadKey[]>()];
  const groups = all.map((group) => ({ ...group, chunks: chunks.of(group.chunks) }));
  return { groups, chunks: chunks.items.map((chunk) => reads.of(chunk)), reads: reads.items };
}

function groupsIn(index: Written | undefined): NodeGroup[] {
  if (!index) return [];
  const chunks = index.chunks.map((chunk) => chunk.map((place) => index.reads[place]));
  return index.groups.map((group) => ({ ...group, chunks: group.chunks.map((place) => chunks[place]) }));
}
