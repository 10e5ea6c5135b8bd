// The releases that we can describe, with the `os` and kernel facts that Facter 4 reports on each.
import type { Plain } from '../../values/plain.js';

export type FactGroup = Readonly<Record<string, Plain | undefined>>;

export interface Release {
  /** Such as `debian-12`. */
  readonly id: string;
  readonly kernel: 'Linux' | 'FreeBSD' | 'OpenBSD' | 'SunOS' | 'AIX' | 'Darwin' | 'windows';
  readonly kernelRelease: string;
  readonly os: FactGroup;
  /** What stdlib's `package_provider` and `service_provider` facts say. */
  readonly packageProvider: string;
  readonly serviceProvider: string;
}

function versionOf(full: string): FactGroup {
  const [major, minor] = full.split('.');
  return { full, major, minor };
}

interface Distribution {
  readonly name: string;
  readonly family: 'Debian' | 'RedHat' | 'Suse' | 'Archlinux' | 'Gentoo';
  readonly release: FactGroup;
  readonly distro: FactGroup;
  readonly packageProvider: string;
  readonly serviceProvider?: string | undefined;
}

const ENFORCING = {
  config_mode: 'enforcing',
  config_policy: 'targeted',
  current_mode: 'enforcing',
  enabled: true,
  enforced: true,
  policy_version: '33',
};

function linux(id: string, kernelRelease: string, distribution: Distribution): Release {
  const { name, family, release, distro, packageProvider, serviceProvider = 'systemd' } = distribution;
  const os = {
    architecture: family === 'Debian' ? 'amd64' : 'x86_64',
    distro: { ...distro, release: distro.release ?? (release as Plain) } as Plain,
    family,
    hardware: 'x86_64',
    name,
    release: release as Plain,
    selinux: family === 'RedHat' && name !== 'Amazon' ? ENFORCING : { enabled: false },
  };
  return { id, kernel: 'Linux', kernelRelease, os, packageProvider, serviceProvider };
}

function debian(full: string, codename: string, kernel: string): Release {
  const release = versionOf(full);
  const distro = { codename, description: `Debian GNU/Linux ${release.major} (${codename})`, id: 'Debian' };
  const distribution = { name: 'Debian', family: 'Debian', release, distro, packageProvider: 'apt' } as const;
  const serviceProvider = Number(release.major) < 8 ? 'debian' : undefined;
  return linux(`debian-${release.major}`, `${kernel}-amd64`, { ...distribution, serviceProvider });
}

function ubuntu(full: string, point: number, codename: string, kernel: string): Release {
  return linux(`ubuntu-${full}`, `${kernel}-generic`, {
    name: 'Ubuntu',
    family: 'Debian',
    release: { full, major: full },
    distro: { codename, description: `Ubuntu ${full}.${point} LTS`, id: 'Ubuntu' },
    packageProvider: 'apt',
    serviceProvider: full < '15' ? 'upstart' : undefined,
  });
}

const ENTERPRISE_KERNELS: Readonly<Record<string, string>> = {
  5: '2.6.18-398.el5',
  6: '2.6.32-754.el6',
  7: '3.10.0-1160.el7',
  8: '4.18.0-553.el8_10',
  9: '5.14.0-427.13.1.el9_4',
  10: '6.12.0-55.9.1.el10_0',
};

/** Red Hat Enterprise Linux and its rebuilds. Each version is a number and perhaps a codename. */
function enterprise(name: string, id: string, product: string, ...versions: string[]): Release[] {
  return versions.map((version) => {
    const [full, ...words] = version.split(' ');
    const codename = words.join(' ') || undefined;
    const release = versionOf(full);
    const major = Number(release.major);
    const description = `${product} release ${full}${codename ? ` (${codename})` : ''}`;
    return linux(`${name.toLowerCase()}-${major}`, `${ENTERPRISE_KERNELS[major]}.x86_64`, {
      name,
      family: 'RedHat',
      release,
      distro: { codename, description, id },
      packageProvider: major < 8 ? 'yum' : 'dnf',
      serviceProvider: major < 7 ? 'redhat' : undefined,
    });
  });
}

function fedora(full: string, codename: string, kernel: string): Release {
  return linux(`fedora-${full}`, `${kernel}-300.fc${full}.x86_64`, {
    name: 'Fedora',
    family: 'RedHat',
    release: versionOf(full),
    distro: { codename, description: `Fedora release ${full} (${codename})`, id: 'Fedora' },
    packageProvider: 'dnf',
  });
}

function amazon(full: string, codename: string, kernel: string, packageProvider: string): Release {
  return linux(`amazon-${full}`, `${kernel}.amzn${full.includes('.') ? 1 : full}.x86_64`, {
    name: 'Amazon',
    family: 'RedHat',
    release: versionOf(full),
    distro: { codename, description: `Amazon Linux release ${full} (${codename})`, id: 'Amazon' },
    packageProvider,
  });
}

