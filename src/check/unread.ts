import type { CodeIndex } from '../analysis/index.js';
import { quietly } from '../base/errors.js';
import { dirname, isWithin } from '../base/paths.js';

/** What a module keeps here is for people and tests. */
const NO_PART_OF_A_MODULE = /^(examples?|spec|tests?|files|templates|lib|docs?|pkg|vendor|acceptance)$/;
const NOT_THE_PROJECT = /^(\..*|node_modules)$/;

/** The outermost folders below the roots that hold manifests which were not checked. Dependencies are left out. */
export function unreadFolders(
  { environment, joins }: CodeIndex,
  roots: readonly string[],
  checked: ReadonlySet<string>,
): string[] {
  const { files } = environment;
  const { layout } = joins.corpus;
  const withChecked = new Set<string>();
  for (const path of checked) {
    for (let folder = dirname(path); !withChecked.has(folder); folder = dirname(folder)) withChecked.add(folder);
  }
  const seen = new Set<string | undefined>();
  const search = (folder: string): string[] => {
    const module = layout.moduleOf(folder);
    const isModule = module?.directory === folder;
    if (isModule && !layout.ownModules.has(module)) return [];
    if (seen.size === seen.add(files.realPath(folder)).size) return [];
    const names = (quietly(() => files.list(folder)) ?? []).filter(
      (name) => !NOT_THE_PROJECT.test(name) && !(isModule && NO_PART_OF_A_MODULE.test(name)),
    );
    const paths = names
      .map((name) => `${folder}/${name}`)
      .filter((path) => !checked.has(path) && files.isReadable(path));
    const found = paths.flatMap((path) =>
      files.kind(path) === 'directory' ? search(path) : path.endsWith('.pp') ? path : [],
    );
    const holdsModules = environment.modulepath.some((entry) => isWithin(folder, entry));
    return found.length > 0 && !withChecked.has(folder) && !holdsModules ? [folder] : found;
  };
  return roots.flatMap((root) => (files.kind(root) === 'directory' ? search(root) : []));
}
