// Facter 4 hides its flat facts unless asked, so saved facts often lack them. Each restates a structured fact.
import { Float, Hash, isNumeric, type Value } from '../../values/value.js';
import { hashAt } from './saved-text.js';

/** By the path of a structured fact: each legacy name, with its key below that path where the two differ. */
const COPIES: Readonly<Record<string, string>> = {
  os: 'architecture hardwaremodel:hardware operatingsystem:name osfamily:family',
  'os.release': 'operatingsystemmajrelease:major operatingsystemrelease:full',
  'os.distro': 'lsbdistcodename:codename lsbdistdescription:description lsbdistid:id lsbrelease:specification',
  'os.distro.release': 'lsbdistrelease:full lsbmajdistrelease:major lsbminordistrelease:minor',
  'os.selinux': `selinux:enabled selinux_config_mode:config_mode selinux_config_policy:config_policy
    selinux_current_mode:current_mode selinux_enforced:enforced selinux_policyversion:policy_version`,
  'os.macosx': 'macosx_buildversion:build macosx_productname:product',
  'os.macosx.version': `macosx_productversion:full macosx_productversion_major:major
    macosx_productversion_minor:minor macosx_productversion_patch:patch`,
  'os.windows': `system32 windows_display_version:display_version windows_edition_id:edition_id
    windows_installation_type:installation_type windows_product_name:product_name windows_release_id:release_id`,
  networking:
    'domain fqdn hostname ipaddress:ip ipaddress6:ip6 macaddress:mac netmask netmask6 network network6 scope6',
  processors: 'hardwareisa:isa physicalprocessorcount:physicalcount processorcount:count',
  'memory.system': 'memoryfree:available memorysize:total',
  'memory.swap': 'swapencrypted:encrypted swapfree:available swapsize:total',
  system_uptime: 'uptime uptime_days:days uptime_hours:hours uptime_seconds:seconds',
  identity: 'gid:group id:user',
  ruby: 'rubyplatform:platform rubysitedir:sitedir rubyversion:version',
  augeas: 'augeasversion:version',
  dmi: 'manufacturer',
  'dmi.bios': 'bios_release_date:release_date bios_vendor:vendor bios_version:version',
  'dmi.board': `boardassettag:asset_tag boardmanufacturer:manufacturer boardproductname:product
    boardserialnumber:serial_number`,
  'dmi.chassis': 'chassisassettag:asset_tag chassistype:type',
  'dmi.product': 'productname:name serialnumber:serial_number uuid',
};
const PER_INTERFACE = 'ipaddress:ip ipaddress6:ip6 macaddress:mac mtu netmask netmask6 network network6 scope6';
const MEGABYTE = 1024 * 1024;

/** The legacy facts that no one structured fact restates. */
const DERIVED = new RegExp(
  `^(${[
    'interfaces|blockdevices|dhcp_servers|xendomains|zonename|zones|(memory|swap)(size|free)_mb|processor\\d+',
    '(ipaddress6?|macaddress|mtu|netmask6?|network6?|scope6)_(lo|[a-z_]+\\d\\w*)|blockdevice_[a-z\\d]+_(model|size|vendor)',
    'ssh(dsa|rsa|ecdsa|ed25519)key|sshfp_(dsa|rsa|ecdsa|ed25519)',
  ].join('|')})$`,
);

let paths: Map<string, string[]> | undefined;

function namesAndKeys(names: string): [name: string, key: string][] {
  return names.split(/\s+/).map((pair) => [pair.split(':')[0], pair.slice(pair.indexOf(':') + 1)]);
}

/** The path of the structured fact with the same value. Empty where there is none, and undefined for any other name. */
export function pathOfLegacyFact(name: string): readonly string[] | undefined {
  paths ??= new Map(
    Object.entries(COPIES).flatMap(([path, names]) =>
      namesAndKeys(names).map(([legacy, key]) => [legacy, [...path.split('.'), key]]),
    ),
  );
  return paths.get(name) ?? (DERIVED.test(name) ? [] : undefined);
}

/** Adds each legacy fact that is absent and that the structured facts give. */
export function addLegacyFacts(facts: Hash): void {
  const at = (path: string): Hash | undefined => path.split('.').reduce<Hash | undefined>(hashAt, facts);
  const add = (name: string, value: Value | undefined): void => {
    if (value !== undefined && value !== null && !facts.has(name)) facts.set(name, value);
  };
  const copy = (from: Hash | undefined, names: string, suffix = ''): void => {
    for (const [name, key] of namesAndKeys(names)) add(name + suffix, from?.get(key));
  };
  const members = (path: string, listName?: string): [string, Hash][] => {
    const found = [...(at(path) ?? [])].filter((pair): pair is [string, Hash] => pair[1] instanceof Hash);
    if (listName && found.length > 0)
      add(
        listName,
        found
          .map(([name]) => name)
          .sort()
          .join(),
      );
    return found;
  };

  for (const [path, names] of Object.entries(COPIES)) copy(at(path), names);
  for (const [name, details] of members('networking.interfaces', 'interfaces'))
    copy(details, PER_INTERFACE, `_${name}`);
  for (const [name, disk] of members('disks', 'blockdevices')) {
    for (const key of ['model', 'vendor']) add(`blockdevice_${name}_${key}`, disk.get(key));
    add(`blockdevice_${name}_size`, disk.get('size_bytes'));
  }
  for (const [type, key] of members('ssh')) {
    const prints = hashAt(key, 'fingerprints');
    add(`ssh${type}key`, key.get('key'));
    add(`sshfp_${type}`, prints && [...prints.values()].join('\n'));
  }
  const models = at('processors')?.get('models');
  if (Array.isArray(models)) for (const [index, model] of models.entries()) add(`processor${index}`, model);
  for (const [name, path] of Object.entries({ memory: 'memory.system', swap: 'memory.swap' })) {
    add(`${name}size_mb`, megabytes(at(path)?.get('total_bytes')));
    add(`${name}free_mb`, megabytes(at(path)?.get('available_bytes')));
  }
}

function megabytes(bytes: Value | undefined): Float | undefined {
  return isNumeric(bytes) ? new Float(Number(bytes) / MEGABYTE) : undefined;
}
