// The types that ship with the agent as modules.

import { parseIPv6 } from '../../text/ip-addresses.js';
import { rubyInspect, rubyToS } from '../../values/printing.js';
import { noMethodMessage } from '../../values/ruby-errors.js';
import { isInteger } from '../../values/value.js';
import {
  all,
  type Check,
  coercible,
  eachItem,
  failedMunging,
  forbidding,
  oneOf,
  onText,
  type TypeRules,
  trueOrFalse,
  yesOrNo,
} from './rules.js';

const ensure = oneOf('present absent');

const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday';
const MONTHS = 'january february march april may june july august september october november december';

function cronField(least: number, most: number, names = ''): Check {
  return (value, _subject, name) => {
    const text = rubyToS(value);
    if (/^(absent|\*|\*\/\d+|\d+-\d+(\/\d+)?)$/m.test(text)) return undefined;
    const word = text.toLowerCase();
    const fits =
      isInteger(value) || /^\d+$/m.test(text)
        ? Number(text) >= least && Number(text) <= most
        : names !== '' && names.split(' ').some((whole) => whole === word || whole.slice(0, 3) === word);
    return !fits && failedMunging(value, name, `${text} is not a valid ${name}`);
  };
}

const CRON: TypeRules = {
  attributes: {
    ensure,
    command: (value) =>
      typeof value !== 'string' && `Could not set command on cron: ${noMethodMessage('strip', value)}`,
    special: (value) =>
      !/^(reboot|yearly|annually|monthly|weekly|daily|midnight|hourly|absent)$/.test(rubyToS(value)) &&
      `Invalid special schedule ${rubyInspect(value)}`,
    minute: cronField(0, 59),
    hour: cronField(0, 23),
    weekday: cronField(0, 7, WEEKDAYS),
    month: cronField(1, 12, MONTHS),
    monthday: cronField(1, 31),
    environment: (value) =>
      !(typeof value === 'string' && /^\s*\w+\s*=|^absent$/m.test(value)) &&
      `Invalid environment setting ${rubyInspect(value)}`,
  },
  together({ text, reference }) {
    const isSet = (name: string): boolean => !['', '*', 'absent'].includes(text(name));
    const field = isSet('special') && ['minute', 'hour', 'weekday', 'monthday', 'month'].find(isSet);
    return field && `${reference} cannot specify both a special schedule and a value for ${field}`;
  },
};

function isAddress(text: string): boolean {
  if (/[\r\n]/.test(text)) return false;
  // The host type allows leading zeros, which Ruby's own parser refuses.
  if (/^\d{1,3}(\.\d{1,3}){3}$/.test(text)) return text.split('.').every((part) => Number(part) <= 255);
  return parseIPv6(text.trim().replace(/%[^/]*$/, '')) !== undefined;
}

const HOST: TypeRules = {
  attributes: {
    ensure,
    name: all(
      onText('split', (text) => {
        const labels = text.replace(/\.+$/, '').split('.');
        return !labels.every((label) => /^(\w+|\w[\w-]+\w)$/m.test(label)) && 'Invalid host name';
      }),
      forbidding(/[\r\n]/, 'Hostname cannot include newline'),
    ),
    ip: onText('match', (text) => !isAddress(text) && `Invalid IP address ${rubyInspect(text)}`),
    host_aliases: all(
      forbidding(/\s/, 'Host aliases cannot include whitespace'),
      forbidding(/^$/, 'Host aliases cannot be an empty string. Use an empty array to delete all host_aliases '),
    ),
    comment: onText('include?', (text) => /[\r\n]/.test(text) && 'Comment cannot include newline'),
  },
};

const oneWord: Check = (value, _subject, name) =>
  /\s/.test(rubyToS(value)) && `${name} must not contain whitespace: ${rubyToS(value)}`;

const MOUNT: TypeRules = {
  attributes: {
    ensure: oneOf('defined unmounted absent mounted | present'),
    'name device': (value, subject, name) =>
      !/^(linux|)$/.test(subject.agent.fact('kernel')) && oneWord(value, subject, name),
    blockdevice: oneWord,
    'fstype options': all(oneWord, (value, _subject, name) => value === '' && `${name} must not be an empty string`),
    atboot: coercible,
    dump: (value, { agent }) => oneOf('', agent.fact('os.name') === 'freebsd' ? /(0|1|2)/ : /(0|1)/)(value),
    remounts: trueOrFalse,
  },
};

const CURVES = 'ecdsa-sha2-nistp256 ecdsa-sha2-nistp384 ecdsa-sha2-nistp521';
const HARDWARE_KEYS = 'sk-ecdsa-sha2-nistp256@openssh.com sk-ssh-ed25519@openssh.com';
const KEY_ALIASES = 'dsa ed25519 rsa ecdsa-sk ed25519-sk';
const CERTIFICATES = `ssh-rsa ssh-ed25519 ssh-dss ${CURVES}`.replace(/\S+/g, '$&-cert-v01@openssh.com');

