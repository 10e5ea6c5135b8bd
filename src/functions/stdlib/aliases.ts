// stdlib's type aliases. Their patterns show in error messages, so each comes out exactly as stdlib spells it.
const { raw } = String;

/** Each pattern must match the whole string. */
function whole(...patterns: string[]): string {
  return `Pattern[${patterns.map((pattern) => raw`/\A${pattern}\z/`).join(', ')}]`;
}

function oneOf(words: string): string {
  return `Enum['${words.split(/\s+/).join("', '")}']`;
}

function anyOf(prefix: string, names: string): string {
  return `Variant[${names.replace(/\S+/g, `${prefix}::$&`).replaceAll(' ', ', ')}]`;
}

function addressAliases(): Record<string, string> {
  const octet = '([0-9]|[1-9][0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-5])';
  const dotted = raw`${octet}(\.${octet}){3}`;
  const group = '[[:xdigit:]]{1,4}';
  const length = raw`(\/(1([01][0-9]|2[0-8])|[1-9][0-9]|[0-9]))?`;
  const forms = {
    Full: [`${group}(:${group}){7}`],
    Compressed: [
      `:(:|(:${group}){1,7})`,
      ...[1, 2, 3, 4, 5, 6].map((n) => `(${group}:){${n}}(:|(:${group}){1,${7 - n}})`),
      `(${group}:){7}:`,
    ],
    Alternative: [
      `(${group}:){6}${dotted}`,
      `(${group}:){5}:${dotted}`,
      ...[4, 3, 2, 1].map((n) => `(${group}:){${n}}(:${group}){0,${5 - n}}:${dotted}`),
      `:(:${group}){0,5}:${dotted}`,
    ],
  };
  const v4 = 'Stdlib::IP::Address::V4';
  const v6 = 'Stdlib::IP::Address::V6';
  const aliases: Record<string, string> = {
    'Stdlib::IP::Address': `Variant[${v4}, ${v6}]`,
    'Stdlib::IP::Address::CIDR': `Variant[${v4}::CIDR, ${v6}::CIDR]`,
    'Stdlib::IP::Address::Nosubnet': `Variant[${v4}::Nosubnet, ${v6}::Nosubnet]`,
    [v4]: anyOf(v4, 'CIDR Nosubnet'),
    [`${v4}::CIDR`]: whole(raw`${dotted}\/([0-9]|[12][0-9]|3[0-2])`),
    [`${v4}::Nosubnet`]: whole(dotted),
    [v6]: anyOf(v6, 'Full Compressed Alternative Nosubnet'),
    [`${v6}::CIDR`]: whole(version6Network()),
    [`${v6}::Nosubnet`]: anyOf(`${v6}::Nosubnet`, 'Full Compressed Alternative'),
  };
  for (const [name, patterns] of Object.entries(forms)) {
    aliases[`${v6}::${name}`] = whole(...patterns.map((pattern) => pattern + length));
    aliases[`${v6}::Nosubnet::${name}`] = whole(...patterns);
  }
  return aliases;
}

/** stdlib's pattern has lost the backslashes of `\d`, `\.` and `\s`, and so has this one. */
function version6Network(): string {
  const group = '[0-9A-Fa-f]{1,4}';
  const octet = '(25[0-5]|2[0-4]d|1dd|[1-9]?d)';
  const dotted = `(${octet}(.${octet}){3})`;
  const tail = (n: number): string =>
    `(((:${group}){1,${7 - n}})|((:${group})${n === 4 ? '?' : `{0,${5 - n}}`}:${dotted})|:)`;
  const forms = [
    `(${group}:){7}(${group}|:)`,
    `(${group}:){6}(:${group}|${dotted}|:)`,
    `(${group}:){5}(((:${group}){1,2})|:${dotted}|:)`,
    ...[4, 3, 2, 1].map((n) => `(${group}:){${n}}${tail(n)}`),
    `:${tail(0)}`,
  ];
  return raw`((${forms.join(')|(')}))(%.+)?s*\/([0-9]|[1-9][0-9]|1[0-1][0-9]|12[0-8])?`;
}

