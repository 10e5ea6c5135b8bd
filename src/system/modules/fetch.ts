// Gets a module's files: from the cache where that settles it, and else from its source.
import { readFile } from 'node:fs/promises';
import { joinPath } from '../../base/paths.js';
import { entryOf } from '../../base/tables.js';
import { readArchive, readRelease } from '../../install/archive.js';
import { type Item, itemsBelow, itemsRaised, pack, sha256, unpack } from '../../install/contents.js';
import { isIn, newestFirst, type Release } from '../../install/dependencies.js';
import {
  type ForgeSource,
  type GitSource,
  isRange,
  type ModuleSource,
  mistake,
  showUrl,
  type TarballSource,
} from '../../install/wanted.js';
import { CacheFiles } from '../cache.js';
import { reasonOf } from '../disk.js';
import { Downloader } from './download.js';
import { checksumComplaint, Forge, forgeAddress } from './forge.js';
import { Mirror } from './mirror.js';

export interface FetchOptions {
  /** What to advise where a module is not in the cache. With it, nothing is fetched. */
  readonly offline?: string | undefined;
  /** The caller's Forge, which wins over any that the code names. */
  readonly forge?: string | undefined;
  readonly retries?: number | undefined;
}

/** Which files a source stood for when it was last fetched. */
export interface Pin {
  /** For people: a version, or a ref and its commit. */
  readonly version: string;
  readonly digest: string;
  /** False where the source may stand for other files tomorrow. */
  readonly isFixed: boolean;
  /** For whoever installs these files. */
  readonly warning?: string | undefined;
}

export interface Fetched extends Pin {
  readonly items: readonly Item[];
  readonly isFromCache: boolean;
}

export class Fetcher {
  private readonly contents = new CacheFiles('modules/v1/contents');
  private readonly pins = new CacheFiles('modules/v1/pins');
  private readonly mirrors = new Map<string, Mirror>();
  private readonly fetched = new Map<string, Promise<Fetched>>();
  private readonly retries: number;
  private readonly downloader: Downloader;

  constructor(private readonly options: FetchOptions = {}) {
    this.retries = options.retries ?? 3;
    this.downloader = new Downloader(this.retries);
  }

  /** The same for two sources that name the same thing. It holds no credentials. */
  keyOf(source: ModuleSource): string {
    if (source.kind === 'tarball') return JSON.stringify([source.sha256 ?? sha256(source.url)]);
    const [parts, rare] =
      source.kind === 'git'
        ? [[showUrl(source.url), source.refs, source.subdir], source.raised]
        : [[showUrl(this.addressOf(source.forge)), source.slug.toLowerCase(), source.version], source.sha256];
    return JSON.stringify(rare === undefined ? parts : [...parts, rare]);
  }

  /** One source gives the same files throughout a run. */
  fetch(source: ModuleSource): Promise<Fetched> {
    const key = this.keyOf(source);
    const fetched = this.fetched.get(key) ?? this.obtain(source, key);
    this.fetched.set(key, fetched);
    return fetched;
  }

  cached(pin: Pin): Fetched | undefined {
    const packed = /^[\da-f]{64}$/.test(pin.digest) ? this.contents.read(pin.digest) : undefined;
    return packed && sha256(packed) === pin.digest ? { ...pin, items: unpack(packed), isFromCache: true } : undefined;
  }

  async releasesOf(slug: string, forge: string | undefined): Promise<readonly Release[]> {
    const key = JSON.stringify([showUrl(this.addressOf(forge)), slug]);
    if (this.options.offline !== undefined)
      return this.recall<Release[]>(key) ?? this.refuse(`The list of ${slug}'s releases`);
    const releases = await this.forgeOf(forge).releases(slug);
    this.pins.write(sha256(key), Buffer.from(JSON.stringify(releases)));
    return releases;
  }

  close(): Promise<void> {
    return this.downloader.close();
  }

  private async obtain(source: ModuleSource, key: string): Promise<Fetched> {
    const pin = this.recall<Pin>(key);
    const known = pin && (pin.isFixed || this.options.offline !== undefined) ? this.cached(pin) : undefined;
    if (known) return known;
    const fetched = await (source.kind === 'forge'
      ? this.fromForge(source)
      : source.kind === 'git'
        ? this.fromGit(source)
        : this.fromTarball(source));
    const { version, digest, isFixed, warning } = fetched;
    this.pins.write(sha256(key), Buffer.from(JSON.stringify({ version, digest, isFixed, warning })));
    return fetched;
  }

