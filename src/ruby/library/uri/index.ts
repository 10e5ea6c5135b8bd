import { percentDecode, percentEscapes } from '../../../text/percent.js';
import { allMatches, compileRegex, escapeRegex, gsub, type RubyRegex } from '../../../text/regex.js';
import { Uri } from '../../../types/index.js';
import {
  asArray,
  asText,
  type Library,
  MANY,
  type Methods,
  type ModuleDefinition,
  RArray,
  RRegexp,
  type RValue,
  str,
  strings,
  strOrNil,
  toS,
  type VM,
} from '../../api.js';
import { partly } from '../../core/declarations.js';
import { FORM_METHODS } from './forms.js';
import { ALL_PARTS, asUri, GENERIC_METHODS, GENERIC_STATICS, HTTP_METHODS, parseUri, partOf, RUri } from './generic.js';

const UNSAFE = "[^\\-_.!~*'()a-zA-Z\\d;\\/?:@&=+$,\\[\\]]";

/** RFC 2396's absolute URI. Its nine groups are the scheme, opaque part, user, host, port, registry, path, query and fragment. */
function absoluteUri(): string {
  const character = (marks: string): string => `(?:[\\w\\-.!~*'()${marks}]|%\\h\\h)`;
  const any = character(';/?:@&=+$,\\[\\]');
  const dotted = '\\d{1,3}(?:\\.\\d{1,3}){3}';
  const groups = `(?:\\h{1,4}:)*(?:\\h{1,4}|${dotted})`;
  const host = `(?:[a-zA-Z\\d\\-.]|%\\h\\h)+|\\[(?:${groups}|(?:(?:\\h{1,4}:)*\\h{1,4})?::(?:${groups})?)\\]`;
  const server = `(?:(?:(${character(';:&=+$,')}*)@)?(${host})(?::(\\d*))?)?`;
  const hierarchy = `(?://(?:${server}|(${character('$,;:@&=+')}+))|(?!//))(/${character(':@&=+$,;/')}*)?(?:\\?(${any}*))?`;
  return `([a-zA-Z][\\-+.a-zA-Z\\d]*):(?:(${character(';?:@&=+$,')}${any}*)|${hierarchy})(?:\\#(${any}*))?`;
}

function uriRegex(vm: VM, schemes: RValue | undefined): RubyRegex {
  if (schemes === undefined || schemes === null) return compileRegex(absoluteUri(), 'x');
  const names = asArray(vm, schemes).items.map((scheme) => escapeRegex(toS(vm, scheme)));
  return compileRegex(`(?=(?:${names.join('|')}):)${absoluteUri()}`, 'x');
}

function escapeUnsafe(vm: VM, _: RValue, [text, unsafe]: RValue[]): RValue {
  const pattern =
    unsafe instanceof RRegexp
      ? unsafe.regex
      : compileRegex(unsafe === undefined ? UNSAFE : `[${escapeRegex(asText(vm, unsafe))}]`);
  return str(gsub(asText(vm, text), pattern, (match) => percentEscapes(match.groups[0] ?? '')));
}