function suse(name: 'SLES' | 'openSUSE', full: string, kernel: string): Release {
  const release = versionOf(full);
  const description =
    name === 'SLES' ? `SUSE Linux Enterprise Server ${release.major} SP${release.minor}` : `openSUSE Leap ${full}`;
  return linux(`${name.toLowerCase()}-${release.major}`, `${kernel}-default`, {
    name,
    family: 'Suse',
    release,
    distro: { codename: 'n/a', description, id: name === 'SLES' ? 'SUSE' : name },
    packageProvider: 'zypper',
    serviceProvider: Number(release.major) < 12 ? 'redhat' : undefined,
  });
}

function arch(kernel: string): Release {
  return linux('archlinux', kernel, {
    name: 'Archlinux',
    family: 'Archlinux',
    release: versionOf(kernel),
    distro: { codename: 'n/a', description: 'Arch Linux', id: 'Arch', release: { full: 'rolling', major: 'rolling' } },
    packageProvider: 'pacman',
  });
}

function freebsd(version: string): Release {
  const full = `${version}-RELEASE`;
  const release = { branch: 'RELEASE', ...versionOf(version), full };
  return {
    id: `freebsd-${Number.parseInt(version, 10)}`,
    kernel: 'FreeBSD',
    kernelRelease: full,
    os: { architecture: 'amd64', family: 'FreeBSD', hardware: 'amd64', name: 'FreeBSD', release },
    packageProvider: 'pkgng',
    serviceProvider: 'freebsd',
  };
}

function gentoo(full: string, kernel: string): Release {
  return linux('gentoo', kernel, {
    name: 'Gentoo',
    family: 'Gentoo',
    release: versionOf(full),
    distro: { codename: 'n/a', description: 'Gentoo Linux', id: 'Gentoo' },
    packageProvider: 'portage',
    serviceProvider: 'openrc',
  });
}

function openbsd(full: string): Release {
  return {
    id: `openbsd-${Number.parseInt(full, 10)}`,
    kernel: 'OpenBSD',
    kernelRelease: full,
    os: {
      architecture: 'amd64',
      family: 'OpenBSD',
      hardware: 'amd64',
      name: 'OpenBSD',
      release: versionOf(full) as Plain,
    },
    packageProvider: 'openbsd',
    serviceProvider: 'openbsd',
  };
}

function solaris(major: string, minor: string): Release {
  const release = { full: major === '10' ? `10_u${minor}` : `${major}.${minor}`, major, minor };
  return {
    id: `solaris-${major}`,
    kernel: 'SunOS',
    kernelRelease: `5.${major}`,
    os: { architecture: 'i86pc', family: 'Solaris', hardware: 'i86pc', name: 'Solaris', release },
    packageProvider: major === '10' ? 'sun' : 'pkg',
    serviceProvider: 'smf',
  };
}

function aix(version: string, full: string): Release {
  const release = { full, major: full.slice(0, 4) };
  return {
    id: `aix-${version}`,
    kernel: 'AIX',
    kernelRelease: full,
    os: { architecture: 'PowerPC_POWER8', family: 'AIX', hardware: 'IBM,8284-22A', name: 'AIX', release },
    packageProvider: 'aix',
    serviceProvider: 'src',
  };
}

function macos(full: string, build: string, kernelRelease: string): Release {
  const version = versionOf(full);
  const macosx = { build, product: 'macOS', version: { ...version, patch: full.split('.')[2] ?? '0' } };
  const release = versionOf(kernelRelease) as Plain;
  return {
    id: `macos-${version.major}`,
    kernel: 'Darwin',
    kernelRelease,
    os: { architecture: 'x86_64', family: 'Darwin', hardware: 'x86_64', macosx, name: 'Darwin', release },
    packageProvider: 'pkgdmg',
    serviceProvider: 'launchd',
  };
}

function windows(full: string, kernelRelease: string): Release {
  const isServer = full.length > 2;
  const details = {
    edition_id: isServer ? 'ServerStandard' : 'Enterprise',
    installation_type: isServer ? 'Server' : 'Client',
    product_name: isServer ? `Windows Server ${full} Standard` : `Windows ${full} Enterprise`,
    system32: 'C:\\Windows\\system32',
  };
  const release = { full, major: full };
  return {
    id: `windows-${full.toLowerCase().replace(' ', '')}`,
    kernel: 'windows',
    kernelRelease,
    os: { architecture: 'x64', family: 'windows', hardware: 'x86_64', name: 'windows', release, windows: details },
    packageProvider: 'windows',
    serviceProvider: 'windows',
  };
}

