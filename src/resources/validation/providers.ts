// Puppet's own providers, with those of their features that decide whether a resource is accepted.
import type { Agent, Provider } from './rules.js';

/** By type: features, then the providers that have just those. */
const PROVIDERS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  package: {
    '': 'appdmg apple hpux pkgdmg',
    upgradeable: 'blastwave opkg pkgutil portupgrade sunfreeware up2date',
    'upgradeable versionable': 'aix macports nim pkgin rug',
    'upgradeable install_options': 'sun',
    'upgradeable purgeable': 'freebsd ports',
    'upgradeable purgeable holdable virtual_packages': 'dpkg',
    'upgradeable purgeable install_options uninstall_options virtual_packages': 'pacman',
    'upgradeable holdable install_options uninstall_options virtual_packages': 'xbps',
    'upgradeable versionable purgeable': 'aptrpm urpmi',
    'upgradeable versionable purgeable holdable': 'aptitude fink',
    'upgradeable versionable purgeable holdable install_options virtual_packages': 'apt',
    'upgradeable versionable purgeable install_only install_options virtual_packages': 'dnf yum',
    'upgradeable versionable purgeable install_options virtual_packages': 'tdnf',
    'upgradeable versionable purgeable install_options uninstall_options virtual_packages': 'portage',
    'upgradeable versionable purgeable disableable supports_flavors': 'dnfmodule',
    'upgradeable versionable purgeable supports_flavors install_options uninstall_options': 'openbsd',
    'upgradeable versionable targetable install_options': 'pip pip2 pip3',
    'upgradeable versionable targetable install_options uninstall_options': 'gem',
    'upgradeable versionable holdable install_options': 'pkg',
    'upgradeable versionable install_options': 'pkgng',
    'upgradeable versionable install_options virtual_packages': 'zypper',
    'upgradeable versionable install_options uninstall_options': 'puppet_gem puppetserver_gem',
    'upgradeable versionable install_only install_options uninstall_options virtual_packages': 'rpm',
    'versionable install_options uninstall_options': 'windows',
  },
  service: {
    '': 'base init service',
    enableable:
      'bsd daemontools debian freebsd gentoo launchd openbsd openrc openwrt rcng redhat runit smf src upstart',
    'enableable maskable': 'systemd',
    'enableable manual_startable delayed_startable manages_logon_credentials configurable_timeout': 'windows',
  },
  user: {
    'manages_passwords manages_password_age manages_expiry manages_aix_lam manages_local_users_and_groups manages_homedir':
      'aix',
    'manages_passwords manages_password_age manages_expiry manages_local_users_and_groups manages_homedir': 'useradd',
    'manages_passwords manages_password_salt': 'directoryservice',
    'manages_passwords manages_homedir': 'hpuxuseradd',
    manages_passwords: 'ldap',
    'manages_passwords manages_expiry manages_homedir manages_loginclass': 'openbsd',
    'manages_passwords manages_expiry manages_homedir': 'pw',
    'manages_passwords manages_password_age manages_solaris_rbac manages_roles manages_homedir': 'user_role_add',
    'manages_passwords manages_roles manages_homedir': 'windows_adsi',
  },
  group: {
    '': 'directoryservice ldap pw windows_adsi',
    manages_local_users_and_groups: 'groupadd',
    'manages_local_users_and_groups manages_aix_lam': 'aix',
  },
  exec: { '': 'posix windows', any_command: 'shell' },
  file: { '': 'posix windows' },
  augeas: { '': 'augeas' },
  cron: { '': 'crontab' },
  host: { '': 'parsed' },
  mount: { '': 'parsed' },
  selboolean: { '': 'getsetsebool' },
  selmodule: { '': 'semodule' },
  ssh_authorized_key: { '': 'parsed' },
  sshkey: { '': 'parsed' },
  yumrepo: { '': 'inifile' },
  zfs: { '': 'zfs' },
  zpool: { '': 'zpool' },
  file_line: { '': 'ruby' },
};

/** By type: a system's name or family, then its provider. The first is for any other, or for a node with no facts. */
const DEFAULTS: Readonly<Record<string, string>> = {
  package: `debian:apt redhat:dnf suse:zypper archlinux:pacman gentoo:portage freebsd:pkgng dragonfly:pkgng
    openbsd:openbsd netbsd:pkgin smartos:pkgin solaris:pkg aix:aix darwin:pkgdmg windows:windows`,
  service: `linux:systemd devuan:debian gentoo:openrc freebsd:freebsd dragonfly:freebsd openbsd:openbsd netbsd:rcng
    solaris:smf aix:src darwin:launchd windows:windows`,
  user: `linux:useradd freebsd:pw dragonfly:pw openbsd:openbsd solaris:user_role_add aix:aix darwin:directoryservice
    windows:windows_adsi`,
  group: 'linux:groupadd freebsd:pw dragonfly:pw aix:aix darwin:directoryservice windows:windows_adsi',
  exec: 'linux:posix windows:windows',
  file: 'linux:posix windows:windows',
};

const tables = new Map<string, ReadonlyMap<string, Provider>>();

export function coreProviders(type: string): ReadonlyMap<string, Provider> {
  let table = tables.get(type);
  if (!table) {
    const groups = Object.entries(Object.hasOwn(PROVIDERS, type) ? PROVIDERS[type] : {});
    table = new Map(
      groups.flatMap(([listed, names]) => {
        const features = new Set(listed.split(' '));
        const has = (feature: string): boolean => features.has(feature);
        return names.split(' ').map((name): [string, Provider] => [name, { name, has }]);
      }),
    );
    tables.set(type, table);
  }
  return table;
}

export function defaultProvider(type: string, agent: Pick<Agent, 'fact'>): Provider {
  const providers = coreProviders(type);
  const pairs = DEFAULTS[type]?.split(/\s+/).map((pair) => pair.split(':')) ?? [];
  const forSystem = (name: string): string[] | undefined => pairs.find(([system]) => system === name);
  const chosen = forSystem(agent.fact('os.name')) ?? forSystem(agent.fact('os.family')) ?? pairs[0];
  return providers.get(chosen?.[1]) ?? providers.values().next().value ?? { name: '', has: () => false };
}
