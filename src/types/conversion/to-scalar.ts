import { escapeRegex } from '../../text/regex.js';
import { Regexp } from '../../values/regexp.js';
import { deeplyUnboxed, derivedText, findStringObject, isForeign } from '../../values/strings.js';
import type { Hash, Integer, Numeric, Value } from '../../values/value.js';
import { parseType } from '../build/parse.js';
import { FORMAT_PATTERN } from '../format/format.js';
import { formatValue } from '../format/index.js';
import { SemVer, SemVerRange, Timespan, Timestamp, Uri } from '../scalars/index.js';
import { VERSION_PATTERN } from '../scalars/semver.js';
import { type Constructor, form } from './constructor.js';
import { sensitiveOf } from './secrets.js';

type Formats = string | string[];

export const NEW_STRING: Constructor = {
  name: 'new_string',
  keepsStrings: true,
  localTypes: {
    Format: `Pattern[/${FORMAT_PATTERN}/]`,
    ContainerFormat:
      'Struct[{Optional[format] => Format, Optional[separator] => String, Optional[separator2] => String, ' +
      'Optional[string_formats] => Hash[Type, Format]}]',
    TypeMap: 'Hash[Type, Variant[Format, ContainerFormat]]',
    Convertible: 'Any',
    Formats: 'Variant[Default, String[1], TypeMap]',
  },
  forms: [
    form<[Value, Value?]>('Convertible $from, Formats $string_formats?', ([from, formats]) => {
      const text = formatValue(deeplyUnboxed(from), formats && deeplyUnboxed(formats));
      return derivedText(text, null, findStringObject(from, isForeign));
    }),
  ],
};

export const NEW_REGEXP: Constructor = {
  // Puppet's own slip.
  name: 'new_float',
  forms: [
    form<[string, boolean?]>('String $pattern, Boolean $escape?', ([source, literally]) =>
      Regexp.of(literally ? escapeRegex(source) : source),
    ),
  ],
};

export const NEW_TYPE: Constructor = {
  name: 'new_type',
  forms: [form<[string]>('String[1] $type_string', ([text], context) => parseType(text, context))],
};

export const NEW_UNIT: Constructor = {
  name: 'new_unit',
  keepsStrings: true,
  forms: [form<[Value]>('Any $from', ([from]) => from)],
};

export const NEW_SENSITIVE: Constructor = {
  name: 'new_Sensitive',
  keepsStrings: true,
  forms: [
    form<[Value]>('Sensitive $value', ([secret]) => secret),
    form<[Value]>('Any $value', ([value], { host }) => sensitiveOf(value, host)),
  ],
};

const TIME_FORMATS = { Formats: 'Variant[String[2],Array[String[2], 1]]' };

function optionalMembers(type: string, names: string): string {
  return names.replace(/\w+/g, `Optional[$&] => ${type}`);
}

export const NEW_TIMESPAN: Constructor = {
  name: 'new_timespan',
  localTypes: TIME_FORMATS,
  forms: [
    form<[Numeric]>('Variant[Integer,Float] $seconds', ([seconds]) => Timespan.fromSeconds(seconds)),
    form<[string, Formats?]>('String[1] $string, Formats $format?', (args) => Timespan.parse(...args)),
    form<Integer[]>(
      'Integer $days, Integer $hours, Integer $minutes, Integer $seconds, ' +
        'Integer $milliseconds?, Integer $microseconds?, Integer $nanoseconds?',
      (counts) => Timespan.fromFields(counts),
    ),
    ...[
      'string => String[1], Optional[format] => Formats',
      `Optional[negative] => Boolean, ${optionalMembers('Integer', 'days, hours, minutes, seconds, milliseconds, microseconds, nanoseconds')}`,
    ].map((members) => form<[Hash]>(`Struct[{${members}}] $hash_arg`, ([hash]) => Timespan.fromHash(hash))),
  ],
};

