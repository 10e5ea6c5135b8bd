// `pupc install`: works out what each module's folder needs, fetches it, and only then changes anything.

import { posix } from 'node:path';
import { asPupcError, type PupcError } from '../base/errors.js';
import { dirname } from '../base/paths.js';
import { listOfNames } from '../base/wording.js';
import { type Item, isInSpec, RECEIPT } from '../install/contents.js';
import { listed, type Receipt, readReceipt, receiptText, releaseIn } from '../install/receipt.js';
import { mistake, type Wanted, type WantedLink, type WantedModule } from '../install/wanted.js';
import { DISK, reasonOf } from './disk.js';
import { chooseModules } from './modules/choice.js';
import { type Fetched, Fetcher, type FetchOptions } from './modules/fetch.js';
import { changesIn, checkRealPlace, isPresent, type Replacement, recover, replaceFolders } from './modules/folders.js';
import type { Progress } from './pool.js';

const DEFAULT_DOWNLOADS = 8;
const CHANGES_SHOWN = 3;

export interface InstallOptions extends FetchOptions {
  /** Replaces folders that have local changes. */
  readonly force?: boolean | undefined;
  readonly jobs?: number | undefined;
  readonly onProgress?: (progress: Progress) => void;
}

export interface Step {
  readonly name: string;
  readonly action: 'installed' | 'replaced' | 'removed' | 'linked' | 'kept';
  readonly version: string;
  readonly previous?: string | undefined;
  readonly wasDownloaded?: boolean;
  readonly warning?: string | undefined;
  readonly replacement?: Replacement;
}

/** With any error, nothing was changed. */
export interface Installation {
  readonly steps: readonly Step[];
  readonly errors: readonly PupcError[];
}

/** Does the work for each module, some at a time. A failure names its module, and stops no other. */
export async function forEachModule<T>(
  modules: readonly WantedModule[],
  work: (module: WantedModule) => Promise<T>,
  { jobs = DEFAULT_DOWNLOADS, onProgress }: InstallOptions,
): Promise<{ results: T[]; errors: PupcError[] }> {
  const results: T[] = [];
  const errors: PupcError[] = [];
  const queue = modules.entries();
  let done = 0;
  const drain = async (): Promise<void> => {
    for (const [index, module] of queue) {
      try {
        results[index] = await work(module);
      } catch (thrown) {
        const cause = asFailure(thrown);
        errors[index] =
          cause.kind === 'internal' ? cause : mistake(`${module.name}: ${cause.message}`, module.span, cause.hint);
      }
      onProgress?.({ round: undefined, done: ++done, total: modules.length });
    }
  };
  await Promise.all(Array.from({ length: Math.min(jobs, modules.length) }, drain));
  return { results: results.filter(() => true), errors: errors.filter(() => true) };
}

function asFailure(thrown: unknown): PupcError {
  const { syscall, path } = thrown as NodeJS.ErrnoException;
  return syscall ? mistake(`Cannot use ${path}: ${reasonOf(thrown)}`) : asPupcError(thrown);
}

export function itemsToInstall({ items }: Fetched, { excludesSpec }: WantedModule): readonly Item[] {
  return excludesSpec ? items.filter(({ path }) => !isInSpec(path)) : items;
}

function inTheWay(message: string): PupcError {
  return mistake(message, undefined, 'Move it aside, or pass --force to replace it.');
}

function ownReceipt(folder: string): Receipt | undefined {
  return DISK.linkTarget(folder) === undefined ? readReceipt(DISK, folder) : undefined;
}

class Installer {
  readonly fetcher: Fetcher;

  constructor(private readonly options: InstallOptions) {
    this.fetcher = new Fetcher(options);
  }