function split(vm: VM, _: RValue, [text]: RValue[]): RValue {
  const { uri } = parseUri(vm, text);
  const [, scheme, port] = /^(?:([^:/?#]+):)?(?:\/\/[^/?#]*:(\d*)(?![^/?#]))?/.exec(asText(vm, text)) ?? [];
  const written = new Map([
    ['scheme', scheme],
    ['port', port],
  ]);
  return new RArray(ALL_PARTS.map((name) => (written.has(name) ? strOrNil(written.get(name)) : partOf(uri, name))));
}

const PARSING: Methods = {
  parse: [1, 1, (vm, _, [text]) => parseUri(vm, text)],
  split: [1, 1, split],
  join: [
    1,
    MANY,
    (vm, _, [first, ...rest]) => rest.reduce((base, next) => vm.send(base, 'merge', [next]), asUri(vm, first)),
  ],
  extract: [
    1,
    2,
    (vm, _, [text, schemes], block) => {
      const found = strings(allMatches(asText(vm, text), uriRegex(vm, schemes)).map((match) => match.groups[0] ?? ''));
      if (block) for (const item of found.items) block.call1(item);
      return block ? null : found;
    },
  ],
};

/** It matches what Ruby's does, and is written in another way. */
function standIn(vm: VM, regex: RubyRegex): RRegexp {
  const regexp = new RRegexp(regex);
  for (const name of ['source', 'inspect']) {
    vm.singletonClass(regexp).defineNative(name, [
      0,
      0,
      () => {
        throw vm.unsupported(`Regexp#${name} of a pattern for URIs`);
      },
    ]);
  }
  return regexp;
}

const MAKE_REGEXP: Methods[string] = [0, 1, (vm, _, [schemes]) => standIn(vm, uriRegex(vm, schemes))];

function scheme(superclass: string, port: number | null, methods: Methods<RUri> = {}): ModuleDefinition {
  return { superclass, methods, constants: { DEFAULT_PORT: () => port } };
}

export const uriLibrary: Library = {
  definitions: {
    URI: {
      statics: [PARSING, FORM_METHODS, { regexp: MAKE_REGEXP }],
      constants: {
        Parser: (vm) => vm.classNamed('URI::RFC2396_Parser'),
        DEFAULT_PARSER: (vm) => vm.instantiate('URI::RFC2396_Parser'),
        RFC2396_PARSER: (vm) => vm.constant('URI::DEFAULT_PARSER'),
        UNSAFE: () => new RRegexp(compileRegex(UNSAFE)),
        ABS_URI: (vm) => standIn(vm, compileRegex(`\\A\\s*${absoluteUri()}\\s*\\z`, 'x')),
      },
      // Ruby 3 has no URI.escape, and modules test for that.
      lacks: { statics: 'for scheme_list register_scheme get_encoding open', constants: '*' },
    },
    'URI::RFC2396_Parser': {
      superclass: 'Object',
      methods: [
        PARSING,
        {
          escape: [1, 2, escapeUnsafe],
          unescape: partly('URI::Parser#unescape', [1, 1, (vm, _, [text]) => str(percentDecode(asText(vm, text)))]),
          make_regexp: MAKE_REGEXP,
        },
      ],
      lacks: { methods: 'regexp pattern' },
    },
    'URI::Generic': {
      ...scheme('Object', null),
      includes: ['URI'],
      allocate: () => new RUri(new Uri({})),
      methods: GENERIC_METHODS,
      statics: GENERIC_STATICS,
      lacks: {
        methods: 'merge! route_from route_to - find_proxy coerce parser open read',
        statics: 'build2 component default_port',
      },
    },
    'URI::HTTP': scheme('URI::Generic', 80, HTTP_METHODS),
    'URI::HTTPS': scheme('URI::HTTP', 443),
    'URI::WS': scheme('URI::Generic', 80, { request_uri: HTTP_METHODS.request_uri }),
    'URI::FTP': { ...scheme('URI::Generic', 21), lacks: { methods: 'typecode typecode=' } },
    'URI::LDAP': { ...scheme('URI::Generic', 389), lacks: { methods: 'dn attributes scope filter extensions' } },
    'URI::LDAPS': scheme('URI::LDAP', 636),
    'URI::File': scheme('URI::Generic', null),
    'URI::MailTo': { ...scheme('URI::Generic', null), lacks: { methods: 'to headers to_mailtext' } },
    'URI::Error': { superclass: 'StandardError' },
    'URI::InvalidURIError': { superclass: 'URI::Error' },
    'URI::InvalidComponentError': { superclass: 'URI::Error' },
    'URI::BadURIError': { superclass: 'URI::Error' },
    Kernel: { functions: { URI: [1, 1, (vm, _, [value]) => asUri(vm, value)] } },
  },
};
