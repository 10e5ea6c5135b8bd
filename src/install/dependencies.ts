// Chooses a release of each module that a metadata.json needs, directly or not.
import type { PupcError } from '../base/errors.js';
import { shortModuleName } from '../environment/module.js';
import { compareVersions, SemVer } from '../types/scalars/semver.js';
import { SemVerRange } from '../types/scalars/semver-range.js';
import { mistake, type Requirement } from './wanted.js';

export interface Release {
  readonly slug: string;
  readonly version: string;
  readonly requirements: readonly Requirement[];
}

export type Releases = (slug: string) => Promise<readonly Release[]>;

const MOST_TRIES = 20_000;

/** The `dependencies` of a metadata.json. */
export function requirementsOf(dependencies: unknown, wantedBy: string): Requirement[] {
  return (Array.isArray(dependencies) ? dependencies : []).map((entry) => ({
    slug: String(entry?.name).replace('/', '-'),
    range: String(entry?.version_requirement ?? entry?.versionRequirement ?? '*'),
    wantedBy,
  }));
}

function satisfies({ slug, version }: Release, requirement: Requirement): boolean {
  if (slug.toLowerCase() !== requirement.slug.toLowerCase()) return false;
  try {
    return SemVerRange.parse(requirement.range).includes(SemVer.parse(version));
  } catch {
    // Old releases have ranges that no longer parse, and Puppet passes over those too.
    return false;
  }
}

function conflictOf(name: string, requirements: readonly Requirement[]): PupcError {
  const error = mistake(`No release of ${name} suits every module that needs it`);
  for (const { slug, range, wantedBy } of requirements)
    error.notes.push({ message: `${wantedBy} needs ${slug} ${range}` });
  error.hint = 'Name the versions to use in a .fixtures.yml.';
  return error;
}

/** The newest releases that suit each other. Modules named earlier get the first choice. */
export async function resolveDependencies(
  own: string,
  roots: readonly Requirement[],
  releasesOf: Releases,
): Promise<Release[]> {
  const nameOf = ({ slug }: { slug: string }): string => shortModuleName(slug);
  const lists = new Map<string, Promise<Release[]>>();
  const newestFirst = (slug: string): Promise<Release[]> => {
    const list =
      lists.get(slug) ??
      releasesOf(slug).then((releases) =>
        releases
          .filter(({ version }) => SemVer.isValid(version))
          .sort((a, b) => compareVersions(SemVer.parse(b.version), SemVer.parse(a.version))),
      );
    list.catch(() => {});
    lists.set(slug, list);
    return list;
  };
  let conflict: PupcError | undefined;
  let tries = 0;

  async function extend(chosen: readonly Release[]): Promise<Release[] | undefined> {
    const all = [...roots, ...chosen.flatMap((release) => release.requirements)].filter((one) => nameOf(one) !== own);
    const on = (name: string): Requirement[] => all.filter((one) => nameOf(one) === name);
    const unsuited = chosen.find((release) => !on(nameOf(release)).every((one) => satisfies(release, one)));
    if (unsuited) {
      conflict ??= conflictOf(nameOf(unsuited), on(nameOf(unsuited)));
      return undefined;
    }
    const open = all.filter((one) => !chosen.some((release) => nameOf(release) === nameOf(one)));
    if (open.length === 0) return [...chosen];
    // Every list that will be needed is asked for at once.
    const [releases] = open.map(({ slug }) => newestFirst(slug));
    const needs = on(nameOf(open[0]));
    const candidates = (await releases).filter((release) => needs.every((one) => satisfies(release, one)));
    if (candidates.length === 0) conflict ??= conflictOf(nameOf(open[0]), needs);
    for (const candidate of candidates) {
      const whole = tries++ < MOST_TRIES ? await extend([...chosen, candidate]) : undefined;
      if (whole) return whole;
    }
    return undefined;
  }

  const whole = await extend([]);
  if (!whole) throw conflict ?? mistake('The dependencies have too many combinations to try');
  return whole;
}
