// The facts behind `on_supported_os`: a facterdb, or pupc's own sets.
import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { glob, withLiteralFolder } from '../../base/glob.js';
import { Source } from '../../base/source.js';
import { parseJson } from '../../formats/index.js';
import { addLegacyFacts, facterFacts, isInFacterdb, osNames } from '../../inventory/index.js';
import { versioncmp } from '../../text/versioncmp.js';
import { Hash, type Value } from '../../values/value.js';

/** facterdb's sets all describe a machine of this name, and specs count on it. */
const CERTNAME = 'foo.example.com';

export interface Wanted {
  readonly system: string;
  /** Undefined for any. */
  readonly release: string | undefined;
  readonly hardware: string;
  /** Sets from a later minor version of Facter are passed over. */
  readonly facterVersion: string;
  /** Whether pupc's own sets should hold flat facts such as `osfamily`. */
  readonly withLegacyFacts: boolean;
  /** For a gem that brings facts of its own, and so is not bound to FacterDB's systems. */
  readonly takesAnySystem?: boolean;
}

export interface FactSet {
  /** Such as `debian-12-x86_64`. */
  readonly name: string;
  readonly facts: Hash;
}

function factAt(facts: Hash, path: string, legacyName: string): string {
  const found = path
    .split('.')
    .reduce<Value | undefined>((at, key) => (at instanceof Hash ? at.get(key) : undefined), facts);
  return String(found ?? facts.get(legacyName) ?? '');
}

const systemOf = (facts: Hash): string => factAt(facts, 'os.name', 'operatingsystem').toLowerCase();
const hardwareOf = (facts: Hash): string => factAt(facts, 'os.hardware', 'hardwaremodel');

function fits(facts: Hash, { system, release, hardware }: Wanted): boolean {
  const name = system.toLowerCase();
  if (systemOf(facts) !== name) return false;
  const usual = /bsd/.test(name) ? 'amd64' : name === 'solaris' ? 'i86pc' : name === 'windows' ? 'x86_64' : hardware;
  if (name !== 'aix' && hardwareOf(facts) !== (release === undefined ? hardware : usual)) return false;
  if (release === undefined) return true;
  const full = factAt(facts, 'os.release.full', 'operatingsystemrelease');
  if (name === 'windows') return full === release.replace(/^Server /i, '');
  if (name === 'aix') return full.startsWith(`${release.replace(/^(\d+)\.(\d+)$/, '$1$200')}-`);
  return name === 'amazon' && release === '2' ? full === '2' : full.startsWith(release.split(' ')[0]);
}

/** The `facts` folder of a facterdb that is given by its own folder, or by that one. */
export function factsFolderOf(files: Files, folder: string): string {
  const found = [`${folder}/facts`, folder].find((at) => files.list(at)?.some((name) => /^\d+\.\d+$/.test(name)));
  if (found) return found;
  throw new PupcError(`There is no facterdb in ${folder}`, {
    kind: 'input',
    hint: 'Name the folder of the gem, or its `facts` folder, which holds one folder for each version of Facter.',
  });
}

/** The newest facterdb gem in the usual places. */
export function findInstalledFacterdb(
  files: Files,
  directory: string,
  variables: Readonly<Record<string, string | undefined>>,
): string | undefined {
  const { GEM_HOME, GEM_PATH = '', HOME } = variables;
  const homes = [
    `${directory}/{vendor/bundle,.vendor,.bundle}/ruby/*`,
    GEM_HOME,
    ...GEM_PATH.split(':'),
    HOME && `${HOME}/{.gem,.local/share/gem,.pdk/cache}/ruby/*`,
    '{/var/lib/gems/*,/usr/local/lib/ruby/gems/*,/usr/share/rubygems-integration/all,/usr/share/gems}',
  ];
  const versionOf = (path: string): string => path.slice(path.lastIndexOf('facterdb-'));
  for (const home of homes) {
    const found = home ? glob(files, withLiteralFolder(directory, `${home}/gems/facterdb-[0-9]*/facts`)) : [];
    if (found.length > 0) return found.sort((a, b) => versioncmp(versionOf(b), versionOf(a)))[0];
  }
  return undefined;
}

export class FactSource {
  private readonly found = new Map<string, FactSet | undefined>();
  private readonly parsed = new Map<string, Hash>();

  /** `folder` is the `facts` folder of a facterdb. Without one, `offersAll` adds the systems that FacterDB lacks. */
  constructor(
    private readonly files: Files,
    private readonly folder: string | undefined,
    private readonly offersAll = false,
  ) {}

  get description(): string {
    return this.folder ?? (this.offersAll ? "pupc's own sets" : "pupc's copy of FacterDB");
  }

  /** The caller must not change the facts. */
  find(wanted: Wanted): FactSet | undefined {
    const key = JSON.stringify(wanted);
    if (!this.found.has(key)) {
      const facts = this.folder ? this.fromFacterdb(this.folder, wanted) : this.fromOwnSets(wanted);
      const major = facts && factAt(facts, 'os.release.major', 'operatingsystemmajrelease');
      this.found.set(key, facts && { name: `${systemOf(facts)}-${major}-${hardwareOf(facts)}`, facts });
    }
    return this.found.get(key);
  }

  private fromOwnSets(wanted: Wanted): Hash | undefined {
    const system = wanted.system
      .toLowerCase()
      .replace('darwin', 'macos')
      .replace(/[^a-z]/g, '');
    const isOffered = (name: string): boolean => this.offersAll || wanted.takesAnySystem || isInFacterdb(name);
    const names = osNames().filter((name) => name.startsWith(system) && isOffered(name));
    const likely = names.filter((name) => name.endsWith(`-${wanted.release}`));
    for (const name of [...likely, ...names.toReversed()]) {
      const facts = facterFacts(name, CERTNAME);
      if (!fits(facts, wanted)) continue;
      if (wanted.withLegacyFacts) addLegacyFacts(facts);
      return facts;
    }
    return undefined;
  }

  private fromFacterdb(folder: string, wanted: Wanted): Hash | undefined {
    const newest = wanted.facterVersion.split('.').slice(0, 2).join('.');
    const versions = (this.files.list(folder) ?? []).filter(
      (name) => /^\d+\.\d+$/.test(name) && versioncmp(name, newest) <= 0,
    );
    const start = wanted.system.toLowerCase();
    for (const version of versions.sort((a, b) => versioncmp(b, a))) {
      const names = (this.files.list(`${folder}/${version}`) ?? []).filter(
        (name) => name.startsWith(start) && name.endsWith('.facts'),
      );
      for (const name of names.reverse()) {
        const facts = this.read(`${folder}/${version}/${name}`);
        if (fits(facts, wanted)) return facts;
      }
    }
    return undefined;
  }

  private read(path: string): Hash {
    let facts = this.parsed.get(path);
    if (!facts) {
      const value = parseJson(new Source(path, textFromBytes(this.files.read(path) ?? new Uint8Array())), {
        kind: 'input',
      });
      facts = value instanceof Hash ? value : new Hash();
      this.parsed.set(path, facts);
    }
    return facts;
  }
}
