// The releases of which FacterDB has no set from Facter 4. Each is a recorded one with other `os` and kernel facts.

export type Facts = Record<string, unknown>;

export interface Derived {
  /** The name of the recorded set that it starts from. */
  readonly like: string;
  /** A hash in here is merged into the one that it meets, but for a `release`. Undefined stands for absent. */
  readonly changes: Facts;
}

type Entry = [name: string, Derived];

function versionOf(full: string): Facts {
  const [major, minor] = full.split('.');
  return { full, major, minor };
}

/** `parts` is how many numbers the major version has. */
function kernel(kernelrelease: string, parts: number): Facts {
  const kernelversion = /^[\d.]*\d/.exec(kernelrelease)?.[0] ?? kernelrelease;
  return { kernelrelease, kernelversion, kernelmajversion: kernelversion.split('.').slice(0, parts).join('.') };
}

function linux(name: string, like: string, kernelRelease: string, release: Facts, distro: Facts): Entry {
  return [name, { like, changes: { ...kernel(kernelRelease, 2), os: { release, distro: { ...distro, release } } } }];
}

function debian(full: string, codename: string, kernelRelease: string): Entry {
  const distro = { codename, description: `Debian GNU/Linux ${full} (${codename})` };
  return linux(`debian-${Number.parseInt(full, 10)}`, 'debian-9', `${kernelRelease}-amd64`, versionOf(full), distro);
}

function ubuntu(full: string, point: number, codename: string, kernelRelease: string): Entry {
  const distro = { codename, description: `Ubuntu ${full}.${point} LTS` };
  return linux(`ubuntu-${full}`, 'ubuntu-16.04', `${kernelRelease}-generic`, { full, major: full }, distro);
}

const ENTERPRISE_KERNELS: Readonly<Record<string, string>> = {
  5: '2.6.18-398.el5',
  6: '2.6.32-754.14.2.el6.x86_64',
  10: '6.12.0-55.9.1.el10_0.x86_64',
};

/** Red Hat Enterprise Linux and its rebuilds. */
function enterprise(like: string, product: string, full: string, codename: string): Entry {
  const major = Number.parseInt(full, 10);
  const distro = { codename, description: `${product} release ${full} (${codename})` };
  return linux(like.replace(/\d+$/, String(major)), like, ENTERPRISE_KERNELS[major], versionOf(full), distro);
}

function fedora(full: string, codename: string, version: string): Entry {
  const distro = { codename, description: `Fedora release ${full} (${codename})` };
  return linux(`fedora-${full}`, 'fedora-32', `${version}.fc${full}.x86_64`, versionOf(full), distro);
}

function freebsd(version: string): Entry {
  const release = { branch: 'RELEASE', ...versionOf(version), full: `${version}-RELEASE` };
  const changes = {
    ...kernel(release.full, 1),
    os: { release },
    ruby: { platform: `amd64-freebsd${Number.parseInt(version, 10)}` },
  };
  return [`freebsd-${Number.parseInt(version, 10)}`, { like: 'freebsd-13', changes }];
}

function aix(version: string, full: string): Entry {
  const os = {
    architecture: 'PowerPC_POWER7',
    family: 'AIX',
    hardware: 'IBM,8231-E1D',
    name: 'AIX',
    release: { full, major: full.slice(0, 4) },
  };
  const machine = {
    aio_agent_version: true,
    dmi: undefined,
    identity: { group: 'system' },
    ruby: { platform: `powerpc-aix${version}.0.0` },
  };
  return [
    `aix-${version}`,
    {
      like: 'openbsd-7',
      changes: { ...machine, ...kernel(full, 1), kernel: 'AIX', os, processors: { isa: 'powerpc' } },
    },
  ];
}

function macos(full: string, build: string, kernelRelease: string): Entry {
  const macosx = { build, version: { ...versionOf(full), patch: full.split('.')[2] ?? '0' } };
  const profile = { kernel_version: `Darwin ${kernelRelease}`, system_version: `macOS ${full} (${build})` };
  const changes = {
    ...kernel(kernelRelease, 2),
    os: { macosx, release: versionOf(kernelRelease) },
    system_profiler: profile,
  };
  return [`macos-${Number.parseInt(full, 10)}`, { like: 'macos-11', changes }];
}

