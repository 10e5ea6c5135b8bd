// Reads a real PuppetDB over HTTP.
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest, type RequestOptions } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext, type SecureContext } from 'node:tls';
import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import { generateJson, parseJson } from '../../formats/index.js';
import { hideSecrets } from '../../text/secrets.js';
import { Hash, type Value } from '../../values/value.js';

export interface Connection {
  readonly url: string;
  /** PEM. */
  readonly ca?: Uint8Array | undefined;
  readonly cert?: Uint8Array | undefined;
  readonly key?: Uint8Array | undefined;
  readonly token?: string | undefined;
  readonly retries: number;
  /** How long the server may stay silent. */
  readonly timeoutSeconds: number;
  readonly onRetry?: ((reason: string) => void) | undefined;
}

interface Reply {
  readonly status: number;
  readonly retryAfter: string | undefined;
  readonly body: string;
}

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;
const LARGEST_PAGE = 400 * 1024 * 1024;
const MOST_FRUITLESS_PAGES = 10;
const PASSING_STATUSES: ReadonlySet<number> = new Set([408, 429, 500, 502, 503, 504]);
const PASSING_FAULTS = /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|EAI_AGAIN|E(HOST|NET)UNREACH)$/;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const CREDENTIALS_HINT = 'Give a client certificate with --cert and --key, or a token with --token-file.';

/** A failure that may pass. */
class Setback extends Error {
  constructor(
    message: string,
    readonly pauseMs?: number,
  ) {
    super(message);
  }
}

export class PuppetDbClient {
  private readonly base: URL;
  private readonly secureContext: SecureContext | undefined;

  constructor(private readonly connection: Connection) {
    const { url, ca, cert, key, token } = connection;
    const base = URL.canParse(url) ? new URL(url) : undefined;
    if (!base || !/^https?:$/.test(base.protocol))
      throw input('The address of PuppetDB is no HTTP URL', 'It looks like https://puppetdb.example.com:8081.');
    const isSecure = base.protocol === 'https:';
    if (!isSecure && (ca || cert)) throw input('Certificates need an https:// address');
    if (!isSecure && (token || base.password) && !LOOPBACK.test(base.hostname))
      throw input(`The credentials would cross the network to ${base.host} in the clear`, 'Use an https:// address.');
    if (!cert !== !key) throw input('A client certificate needs both --cert and --key');
    if (token !== undefined && !/^[!-~]+$/.test(token)) throw input('The token must be one word of ASCII');
    base.pathname = `${base.pathname.replace(/(\/pdb(\/query(\/v4)?)?)?\/*$/, '')}/pdb/query/v4/`;
    this.base = base;
    this.secureContext = ca || cert ? secureContextOf(connection) : undefined;
  }

  /** The address without its credentials. */
  get name(): string {
    return this.base.origin;
  }

  /** Every row of an endpoint that has one row a node, each node once. */
  async *rowsByNode(endpoint: string, pageSize: number, query: Value | undefined): AsyncGenerator<[string, Hash]> {
    const seen = new Set<string>();
    let fruitless = 0;
    // Each page starts with the last row of the one before. Where it does not, nodes have gone and the rest moved up.
    for (let offset = 0; ; ) {
      const limit = offset === 0 && seen.size === 0 ? pageSize : pageSize + 1;
      const rows = await this.page(endpoint, limit, offset, query);
      const isJoined = offset === 0 || (rows.length > 0 && seen.has(rows[0][0]));
      const known = seen.size;
      for (const row of isJoined ? rows : []) if (seen.size < seen.add(row[0]).size) yield row;
      if (isJoined && rows.length !== limit) return;
      fruitless = seen.size > known || !isJoined ? 0 : fruitless + 1;
      if (fruitless >= MOST_FRUITLESS_PAGES) throw input(`${this.name} keeps giving the same page of ${endpoint}`);
      offset = isJoined ? offset + Math.max(1, limit - 1) : Math.max(0, offset - pageSize);
    }
  }

  private async page(endpoint: string, limit: number, offset: number, query?: Value): Promise<[string, Hash][]> {
    const url = new URL(endpoint, this.base);
    if (query !== undefined) url.searchParams.set('query', generateJson(query));
    url.searchParams.set('order_by', '[{"field":"certname"}]');
    url.searchParams.set('limit', String(limit));
    url.searchParams.set('offset', String(offset));
    const { retries, onRetry } = this.connection;
    for (let failures = 0; ; failures++) {
      try {
        return this.rowsOf(await this.get(url));
      } catch (thrown) {
        if (!(thrown instanceof Setback)) throw thrown;
        const reason = `${this.name} ${thrown.message}`;
        if (failures >= retries) throw input(failures > 0 ? `${reason} (tried ${failures + 1} times)` : reason);
        onRetry?.(reason);
        await sleep(Math.min(thrown.pauseMs ?? FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS));
      }
    }
  }

