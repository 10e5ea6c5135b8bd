// The packages that a node should have, which a step before pupc's installs.
import type { Plan } from './plan.js';

/** Each with what stands between a name and a version on its command line. */
const SYSTEM_PROVIDERS: ReadonlyMap<string, string> = new Map([
  ...['apt', 'aptitude', 'zypper', 'apk'].map((name) => [name, '='] as const),
  ...['yum', 'dnf', 'tdnf'].map((name) => [name, '-'] as const),
]);

export const isRemoval = (ensure: string): boolean => /^(absent|purged)$/.test(ensure);

export function isFromSystem(provider: string | undefined): boolean {
  return provider === undefined || SYSTEM_PROVIDERS.has(provider);
}

/** The arguments for the system's package manager, and the packages that those do not cover. */
export function packageList({ packages, platform, hide }: Plan): { listed: string[]; others: string[] } {
  const [listed, others] = [new Set<string>(), new Set<string>()];
  for (const { details, resource } of packages) {
    const { name = '', ensure = '', provider } = details;
    const mark = SYSTEM_PROVIDERS.get(provider ?? '') ?? (platform.family === 'RedHat' ? '-' : '=');
    const argument = /^\d/.test(ensure) ? name + mark + ensure : name;
    const hasSource = resource.parameters.has('source');
    // The list is split at spaces, and a name must not pass for an option.
    if (isFromSystem(provider) && !isRemoval(ensure) && !hasSource && /^[\w@/][^\s'"\\]*$/.test(argument))
      listed.add(hide(argument));
    else others.add(hide(`${name} (${isRemoval(ensure) ? ensure : (provider ?? (hasSource ? 'source' : ensure))})`));
  }
  return { listed: [...listed].sort(), others: [...others].sort() };
}
