// The facts of an imagined virtual machine. What differs between machines follows from the certname.

import { createHash } from 'node:crypto';
import { PUPPET_VERSION } from '../../base/version.js';
import { Float } from '../../values/value.js';
import type { Release } from './releases.js';

type Facts = Record<string, unknown>;

const GIB = 2 ** 30;
const PROCESSOR = 'Intel(R) Xeon(R) Processor @ 2.50GHz';

function bytesFor(certname: string, purpose: string, length: number): Buffer {
  return createHash('shake256', { outputLength: length }).update(`${purpose} ${certname}`).digest();
}

function sized(name: string, gibibytes: number): Facts {
  return { [name]: `${gibibytes.toFixed(2)} GiB`, [`${name}_bytes`]: gibibytes * GIB };
}

function usage(totalName: string, total: number, used: number): Facts {
  const capacity = `${((used / total) * 100).toFixed(2)}%`;
  return { ...sized('available', total - used), capacity, ...sized(totalName, total), ...sized('used', used) };
}

function networkInterface(address: string, netmask: string, network: string, v6: Facts, rest: Facts): Facts {
  return {
    bindings: [{ address, netmask, network }],
    bindings6: [v6],
    ip: address,
    ip6: v6.address,
    ...rest,
    netmask,
    netmask6: v6.netmask,
    network,
    network6: v6.network,
    scope6: v6.scope6,
  };
}

const INTERFACE_NAMES = {
  Linux: ['eth0', 'lo'],
  FreeBSD: ['vtnet0', 'lo0'],
  OpenBSD: ['vio0', 'lo0'],
  SunOS: ['net0', 'lo0'],
  AIX: ['en0', 'lo0'],
  Darwin: ['en0', 'lo0'],
  windows: ['Ethernet'],
};

/** Addresses come from 192.0.2.0/24, which is set aside for examples. */
function networking(release: Release, certname: string): Facts {
  const [hostname, ...domain] = certname.split('.');
  const [primary, loopback] = INTERFACE_NAMES[release.kernel];
  const bytes = bytesFor(certname, 'network', 4);
  const mac = `52:54:00:${Array.from(bytes.subarray(0, 3), (byte) => byte.toString(16).padStart(2, '0')).join(':')}`;
  const linkLocal = `fe80::5054:ff:${(0xfe00 + bytes[0]).toString(16)}:${bytes.readUInt16BE(1).toString(16)}`;
  const v6 = { address: linkLocal, netmask: 'ffff:ffff:ffff:ffff::', network: 'fe80::', scope6: 'link' };
  const main = networkInterface(`192.0.2.${10 + (bytes[3] % 240)}`, '255.255.255.0', '192.0.2.0', v6, {
    mac,
    mtu: 1500,
  });
  const interfaces: Facts = { [primary]: main };
  if (loopback) {
    const host = { address: '::1', netmask: Array(8).fill('ffff').join(':'), network: '::1', scope6: 'host' };
    interfaces[loopback] = networkInterface('127.0.0.1', '255.0.0.0', '127.0.0.0', host, { mtu: 65536 });
  }
  const summary = { ...main, bindings: undefined, bindings6: undefined };
  return { domain: domain.join('.') || undefined, fqdn: certname, hostname, interfaces, ...summary, primary };
}

/** Well-formed public keys that no private key matches. */
function sshKeys(certname: string): Facts {
  const key = (type: string, algorithm: number, ...fields: Buffer[]): Facts => {
    const parts = [Buffer.from(type), ...fields].flatMap((field) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(field.length);
      return [length, field];
    });
    const blob = Buffer.concat(parts);
    const record = (hash: string, id: number): string =>
      `SSHFP ${algorithm} ${id} ${createHash(hash).update(blob).digest('hex')}`;
    return {
      fingerprints: { sha1: record('sha1', 1), sha256: record('sha256', 2) },
      key: blob.toString('base64'),
      type,
    };
  };
  const after = (lead: number[], length: number): Buffer =>
    Buffer.concat([Buffer.from(lead), bytesFor(certname, `ssh ${length}`, length)]);
  return {
    ecdsa: key('ecdsa-sha2-nistp256', 3, Buffer.from('nistp256'), after([4], 64)),
    ed25519: key('ssh-ed25519', 4, after([], 32)),
    rsa: key('ssh-rsa', 1, Buffer.of(1, 0, 1), after([0, 0xc1], 383)),
  };
}

