// What each built-in function returns, for `pupc check`. Puppet declares few of these, and holds a call to none of the rest.
import { internalType } from '../types/build/parse.js';
import type { Type } from '../values/rich.js';

const RESULTS: Readonly<Record<string, string>> = {
  Undef: `import alert crit debug emerg err fail info notice warning break next return`,
  Boolean: `defined tagged all any empty member stdlib::end_with stdlib::start_with any2bool num2bool is_a str2bool
    stdlib::ip_in_range has_ip_address has_ip_network stdlib::has_interface_with has_interface_with stdlib::os_version_gte
    os_version_gte defined_with_params stdlib::has_function`,
  Integer: `length size ceiling floor fqdn_rand compare versioncmp count bool2num stdlib::seeded_rand seeded_rand time`,
  Numeric: 'abs round to_bytes',
  String: `inline_template template file generate join digest md5 sha1 sha256 shellquote sprintf strftime base64 basename
    dirname dos2unix unix2dos shell_join stdlib::batch_escape batch_escape stdlib::extname stdlib::powershell_escape
    powershell_escape stdlib::shell_escape shell_escape stdlib::xml_encode bool2str convert_base stdlib::to_json to_json
    stdlib::to_json_pretty to_json_pretty stdlib::to_python to_python stdlib::to_ruby to_ruby stdlib::to_toml to_toml
    stdlib::to_yaml to_yaml fqdn_uuid stdlib::crc32 stdlib::fqdn_rand_string fqdn_rand_string stdlib::seeded_rand_string
    seeded_rand_string stdlib::sha256 str2saltedsha512 get_module_path stdlib::ensure`,
  'Optional[String]': 'find_file find_template module_directory pw_hash',
  'Variant[String, Sensitive[String]]': 'epp inline_epp',
  'Variant[String, Array]':
    'regsubst regexpescape squeeze swapcase uriescape reverse shuffle sort stdlib::fqdn_rotate fqdn_rotate',
  'Variant[Array[String], Sensitive]': 'split',
  'Array[String]': 'shell_split glob join_keys_to_values',
  Array: `flatten keys values any2array concat delete_at difference intersection range union values_at zip grep reject
    stdlib::nested_values enclose_ipv6 partition puppetdb_query query_nodes`,
  'Optional[Array]': 'match',
  Hash: `group_by deep_merge delete_values stdlib::merge merge str2saltedpbkdf2 hocon_data json_data yaml_data query_facts
    load_module_metadata`,
  Collection: 'delete_regex delete_undef_values prefix suffix query_resources',
  Binary: 'binary_file',
  Type: 'type stdlib::type_of type_of',
  Iterable: 'each filter map slice',
  Any: `contain create_resources include realize require tag eyaml_lookup_key hiera hiera_array hiera_hash hiera_include lookup
    puppetdb_lookup_key reverse_each step tree_each index reduce call lest then with dig get getvar unique camelcase capitalize chomp chop downcase lstrip
    rstrip scanf strip upcase max min annotate assert_type convert_to new unwrap pick pick_default delete clamp loadjson
    loadyaml parsejson parsepson parseyaml stdlib::parsehocon parsehocon validate_x509_rsa_key_pair fact assert_private
    ensure_resource ensure_resources getparam stdlib::ensure_packages ensure_packages stdlib::str2resource
    stdlib::validate_domain_name validate_domain_name stdlib::validate_email_address validate_email_address pry
    stdlib::deferrable_epp validate_augeas validate_cmd deprecation validate_legacy`,
};

let byName: ReadonlyMap<string, string> | undefined;

/** Undefined for a name that neither Puppet nor stdlib has. */
export function resultTypeOf(name: string): Type | undefined {
  byName ??= new Map(Object.entries(RESULTS).flatMap(([type, names]) => names.split(/\s+/).map((one) => [one, type])));
  const text = byName.get(name);
  return text === undefined ? undefined : internalType(text);
}
