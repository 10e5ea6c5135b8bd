// Built-in facts, for `--os` and for specs, where there are none from a real machine.
import { PupcError } from '../../base/errors.js';
import { spellingHint } from '../../base/spelling.js';
import { Float, Hash, type Value } from '../../values/value.js';
import { nodeFacts, withOwnAddresses } from './machine.js';
import { CURRENT_SETS, FORMER_SETS } from './recorded.js';
import { changed, derivedReleases, type Facts } from './releases.js';
import { stdlibFacts } from './stdlib-facts.js';

const OTHER_NAMES: ReadonlyMap<string, string> = new Map([
  ['rhel', 'redhat'],
  ['alma', 'almalinux'],
  ['oracle', 'oraclelinux'],
  ['rockylinux', 'rocky'],
  ['amazonlinux', 'amazon'],
  ['arch', 'archlinux'],
]);

/** The kernel of macOS 11 is Darwin 20. */
const DARWIN_LEAD = 9;

let names: readonly string[] | undefined;

/** Such as `debian-12`, `ubuntu-24.04` and `windows-2022`. Each system's releases come oldest first. */
export function osNames(): readonly string[] {
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(4, '0'));
  names ??= [...CURRENT_SETS.keys(), ...FORMER_SETS.keys(), ...derivedReleases().keys()].sort((a, b) =>
    padded(a) < padded(b) ? -1 : 1,
  );
  return names;
}

export function isInFacterdb(name: string): boolean {
  return CURRENT_SETS.has(name);
}

/** Also takes a system's other usual names, such as `rhel-9`, and `darwin-23` for the macOS with that kernel. */
function ownName(name: string): string {
  return name
    .toLowerCase()
    .replace(/^[a-z]+/, (system) => OTHER_NAMES.get(system) ?? system)
    .replace(/^darwin-(\d+)$/, (_name, kernel) => `macos-${Number(kernel) - DARWIN_LEAD}`);
}

function releaseFacts(name: string): Facts {
  const id = ownName(name);
  const recorded = CURRENT_SETS.get(id) ?? FORMER_SETS.get(id);
  if (recorded) return JSON.parse(recorded);
  const derived = derivedReleases().get(id);
  if (derived) return changed(releaseFacts(derived.like), derived.changes);
  throw new PupcError(`There are no facts for the system '${name}'`, { kind: 'input', hint: hintFor(name) });
}

export function hasOsFacts(name: string): boolean {
  return osNames().includes(ownName(name));
}

/** A new hash on each call, and the same facts for the same name and certname. */
export function osFacts(name: string, certname: string): Hash {
  const facts = withOwnAddresses(nodeFacts(releaseFacts(name), certname), certname);
  return toValue({ ...facts, ...stdlibFacts(ownName(name)) }) as Hash;
}

/** As FacterDB has them: with its addresses, and with none of stdlib's. */
export function facterFacts(name: string, certname: string): Hash {
  return toValue(nodeFacts(releaseFacts(name), certname)) as Hash;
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
  if (typeof data !== 'object' || data === null || data instanceof Float) return data as Value;
  if (Array.isArray(data)) return data.map(toValue);
  const entries = Object.entries(data as object).filter(([, value]) => value !== undefined);
  return new Hash(entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, value]) => [key, toValue(value)]));
}