  private async fromForge(source: ForgeSource): Promise<Fetched> {
    const { slug, version = 'latest' } = source;
    if (version === 'latest' || isRange(version)) {
      const newest = await this.newestOf(source, version);
      return { ...(await this.fetch({ ...source, version: newest })), isFixed: false };
    }
    this.needNetwork(`${slug} ${version}`);
    const forge = this.forgeOf(source.forge);
    const archive = await forge.download(slug, version, source.sha256);
    return { ...this.keep(await readRelease(archive), version, true), warning: await forge.deprecationOf(slug) };
  }

  private async newestOf({ slug, forge }: ForgeSource, range: string): Promise<string> {
    if (range !== 'latest') {
      const release = newestFirst(await this.releasesOf(slug, forge)).find(isIn(range));
      if (!release) throw mistake(`The Forge has no release of ${slug} that matches '${range}'`);
      return release.version;
    }
    this.needNetwork(`${slug} latest`);
    const latest = await this.forgeOf(forge).latestVersion(slug);
    if (latest === 'latest' || isRange(latest)) throw mistake(`The Forge gives '${latest}' as the version of ${slug}`);
    return latest;
  }

  private async fromTarball({ url, sha256: expected }: TarballSource): Promise<Fetched> {
    this.needNetwork(showUrl(url));
    const check = (bytes: Buffer): string | undefined => expected && checksumComplaint(bytes, 'sha256', expected);
    const bytes = /^https?:/.test(url) ? await this.downloader.get(url, { check }) : await readLocal(url, check);
    return this.keep(await readArchive(bytes), sha256(bytes).slice(0, 12), expected !== undefined);
  }

  private async fromGit({ url, refs, subdir, raised }: GitSource): Promise<Fetched> {
    const isOffline = this.options.offline !== undefined;
    const open = (): Mirror => new Mirror(`${this.pins.folder}/../git`, url, { retries: this.retries, isOffline });
    const revision = await entryOf(this.mirrors, url, open).firstOf(refs);
    if (!revision) {
      this.needNetwork(`${showUrl(url)} at ${refs.join(' or ')}`);
      throw mistake(`${showUrl(url)} has no branch, tag or commit ${refs.map((ref) => `'${ref}'`).join(' or ')}`);
    }
    const { ref, id, isFixed, items } = revision;
    const folder = joinPath('.', subdir ?? raised ?? '.').replace(/\/$/, '');
    const below = itemsBelow(items, folder);
    if (folder !== '.' && below.length === 0) throw mistake(`${showUrl(url)} has no folder '${folder}' at ${ref}`);
    const short = id.slice(0, 10);
    const version = id.startsWith(ref) ? short : `${ref} (${short})`;
    const fetched = this.keep(
      raised === undefined ? below : itemsRaised(items, folder),
      version,
      isFixed && ref === refs[0],
    );
    return { ...fetched, isFromCache: isOffline };
  }

  private keep(items: readonly Item[], version: string, isFixed: boolean): Fetched {
    const packed = pack(items);
    const digest = sha256(packed);
    this.contents.write(digest, packed);
    return { items: unpack(packed), version, digest, isFixed, isFromCache: false };
  }

  private recall<T>(key: string): T | undefined {
    try {
      return JSON.parse(String(this.pins.read(sha256(key)))) ?? undefined;
    } catch {
      return undefined;
    }
  }

  private addressOf(named: string | undefined): string {
    return forgeAddress(this.options.forge || process.env.PUPC_FORGE || named);
  }

  /** The token goes to the caller's Forge alone, or a Puppetfile could ask for it. */
  private forgeOf(named: string | undefined): Forge {
    const address = this.addressOf(named);
    return new Forge(
      address,
      this.downloader,
      address === this.addressOf(undefined) ? process.env.FORGE_API_KEY : undefined,
    );
  }

  private needNetwork(what: string): void {
    if (this.options.offline !== undefined) this.refuse(what);
  }

  private refuse(what: string): never {
    throw mistake(`${what} is not in the cache`, undefined, this.options.offline);
  }
}

async function readLocal(url: string, check: (bytes: Buffer) => string | undefined): Promise<Buffer> {
  const bytes = await readFile(url.startsWith('file:') ? new URL(url) : url).catch((thrown) => {
    throw mistake(`Cannot read ${url}: ${reasonOf(thrown)}`);
  });
  const complaint = check(bytes);
  if (complaint !== undefined) throw mistake(`Cannot use ${url}: ${complaint}`);
  return bytes;
}
