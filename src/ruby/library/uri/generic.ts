import { isRescuable } from '../../../base/errors.js';
import { percentEncode } from '../../../text/percent.js';
import { Uri } from '../../../types/index.js';
import { Hash } from '../../../values/value.js';
import {
  asInt,
  hashCode,
  inspect,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RHash,
  RObject,
  RString,
  type RValue,
  str,
  strOrNil,
  symbol,
  toS,
  tryString,
  type VM,
} from '../../api.js';

type Part = Exclude<(typeof ALL_PARTS)[number], 'registry'>;
type UriParts = Pick<Uri, Part>;

/** The arguments of `new`, and the result of `URI.split`. */
export const ALL_PARTS = [
  'scheme',
  'userinfo',
  'host',
  'port',
  'registry',
  'path',
  'opaque',
  'query',
  'fragment',
] as const;
const HTTP_PARTS = ['scheme', 'userinfo', 'host', 'port', 'path', 'query', 'fragment'] as const;

/** Code changes these in place, as in `uri.path << '/x'`. */
const LIVE_PARTS: readonly string[] = ['host', 'path', 'opaque', 'query', 'fragment'];

/** Unlike the constructor, it fills in no port and escapes nothing. */
function amended(uri: Uri, parts: Partial<UriParts>): Uri {
  return Object.assign(new Uri({}), uri, parts);
}

export class RUri extends RObject {
  /** The strings that the readers have given out. */
  private given = new Map<string, RString>();

  constructor(
    private stored: Uri,
    klass?: RClass,
  ) {
    super(klass);
  }

  get uri(): Uri {
    if (this.given.size === 0) return this.stored;
    return amended(this.stored, Object.fromEntries(Array.from(this.given, ([name, { text }]) => [name, text])));
  }

  read(name: string): RValue {
    const part = this.given.get(name) ?? partOf(this.stored, name);
    if (!(part instanceof RString)) return part;
    if (LIVE_PARTS.includes(name)) this.given.set(name, part);
    return name === 'scheme' ? part.freeze() : part;
  }

  write(parts: Partial<UriParts>): this {
    this.stored = amended(this.stored, parts);
    for (const name of Object.keys(parts)) this.given.delete(name);
    return this;
  }

  override copy(): this {
    // As in Ruby, a copy shares its strings with the original.
    for (const name of LIVE_PARTS) this.read(name);
    const copy = super.copy();
    copy.given = new Map(this.given);
    return copy;
  }
}

const defaultPort = (vm: VM, self: RUri): number | null => vm.send(self, 'default_port') as number | null;

/** The class says which port goes without saying, even once the scheme has changed. */
const textOf = (vm: VM, self: RUri): string => self.uri.toString(defaultPort(vm, self));

function wrapUri(vm: VM, uri: Uri): RUri {
  return new RUri(uri, vm.classNamed(uri.rubyClass));
}

export function parseUri(vm: VM, text: RValue): RUri {
  const string = tryString(vm, text);
  if (!string) throw vm.error('URI::InvalidURIError', `bad URI(is not URI?): ${inspect(vm, text)}`);
  return wrapUri(vm, Uri.parse(string.text));
}

export function asUri(vm: VM, value: RValue): RUri {
  if (value instanceof RUri) return value;
  if (tryString(vm, value)) return parseUri(vm, value);
  throw vm.error('ArgumentError', 'bad argument (expected URI object or URI string)');
}

export function partOf(uri: Uri, name: string): RValue {
  const part = uri.member(name) ?? null;
  return typeof part === 'number' ? part : strOrNil(part as string | null);
}

function asPart(vm: VM, name: string, value: RValue | undefined): string | number | null {
  if (value === undefined || value === null) return null;
  if (name !== 'port') return toS(vm, value);
  if (!(value instanceof RString)) return asInt(vm, value);
  if (/^\d*$/.test(value.text)) return value.text === '' ? null : Number(value.text);
  throw vm.error('URI::InvalidComponentError', `bad component(expected port component): ${inspect(vm, value)}`);
}

