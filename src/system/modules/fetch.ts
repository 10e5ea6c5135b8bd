// Gets a module's files: from the cache where that settles it, and else from its source.
import { readFile } from 'node:fs/promises';
import { joinPath } from '../../base/paths.js';
import { readArchive, readRelease } from '../../install/archive.js';
import { type Item, itemsBelow, pack, sha256, unpack } from '../../install/contents.js';
import type { Release } from '../../install/dependencies.js';
import {
  type ForgeSource,
  type GitSource,
  type ModuleSource,
  mistake,
  showUrl,
  type TarballSource,
} from '../../install/wanted.js';
import { CacheFiles } from '../cache.js';
import { reasonOf } from '../disk.js';
import { Downloader } from './download.js';
import { checksumComplaint, Forge, forgeAddress } from './forge.js';
import { type Commit, Mirror } from './git.js';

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
    if (source.kind === 'git') return JSON.stringify([showUrl(source.url), source.refs, source.subdir]);
    if (source.kind === 'tarball') return JSON.stringify([source.sha256 ?? sha256(source.url)]);
    return JSON.stringify([showUrl(this.addressOf(source.forge)), source.slug.toLowerCase(), source.version]);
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

  async releasesOf(slug: string): Promise<readonly Release[]> {
    const key = JSON.stringify([showUrl(this.addressOf(undefined)), slug]);
    if (this.options.offline !== undefined)
      return this.recall<Release[]>(key) ?? this.refuse(`The list of ${slug}'s releases`);
    const releases = await this.forgeOf(undefined).releases(slug);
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
    const { version, digest, isFixed } = fetched;
    this.pins.write(sha256(key), Buffer.from(JSON.stringify({ version, digest, isFixed })));
    return fetched;
  }

  private async fromForge(source: ForgeSource): Promise<Fetched> {
    const { slug, version = 'latest' } = source;
    this.needNetwork(`${slug} ${version}`);
    const forge = this.forgeOf(source.forge);
    if (version !== 'latest') return this.keep(await readRelease(await forge.download(slug, version)), version, true);
    const latest = await forge.latestVersion(slug);
    if (!/^\d/.test(latest)) throw mistake(`The Forge gives '${latest}' as the version of ${slug}`);
    return { ...(await this.fetch({ ...source, version: latest })), isFixed: false };
  }

  private async fromTarball({ url, sha256: expected }: TarballSource): Promise<Fetched> {
    this.needNetwork(showUrl(url));
    const check = (bytes: Buffer): string | undefined => expected && checksumComplaint(bytes, 'sha256', expected);
    const bytes = /^https?:/.test(url) ? await this.downloader.get(url, { check }) : await readLocal(url, check);
    return this.keep(await readArchive(bytes), sha256(bytes).slice(0, 12), expected !== undefined);
  }

  private async fromGit({ url, refs, subdir }: GitSource): Promise<Fetched> {
    const mirror = this.mirrors.get(url) ?? new Mirror(`${this.pins.folder}/../git`, url, this.retries);
    this.mirrors.set(url, mirror);
    for (const ref of refs) {
      const commit = await this.commitOf(mirror, ref);
      if (!commit) continue;
      const items = itemsBelow(await mirror.read(commit.id), joinPath('.', subdir ?? '.'));
      if (subdir !== undefined && items.length === 0)
        throw mistake(`${showUrl(url)} has no folder '${subdir}' at ${ref}`);
      const short = commit.id.slice(0, 10);
      const fetched = this.keep(
        items,
        commit.id.startsWith(ref) ? short : `${ref} (${short})`,
        commit.isFixed && ref === refs[0],
      );
      return { ...fetched, isFromCache: this.options.offline !== undefined };
    }
    this.needNetwork(`${showUrl(url)} at ${refs.join(' or ')}`);
    throw mistake(`${showUrl(url)} has no branch, tag or commit ${refs.map((ref) => `'${ref}'`).join(' or ')}`);
  }

  private async commitOf(mirror: Mirror, ref: string): Promise<Commit | undefined> {
    const known = await mirror.find(ref);
    if (known?.isFixed || this.options.offline !== undefined) return known;
    if (ref === 'HEAD') return mirror.defaultBranch();
    await mirror.update();
    return mirror.find(ref);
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