  private rowsOf({ status, retryAfter, body }: Reply): [string, Hash][] {
    if (status !== 200) {
      const said = hideSecrets(body, [this.connection.token ?? '']).replace(/\s+/g, ' ');
      const reason = `answered ${status}${said.trim() && `: ${said.trim().slice(0, 300)}`}`;
      if (PASSING_STATUSES.has(status))
        throw new Setback(reason, /^\d+$/.test(retryAfter ?? '') ? Number(retryAfter) * 1000 : undefined);
      const redirect =
        status >= 300 && status < 400 ? 'Redirects are not followed: give the final address.' : undefined;
      throw input(`${this.name} ${reason}`, status === 401 || status === 403 ? CREDENTIALS_HINT : redirect);
    }
    const notPuppetDb = (): PupcError => input(`${this.name} does not answer as PuppetDB does`);
    if (!/^\s*\[/.test(body)) throw notPuppetDb();
    return listIn(body).map((row) => {
      const certname = row instanceof Hash ? row.get('certname') : undefined;
      if (typeof certname !== 'string') throw notPuppetDb();
      return [certname, row as Hash];
    });
  }

  private async get(url: URL): Promise<Reply> {
    const { token, timeoutSeconds } = this.connection;
    const options: RequestOptions & { secureContext?: SecureContext } = {
      headers: { accept: 'application/json', ...(token && { 'x-authentication': token }) },
      timeout: timeoutSeconds * 1000,
      secureContext: this.secureContext,
      agent: false,
    };
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options);
    let silence: Setback | undefined;
    request.on('timeout', () => {
      silence = new Setback(`said nothing for ${timeoutSeconds} s`);
      request.destroy(silence);
    });
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request.on('response', resolve).on('error', reject).end();
      });
      const body = await bodyOf(response);
      return { status: response.statusCode ?? 0, retryAfter: response.headers['retry-after'], body };
    } catch (thrown) {
      throw silence ?? this.failure(thrown as NodeJS.ErrnoException);
    }
  }

  private failure(error: NodeJS.ErrnoException): Error {
    if (error instanceof PupcError) return error;
    const code = error.code ?? '';
    if (PASSING_FAULTS.test(code)) return new Setback(`could not be reached, or hung up (${code})`);
    const hint = /ALERT/.test(code + error.message.toUpperCase())
      ? CREDENTIALS_HINT
      : /VERIFY|SELF_SIGNED|ISSUER/.test(code)
        ? "Give Puppet's CA certificate with --cacert."
        : undefined;
    return input(`Cannot connect to ${this.name}: ${tlsReason(error)}`, hint);
  }
}

function input(message: string, hint?: string): PupcError {
  return new PupcError(message, { kind: 'input', hint });
}

/** OpenSSL puts its reason among codes and the names of its source files. */
function tlsReason({ message }: Error): string {
  return /error:[\dA-F]{8}:[^:]*:[^:]*:([^:\n]+)/.exec(message)?.[1] ?? message;
}

function secureContextOf({ ca, cert, key }: Connection): SecureContext {
  const pem = (bytes: Uint8Array | undefined): Buffer | undefined => bytes && Buffer.from(bytes);
  try {
    return createSecureContext({ ca: pem(ca), cert: pem(cert), key: pem(key) });
  } catch (thrown) {
    throw input(
      `Cannot use the certificate and key: ${tlsReason(thrown as Error)}`,
      'They must be PEM files, and belong together.',
    );
  }
}

async function bodyOf(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LARGEST_PAGE) throw input('A page of the answer is too large', 'Lower --page-size.');
    chunks.push(chunk);
  }
  return textFromBytes(Buffer.concat(chunks));
}

/** PuppetDB streams its answer, so a failure in mid-query comes with status 200 and half a list. */
function listIn(body: string): Value[] {
  try {
    return parseJson(new Source('', body), { kind: 'input', maxNesting: 0, allowNan: true }) as Value[];
  } catch (thrown) {
    throw thrown instanceof PupcError ? new Setback('gave an answer that is cut short') : thrown;
  }
}