const SSH_AUTHORIZED_KEY: TypeRules = {
  attributes: {
    ensure,
    type: oneOf(`ssh-dss ssh-rsa ${CURVES} ssh-ed25519 ${HARDWARE_KEYS} ${CERTIFICATES} | ${KEY_ALIASES}`),
    key: (value) => /\s/.test(rubyToS(value)) && `Key must not contain whitespace: ${rubyToS(value)}`,
    options: (value) =>
      !(typeof value === 'string' && /^[-\w]+(=".*?")?$/m.test(value)) &&
      `Option ${rubyToS(value)} is not valid. A single option must either be of the form 'option' or 'option="value"'. Multiple options must be provided as an array`,
    drop_privileges: yesOrNo,
  },
  together: ({ get }) =>
    get('target') === undefined && get('user') === undefined && "Attribute 'user' or 'target' is mandatory",
};

const SSHKEY: TypeRules = {
  attributes: {
    ensure,
    type: oneOf(`ssh-dss ssh-ed25519 ssh-rsa ${CURVES} ${HARDWARE_KEYS} | ${KEY_ALIASES}`),
    name: all(
      forbidding(/\s/, 'Resourcename cannot include whitespaces'),
      forbidding(/,/, 'No comma in resourcename allowed. If you want to specify aliases use the host_aliases property'),
    ),
    host_aliases: all(
      forbidding(/\s/, 'Aliases cannot include whitespace'),
      forbidding(/,/, 'Aliases must be provided as an array, not a comma-separated list'),
    ),
  },
};

const repositoryUrl: Check = (value, _subject, name) => {
  if (value === 'absent') return undefined;
  const failure = `Validate method failed for class ${name}:`;
  const isUri = typeof value === 'string' && /^([\w.~!$&'()*+,;=:@/#[\]-]|%[\da-f]{2})*(\?[ -~]*)?$/i.test(value);
  if (!isUri) return `${failure} bad URI(is not URI?): ${rubyInspect(value)}`;
  return !/^(file|https?|ftp):/i.test(value) && `${failure} Must be a valid URL`;
};

const absentOr = (pattern: RegExp): Check => oneOf('absent', pattern);

const YUMREPO: TypeRules = {
  attributes: {
    ensure,
    'mirrorlist include gpgcakey metalink': repositoryUrl,
    'baseurl gpgkey': onText('split', (text, subject, name) =>
      eachItem(repositoryUrl)(text.trim() === '' ? [] : text.trimEnd().split(/\s+/), subject, name),
    ),
    proxy(value, subject, name) {
      const mayBeEmpty = Number.parseInt(subject.agent.fact('os.release.major'), 10) >= 8;
      return value !== '_none_' && !(value === '' && mayBeEmpty) && repositoryUrl(value, subject, name);
    },
    [`enabled gpgcheck payload_gpgcheck repo_gpgcheck enablegroups module_hotfixes keepalive protect s3_enabled
      sslverify skip_if_unavailable assumeyes`]: absentOr(/^(true|false|0|1|no|yes)$/m),
    'mirrorlist_expire retries': absentOr(/^[0-9]+$/m),
    'timeout minrate cost deltarpm_percentage deltarpm_metadata_percentage': absentOr(/^\d+$/m),
    failovermethod: absentOr(/^roundrobin|priority$/m),
    http_caching: absentOr(/^(packages|all|none)$/m),
    metadata_expire: absentOr(/^([0-9]+[dhm]?|never)$/m),
    priority: absentOr(/^-?\d+$/m),
    throttle: absentOr(/^\d+[kMG%]?$/m),
    bandwidth: absentOr(/^\d+[kMG]?$/m),
  },
};

const ZPOOL: TypeRules = {
  attributes: {
    ensure,
    mirror: forbidding(/,/, 'mirror names must be provided as string separated, not a comma-separated list'),
    raidz: forbidding(/,/, 'raid names must be provided as string separated, not a comma-separated list'),
  },
  together({ get }) {
    const layouts = ['disk', 'mirror', 'raidz'].filter((name) => get(name) !== undefined);
    return layouts.length > 1 && `You cannot specify ${layouts.join(' and ')} on this type (only one)`;
  },
};

export const BUNDLED: Readonly<Record<string, TypeRules>> = {
  augeas: {
    attributes: { type_check: trueOrFalse, show_diff: yesOrNo },
    together: ({ get }) =>
      (get('lens') === undefined) !== (get('incl') === undefined) &&
      'You must specify both the lens and incl parameters, or neither.',
  },
  cron: CRON,
  host: HOST,
  mount: MOUNT,
  selboolean: { attributes: { value: oneOf('on off true false'), persistent: trueOrFalse } },
  selmodule: { attributes: { ensure, syncversion: trueOrFalse } },
  ssh_authorized_key: SSH_AUTHORIZED_KEY,
  sshkey: SSHKEY,
  yumrepo: YUMREPO,
  zfs: { attributes: { ensure } },
  zpool: ZPOOL,
};