/** Each system's releases, oldest first. */
export function listReleases(): Release[] {
  return [
    debian('6.0.10', 'squeeze', '2.6.32-5'),
    debian('7.11', 'wheezy', '3.2.0-4'),
    debian('8.11', 'jessie', '3.16.0-11'),
    debian('9.13', 'stretch', '4.9.0-19'),
    debian('10.13', 'buster', '4.19.0-27'),
    debian('11.11', 'bullseye', '5.10.0-33'),
    debian('12.9', 'bookworm', '6.1.0-30'),
    debian('13.1', 'trixie', '6.12.43+deb13'),
    ubuntu('10.04', 4, 'lucid', '2.6.32-38'),
    ubuntu('12.04', 5, 'precise', '3.2.0-126'),
    ubuntu('14.04', 6, 'trusty', '3.13.0-170'),
    ubuntu('16.04', 7, 'xenial', '4.4.0-210'),
    ubuntu('18.04', 6, 'bionic', '4.15.0-213'),
    ubuntu('20.04', 6, 'focal', '5.4.0-204'),
    ubuntu('22.04', 5, 'jammy', '5.15.0-130'),
    ubuntu('24.04', 1, 'noble', '6.8.0-51'),
    ...enterprise(
      'RedHat',
      'RedHatEnterpriseServer',
      'Red Hat Enterprise Linux Server',
      '5.11 Tikanga',
      '6.10 Santiago',
      '7.9 Maipo',
    ),
    ...enterprise('RedHat', 'RedHatEnterprise', 'Red Hat Enterprise Linux', '8.10 Ootpa', '9.4 Plow', '10.0 Coughlan'),
    ...enterprise('CentOS', 'CentOS', 'CentOS Linux', '5.11 Final', '6.10 Final', '7.9.2009 Core', '8.5.2111'),
    ...enterprise('CentOS', 'CentOSStream', 'CentOS Stream', '9', '10 Coughlan'),
    ...enterprise('Rocky', 'Rocky', 'Rocky Linux', '8.10 Green Obsidian', '9.4 Blue Onyx', '10.0 Red Quartz'),
    ...enterprise(
      'AlmaLinux',
      'AlmaLinux',
      'AlmaLinux',
      '8.10 Cerulean Leopard',
      '9.4 Seafoam Ocelot',
      '10.0 Purple Lion',
    ),
    ...enterprise('OracleLinux', 'OracleServer', 'Oracle Linux Server', '5.11', '6.10', '7.9', '8.10', '9.4', '10.0'),
    ...enterprise('Scientific', 'Scientific', 'Scientific Linux', '5.11 Boron', '6.10 Carbon', '7.9 Nitrogen'),
    fedora('24', 'Twenty Four', '4.5.5'),
    fedora('25', 'Twenty Five', '4.8.6'),
    fedora('26', 'Twenty Six', '4.11.8'),
    fedora('27', 'Twenty Seven', '4.13.9'),
    fedora('28', 'Twenty Eight', '4.16.3'),
    fedora('29', 'Twenty Nine', '4.18.16'),
    fedora('30', 'Thirty', '5.0.9'),
    fedora('31', 'Thirty One', '5.3.7'),
    fedora('32', 'Thirty Two', '5.6.6'),
    fedora('33', 'Thirty Three', '5.8.15'),
    fedora('34', 'Thirty Four', '5.11.12'),
    fedora('35', 'Thirty Five', '5.14.10'),
    fedora('36', 'Thirty Six', '5.17.5'),
    fedora('37', 'Thirty Seven', '6.0.7'),
    fedora('38', 'Thirty Eight', '6.2.9'),
    fedora('39', 'Thirty Nine', '6.5.6'),
    fedora('40', 'Forty', '6.8.5'),
    fedora('41', 'Forty One', '6.11.4'),
    fedora('42', 'Adams', '6.14.0'),
    amazon('2018.03', 'n/a', '4.14.355-195.603', 'yum'),
    amazon('2', 'Karoo', '5.10.230-223.885', 'yum'),
    amazon('2023', 'Amazon Linux', '6.1.119-129.201', 'dnf'),
    suse('SLES', '11.4', '3.0.101-63'),
    suse('SLES', '12.5', '4.12.14-120'),
    suse('SLES', '15.6', '6.4.0-150600.21'),
    suse('openSUSE', '42.3', '4.4.76-1'),
    suse('openSUSE', '15.6', '6.4.0-150600.21'),
    arch('6.12.8-arch1-1'),
    gentoo('2.17', '6.12.16-gentoo-dist'),
    ...['6.9', '7.6'].map(openbsd),
    solaris('10', '11'),
    solaris('11', '4'),
    aix('6.1', '6100-09-12-1846'),
    aix('7.1', '7100-05-09-2134'),
    aix('7.2', '7200-05-03-2148'),
    ...['9.3', '10.4', '11.4', '12.4', '13.4', '14.2'].map(freebsd),
    macos('11.7.10', '20G1427', '20.6.0'),
    macos('12.7.6', '21H1320', '21.6.0'),
    macos('13.6', '22G120', '22.6.0'),
    macos('14.6.1', '23G93', '23.6.0'),
    macos('15.2', '24C101', '24.2.0'),
    windows('2008 R2', '6.1.7601'),
    windows('10', '10.0.19045'),
    windows('11', '10.0.22631'),
    windows('2012', '6.2.9200'),
    windows('2012 R2', '6.3.9600'),
    windows('2016', '10.0.14393'),
    windows('2019', '10.0.17763'),
    windows('2022', '10.0.20348'),
    windows('2025', '10.0.26100'),
  ];
}
