// Gives each side of a diff the modules that its own Puppetfile names.
import { asPupcError, PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { listOfNames } from '../../base/wording.js';
import { treeOfItems } from '../../diff/sides/module-tree.js';
import type { Overlays, Tree } from '../../diff/sides/mounted-files.js';
import { readWanted } from '../../install/read.js';
import { readReceipt, releaseIn } from '../../install/receipt.js';
import { NOTHING_WANTED, type Wanted, type WantedModule, withoutCredentials } from '../../install/wanted.js';
import { forEachModule, itemsToInstall } from '../modules.js';
import { withTimeLimit } from '../time-limit.js';
import { callerOf } from './caller.js';
import { chooseModules } from './choice.js';
import { Fetcher } from './fetch.js';

export interface SideWithModules {
  readonly label: string;
  /** With whatever is installed in the working tree. */
  readonly files: Files;
  controlBranch(): string | undefined;
  /** True for a folder that is part of this side's own code, as a committed module is. */
  isOwn(folder: string): boolean;
}

export interface SidesOptions {
  readonly directory: string;
  readonly allowNet?: boolean | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** The caller's own folders of modules. */
  readonly modulepath?: readonly string[] | undefined;
  readonly note: (message: string) => void;
}

const OFFLINE_HINT =
  'Pass --allow-net to fetch it, or name a folder with its modules in --from-modulepath or --to-modulepath.';

/** The excerpt of a line could show a token. */
function withoutExcerpt(error: PupcError, label: string): PupcError {
  const { kind, hint, location: place } = error;
  return new PupcError(`The Puppetfile of ${label}: ${withoutCredentials(error.message)}`, { kind, hint, place });
}

export function namedModules(side: SideWithModules, { directory, env }: SidesOptions): Wanted {
  const { files, controlBranch, label } = side;
  const path = `${directory}/Puppetfile`;
  try {
    if (files.kind(path) !== 'file') return { ...NOTHING_WANTED, path, moduledir: directory };
    return readWanted({ ...callerOf(), directory, env, controlBranch, machine: { files, withTimeLimit } }, path);
  } catch (thrown) {
    throw withoutExcerpt(asPupcError(thrown), label);
  }
}

/**
 * What to lay over each side. A module that the sides name differently must be had for both, or this throws.
 * One that they name alike stays as it is installed, unless it is known to be another.
 */
export async function overlaysOfModules(
  sides: readonly SideWithModules[],
  lists: readonly Wanted[],
  options: SidesOptions,
): Promise<Overlays[]> {
  const fetcher = new Fetcher({ offline: options.allowNet ? undefined : OFFLINE_HINT });
  const identityOf = ({ folder, source }: WantedModule): string => folder + fetcher.keyOf(source);
  let identities: ReadonlySet<string>[] = [];
  const lacking = new Set<string>();

  const treeFor = async ({ files, isOwn }: SideWithModules, module: WantedModule): Promise<Tree | undefined> => {
    const { name, folder, source } = module;
    const isAlike = identities.every((one) => one.has(identityOf(module)));
    const isThere = files.kind(folder) !== undefined;
    const receipt = readReceipt(files, folder);
    const isThatRelease =
      source.kind === 'forge' && !!source.version && releaseIn(files, folder, source.slug) === source.version;
    if (receipt?.source === fetcher.keyOf(source) || isThatRelease) return undefined;
    if (isThere && (!receipt || (source.kind === 'forge' && !source.version)) && (isAlike || isOwn(folder)))
      return undefined;
    if (isAlike && !isThere && options.modulepath?.some((given) => files.kind(`${given}/${name}`))) return undefined;
    try {
      return treeOfItems(folder, itemsToInstall(await fetcher.fetch(source), module));
    } catch (thrown) {
      // Any node that needs it will fail on both sides, and say why.
      if (!isAlike || isThere || options.allowNet) throw thrown;
      lacking.add(name);
      return undefined;
    }
  };

  try {
    const named = await Promise.all(
      lists.map(async (list) => ({ ...list, modules: await chooseModules(list, fetcher) })),
    );
    identities = named.map(({ modules }) => new Set(modules.map(identityOf)));
    const all: Overlays[] = [];
    for (const [index, side] of sides.entries()) {
      const { modules, local } = named[index];
      const overlays = new Map<string, Tree | undefined>();
      const own = new Set([...modules, ...local].map(({ folder }) => folder));
      for (const { folder } of named.flatMap((other) => other.modules))
        if (!own.has(folder) && (!side.isOwn(folder) || readReceipt(side.files, folder)))
          overlays.set(folder, undefined);
      const supply = async (module: WantedModule): Promise<void> => {
        const tree = await treeFor(side, module);
        if (tree) overlays.set(module.folder, tree);
      };
      const { errors } = await forEachModule(modules, supply, {});
      if (errors.length > 0) {
        const error = withoutExcerpt(errors[0], side.label);
        error.notes.push(...errors.slice(1).map(({ message }) => ({ message: withoutCredentials(message) })));
        throw error;
      }
      all.push(overlays);
    }
    if (lacking.size > 0)
      options.note(
        `Neither installed nor in the cache, so left out of both sides: ${listOfNames([...lacking].sort())}`,
      );
    return all;
  } finally {
    await fetcher.close();
  }
}