export const NEW_TIMESTAMP: Constructor = {
  name: 'new_timestamp',
  localTypes: TIME_FORMATS,
  forms: [
    form('', (_, { host }) => Timestamp.fromMilliseconds(host.now())),
    form<[Numeric]>('Variant[Integer,Float] $seconds', ([seconds]) => Timestamp.fromSeconds(seconds)),
    form<[string, Formats?, string?]>('String[1] $string, Formats $format?, String[1] $timezone?', (args) =>
      Timestamp.parse(...args),
    ),
    form<[Hash]>(
      'Struct[{string => String[1], Optional[format] => Formats, Optional[timezone] => String[1]}] $hash_arg',
      ([hash]) => Timestamp.fromHash(hash),
    ),
  ],
};

type VersionFields = [Integer, Integer, Integer, string?, string?];

/** A pre-release given on its own is one identifier, dots and all. */
function versionOf([major, minor, patch, prerelease, build]: VersionFields): SemVer {
  return new SemVer(major, minor, patch, prerelease === undefined ? undefined : [prerelease], build);
}

export const NEW_SEMVER: Constructor = {
  name: 'new_Version',
  localTypes: {
    PositiveInteger: 'Integer[0,default]',
    SemVerQualifier: 'Pattern[/\\A(?<part>[0-9A-Za-z-]+)(?:\\.\\g<part>)*\\Z/]',
    SemVerPattern: `Pattern[/\\A${VERSION_PATTERN}\\Z/]`,
    SemVerHash: `Struct[{major => PositiveInteger, minor => PositiveInteger, patch => PositiveInteger, ${optionalMembers('SemVerQualifier', 'prerelease, build')}}]`,
  },
  forms: [
    form<[string]>('SemVerPattern $str', ([text]) => SemVer.parse(text)),
    form(
      'PositiveInteger $major, PositiveInteger $minor, PositiveInteger $patch, SemVerQualifier $prerelease?, SemVerQualifier $build?',
      versionOf,
    ),
    form<[Hash]>('SemVerHash $hash_args', ([hash]) =>
      versionOf(['major', 'minor', 'patch', 'prerelease', 'build'].map((key) => hash.get(key)) as VersionFields),
    ),
  ],
  refusals: [{ signature: 'String $str', explain: ([text]) => `The string '${text}' cannot be converted to a SemVer` }],
};

function rangeOf([min, max, excludeMax]: (Value | undefined)[]): SemVerRange {
  const low = min instanceof SemVer ? min : SemVer.MIN;
  return SemVerRange.between(low, max instanceof SemVer ? max : SemVer.MAX, excludeMax === true);
}

export const NEW_SEMVER_RANGE: Constructor = {
  name: 'new_VersionRange',
  localTypes: {
    SemVerRangeString: 'String[1]',
    SemVerRangeHash:
      'Struct[{min => Variant[Default,SemVer], Optional[max] => Variant[Default,SemVer], Optional[exclude_max] => Boolean}]',
  },
  forms: [
    form<[string]>('SemVerRangeString $str', ([text]) => SemVerRange.parse(text)),
    form('Variant[Default,SemVer] $min, Variant[Default,SemVer] $max, Boolean $exclude_max?', rangeOf),
    form<[Hash]>('SemVerRangeHash $hash_args', ([hash]) =>
      rangeOf(['min', 'max', 'exclude_max'].map((key) => hash.get(key))),
    ),
  ],
};

const URI_MEMBERS = [
  optionalMembers('String[1]', 'scheme, userinfo, host'),
  optionalMembers('Integer[0]', 'port'),
  optionalMembers('String[1]', 'path, query, fragment, opaque'),
];

export const NEW_URI: Constructor = {
  // Puppet's own slip.
  name: 'new_error',
  forms: [
    form<[string]>('String[1] $uri', ([text]) => Uri.parse(text)),
    form<[Hash]>(`Struct[{${URI_MEMBERS.join()}}] $hash`, ([hash]) => Uri.fromHash(hash)),
  ],
};
