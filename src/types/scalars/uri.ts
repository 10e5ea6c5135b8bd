import { parseIPv6 } from '../../text/ip-addresses.js';
// URIs as Ruby's URI library reads and prints them. The WHATWG URL class normalises too much.

import { type ErrorCode, PupcError } from '../../base/errors.js';
import { dumpString, inspectString } from '../../text/inspect.js';
import { percentEncode } from '../../text/percent.js';
import { type Hash, Rich, type Value } from '../../values/value.js';

export interface UriParts {
  readonly scheme: string | null;
  readonly userinfo: string | null;
  readonly host: string | null;
  readonly port: number | null;
  readonly path: string | null;
  readonly query: string | null;
  readonly fragment: string | null;
  readonly opaque: string | null;
}

const MEMBERS = ['scheme', 'userinfo', 'host', 'port', 'path', 'query', 'fragment', 'opaque'] as const;

/** The schemes that Ruby has a class for, with the class and the default port. */
const SCHEMES: ReadonlyMap<string | null, readonly [string, number | null]> = new Map([
  ['http', ['HTTP', 80]],
  ['https', ['HTTPS', 443]],
  ['ftp', ['FTP', 21]],
  ['ldap', ['LDAP', 389]],
  ['ldaps', ['LDAPS', 636]],
  ['ws', ['WS', 80]],
  ['file', ['File', null]],
  ['mailto', ['MailTo', null]],
]);

