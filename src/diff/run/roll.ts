// One file that vouches for most of a fleet, so that no untouched node's facts are parsed and no index is opened.
//
// It holds for one state of the inventory, and says which nodes compile from the old side. It only repeats what the
// nodes' own indexes say, so a node that it lacks is looked up there, and one run may write over another's roll.
import { appendTo } from '../../base/tables.js';
import type { Vault } from '../../base/vault.js';
import type { Inputs, Read, Reading } from './inputs.js';
import { Numbering } from './numbering.js';

/** Nodes that read the same chunks. Its own reads are those of them all. */
interface Cohort extends Reading {
  readonly names: readonly string[];
  /** The digest of the inputs from which each of them compiled, and asked no question. */
  readonly state: string;
}

/** Each read and each chunk is written once, and then named by its place. */
interface Written {
  readonly reads: readonly Read[];
  readonly chunks: readonly (readonly number[])[];
  readonly cohorts: readonly (Omit<Cohort, 'chunks'> & { readonly chunks: readonly number[] })[];
}

export class Roll {
  /** Those that compile on the old side, from inputs that the new side has too. */
  readonly untouched = new Set<string>();
  private readonly listed = new Set<string>();
  private readonly cohorts: Cohort[] = [];

  /** `key` stands for pupc's build, the options and all that describes any node. Only `names` are checked. */
  constructor(
    private readonly vault: Vault,
    private readonly key: string,
    private readonly old: Inputs,
    current: Inputs,
    names: ReadonlySet<string>,
  ) {
    for (const cohort of cohortsIn(vault.open<Written>(key))) {
      if (cohort.names.some((name) => names.has(name))) {
        if (old.digestOf(cohort) !== cohort.state) continue;
        if (current.digestOf(cohort) === cohort.state) for (const name of cohort.names) this.untouched.add(name);
      }
      this.cohorts.push(cohort);
      for (const name of cohort.names) this.listed.add(name);
    }
  }

  /** `readingOf` gives what a node reads, where it is known to compile on the old side and to ask nothing. */
  enter(names: readonly string[], readingOf: (name: string) => Reading | undefined): void {
    const chunks = new Numbering<readonly Read[]>();
    const alike = new Map<string, [name: string, reading: Reading][]>();
    for (const name of names) {
      const reading = this.listed.has(name) ? undefined : readingOf(name);
      if (reading) appendTo(alike, chunks.of(reading.chunks).join(), [name, reading]);
    }
    if (alike.size === 0) return;
    for (const members of alike.values()) {
      const reading = { chunks: members[0][1].chunks, own: members.flatMap(([, { own }]) => own) };
      this.cohorts.push({ ...reading, names: members.map(([name]) => name), state: this.old.digestOf(reading) });
    }
    this.vault.seal(this.key, written(this.cohorts));
  }
}

function written(all: readonly Cohort[]): Written {
  const [reads, chunks] = [new Numbering<Read>(), new Numbering<readonly Read[]>()];
  const cohorts = all.map((cohort) => ({ ...cohort, chunks: chunks.of(cohort.chunks) }));
  return { cohorts, chunks: chunks.items.map((chunk) => reads.of(chunk)), reads: reads.items };
}

function cohortsIn(roll: Written | undefined): Cohort[] {
  if (!roll) return [];
  const chunks = roll.chunks.map((chunk) => chunk.map((place) => roll.reads[place]));
  return roll.cohorts.map((cohort) => ({ ...cohort, chunks: cohort.chunks.map((place) => chunks[place]) }));
}