function nameAliases(): Record<string, string> {
  const label = (edge: string, hyphen: string): string => `([${edge}]|[${edge}][${edge}${hyphen}]*[${edge}])`;
  const mailLabel = '[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?';
  const hardware = (pairs: number): string => `([0-9A-Fa-f]{2}[:-]){${pairs - 1}}([0-9A-Fa-f]{2})`;
  return {
    'Stdlib::Fqdn': whole(raw`(${label('a-zA-Z0-9', '\\-')}\.)*${label('A-Za-z0-9', '\\-')}`),
    'Stdlib::Dns::Zone': whole(raw`((${label('a-zA-Z0-9', '-')}\.)+|\.)`),
    'Stdlib::Host': anyOf('Stdlib', 'Fqdn IP::Address'),
    'Stdlib::Email': whole(raw`[a-zA-Z0-9.!#$%&'*+\/=?^_${'`'}{|}~-]+@${mailLabel}(?:\.${mailLabel})*`),
    'Stdlib::MAC': whole(hardware(6), hardware(20)),
    'Stdlib::HTTPUrl': raw`Pattern[/(?i:\Ahttps?:\/\/.*\z)/]`,
    'Stdlib::HTTPSUrl': raw`Pattern[/(?i:\Ahttps:\/\/.*\z)/]`,
    'Stdlib::ObjectStore': anyOf('Stdlib::ObjectStore', 'GSUri S3Uri'),
    'Stdlib::ObjectStore::GSUri': whole(raw`gs:\/\/.*`),
    'Stdlib::ObjectStore::S3Uri': whole(raw`s3:\/\/.*`),
  };
}

function fileAliases(): Record<string, string> {
  const slash = raw`[\\\/]`;
  const name = raw`[^\\\/]+`;
  const segments = raw`([^\n\/\0]+(\/)?)+`;
  const change = '([ugoa]*([-+=]([rwxXst]*|[ugo]))+|[-+=][0-7]+)';
  const urls = whole(raw`file:\/\/\/${segments}`, raw`puppet:\/\/(([\w-]+\.?)+)?\/${segments}`);
  return {
    'Stdlib::Absolutepath': anyOf('Stdlib', 'Windowspath Unixpath'),
    'Stdlib::Unixpath': whole(raw`\/([^\n\/\0]+\/*)*`),
    'Stdlib::Windowspath': whole(
      raw`(([a-zA-Z]:${slash})|(${slash}${slash}${name}${slash}${name})|(${slash}${slash}\?${slash}${name})).*`,
    ),
    'Stdlib::Filesource': `Variant[Stdlib::Absolutepath, Stdlib::HTTPUrl, ${urls}]`,
    'Stdlib::Filemode': whole(`(([0-7]{1,4})|(${change}(,${change})*))`),
  };
}

function otherAliases(): Record<string, string> {
  return {
    'Stdlib::Base32': whole('[a-z2-7]+={,6}', '[A-Z2-7]+={,6}'),
    'Stdlib::Base64': whole(raw`[a-zA-Z0-9\/\+]+={,2}`),
    'Stdlib::CreateResources': 'Hash[String[1], Hash[String[1], Any]]',
    'Stdlib::Datasize': raw`Pattern[/^\d+(?i:[kmgt]b?|b)$/]`,
    'Stdlib::Yes_no': whole('(?i:(yes|no))'),
    'Stdlib::Ensure::File': oneOf('present file directory link absent'),
    'Stdlib::Ensure::File::Directory': oneOf('directory absent'),
    'Stdlib::Ensure::File::File': oneOf('file absent'),
    'Stdlib::Ensure::File::Link': oneOf('link absent'),
    'Stdlib::Ensure::Package': `Variant[${oneOf('present absent purged disabled installed latest')}, String[1]]`,
    'Stdlib::Ensure::Service': oneOf('stopped running'),
    'Stdlib::Http::Method': oneOf(`ACL BASELINE-CONTROL BIND CHECKIN CHECKOUT CONNECT COPY DELETE GET HEAD LABEL LINK
      LOCK MERGE MKACTIVITY MKCALENDAR MKCOL MKREDIRECTREF MKWORKSPACE MOVE OPTIONS ORDERPATCH PATCH POST PRI PROPFIND
      PROPPATCH PUT REBIND REPORT SEARCH TRACE UNBIND UNCHECKOUT UNLINK UNLOCK UPDATE UPDATEREDIRECTREF VERSION-CONTROL`),
    'Stdlib::Http::Status': 'Integer[100, 599]',
    'Stdlib::HttpStatus': 'Stdlib::Http::Status',
    'Stdlib::Port': 'Integer[0, 65535]',
    'Stdlib::Port::Privileged': 'Integer[1, 1023]',
    'Stdlib::Port::Unprivileged': 'Integer[1024, 65535]',
    'Stdlib::Port::User': 'Integer[1024, 49151]',
    'Stdlib::Port::Registered': 'Stdlib::Port::User',
    'Stdlib::Port::Dynamic': 'Integer[49152, 65535]',
    'Stdlib::Port::Ephemeral': 'Stdlib::Port::Dynamic',
    'Stdlib::Syslogfacility': oneOf(`kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp security
      console solaris-cron local0 local1 local2 local3 local4 local5 local6 local7`),
  };
}

/** The right-hand side of each alias, by its name. */
export function aliasDefinitions(): Readonly<Record<string, string>> {
  return { ...addressAliases(), ...nameAliases(), ...fileAliases(), ...otherAliases() };
}
