// Generated facts for `--os`, for when there are none from a real machine.
import { PupcError } from '../../base/errors.js';
import { spellingHint } from '../../base/spelling.js';
import { Float, Hash, type Value } from '../../values/value.js';
import { machineFacts } from './machine.js';
import { listReleases, type Release } from './releases.js';

const OTHER_NAMES: ReadonlyMap<string, string> = new Map([
  ['rhel', 'redhat'],
  ['alma', 'almalinux'],
  ['oracle', 'oraclelinux'],
  ['rockylinux', 'rocky'],
  ['amazonlinux', 'amazon'],
  ['arch', 'archlinux'],
]);

let releases: Release[] | undefined;

function allReleases(): Release[] {
  releases ??= listReleases();
  return releases;
}

/** Such as `debian-12`, `ubuntu-24.04` and `windows-2022`. */
export function osNames(): string[] {
  return allReleases().map(({ id }) => id);
}

/** Also takes a system's other usual names, such as `rhel-9`, and `darwin-23` for the macOS with that kernel. */
function findRelease(name: string): Release | undefined {
  const id = name.toLowerCase().replace(/^[a-z]+/, (system) => OTHER_NAMES.get(system) ?? system);
  return allReleases().find(
    (release) =>
      release.id === id ||
      (release.kernel === 'Darwin' && id === `darwin-${Number.parseInt(release.kernelRelease, 10)}`),
  );
}

export function hasOsFacts(name: string): boolean {
  return findRelease(name) !== undefined;
}

/** A new hash on each call, and the same facts for the same name and certname. */
export function osFacts(name: string, certname: string): Hash {
  const release = findRelease(name);
  if (!release)
    throw new PupcError(`There are no facts for the system '${name}'`, { kind: 'input', hint: hintFor(name) });
  return toValue(machineFacts(release, certname)) as Hash;
}

/** Without those that only stdlib gives. */
export function facterFacts(name: string, certname: string): Hash {
  const facts = osFacts(name, certname);
  for (const fact of ['package_provider', 'service_provider', 'puppet_vardir', 'root_home']) facts.delete(fact);
  return facts;
}

function hintFor(name: string): string {
  const systemOf = (id: string): string => id.toLowerCase().replace(/[^a-z].*/, '');
  const system = OTHER_NAMES.get(systemOf(name)) ?? systemOf(name);
  const siblings = osNames().filter((id) => systemOf(id) === system);
  if (siblings.length > 0) return `Choose one of ${siblings.join(', ')}, or give your own with --facts FILE.`;
  const systems = [...new Set(osNames().map(systemOf))].join(', ');
  return (
    spellingHint(name, osNames()) ?? `A name is a system and a release, such as debian-12. The systems: ${systems}.`
  );
}

/** Keys come in alphabetical order, as from Facter. */
function toValue(data: unknown): Value {
  if (typeof data !== 'object' || data instanceof Float) return data as Value;
  if (Array.isArray(data)) return data.map(toValue);
  const entries = Object.entries(data as object).filter(([, value]) => value !== undefined);
  return new Hash(entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, value]) => [key, toValue(value)]));
}