  async stepFor(module: WantedModule): Promise<Step> {
    const { name, folder, source, excludesSpec } = module;
    const receipt = ownReceipt(folder);
    const key = this.fetcher.keyOf(source);
    // With no version named, r10k keeps whichever release is there.
    const held =
      source.kind === 'forge' && source.version === undefined ? releaseIn(DISK, folder, source.slug) : undefined;
    if (held !== undefined && !this.options.force) return this.kept(module, held, receipt);
    const sameShape = receipt?.excludesSpec === excludesSpec ? receipt : undefined;
    if (sameShape?.source === key && sameShape.isFixed && !this.needsRepair(folder, sameShape))
      return this.kept(module, sameShape.version, receipt);

    const fetched = await this.fetcher.fetch(source.kind === 'forge' && held ? { ...source, version: held } : source);
    const { version, digest, isFixed, warning } = fetched;
    const wasDownloaded = !fetched.isFromCache;
    const isSame = sameShape?.digest === digest && !this.needsRepair(folder, sameShape);
    if (isSame && sameShape.source === key) return this.kept(module, version, receipt);
    const items = itemsToInstall(fetched, module);
    const files = items.map(listed);
    if (!this.options.force && isPresent(folder)) {
      const isFolder = DISK.kind(folder) === 'directory';
      if (!receipt && isFolder && changesIn(folder, files, { ignoresExtras: true }).length === 0)
        return { name, action: 'kept', version, wasDownloaded };
      const changes = receipt && changesIn(folder, receipt.files);
      if (changes?.length) throw inTheWay(`${folder} has local changes: ${listOfNames(changes, CHANGES_SHOWN)}`);
      if (!receipt && (DISK.list(folder)?.length !== 0 || DISK.linkTarget(folder) !== undefined))
        throw inTheWay(`${folder} differs from ${version}, and pupc did not install it`);
    }
    const bytes = Buffer.from(receiptText({ source: key, version, digest, isFixed, excludesSpec, files }));
    const replacement = { folder, items: [...items, { path: RECEIPT, kind: 'file', bytes } as const] };
    const action = isPresent(folder) ? 'replaced' : 'installed';
    return { name, action, version, previous: receipt?.version, wasDownloaded, warning, replacement };
  }

  linkStep({ name, folder, target }: WantedLink): Step {
    const link = posix.relative(dirname(folder), target) || '.';
    const isLink = DISK.linkTarget(folder) !== undefined;
    if (isLink && (!this.options.force || DISK.linkTarget(folder) === link))
      return { name, action: 'kept', version: link };
    const receipt = ownReceipt(folder);
    if (!this.options.force && isPresent(folder) && (!receipt || changesIn(folder, receipt.files).length > 0))
      throw inTheWay(`${name}: ${folder} is to be a link, and holds files of its own`);
    return { name, action: 'linked', version: link, replacement: { folder, link } };
  }

  /** Modules that pupc installed and that are no longer named. */
  removals(parent: string, named: ReadonlySet<string>): Step[] {
    return (DISK.list(parent) ?? []).flatMap((name): Step[] => {
      const folder = `${parent}/${name}`;
      const receipt = named.has(folder) ? undefined : ownReceipt(folder);
      if (!receipt) return [];
      const { version } = receipt;
      const changes = this.options.force ? [] : changesIn(folder, receipt.files);
      if (changes.length === 0) return [{ name, action: 'removed', version, replacement: { folder } }];
      return [
        {
          name,
          action: 'kept',
          version,
          warning: `${name} is no longer named, but stays for its local changes: ${listOfNames(changes, CHANGES_SHOWN)}`,
        },
      ];
    });
  }

  private needsRepair(folder: string, receipt: Receipt): boolean {
    return !!this.options.force && changesIn(folder, receipt.files).length > 0;
  }

  private kept({ name, folder }: WantedModule, version: string, receipt: Receipt | undefined): Step {
    const changes = receipt ? changesIn(folder, receipt.files, { isQuick: true }) : [];
    const warning =
      changes.length > 0 ? `${name} has local changes, which stay: ${listOfNames(changes, CHANGES_SHOWN)}` : undefined;
    return { name, action: 'kept', version, warning };
  }
}

export async function install(directory: string, wanted: Wanted, options: InstallOptions): Promise<Installation> {
  const installer = new Installer(options);
  try {
    const modules = await chooseModules(wanted, installer.fetcher);
    const placed = [...modules, ...wanted.links];
    for (const one of [...placed, { name: 'modules', folder: `${wanted.moduledir}/any` }])
      checkRealPlace(directory, one);
    const parents = new Set([wanted.moduledir, ...placed.map(({ folder }) => dirname(folder))]);
    for (const parent of parents) recover(parent);
    const { results, errors } = await forEachModule(modules, (module) => installer.stepFor(module), options);
    if (errors.length > 0) return { steps: [], errors };
    const named = new Set([...placed, ...wanted.local].map(({ folder }) => folder));
    const steps = [
      ...results,
      ...wanted.links.map((link) => installer.linkStep(link)),
      ...[...parents].flatMap((parent) => installer.removals(parent, named)),
    ];
    await replaceFolders(steps.flatMap(({ replacement }) => replacement ?? []));
    return { steps, errors };
  } catch (thrown) {
    return { steps: [], errors: [asFailure(thrown)] };
  } finally {
    await installer.fetcher.close();
  }
}