function uuid(certname: string, purpose: string): string {
  const digits = bytesFor(certname, purpose, 16).toString('hex');
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function storage(release: Release, certname: string): Facts {
  const linuxFilesystem = release.os.family === 'RedHat' ? 'xfs' : 'ext4';
  const [disk, device, filesystem] =
    release.kernel === 'Linux'
      ? ['sda', '/dev/sda1', linuxFilesystem]
      : release.kernel === 'Darwin'
        ? ['disk1', '/dev/disk1s1', 'apfs']
        : ['vtbd0', '/dev/vtbd0p2', 'ufs'];
  return {
    disks: { [disk]: { model: 'QEMU HARDDISK', ...sized('size', 40), type: 'ssd', vendor: 'QEMU' } },
    filesystems: filesystem,
    mountpoints: { '/': { ...usage('size', 40, 4), device, filesystem, options: ['rw', 'relatime'] } },
    partitions: { [device]: { filesystem, mount: '/', ...sized('size', 40), uuid: uuid(certname, 'partition') } },
  };
}

const ROOT_GROUPS: Partial<Record<Release['kernel'], string>> = { Linux: 'root', SunOS: 'root', AIX: 'system' };

function unixFacts(release: Release, certname: string): Facts {
  const isLinux = release.kernel === 'Linux';
  const platform = isLinux ? 'x86_64-linux' : `${release.os.architecture}-${release.kernel.toLowerCase()}`;
  return {
    ...storage(release, certname),
    augeas: { version: '1.14.1' },
    identity: { gid: 0, group: ROOT_GROUPS[release.kernel] ?? 'wheel', privileged: true, uid: 0, user: 'root' },
    load_averages: { '15m': new Float(0.05), '1m': new Float(0.2), '5m': new Float(0.1) },
    path: '/opt/puppetlabs/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
    puppet_vardir: release.kernel.endsWith('BSD') ? '/var/puppet' : '/opt/puppetlabs/puppet/cache',
    root_home: release.kernel === 'Darwin' ? '/var/root' : '/root',
    ruby: { platform, sitedir: '/opt/puppetlabs/puppet/lib/ruby/site_ruby/3.2.0', version: '3.2.5' },
    ssh: sshKeys(certname),
  };
}

function windowsFacts(certname: string): Facts {
  const home = 'C:\\Program Files\\Puppet Labs\\Puppet';
  return {
    env_windows_installdir: home,
    identity: { privileged: true, user: `${certname.split('.')[0].toUpperCase()}\\Administrator` },
    path: `${home}\\bin;C:\\Windows\\system32;C:\\Windows;C:\\Windows\\System32\\WindowsPowerShell\\v1.0`,
    puppet_vardir: 'C:/ProgramData/PuppetLabs/puppet/cache',
    ruby: {
      platform: 'x64-mingw32',
      sitedir: `${home.replaceAll('\\', '/')}/puppet/lib/ruby/site_ruby/3.2.0`,
      version: '3.2.5',
    },
  };
}

/** Facter's structured facts, and the few of stdlib's that modules count on. Undefined stands for absent. */
export function machineFacts(release: Release, certname: string): Facts {
  const kernelVersion = /^[\d.]*\d/.exec(release.kernelRelease)?.[0] ?? release.kernelRelease;
  return {
    aio_agent_version: release.kernel.endsWith('BSD') ? undefined : PUPPET_VERSION,
    dmi: {
      bios: { release_date: '04/01/2014', vendor: 'SeaBIOS', version: '1.16.3' },
      chassis: { type: 'Other' },
      manufacturer: 'QEMU',
      product: { name: 'Standard PC (Q35 + ICH9, 2009)', serial_number: '0', uuid: uuid(certname, 'product') },
    },
    facterversion: '4.10.0',
    fips_enabled: false,
    hypervisors: { kvm: {} },
    is_virtual: true,
    kernel: release.kernel,
    kernelmajversion: kernelVersion.split('.').slice(0, 2).join('.'),
    kernelrelease: release.kernelRelease,
    kernelversion: kernelVersion,
    memory: { swap: release.kernel === 'windows' ? undefined : usage('total', 2, 0.25), system: usage('total', 4, 1) },
    networking: networking(release, certname),
    os: release.os,
    package_provider: release.packageProvider,
    processors: {
      cores: 2,
      count: 2,
      isa: release.os.hardware,
      models: [PROCESSOR, PROCESSOR],
      physicalcount: 1,
      speed: '2.50 GHz',
      threads: 1,
    },
    puppetversion: PUPPET_VERSION,
    service_provider: release.serviceProvider,
    system_uptime: { days: 3, hours: 72, seconds: 259200, uptime: '3 days' },
    timezone: release.kernel === 'windows' ? 'Coordinated Universal Time' : 'UTC',
    virtual: 'kvm',
    ...(release.kernel === 'windows' ? windowsFacts(certname) : unixFacts(release, certname)),
  };
}
