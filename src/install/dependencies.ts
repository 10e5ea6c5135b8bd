// Chooses a release of each module that is needed, directly or not.
import type { PupcError } from '../base/errors.js';
import { entryOf } from '../base/tables.js';
import { shortModuleName } from '../environment/module.js';
import { compareVersions, SemVer } from '../types/scalars/semver.js';
import { type Choices, LEFT_OUT, Solver } from './solver.js';
import { mistake, type Needs, parseRange, type Requirement } from './wanted.js';

export interface Release {
  readonly slug: string;
  readonly version: string;
  readonly requirements: readonly Requirement[];
}

export type Releases = (slug: string) => Promise<readonly Release[]>;

const MOST_NOTES = 20;

/** The `dependencies` of a metadata.json. */
export function requirementsOf(dependencies: unknown, wantedBy: string): Requirement[] {
  return (Array.isArray(dependencies) ? dependencies : []).map((entry) => ({
    slug: String(entry?.name).replace('/', '-'),
    range: String(entry?.version_requirement ?? entry?.versionRequirement ?? '*'),
    wantedBy,
  }));
}

export function newestFirst(releases: readonly Release[]): Release[] {
  return releases
    .filter(({ version }) => SemVer.isValid(version))
    .sort((a, b) => compareVersions(SemVer.parse(b.version), SemVer.parse(a.version)));
}

/** Old releases have ranges that no longer parse, and Puppet passes over those too. */
export function isIn(range: string): (release: Release) => boolean {
  const parsed = parseRange(range);
  return ({ version }) => !!parsed?.includes(SemVer.parse(version));
}

const keyOf = ({ slug }: { slug: string }): string => slug.toLowerCase();
const choiceAt = (index: number): Choices => 2n << BigInt(index);

function choicesAmong(releases: readonly Release[], isOne: (release: Release) => boolean): Choices {
  return releases.reduce((choices, release, index) => (isOne(release) ? choices | choiceAt(index) : choices), 0n);
}

class Resolution {
  private readonly solver = new Solver<Requirement>();
  private readonly asked = new Map<string, Promise<readonly Release[]>>();
  /** In the order in which the modules were first needed. */
  private readonly lists = new Map<string, Release[]>();
  private readonly examined = new Set<Release>();

  constructor(
    private readonly needs: Needs,
    private readonly releasesOf: Releases,
  ) {}

  async run(): Promise<Release[]> {
    await this.require(this.needs.requirements, () => []);
    for (;;) {
      const reasons = this.solver.settle();
      if (reasons) throw this.conflictOf([...reasons]);
      const needed = [...this.lists].flatMap(([module, releases]) => {
        const choices = this.solver.choicesOf(module);
        const best = releases.findIndex((_, index) => choices & choiceAt(index));
        return choices & LEFT_OUT ? [] : { module, choices, choice: choiceAt(best), release: releases[best] };
      });
      const next = needed.find(({ choices, choice, release }) => choices !== choice || !this.examined.has(release));
      if (!next) return needed.map(({ release }) => release);
      if (this.examined.has(next.release)) this.solver.decide(next.module, next.choice);
      else await this.examine(next.module, next.release);
    }
  }

  /** A rule is stated for all the releases that share the requirement, so that they fail together. */
  private async examine(module: string, release: Release): Promise<void> {
    this.examined.add(release);
    await this.require(release.requirements, ({ slug, range }) => {
      const isAlike = ({ requirements }: Release): boolean =>
        requirements.some((other) => other.slug === slug && other.range === range);
      return [[module, choicesAmong(this.lists.get(module) ?? [], isAlike)]];
    });
  }

  private async require(
    requirements: readonly Requirement[],
    conditionOf: (requirement: Requirement) => [string, Choices][],
  ): Promise<void> {
    const open = requirements.filter(({ slug }) => !this.needs.provided.includes(shortModuleName(slug)));
    const lists = await Promise.all(
      open.map((one) => entryOf(this.asked, keyOf(one), () => this.releasesOf(one.slug))),
    );
    for (const [index, requirement] of open.entries()) {
      const module = keyOf(requirement);
      const releases = this.lists.get(module) ?? this.add(module, lists[index]);
      const suitable = choicesAmong(releases, isIn(requirement.range));
      this.solver.addRule([...conditionOf(requirement), [module, ~suitable]], [requirement]);
    }
  }

  private add(module: string, published: readonly Release[]): Release[] {
    const isLocked = ({ version }: Release): number => Number(version === this.needs.locked?.get(module));
    const releases = newestFirst(published).sort((a, b) => isLocked(b) - isLocked(a));
    this.solver.addModule(module, releases.length);
    // Two owners' modules of one name would share a folder.
    for (const other of this.lists.keys())
      if (shortModuleName(other) === shortModuleName(module))
        this.solver.addRule(
          [other, module].map((one) => [one, ~LEFT_OUT] as const),
          [],
        );
    this.lists.set(module, releases);
    return releases;
  }

  private conflictOf(reasons: readonly Requirement[]): PupcError {
    const names = reasons.map(({ slug }) => shortModuleName(slug));
    const countOf = (name: string): number => names.filter((other) => other === name).length;
    const [contested] = [...names].sort((a, b) => countOf(b) - countOf(a));
    const unknown = reasons.find((one) => this.lists.get(keyOf(one))?.length === 0);
    const unmet = reasons.find((one) => !this.lists.get(keyOf(one))?.some(isIn(one.range)));
    const error = mistake(
      unknown
        ? `The module ${unknown.slug} does not exist on the Forge, or has no releases`
        : `No release of ${unmet ? shortModuleName(unmet.slug) : contested} suits every module that needs it`,
    );
    const lines = new Set(reasons.map(({ slug, range, wantedBy }) => `${wantedBy} needs ${slug} ${range}`));
    error.notes.push(...[...lines].slice(0, MOST_NOTES).map((message) => ({ message })));
    error.hint = 'Name the versions to use in a .fixtures.yml or a Puppetfile.';
    return error;
  }
}

/** The newest releases that suit each other. Modules named earlier get the first choice. */
export function resolveDependencies(needs: Needs, releasesOf: Releases): Promise<Release[]> {
  return new Resolution(needs, releasesOf).run();
}
