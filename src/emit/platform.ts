import { Hash } from '../values/value.js';
import type { Platform } from './emitter.js';

export const DEFAULT_PLATFORM: Platform = { family: 'Debian', systemd: true };

/** What the facts do not say is taken to be Debian with systemd. */
export function platformOf(facts: Hash): Platform {
  const os = facts.get('os');
  const family = String((os instanceof Hash ? os.get('family') : undefined) ?? facts.get('osfamily') ?? 'Debian');
  const isLinux = (facts.get('kernel') ?? 'Linux') === 'Linux' && !/windows|BSD|Darwin|Solaris|AIX/i.test(family);
  return { family, systemd: isLinux && (facts.get('service_provider') ?? 'systemd') === 'systemd' };
}
