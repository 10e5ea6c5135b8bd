import { rubyClassName, rubyInspect, rubyToS } from '../../values/printing.js';
import { Binary } from '../../values/rich.js';
import { noConversion } from '../../values/ruby-errors.js';
import type { Value } from '../../values/value.js';
import {
  type Check,
  eachItem,
  failedMunging,
  fullyQualified,
  isAbsolute,
  listOf,
  oneOf,
  type Subject,
  type TypeRules,
  trueOrFalse,
  yesOrNo,
} from './rules.js';

const MODE = /^(0?[0-7]{1,4}|[ugoa]*[-=+][-=+rstwxXugo]*(,[ugoa]*[-=+][-=+rstwxXugo]*)*)$/m;
const ENSURE_WORDS = 'absent file present directory link | false';

/** The hexadecimal digits of each kind of checksum. */
const DIGEST_LENGTHS: ReadonlyMap<string, number> = new Map(
  Object.entries({ md5: 32, sha1: 40, sha224: 56, sha256: 64, sha384: 96, sha512: 128 }),
);

export const isFileMode = (text: string): boolean => MODE.test(text);

const mode: Check = (value) => {
  if (typeof value !== 'string') return `The file mode specification must be a string, not '${rubyClassName(value)}'`;
  return !isFileMode(value) && `The file mode specification is invalid: ${rubyInspect(value)}`;
};

const source: Check = (value, { agent }) => {
  if (isAbsolute(value, agent)) return undefined;
  const text = rubyToS(value);
  if (typeof value !== 'string' || /^[^:/?#]+:\/\/[^/?#]*[\s"<>\\^`{|}]/.test(text))
    return `Could not understand source ${text}: bad URI(is not URI?): ${rubyInspect(value)}`;
  const [, scheme, slash] = /^([a-z][a-z\d+.-]*):(\/|$)?/i.exec(text) ?? [];
  if (!scheme) return `Cannot use relative URLs '${text}'`;
  if (slash === undefined) return `Cannot use opaque URLs '${text}'`;
  return (
    !/^(file|puppet|https?)$/i.test(scheme) &&
    `Cannot use URLs of type '${scheme.toLowerCase()}' as source for fileserving`
  );
};

const content: Check = (value, _subject, name) => {
  if (typeof value === 'string' || value instanceof Binary) return undefined;
  return failedMunging(value, name, noConversion(value, 'String').message);
};

function isChecksum(kind: string, value: string): boolean {
  const length = DIGEST_LENGTHS.get(kind.replace(/lite$/, ''));
  if (length) return value.length === length && /^[\da-f]+$/i.test(value);
  return kind === 'none' ? value === '' : !Number.isNaN(Date.parse(value));
}

function together({ get, text }: Subject): string | false {
  const isSet = (name: string): boolean => listOf(get(name)).length > 0;
  // Any other value of `ensure` is the target of a link.
  const isTarget = isSet('ensure') && !ENSURE_WORDS.split(' ').includes(text('ensure'));
  const hasSource = get('source') !== undefined;
  const checksum = text('checksum') || 'sha256';
  if ([isSet('content'), hasSource, isSet('target') || isTarget].filter(Boolean).length > 1)
    return 'You cannot specify more than one of content, source, target';
  if (isSet('content') && !/^((md5|sha1|sha256)(lite)?|sha224|sha384|sha512|none|[cm]time)$/.test(checksum))
    return `undefined method \`${checksum}' for the checksum of the content`;
  if (!hasSource && text('recurse') === 'remote') return 'You cannot specify a remote recursion without a source';
  if (hasSource && checksum === 'none') return "You cannot specify source when using checksum 'none'";
  if (isSet('content') && /^(none|[cm]time)$/.test(checksum))
    return `You cannot specify content when using checksum '${checksum}'`;
  const isChecked = isSet('checksum_value') && (isSet('checksum') || !isSet('content'));
  return (
    isChecked &&
    !isChecksum(checksum, text('checksum_value')) &&
    `Checksum value '${text('checksum_value')}' is not a valid checksum type ${checksum}`
  );
}

const isTextOrFlag = (value: Value | undefined): boolean => typeof value === 'string' || typeof value === 'boolean';

export const FILE: TypeRules = {
  attributes: {
    'path staging_location': fullyQualified,
    ensure: oneOf(ENSURE_WORDS, /./),
    target: oneOf('notlink', /./),
    content,
    mode,
    source: eachItem(source),
    group: (value) => (value === '' || value === false) && `Invalid group name '${rubyInspect(value)}'`,
    'type ctime mtime': (_value, _subject, name) => `${name} is read-only`,
    backup: (value) =>
      !isTextOrFlag(listOf(value)[0]) && `Invalid backup type ${rubyInspect(listOf(value)[0] ?? null)}`,
    recurse: (value) => !/^(true|false|remote)$/.test(rubyToS(value)) && `Invalid recurse value ${rubyInspect(value)}`,
    recurselimit: oneOf('', /^[0-9]+$/m),
    max_files: oneOf('', /^[0-9]+$/m, /^-1$/m),
    'replace force purge show_diff': yesOrNo,
    ignore: (value) =>
      !(Array.isArray(value) || typeof value === 'string' || value === false) && 'Ignore must be a string or an Array',
    links: oneOf('follow manage'),
    sourceselect: oneOf('first all'),
    source_permissions: oneOf('use use_when_creating ignore'),
    selinux_ignore_defaults: trueOrFalse,
  },
  together,
};

export const FILE_LINE: TypeRules = {
  attributes: {
    ensure: oneOf('present absent'),
    path: fullyQualified,
    'match_for_absence multiple replace replace_all_matches_not_matching_line append_on_no_match': trueOrFalse,
  },
  together({ get, text }) {
    const replacesAll = text('replace_all_matches_not_matching_line') === 'true';
    const denied = replacesAll && ['multiple', 'replace'].find((name) => text(name) === 'false');
    if (denied) return `${denied} must be true when replace_all_matches_not_matching_line is true`;
    const removesByMatch = text('ensure') === 'absent' && text('match_for_absence') === 'true' && text('match') !== '';
    if (get('line') === undefined && !removesByMatch) return 'line is a required attribute';
    return get('path') === undefined && 'path is a required attribute';
  },
};
