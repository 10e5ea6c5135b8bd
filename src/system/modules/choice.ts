// Settles what a list of modules leaves open, which takes the Forge's word or a module's own files.
import { shortModuleName } from '../../environment/module.js';
import { metadataIn } from '../../install/contents.js';
import { requirementsOf, resolveDependencies } from '../../install/dependencies.js';
import { forgeSource, type Wanted, type WantedModule } from '../../install/wanted.js';
import type { Fetcher } from './fetch.js';

/** Every module to install, each with one source. */
export async function chooseModules({ modules, needs, moduledir }: Wanted, fetcher: Fetcher): Promise<WantedModule[]> {
  // A module that cannot be fetched is reported, with its line, when it is installed.
  const metadataOf = ({ source }: WantedModule): Promise<Record<string, unknown> | undefined> =>
    fetcher.fetch(source).then(
      ({ items }) => metadataIn(items),
      () => undefined,
    );
  const settle = async (module: WantedModule): Promise<WantedModule> => {
    const { rival } = module;
    const metadata = rival && (await metadataOf(module));
    return metadata && metadata.version !== rival.version ? { ...module, source: rival } : module;
  };
  const named = await Promise.all(modules.map(settle));
  if (!needs) return named;
  const theirs = await Promise.all(
    named.map(async (one) => requirementsOf((await metadataOf(one))?.dependencies, one.name)),
  );
  const { forge, excludesSpec } = needs;
  const requirements = [...needs.requirements, ...theirs.flat()];
  const releases = await resolveDependencies({ ...needs, requirements }, (slug) => fetcher.releasesOf(slug, forge));
  const chosen = releases.map(({ slug, version }) => {
    const name = shortModuleName(slug);
    return { name, folder: `${moduledir}/${name}`, source: forgeSource(slug, version, forge), excludesSpec };
  });
  return [...named, ...chosen];
}
