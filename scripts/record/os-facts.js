// Writes src/inventory/os-facts/recorded.ts from FacterDB.
// node scripts/record/os-facts.js CURRENT/facts [OLDER/facts...]
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const TARGET = 'src/inventory/os-facts/recorded.ts';
/** The Facter of Puppet 8.10. A later one serves only a system that has no other set. */
const FACTER = '4.10';
const OTHER_MACHINES = /-(core-|aarch64|i386|arm)/;

/** What describes the system and its machine, and is not made anew for each node. */
const KEPT =
  `aio_agent_version augeas disks dmi env_windows_installdir filesystems fips_enabled hypervisors identity is_virtual
  kernel kernelmajversion kernelrelease kernelversion ldom memory mountpoints networking os partitions processors ruby
  solaris_zones system_profiler timezone virtual zfs_featurenumbers zfs_version zpool_featureflags zpool_featurenumbers
  zpool_version`.split(/\s+/);

const byNumber = (a, b) => a.localeCompare(b, 'en', { numeric: true });
const only = (table, keeps) =>
  table && Object.fromEntries(Object.entries(table).filter(([key, value]) => keeps(key, value)));

function idOf(file) {
  return file
    .replace(/-\w+\.facts$/, '')
    .replace(' ', '')
    .replace(/^gentoo.*/, 'gentoo')
    .replace(/^darwin-(\d+)/, (_name, kernel) => `macos-${kernel - 9}`);
}

function abridged(facts) {
  const { networking, mountpoints, partitions, ssh } = facts;
  const interfaces = only(networking.interfaces, (name) => name === networking.primary || /^lo0?$/.test(name));
  return {
    ...only(facts, (name) => KEPT.includes(name)),
    networking: { ...networking, interfaces },
    mountpoints: only(mountpoints, (path) => path === '/'),
    partitions: only(partitions, (device) => !device.startsWith('/dev/loop')),
    ssh: ssh && Object.keys(ssh),
  };
}

/** Each system's files, the best last. */
function setsIn(folder) {
  const versions = readdirSync(folder)
    .filter((name) => /^[4-9]\.\d+$/.test(name))
    .sort(byNumber);
  const later = versions.filter((version) => byNumber(version, FACTER) > 0);
  return [...later, ...versions.filter((version) => !later.includes(version))].flatMap((version) =>
    readdirSync(`${folder}/${version}`)
      .filter((file) => !OTHER_MACHINES.test(file))
      .map((file) => [idOf(file), `${folder}/${version}/${file}`]),
  );
}

function tableOf(sets) {
  const textOf = (path) => JSON.stringify(abridged(JSON.parse(readFileSync(path, 'utf8')))).replace(/[\\']/g, '\\$&');
  const rows = [...sets]
    .sort(([a], [b]) => byNumber(a, b))
    .map(([id, path]) => `  [\n    '${id}',\n    '${textOf(path)}',\n  ],\n`);
  return `ReadonlyMap<string, string> = new Map([\n${rows.join('')}]);\n`;
}

const [current, ...older] = process.argv.slice(2).map((folder) => new Map(setsIn(folder)));
const former = new Map(older.toReversed().flatMap((sets) => [...sets].filter(([id]) => !current.has(id))));
writeFileSync(
  TARGET,
  `// Written by scripts/record/os-facts.js. The values are FacterDB's, by Vox Pupuli and its contributors, under Apache-2.0.
// Each set is JSON, so that only one that is used is parsed.

/** The systems that FacterDB has. */
export const CURRENT_SETS: ${tableOf(current)}
/** Those that only its earlier releases had. */
export const FORMER_SETS: ${tableOf(former)}`,
);