const REFERENCE = /^(?:([A-Za-z][-+.0-9A-Za-z]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;
const AUTHORITY = /^(?:([^@]*)@)?(\[(?:[0-9A-Fa-f:.]+|v[0-9A-Fa-f]+\.[-\w.~!$&'()*+,;=:]+)\]|[^:@[\]]*)(?::(\d*))?$/;
const ALLOWED = /^(?:%[0-9A-Fa-f]{2}|[-\w.~!$&'()*+,;=:@/?])*$/;

/** Takes what stands between the brackets of a host. */
function isIpLiteral(text: string): boolean {
  return text.startsWith('v') || parseIPv6(text) !== undefined;
}

export class Uri extends Rich implements UriParts {
  readonly scheme: string | null;
  readonly userinfo: string | null;
  readonly host: string | null;
  readonly port: number | null;
  readonly path: string | null;
  readonly query: string | null;
  readonly fragment: string | null;
  readonly opaque: string | null;

  constructor(parts: Partial<UriParts>) {
    super();
    this.scheme = parts.scheme?.toLowerCase() ?? null;
    this.userinfo = parts.userinfo ?? null;
    this.host = parts.host || (this.scheme === 'file' ? '' : null);
    this.port = parts.port ?? this.defaultPort;
    this.opaque = parts.opaque ?? null;
    this.path = parts.path ?? (this.opaque === null ? '' : null);
    this.query = typeof parts.query === 'string' ? escapeQuery(parts.query) : null;
    this.fragment = parts.fragment ?? null;
  }

  static parse(text: string): Uri {
    if (/[^\0-\x7f]/.test(text)) throw invalidUri(`URI must be ascii only ${dumpString(text)}`);
    const [, scheme, authority, path = '', query, fragment] = REFERENCE.exec(text) ?? [];
    const server = authority === undefined ? [] : AUTHORITY.exec(authority);
    const [, userinfo, host, port] = server ?? [];
    const checked = [userinfo, host?.startsWith('[') && isIpLiteral(host.slice(1, -1)) ? '' : host, path, fragment];
    if (!server || !checked.every((part) => ALLOWED.test(part ?? '')) || (!scheme && /^[^/]*:/.test(path))) {
      throw invalidUri(`bad URI(is not URI?): ${inspectString(text)}`);
    }
    if (scheme && authority === undefined && /^[^/]/.test(path)) {
      return new Uri({ scheme, opaque: query === undefined ? path : `${path}?${query}`, fragment });
    }
    // The path of an FTP address is relative to the login folder.
    const ownPath = scheme?.toLowerCase() === 'ftp' ? path.slice(1).replace(/^%2F/, '/') : path;
    return new Uri({ scheme, userinfo, host, port: port ? Number(port) : null, path: ownPath, query, fragment });
  }

  static fromHash(hash: Hash): Uri {
    const parts: Partial<UriParts> = Object.fromEntries(MEMBERS.map((name) => [name, hash.get(name)]));
    const { scheme, host, path, opaque } = parts;
    const check = (valid: boolean, expected: string, value: unknown): void => {
      if (!valid) throw invalidUri(`bad component(expected ${expected} component): ${value}`, 'bad-uri-component');
    };
    if (scheme) check(/^[A-Za-z][-+.0-9A-Za-z]*$/.test(scheme), 'scheme', scheme);
    if (host) check(/^\[[0-9A-Fa-f:.]+\]$/.test(host) || (ALLOWED.test(host) && !/[:@/?]/.test(host)), 'host', host);
    if (path) {
      const mustBeAbsolute = Boolean(scheme) && scheme !== 'ftp';
      const valid = ALLOWED.test(path) && !path.includes('?') && (!mustBeAbsolute || path.startsWith('/'));
      check(valid, mustBeAbsolute ? 'absolute path' : 'relative path', path);
    }
    if (opaque && (host || path || parts.port || parts.userinfo)) {
      throw invalidUri('can not set opaque with host, port, userinfo or path');
    }
    return new Uri(parts);
  }

  get typeName(): string {
    return 'URI';
  }

  get rubyClass(): string {
    return `URI::${SCHEMES.get(this.scheme)?.[0] ?? 'Generic'}`;
  }

  private get defaultPort(): number | null {
    return SCHEMES.get(this.scheme)?.[1] ?? null;
  }

  member(name: string): Value | undefined {
    const known = MEMBERS.find((member) => member === name);
    return known && this[known];
  }

  /** Resolves a reference against this URI. */
  merge(other: Uri | string): Uri {
    const reference = typeof other === 'string' ? Uri.parse(other) : other;
    if (reference.scheme !== null) return reference;
    if (this.scheme === null) throw new PupcError('both URI are relative', { rubyClass: 'URI::BadURIError' });
    const { userinfo, host, port, path, query, fragment } = reference;
    if (userinfo !== null || host !== null || port !== null) {
      return new Uri({ ...this, userinfo, host, port: port ?? this.port, path, query, fragment });
    }
    if (!path && query === null) return new Uri({ ...this, fragment: fragment ?? this.fragment });
    const merged = this.path === null ? null : mergePaths(this.path, path ?? '');
    return new Uri({ ...this, path: merged, query, fragment });
  }

  override key(): string {
    return new Uri({ ...this, host: this.host?.toLowerCase(), path: this.path === '' ? '/' : this.path }).toString();
  }

  toString(impliedPort = this.defaultPort): string {
    const after = (mark: string, part: string | number | null): string => (part === null ? '' : mark + part);
    const scheme = this.scheme === null ? '' : `${this.scheme}:`;
    if (this.opaque !== null) return scheme + this.opaque + after('#', this.fragment);
    const slashes = this.host !== null || this.scheme === 'postgres' ? '//' : '';
    const user = this.userinfo === null ? '' : `${this.userinfo}@`;
    const port = this.port === impliedPort ? '' : after(':', this.port);
    const path = this.scheme === 'ftp' ? `/${this.path?.replace(/^\//, '%2F')}` : this.path;
    const tail = after('?', this.query) + after('#', this.fragment);
    return `${scheme}${slashes}${user}${this.host ?? ''}${port}${path}${tail}`;
  }

  override inspect(): string {
    return `#<${this.rubyClass} ${this}>`;
  }
}

function mergePaths(base: string, relative: string): string {
  if (relative === '') return base || '/';
  const joined = relative.startsWith('/') ? relative : `${base.slice(0, base.lastIndexOf('/') + 1) || '/'}${relative}`;
  const segments = joined.split('/');
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === '..') kept.length = Math.max(1, kept.length - 1);
    else if (segment !== '.') kept.push(segment);
  }
  if (/^\.\.?$/.test(segments[segments.length - 1])) kept.push('');
  return kept.join('/');
}

function escapeQuery(query: string): string {
  const text = query.replace(/[\t\r\n]/g, '');
  const broken = /%[^0-9A-Fa-f]{2}/.exec(text);
  if (broken) throw invalidUri(`invalid percent escape: ${broken[0]}`);
  return percentEncode(text, /[^!$-&(-;=?-_a-~]/gu);
}

function invalidUri(message: string, errorCode: ErrorCode = 'evaluation'): PupcError {
  return new PupcError(message, { errorCode, rubyClass: 'URI::InvalidURIError' });
}