const SOLARIS_10: Facts = {
  kernelmajversion: 'Generic_151202-03',
  kernelrelease: '5.10',
  kernelversion: 'Generic_151202-03',
  hypervisors: { ldom: undefined },
  ldom: undefined,
  os: { architecture: 'i86pc', hardware: 'i86pc', release: { full: '10_u8', major: '10', minor: '8' } },
  processors: { isa: 'i386' },
};

const WINDOWS_2008: Facts = {
  ...kernel('6.1.7601', 2),
  os: {
    release: { full: '2008 R2', major: '2008 R2' },
    windows: { product_name: 'Windows Server 2008 R2 Datacenter' },
  },
};

export function derivedReleases(): Map<string, Derived> {
  const redHat = 'Red Hat Enterprise Linux';
  return new Map<string, Derived>([
    debian('6.0.10', 'squeeze', '2.6.32-5'),
    debian('7.8', 'wheezy', '3.2.0-4'),
    debian('8.11', 'jessie', '3.16.0-9'),
    ubuntu('10.04', 4, 'lucid', '2.6.32-38'),
    ubuntu('12.04', 5, 'precise', '3.13.0-32'),
    ubuntu('14.04', 2, 'trusty', '3.16.0-30'),
    enterprise('redhat-7', `${redHat} Server`, '5.11', 'Tikanga'),
    enterprise('redhat-7', `${redHat} Server`, '6.10', 'Santiago'),
    enterprise('redhat-9', redHat, '10.0', 'Coughlan'),
    enterprise('centos-7', 'CentOS', '5.11', 'Final'),
    enterprise('centos-7', 'CentOS', '6.10', 'Final'),
    enterprise('oraclelinux-6', 'OracleLinux', '5.11', 'Final'),
    enterprise('scientific-7', 'Scientific', '5.11', 'Final'),
    enterprise('scientific-7', 'Scientific Linux', '6.10', 'Carbon'),
    fedora('24', 'Twenty Four', '4.5.5-300'),
    fedora('25', 'Twenty Five', '4.8.6-300'),
    fedora('26', 'Twenty Six', '4.11.8-300'),
    fedora('27', 'Twenty Seven', '4.13.9-300'),
    fedora('28', 'Twenty Eight', '4.16.3-301'),
    fedora('29', 'Twenty Nine', '4.18.16-300'),
    fedora('30', 'Thirty', '5.0.9-301'),
    fedora('31', 'Thirty One', '5.3.7-300'),
    linux('amazon-2018.03', 'amazon-2', '4.14.355-195.603.amzn1.x86_64', versionOf('2018.03'), {
      codename: 'n/a',
      description: 'Amazon Linux AMI release 2018.03',
    }),
    linux('sles-11', 'sles-12', '3.0.101-0.47.67-default', versionOf('11.3'), {
      description: 'SUSE Linux Enterprise Server 11 SP3',
    }),
    linux('opensuse-42', 'opensuse-15', '4.4.87-25-default', versionOf('42.3'), { description: 'openSUSE Leap 42.3' }),
    ['openbsd-6', { like: 'openbsd-7', changes: { ...kernel('6.4', 1), os: { release: versionOf('6.4') } } }],
    ['solaris-10', { like: 'solaris-11', changes: SOLARIS_10 }],
    aix('6.1', '6100-07-04-1216'),
    aix('7.1', '7100-04-04-1717'),
    aix('7.2', '7200-05-03-2148'),
    freebsd('9.3'),
    freebsd('10.3'),
    macos('12.7.6', '21H1320', '21.6.0'),
    macos('13.6', '22G120', '22.6.0'),
    macos('14.6.1', '23G93', '23.6.0'),
    macos('15.2', '24C101', '24.2.0'),
    ['windows-2008r2', { like: 'windows-2012', changes: WINDOWS_2008 }],
  ]);
}

const isTable = (value: unknown): value is Facts =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function changed(facts: Facts, changes: Facts): Facts {
  const merged = Object.entries(changes).map(([name, value]) => {
    const before = facts[name];
    return [name, name !== 'release' && isTable(before) && isTable(value) ? changed(before, value) : value];
  });
  return { ...facts, ...Object.fromEntries(merged) };
}
