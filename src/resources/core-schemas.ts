// The resource types of Puppet itself and of the modules that ship with its agent.
import type { ResourceSchema, TitlePattern } from './schema.js';

export const METAPARAMETERS: ReadonlySet<string> = new Set([
  'noop',
  'schedule',
  'audit',
  'loglevel',
  'alias',
  'tag',
  'require',
  'subscribe',
  'before',
  'notify',
  'stage',
]);

export const RELATIONSHIP_PARAMETERS: ReadonlySet<string> = new Set(['require', 'subscribe', 'before', 'notify']);

interface CoreType {
  /** Any properties and a `|`, then the parameters. */
  readonly attributes: string;
  /** `name` by default. */
  readonly keys?: readonly string[];
  readonly titlePatterns?: readonly TitlePattern[];
  readonly isomorphic?: false;
}

/** Gives each group of the regex to one parameter. */
function pattern(regex: RegExp, ...parameters: string[]): TitlePattern {
  return {
    parse(title) {
      const match = regex.exec(title);
      return match ? new Map(parameters.map((parameter, i) => [parameter, match[i + 1]])) : undefined;
    },
  };
}

/** Drops trailing slashes, but not those of a root. */
const FILE_TITLE: TitlePattern = {
  parse(title) {
    const path = isPlainPath(title) ? title : /^(\/|.+:\/|.*[^/])\/*\n?$/s.exec(title)?.[1];
    return path === undefined ? undefined : new Map<string, string>().set('path', path);
  },
  isVerbatim: isPlainPath,
};

function isPlainPath(title: string): boolean {
  return title !== '' && !title.endsWith('/') && !title.includes('\n');
}

const CORE_TYPES: Readonly<Record<string, CoreType>> = {
  component: { attributes: 'name' },
  exec: {
    attributes: `returns | command path user group cwd logoutput refresh environment umask timeout tries try_sleep
      refreshonly creates unless onlyif provider`,
    keys: ['command'],
    isomorphic: false,
  },
  file: {
    attributes: `content checksum_value target ensure owner group mode type seluser selrole seltype selrange ctime mtime
      | path backup recurse recurselimit max_files replace force ignore links purge sourceselect show_diff
      staging_location validate_cmd validate_replacement provider checksum source source_permissions
      selinux_ignore_defaults`,
    keys: ['path'],
    titlePatterns: [FILE_TITLE],
  },
  filebucket: { attributes: 'name server port path' },
  group: {
    attributes: `ensure gid members attributes | auth_membership name allowdupe ia_load_module attribute_membership
      system forcelocal provider`,
  },
  notify: { attributes: 'message | withpath name' },
  package: {
    attributes: `ensure package_settings flavor mark | name provider command source instance status adminfile responsefile
      configfiles category platform root vendor description allowcdrom enable_only install_only install_options
      uninstall_options allow_virtual reinstall_on_refresh`,
    keys: ['name', 'provider', 'command'],
    titlePatterns: [{ ...pattern(/(.*)/s, 'name'), isVerbatim: () => true }],
  },
  resources: { attributes: 'name purge unless_system_user unless_uid' },
  schedule: { attributes: 'name range periodmatch period repeat weekday' },
  service: {
    attributes: `enable ensure logonaccount flags | logonpassword binary hasstatus name path pattern restart start status
      stop control hasrestart manifest timeout provider`,
  },
  stage: { attributes: 'name' },
  tidy: { attributes: 'path recurse max_files matches backup age size type rmdirs', keys: ['path'], isomorphic: false },
  user: {
    attributes: `ensure home uid gid comment shell password password_min_age password_max_age password_warn_days groups
      expiry roles auths profiles keys project attributes salt iterations loginclass | name membership system allowdupe
      managehome role_membership auth_membership profile_membership key_membership ia_load_module attribute_membership
      forcelocal purge_ssh_keys provider`,
  },
  whit: { attributes: 'name' },
};

const BUNDLED_TYPES: Readonly<Record<string, CoreType>> = {
  augeas: {
    attributes: 'returns | name context onlyif changes root load_path force type_check lens incl show_diff provider',
  },
  cron: {
    attributes: 'ensure command special minute hour weekday month monthday environment user target | name provider',
  },
  host: { attributes: 'ensure ip host_aliases comment target | name provider' },
  mount: { attributes: 'ensure device blockdevice fstype options pass atboot dump target | name remounts provider' },
  scheduled_task: {
    attributes:
      'ensure enabled command working_dir arguments description user compatibility trigger | name password provider',
  },
  selboolean: { attributes: 'value | name persistent provider' },
  selmodule: { attributes: 'ensure syncversion | name selmoduledir selmodulepath provider' },
  ssh_authorized_key: { attributes: 'ensure type key user target options | name drop_privileges provider' },
  sshkey: {
    attributes: 'ensure key host_aliases target | type name provider',
    keys: ['type', 'name'],
    titlePatterns: [pattern(/^(.*?)@(.*)$/m, 'name', 'type'), pattern(/^([^@]+)$/m, 'name')],
  },
  yumrepo: {
    attributes: `ensure descr mirrorlist baseurl enabled gpgcheck payload_gpgcheck repo_gpgcheck gpgkey mirrorlist_expire
      include exclude gpgcakey includepkgs enablegroups module_hotfixes failovermethod keepalive retries http_caching
      timeout metadata_expire protect priority minrate throttle bandwidth cost proxy proxy_username proxy_password
      s3_enabled sslcacert sslverify sslclientcert sslclientkey metalink skip_if_unavailable assumeyes
      deltarpm_percentage deltarpm_metadata_percentage username password | name target provider`,
  },
  zfs: {
    attributes: `ensure aclinherit aclmode acltype atime canmount checksum compression copies dedup defaultuserquota
      devices exec logbias mountpoint nbmand overlay primarycache quota readonly recordsize refquota refreservation
      relatime reservation secondarycache setuid shareiscsi sharenfs sharesmb snapdir sync version volsize vscan xattr
      zoned | name provider`,
  },
  zpool: {
    attributes: 'ensure disk mirror raidz spare log cache ashift autoexpand failmode | pool raid_parity provider',
    keys: ['pool'],
  },
  zone: {
    attributes: `ensure ip iptype autoboot path pool shares dataset inherit | name id clone sysidcfg create_args
      install_args realhostname provider`,
  },
};

let schemas: Map<string, ResourceSchema> | undefined;

function allSchemas(): Map<string, ResourceSchema> {
  schemas ??= new Map(
    Object.entries({ ...CORE_TYPES, ...BUNDLED_TYPES }).map(([name, type]) => [
      name,
      {
        name,
        attributes: new Set(type.attributes.split(/[\s|]+/)),
        keyAttributes: type.keys ?? ['name'],
        titlePatterns: type.titlePatterns,
        isomorphic: type.isomorphic ?? true,
      },
    ]),
  );
  return schemas;
}

/** Takes a name in lower case. */
export function findCoreSchema(name: string): ResourceSchema | undefined {
  return allSchemas().get(name);
}

/** The attributes of a core type that are properties, not parameters. */
export function coreProperties(name: string): string[] {
  const type = allSchemas().has(name) ? (CORE_TYPES[name] ?? BUNDLED_TYPES[name]) : undefined;
  return type?.attributes.includes('|') ? type.attributes.split('|')[0].trim().split(/\s+/) : [];
}

export function coreTypeNames(): string[] {
  return [...allSchemas().keys()];
}

/** True for a type that ships with the agent as a module. A module on the path that defines it wins. */
export function isBundledType(name: string): boolean {
  return Object.hasOwn(BUNDLED_TYPES, name);
}
