// The few facts of stdlib that modules count on.
import type { Facts } from './releases.js';

/** The first whose pattern fits the name of the release. */
type Choices = readonly (readonly [RegExp, string])[];

const PACKAGE_PROVIDERS: Choices = [
  [/^(debian|ubuntu|popos)/, 'apt'],
  [/^(sles|opensuse)/, 'zypper'],
  [/^archlinux/, 'pacman'],
  [/^gentoo/, 'portage'],
  [/^freebsd/, 'pkgng'],
  [/^openbsd/, 'openbsd'],
  [/^solaris-10/, 'sun'],
  [/^solaris/, 'pkg'],
  [/^aix/, 'aix'],
  [/^macos/, 'pkgdmg'],
  [/^windows/, 'windows'],
  [/-[567]$|^amazon-(2|2018.03)$/, 'yum'],
  [/./, 'dnf'],
];

const SERVICE_PROVIDERS: Choices = [
  [/^debian-[67]$/, 'debian'],
  [/^ubuntu-1[024]/, 'upstart'],
  [/^gentoo/, 'openrc'],
  [/^freebsd/, 'freebsd'],
  [/^openbsd/, 'openbsd'],
  [/^solaris/, 'smf'],
  [/^aix/, 'src'],
  [/^macos/, 'launchd'],
  [/^windows/, 'windows'],
  [/-[56]$|^sles-11/, 'redhat'],
  [/./, 'systemd'],
];

const STATE_FOLDERS: Choices = [
  [/^windows/, 'C:/ProgramData/PuppetLabs/puppet/cache'],
  [/bsd/, '/var/puppet'],
  [/./, '/opt/puppetlabs/puppet/cache'],
];

const ROOT_HOMES: Choices = [
  [/^macos/, '/var/root'],
  [/^(?!windows)/, '/root'],
];

export function stdlibFacts(release: string): Facts {
  const choose = (choices: Choices): string | undefined => choices.find(([pattern]) => pattern.test(release))?.[1];
  return {
    package_provider: choose(PACKAGE_PROVIDERS),
    puppet_vardir: choose(STATE_FOLDERS),
    root_home: choose(ROOT_HOMES),
    service_provider: choose(SERVICE_PROVIDERS),
  };
}
