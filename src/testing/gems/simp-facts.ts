// The facts that SIMP's modules add to a system. The values are those of the sets in simp-rspec-puppet-facts (Apache-2.0).
import type { Plain } from '../../values/plain.js';

/** The releases of each system that the gem has sets for. */
export const SIMP_SYSTEMS: Readonly<Record<string, readonly string[]>> = {
  almalinux: ['8', '9', '10'],
  amazon: ['2'],
  centos: ['7', '8', '9', '10'],
  oraclelinux: ['7', '8', '9', '10'],
  redhat: ['7', '8', '9', '10'],
  rocky: ['8', '9', '10'],
};

/** On Enterprise Linux 7, 8, 9 and 10. */
const VERSIONS = {
  auditd: ['2.8.5', '3.0.7', '3.0.7', '4.0.3'],
  firewalld: ['0.6.3', '0.9.11', '1.2.1', '2.3.0'],
  grub: ['2.02~beta2', '2.03', '2.06', '2.12'],
  ip6tables: ['1.4.21', '1.8.5', '1.8.8', '1.8.11'],
  iptables: ['1.4.21', '1.8.5', '1.8.8', '1.8.11'],
  openssh: ['7.4', '8.0', '8.7', '9.9'],
  sudo: ['1.8.23', '1.8.29', '1.9.5p2', '1.9.15p5'],
  systemd: ['219', '239', '252', '257'],
};

const COMMON = {
  acpid_enabled: false,
  augeasprovider_grub_version: 2,
  defaultgateway: '10.0.2.2',
  defaultgatewayiface: 'eth0',
  fips_enabled: false,
  fullrun: 'false',
  haveged_startup_provider: 'systemd',
  is_pe: false,
  puppet_environmentpath: '/etc/puppetlabs/code/environments',
  puppet_service_enabled: false,
  puppet_vardir: '/opt/puppetlabs/puppet/cache',
  reboot_required: false,
  root_home: '/root',
  runlevel: '3',
  service_provider: 'systemd',
  shmall: '18446744073692774399',
  simplib__secure_boot_enabled: false,
  systemd: true,
  uid_min: '1000',
};

const LOGIN_DEFS = {
  create_home: true,
  gid_max: 60000,
  gid_min: 1000,
  mail_dir: '/var/spool/mail',
  pass_max_days: 99999,
  pass_min_days: 0,
  pass_warn_age: 7,
  sys_gid_max: 999,
  sys_gid_min: 201,
  sys_uid_max: 999,
  sys_uid_min: 201,
  uid_max: 60000,
  uid_min: 1000,
  usergroups_enab: true,
};

const CRYPTO_POLICY = {
  global_policies_available: ['DEFAULT', 'EMPTY', 'FIPS', 'FUTURE', 'LEGACY'],
  global_policy: 'DEFAULT',
  global_policy_applied: true,
};

/** Amazon Linux 2 counts as release 7. */
export function simpFacts(release: string): Record<string, Plain> {
  const major = Math.max(7, Number(release));
  const versions = Object.entries(VERSIONS).map(([name, each]) => [`${name}_version`, each[major - 7]]);
  const auditd = VERSIONS.auditd[major - 7];
  const auditState = { backlog: 0, backlog_limit: 8192, failure: 1, lost: 0, rate_limit: 0, version: auditd };
  return {
    ...COMMON,
    ...Object.fromEntries(versions),
    auditd_major_version: auditd[0],
    haveged__rngd_enabled: major === 10,
    init_systems: major < 9 ? ['rc', 'systemd', 'sysv'] : ['rc', 'systemd'],
    ipv6_enabled: major === 10,
    login_defs: { ...LOGIN_DEFS, encrypt_method: major < 10 ? 'SHA512' : 'YESCRYPT', umask: major < 8 ? '077' : '022' },
    package_provider: major < 8 ? 'yum' : 'dnf',
    simplib__auditd: { ...auditState, enabled: true, enforcing: true, kernel_enforcing: true },
    simplib__efi_enabled: major === 10,
    simplib__firewalls: major < 8 ? ['firewalld', 'iptables'] : ['firewalld', 'iptables', 'nft'],
    tmp_mount_dev_shm: `rw,seclabel,nosuid,nodev${major < 9 ? '' : ',inode64'}`,
    ...(major > 7 && { simplib__crypto_policy_state: CRYPTO_POLICY, sssd_version: major < 10 ? '2.9.1' : '2.10.2' }),
    ...((major === 8 || major === 9) && {
      auditd_sample_ruleset_location: '/usr/share/audit/sample-rules',
      rsyslogd: { version: '8.2102.0' },
    }),
  };
}
