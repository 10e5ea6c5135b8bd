// What makes a recorded machine one node: its name, and what follows from the name.

import { createHash } from 'node:crypto';
import { PUPPET_VERSION } from '../../base/version.js';
import { Float } from '../../values/value.js';
import { changed, type Facts } from './releases.js';

const WINDOWS_HOME = 'C:\\Program Files\\Puppet Labs\\Puppet';

function bytesFor(certname: string, purpose: string, length: number): Buffer {
  return createHash('shake256', { outputLength: length }).update(`${purpose} ${certname}`).digest();
}

/** Well-formed public keys that no private key matches. */
function sshKeys(certname: string, kinds: readonly string[]): Facts {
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
  const keys: Facts = {
    dsa: key('ssh-dss', 2, after([0, 0xe1], 127), after([0, 0x9b], 19), after([0x41], 127), after([0x27], 126)),
    ecdsa: key('ecdsa-sha2-nistp256', 3, Buffer.from('nistp256'), after([4], 64)),
    ed25519: key('ssh-ed25519', 4, after([], 32)),
    rsa: key('ssh-rsa', 1, Buffer.of(1, 0, 1), after([0, 0xc1], 383)),
  };
  return Object.fromEntries(kinds.map((kind) => [kind, keys[kind]]));
}

function uuid(certname: string, purpose: string): string {
  const digits = bytesFor(certname, purpose, 16).toString('hex');
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** So that no two nodes share one. The addresses come from 192.0.2.0/24, which is set aside for examples. */
export function withOwnAddresses(facts: Facts, certname: string): Facts {
  const { primary, dhcp } = facts.networking as Facts;
  const bytes = bytesFor(certname, 'network', 4);
  const mac = `52:54:00:${Array.from(bytes.subarray(0, 3), (byte) => byte.toString(16).padStart(2, '0')).join(':')}`;
  const ip = `192.0.2.${10 + (bytes[3] % 240)}`;
  const ip6 = `fe80::5054:ff:${(0xfe00 + bytes[0]).toString(16)}:${bytes.readUInt16BE(1).toString(16)}`;
  const [netmask, network, netmask6, network6] = ['255.255.255.0', '192.0.2.0', 'ffff:ffff:ffff:ffff::', 'fe80::'];
  const own = { dhcp: dhcp && '192.0.2.1', ip, ip6, mac, netmask, netmask6, network, network6, scope6: 'link' };
  const bindings = [{ address: ip, netmask, network }];
  const bindings6 = [{ address: ip6, netmask: netmask6, network: network6, scope6: 'link' }];
  return changed(facts, { networking: { ...own, interfaces: { [String(primary)]: { ...own, bindings, bindings6 } } } });
}

/** `recorded` lists the kinds of SSH key in place of the keys. Undefined stands for absent. */
export function nodeFacts(recorded: Facts, certname: string): Facts {
  const [hostname, ...domain] = certname.split('.');
  const isWindows = recorded.kernel === 'windows';
  const hasUuid = (recorded.dmi as { product?: Facts } | undefined)?.product?.uuid !== undefined;
  return changed(recorded, {
    aio_agent_version: recorded.aio_agent_version && PUPPET_VERSION,
    ...(hasUuid && { dmi: { product: { uuid: uuid(certname, 'product') } } }),
    facterversion: '4.10.0',
    identity: isWindows ? { user: `${hostname.toUpperCase()}\\Administrator` } : {},
    load_averages: isWindows ? undefined : { '15m': new Float(0.05), '1m': new Float(0.2), '5m': new Float(0.1) },
    networking: { domain: domain.join('.') || undefined, fqdn: certname, hostname },
    path: isWindows
      ? `${WINDOWS_HOME}\\bin;C:\\Windows\\system32;C:\\Windows;C:\\Windows\\System32\\WindowsPowerShell\\v1.0`
      : '/opt/puppetlabs/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
    puppetversion: PUPPET_VERSION,
    ssh: recorded.ssh && sshKeys(certname, recorded.ssh as string[]),
    system_uptime: { days: 3, hours: 72, seconds: 259200, uptime: '3 days' },
  });
}