function checked(vm: VM, parts: Partial<UriParts>): Uri {
  const badUser =
    parts.userinfo?.split(/:(.*)/s, 2).findIndex((part) => !/^(?:[\w\-.~!$&'()*+,;=:]|%[\da-f]{2})*$/i.test(part)) ??
    -1;
  if (badUser >= 0) {
    const problem = `bad component(expected userinfo component or user component): ${parts.userinfo?.split(':')[0]}`;
    throw vm.error('URI::InvalidComponentError', badUser === 0 ? problem : 'bad password component');
  }
  const fragment = parts.fragment && percentEncode(parts.fragment.replace(/[\t\r\n]/g, ''), /[^!-~]+/g);
  try {
    return Uri.fromHash(Hash.of({ ...parts, fragment }));
  } catch (error) {
    if (!isRescuable(error) || error.errorCode !== 'bad-uri-component') throw error;
    throw vm.error('URI::InvalidComponentError', error.message);
  }
}

/** Only the new part is checked, since `parse` lets through some that a setter would refuse. */
function assign(vm: VM, self: RUri, name: Part, value: RValue): RValue {
  self.modify(vm);
  const part = asPart(vm, name, value);
  const valid = checked(vm, { scheme: self.uri.scheme, [name]: part });
  self.write({ [name]: name === 'port' ? part : valid[name] });
  return value;
}

function credentials({ uri }: RUri): [user?: string, password?: string] {
  return (uri.userinfo?.split(/:(.*)/s, 2) ?? []) as [string?, string?];
}

function setCredentials(vm: VM, self: RUri, user: RValue, password: RValue): RValue {
  if (user === null) return assign(vm, self, 'userinfo', null);
  return assign(vm, self, 'userinfo', str(toS(vm, user) + (password === null ? '' : `:${toS(vm, password)}`)));
}

function credential(vm: VM, self: RUri, index: 0 | 1): RString | null {
  const text = strOrNil(credentials(self)[index]);
  const changing = (): never => {
    throw vm.unsupported("change in place to a URI's user or password");
  };
  if (text) text.watcher = { changing };
  return text;
}

/** A user without a password leaves the old password. */
function setUserinfo(vm: VM, self: RUri, [value]: RValue[]): RValue {
  if (value === null) return null;
  const [user = null, password] = value instanceof RArray ? value.items : toS(vm, value).split(/:(.*)/s, 2).map(str);
  return setCredentials(vm, self, user, password ?? strOrNil(credentials(self)[1]));
}

function setPassword(vm: VM, self: RUri, [password]: RValue[]): RValue {
  const [user] = credentials(self);
  if (user === undefined && password !== null)
    throw vm.error('URI::InvalidURIError', 'password component depends user component');
  return setCredentials(vm, self, strOrNil(user), password);
}

function partsOf(vm: VM, klass: RClass): readonly string[] {
  if (klass.descendsFrom(vm.classNamed('URI::HTTP')) || klass.name === 'URI::WS') return HTTP_PARTS;
  if (klass.name === 'URI::Generic') return ALL_PARTS;
  throw vm.unsupported(`components of ${klass.name}`);
}

function build(vm: VM, klass: RClass, [given]: RValue[]): RValue {
  const isGeneric = klass.name === 'URI::Generic';
  const names = partsOf(vm, klass).slice(isGeneric ? 0 : 1);
  if (!(given instanceof RHash) && !(given instanceof RArray && given.items.length === names.length)) {
    throw vm.error('ArgumentError', `expected Array of or Hash of components of ${klass.name} (${names.join(', ')})`);
  }
  const values = given instanceof RHash ? names.map((name) => given.option(name)) : given.items;
  const parts: Partial<UriParts> = Object.fromEntries(names.map((name, i) => [name, asPart(vm, name, values[i])]));
  const host = parts.host?.includes(':') && /^[\da-f:.]+$/i.test(parts.host) ? `[${parts.host}]` : parts.host;
  const scheme = isGeneric ? parts.scheme : vm.nameOf(klass).replace(/.*::/, '');
  return new RUri(checked(vm, { ...parts, host, scheme }), klass);
}

function normalize(self: RUri): RUri {
  const { host, path } = self.uri;
  return self.write({ host: host?.toLowerCase() ?? null, path: path === '' ? '/' : path });
}

export const GENERIC_STATICS: Methods<RClass> = { build: [1, 1, build] };

export const GENERIC_METHODS: readonly Methods<RUri>[] = [
  ...ALL_PARTS.map((name): Methods<RUri> => ({ [name]: [0, 0, (_, self) => self.read(name)] })),
  ...ALL_PARTS.filter((name) => name !== 'registry' && name !== 'userinfo').map(
    (name): Methods<RUri> => ({ [`${name}=`]: [1, 1, (vm, self, [value]) => assign(vm, self, name, value)] }),
  ),
  {
    initialize: [
      9,
      11,
      (vm, self, args) => {
        return self.write(new Uri(Object.fromEntries(ALL_PARTS.map((name, i) => [name, asPart(vm, name, args[i])]))));
      },
    ],
    'userinfo=': [1, 1, setUserinfo],
    user: [0, 0, (vm, self) => credential(vm, self, 0)],
    password: [0, 0, (vm, self) => credential(vm, self, 1)],
    'user=': [1, 1, (vm, self, [user]) => setCredentials(vm, self, user, strOrNil(credentials(self)[1]))],
    'password=': [1, 1, setPassword],
    hostname: [0, 0, (_, { uri }) => strOrNil(uri.host?.replace(/^\[(.*)\]$/, '$1'))],
    'hostname=': [
      1,
      1,
      (vm, self, [name]) =>
        assign(
          vm,
          self,
          'host',
          name instanceof RString && /^[^[].*:|^:/.test(name.text) ? str(`[${name.text}]`) : name,
        ),
    ],
    default_port: [0, 0, (vm, self) => vm.constant(`${vm.className(self)}::DEFAULT_PORT`)],
    'absolute? absolute': [0, 0, (_, { uri }) => uri.scheme !== null],
    'relative?': [0, 0, (_, { uri }) => uri.scheme === null],
    'hierarchical?': [0, 0, (_, { uri }) => uri.path !== null],
    'merge +': [
      1,
      1,
      (vm, self, [other]) => {
        const reference = asUri(vm, other);
        return reference.uri.scheme === null ? new RUri(self.uri.merge(reference.uri), vm.classOf(self)) : reference;
      },
    ],
    normalize: [0, 0, (vm, self) => normalize(new RUri(self.uri, vm.classOf(self)))],
    'normalize!': [0, 0, (_, self) => normalize(self)],
    component: [0, 0, (vm, self) => new RArray(partsOf(vm, vm.classOf(self)).map(symbol))],
    select: [0, MANY, (vm, self, names) => new RArray(names.map((name) => vm.send(self, toS(vm, name))))],
    to_s: [0, 0, (vm, self) => str(textOf(vm, self))],
    inspect: [0, 0, (vm, self) => str(`#<${vm.className(self)} ${textOf(vm, self)}>`)],
    '==': [
      1,
      1,
      (vm, self, [other]) =>
        other instanceof RUri && vm.classOf(self) === vm.classOf(other) && self.uri.equals(other.uri),
    ],
    'eql?': [1, 1, (_, self, [other]) => other instanceof RUri && self.uri.toString() === other.uri.toString()],
    hash: [0, 0, (_, { uri }) => hashCode(str(uri.toString()))],
  },
];

function authority(vm: VM, self: RUri): string {
  const { host, port } = self.uri;
  return (host ?? '') + (port === defaultPort(vm, self) ? '' : `:${port ?? ''}`);
}

export const HTTP_METHODS: Methods<RUri> = {
  request_uri: [
    0,
    0,
    (_, { uri }) =>
      uri.path === null ? null : str(`/${uri.path.replace(/^\//, '')}${uri.query === null ? '' : `?${uri.query}`}`),
  ],
  authority: [0, 0, (vm, self) => str(authority(vm, self))],
  origin: [0, 0, (vm, self) => str(`${self.uri.scheme}://${authority(vm, self)}`)],
};
