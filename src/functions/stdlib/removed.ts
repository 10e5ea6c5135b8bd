// What stdlib had until version 9, and what to write in its place.

const TYPES: Readonly<Record<string, string>> = {
  absolute_path: 'Stdlib::Absolutepath',
  array: 'Array',
  bool: 'Boolean',
  domain_name: 'Stdlib::Fqdn',
  email_address: 'Stdlib::Email',
  float: 'Float',
  hash: 'Hash',
  integer: 'Integer',
  ip_address: 'Stdlib::IP::Address',
  ipv4: 'Stdlib::IP::Address::V4',
  ipv4_address: 'Stdlib::IP::Address::V4',
  ipv6: 'Stdlib::IP::Address::V6',
  ipv6_address: 'Stdlib::IP::Address::V6',
  mac_address: 'Stdlib::MAC',
  numeric: 'Numeric',
  re: 'Pattern[/.../]',
  slength: 'String[MIN, MAX]',
  string: 'String',
};

const FUNCTIONS: Readonly<Record<string, string>> = {
  dig44: 'dig($data, KEY, ...)',
  has_key: 'KEY in $hash',
  hash: 'Hash($array)',
  is_function_available: "stdlib::has_function('NAME')",
  private: 'assert_private()',
  sprintf_hash: 'sprintf($format, $hash)',
  try_get_value: "get($data, 'a.b')",
  type3x: 'type($value)',
};

function entry(table: Readonly<Record<string, string>>, name: string): string | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

function replacementOf(name: string): string | undefined {
  const [, form, kind = ''] = /^(is_|validate_|stdlib::compat::|stdlib::(?=ip))(\w+)$/.exec(name) ?? [];
  const type = entry(TYPES, kind);
  if (!type) return entry(FUNCTIONS, name);
  if (form === 'is_') return `$value =~ ${type}`;
  return form === 'validate_' ? `assert_type(${type}, $value), or give the parameter that type` : type;
}

/** For a function or a type alias that was not found. */
export function removedFromStdlibHint(name: string): string | undefined {
  const replacement = replacementOf(name.toLowerCase());
  return replacement && `stdlib 9 removed ${name}. Write ${replacement}.`;
}
