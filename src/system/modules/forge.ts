// Version 3 of the Forge's API, which its mirrors speak too.
import { createHash } from 'node:crypto';
import { type Release, requirementsOf } from '../../install/dependencies.js';
import { mistake, showUrl } from '../../install/wanted.js';
import { basicAuthorization, type Download, DownloadError, type Downloader } from './download.js';

export const PUBLIC_FORGE = 'https://forgeapi.puppet.com';
const MOST_PAGES = 100;
const UNWANTED_FIELDS = 'exclude_fields=readme,changelog,license,reference';

interface ReleaseJson {
  readonly version?: string;
  readonly file_uri?: string;
  readonly file_sha256?: string | null;
  readonly file_md5?: string | null;
  readonly deleted_at?: string | null;
  readonly metadata?: { readonly dependencies?: unknown };
}

interface ModuleJson {
  readonly current_release?: ReleaseJson | null;
  readonly deprecated_at?: string | null;
  readonly superseded_by?: { readonly slug?: string } | null;
}

interface PageJson {
  readonly results?: readonly ReleaseJson[];
  readonly pagination?: { readonly next?: string | null };
}

/** Puppetfiles name the public Forge by its web site and by its older names, none of which serves the API. */
export function forgeAddress(named: string | undefined): string {
  if (!named || /^(https?:\/\/)?forge(api)?\.puppet(labs)?\.com\/?$/.test(named)) return PUBLIC_FORGE;
  if (!/^https?:\/\//.test(named) || !URL.canParse(named))
    throw mistake(`'${showUrl(named)}' is not the URL of a Forge`);
  return named.replace(/\/+$/, '');
}

export class Forge {
  private readonly authorization: Download['authorization'];

  constructor(
    private readonly address: string,
    private readonly downloader: Downloader,
    token: string | undefined,
  ) {
    const url = new URL(address);
    const value = basicAuthorization(url) ?? (token && (token.includes(' ') ? token : `Bearer ${token}`));
    this.authorization = value ? { origin: url.origin, value } : undefined;
  }

  async latestVersion(slug: string): Promise<string> {
    const module = (await this.module(slug)) ?? this.lacks(`The module ${slug}`);
    const version = module.current_release?.version;
    if (typeof version !== 'string') throw mistake(`The module ${slug} has no published releases`);
    return version;
  }

  /** A warning for a deprecated module. A mirror that serves only releases gives none. */
  async deprecationOf(slug: string): Promise<string | undefined> {
    const module = await this.module(slug).catch(() => undefined);
    if (!module?.deprecated_at) return undefined;
    const successor = module.superseded_by?.slug;
    return `The Forge module ${slug} has been deprecated${successor ? ` in favour of ${successor}` : ''}`;
  }

  /** None for a module that the Forge does not have. */
  async releases(slug: string): Promise<Release[]> {
    if (!/^\w+-\w+$/.test(slug)) throw mistake(`'${slug}' is not the name of a Forge module`);
    const releases: Release[] = [];
    let next: string | null | undefined = `/v3/releases?module=${slug}&limit=100&${UNWANTED_FIELDS}`;
    for (let pages = 0; next && pages < MOST_PAGES; pages++) {
      const page: PageJson = (await this.json(next)) ?? {};
      for (const { version = '', metadata, deleted_at } of page.results ?? []) {
        const requirements = requirementsOf(metadata?.dependencies, `${slug} ${version}`);
        if (!deleted_at) releases.push({ slug, version, requirements });
      }
      next = page.pagination?.next;
    }
    return releases;
  }

  /** The release's archive, which has matched its checksum. */
  async download(slug: string, version: string, sha256: string | undefined): Promise<Buffer> {
    const what = `The module release ${slug}-${version}`;
    const uri = `/v3/releases/${slug}-${encodeURIComponent(version)}?${UNWANTED_FIELDS}`;
    const release = (await this.json<ReleaseJson>(uri)) ?? this.lacks(what);
    const strong = sha256 ?? release.file_sha256;
    const [algorithm, expected] = strong ? ['sha256', strong] : ['md5', release.file_md5];
    if (typeof release.file_uri !== 'string' || typeof expected !== 'string')
      throw mistake(`${what} has no file or no checksum on ${showUrl(this.address)}`);
    return this.downloader.get(this.urlOf(release.file_uri), {
      authorization: this.authorization,
      check: (bytes) => checksumComplaint(bytes, algorithm, expected),
    });
  }

  private module(slug: string): Promise<ModuleJson | undefined> {
    return this.json(`/v3/modules/${slug}?${UNWANTED_FIELDS}`);
  }

  private lacks(what: string): never {
    throw mistake(`${what} does not exist on ${showUrl(this.address)}`);
  }

  /** A mirror below a path may or may not repeat that path in its links. */
  private urlOf(uri: string): string {
    if (/^\w+:/.test(uri)) return uri;
    const { pathname } = new URL(this.address);
    const rest = pathname !== '/' && uri.startsWith(`${pathname}/`) ? uri.slice(pathname.length) : uri;
    return `${this.address}/${rest.replace(/^\//, '')}`;
  }

  private async json<T>(uri: string): Promise<T | undefined> {
    const bytes = await this.downloader.get(this.urlOf(uri), { authorization: this.authorization }).catch((thrown) => {
      if (!(thrown instanceof DownloadError)) throw thrown;
      if (thrown.status === 404) return undefined;
      if (thrown.status === 401 || thrown.status === 403)
        thrown.hint =
          'Put a token in FORGE_API_KEY. It is sent only to the public Forge, or to the one that --forge names.';
      throw thrown;
    });
    try {
      return bytes && Object(JSON.parse(String(bytes)));
    } catch {
      throw mistake(`${showUrl(this.address)} does not answer as a Forge does`);
    }
  }
}

export function checksumComplaint(bytes: Buffer, algorithm: string, expected: string): string | undefined {
  const actual = createHash(algorithm).update(bytes).digest('hex');
  return actual === expected.toLowerCase() ? undefined : `its ${algorithm} checksum is ${actual}, not ${expected}`;
}
