// HTTP downloads, through the proxies that the usual variables name, with retries.
import { setTimeout as pause } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { PupcError } from '../../base/errors.js';
import { entryOf } from '../../base/tables.js';
import { VERSION } from '../../base/version.js';
import { showUrl } from '../../install/wanted.js';
import { bypassesProxy } from './no-proxy.js';

const MOST_BYTES = 512 * 1024 * 1024;
const MOST_REDIRECTS = 8;
const SILENCE_MS = 30_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;

export interface Download {
  /** Sent to this origin, and to no other that a redirect leads to. */
  readonly authorization?: { readonly origin: string; readonly value: string } | undefined;
  /** Says what is wrong with the bytes, in which case they are fetched again. */
  readonly check?: (bytes: Buffer) => string | undefined;
}

export class DownloadError extends PupcError {
  constructor(
    message: string,
    readonly isPassing: boolean,
    readonly status?: number,
    readonly retryAfterMs = 0,
  ) {
    super(message, { kind: 'input' });
  }
}

export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`;
}

function openDispatcher(
  { Agent, ProxyAgent }: Pick<typeof import('undici'), 'Agent' | 'ProxyAgent'>,
  proxy: string,
): Dispatcher {
  const options = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS, maxResponseSize: MOST_BYTES };
  if (proxy === '') return new Agent(options);
  try {
    return new ProxyAgent({ ...options, proxyTunnel: false, uri: proxy.includes('://') ? proxy : `http://${proxy}` });
  } catch {
    throw new DownloadError('HTTP_PROXY or HTTPS_PROXY is not a URL such as http://proxy.example.com:3128', false);
  }
}

/** Empty for a direct connection. */
function proxyFor(url: URL): string {
  const variable = (name: string): string => process.env[name] ?? process.env[name.toUpperCase()] ?? '';
  if (bypassesProxy(url, variable('no_proxy'))) return '';
  return (url.protocol === 'https:' && variable('https_proxy')) || variable('http_proxy');
}

export class Downloader {
  private readonly dispatchers = new Map<string, Dispatcher>();

  constructor(private readonly retries: number) {}

  async get(url: string, download: Download = {}): Promise<Buffer> {
    for (let attempt = 0; ; attempt++) {
      try {
        const bytes = await this.follow(url, download);
        const complaint = download.check?.(bytes);
        if (complaint !== undefined) throw new DownloadError(complaint, true);
        return bytes;
      } catch (thrown) {
        const { message, code } = thrown as NodeJS.ErrnoException;
        const isPassing = !/CERT|SELF_SIGNED|UNABLE_TO|INVALID|EXCEEDED/.test(code ?? '');
        const failure =
          thrown instanceof DownloadError ? thrown : new DownloadError(message || String(code), isPassing);
        if (!failure.isPassing || attempt >= this.retries) {
          const tries = attempt > 0 ? ` (tried ${attempt + 1} times)` : '';
          const error = new DownloadError(
            `Cannot download ${showUrl(url)}: ${failure.message}${tries}`,
            false,
            failure.status,
          );
          if (/CERT|SELF_SIGNED|UNABLE_TO/.test(code ?? ''))
            error.hint = 'Name your own authority in NODE_EXTRA_CA_CERTS.';
          throw error;
        }
        await pause(Math.min(LONGEST_PAUSE_MS, Math.max(failure.retryAfterMs, FIRST_PAUSE_MS * 2 ** attempt)));
      }
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  private async follow(first: string, download: Download): Promise<Buffer> {
    const undici = await import('undici');
    let url = new URL(first);
    const own = basicAuthorization(url);
    const authorization = own ? { origin: url.origin, value: own } : download.authorization;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      if (!/^https?:$/.test(url.protocol)) throw new DownloadError(`${url.protocol} is neither HTTP nor HTTPS`, false);
      const proxy = proxyFor(url);
      const dispatcher = entryOf(this.dispatchers, proxy, () => openDispatcher(undici, proxy));
      const { statusCode, headers, body } = await dispatcher.request({
        method: 'GET',
        origin: url.origin,
        path: url.pathname + url.search,
        headers: {
          'user-agent': `pupc/${VERSION}`,
          ...(authorization?.origin === url.origin && { authorization: authorization.value }),
        },
      });
      if (statusCode === 200) return Buffer.from(await body.arrayBuffer());
      await body.dump();
      if (statusCode >= 400 || typeof headers.location !== 'string') {
        const isPassing = statusCode >= 500 || statusCode === 429 || statusCode === 408;
        const retryAfterMs = 1000 * (Number(headers['retry-after']) || 0);
        throw new DownloadError(`the server answered ${statusCode}`, isPassing, statusCode, retryAfterMs);
      }
      const next = new URL(headers.location, url);
      if (url.protocol === 'https:' && next.protocol !== 'https:')
        throw new DownloadError('it redirects from HTTPS to a plain connection', false);
      url = next;
    }
    throw new DownloadError('it redirects too often', false);
  }
}
