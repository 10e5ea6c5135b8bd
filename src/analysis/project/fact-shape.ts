// The facts that Facter 4 and the agent give, after Facter's own schema.
import {
  ANY,
  ArrayType,
  BOOLEAN,
  HASH,
  HashType,
  INTEGER,
  NUMERIC,
  STRING,
  type StructMember,
  StructType,
} from '../../types/index.js';
import type { Type } from '../../values/rich.js';

/** A name is a String unless a type follows it. `!` marks what every node has, and `*` stands for any key. */
const CORE_FACTS = `
  aio_agent_version augeas{version} az_metadata:Hash clientcert! clientnoop:Any clientversion! cloud{provider}
  disks{*{model product serial serial_number size size_bytes:Integer type vendor wwn}}
  dmi{bios{release_date vendor version} board{asset_tag manufacturer product serial_number} chassis{asset_tag type}
    manufacturer product{name serial_number uuid version}}
  ec2_metadata:Hash ec2_userdata env_windows_installdir facterversion! filesystems fips_enabled:Boolean gce:Hash
  hypervisors:Hash identity!{gid:Integer group privileged:Boolean uid:Integer user} is_virtual!:Boolean
  kernel! kernelmajversion! kernelrelease! kernelversion! ldom:Hash load_averages{1m:Numeric 5m:Numeric 15m:Numeric}
  memory!{system!{available! available_bytes!:Integer capacity! total! total_bytes!:Integer used! used_bytes!:Integer}
    swap{available available_bytes:Integer capacity encrypted:Boolean total total_bytes:Integer used used_bytes:Integer}}
  mountpoints{*{available available_bytes:Integer capacity device filesystem options:Strings size size_bytes:Integer
    used used_bytes:Integer}}
  networking!{dhcp domain fqdn! hostname! ip ip6 mac mtu:Integer netmask netmask6 network network6 primary scope6
    interfaces{*{bindings:Array bindings6:Array dhcp duplex ip ip6 mac mtu:Integer netmask netmask6 network network6
      operational_state physical:Boolean scope6 speed:Integer}}}
  nim_type
  os!{architecture! distro{codename description id release{full major minor} specification} family! hardware! name!
    macosx{build product version{extra full major minor patch}} release!{branch full major minor patchlevel}
    selinux{config_mode config_policy current_mode enabled:Boolean enforced:Boolean policy_version}
    windows{display_version edition_id installation_type product_name release_id system32}}
  partitions{*{backing_file filesystem label mount partlabel parttype partuuid size size_bytes:Integer uuid}}
  path! processors!{cores:Integer count!:Integer extensions:Strings isa models:Strings physicalcount:Integer speed
    threads:Integer}
  puppetversion! ruby!{platform sitedir version!} solaris_zones:Hash ssh{*{fingerprints{sha1 sha256} key type}}
  system_profiler:Hash system_uptime!{days!:Integer hours!:Integer seconds!:Integer uptime!} timezone! virtual!
  xen{domains:Array} zfs_featurenumbers zfs_version zpool_featureflags zpool_featurenumbers zpool_version
  agent_specified_environment`;

const TRUSTED = 'authenticated!:Any certname! domain extensions!:Hash external!:Hash hostname!';

const LEAVES: Readonly<Record<string, Type>> = {
  Any: ANY,
  Array: new ArrayType(),
  Boolean: BOOLEAN,
  Hash: HASH,
  Integer: INTEGER,
  Numeric: NUMERIC,
  Strings: new ArrayType(STRING),
};

function membersOf(text: string): StructMember[] {
  const tokens = text.matchAll(/([\w*]+)(!?)(?::(\w+))?(\{?)|\}/g);
  const read = (): StructMember[] => {
    const members: StructMember[] = [];
    for (let token = tokens.next().value; token?.[1]; token = tokens.next().value) {
      const [, name, mark, leaf, opens] = token;
      const inner = opens ? read() : undefined;
      const type = inner?.[0].name === '*' ? new HashType(STRING, inner[0].type) : inner && new StructType(inner);
      members.push({ name, optional: mark === '', type: type ?? LEAVES[leaf] ?? STRING });
    }
    return members;
  };
  return read();
}

export const coreFacts = (): StructMember[] => membersOf(CORE_FACTS);
export const trustedFacts = (): StructType => new StructType(membersOf(TRUSTED));
