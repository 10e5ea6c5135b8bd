// Lists that leave versions open: a metadata.json, and a Puppetfile for librarian-puppet.
import { basename } from '../base/paths.js';
import type { Span } from '../base/source.js';
import { readMetadata, shortModuleName } from '../environment/module.js';
import { toPlain } from '../values/plain.js';
import { requirementsOf } from './dependencies.js';
import { filesOf, type Surroundings } from './sandbox.js';
import { mistake, type Needs, type Requirement, type Wanted, type WantedModule } from './wanted.js';

export function ownNeeds(surroundings: Surroundings, folder: string, span?: Span): Needs {
  const metadata = readMetadata(filesOf(surroundings), folder);
  if (!metadata) throw mistake(`Metadata file does not exist: ${folder}/metadata.json`, span);
  const name = String(metadata.get('name') ?? 'metadata.json');
  const requirements = requirementsOf(toPlain(metadata.get('dependencies') ?? []), name);
  return { requirements, provided: [shortModuleName(name)], excludesSpec: false };
}

/** Every Forge module becomes a requirement, since librarian-puppet follows dependencies. The lock file settles what it can. */
export function asLibrarian(surroundings: Surroundings, wanted: Wanted, needs: Needs): Wanted {
  const sections = (filesOf(surroundings).readText(`${wanted.path}.lock`) ?? '').replaceAll('\r', '').split('\n\n');
  const locked = sections
    .filter((section) => section.startsWith('FORGE'))
    .flatMap((section) => [...section.matchAll(/^ {4}(\S+) \((\S+)\)$/gm)])
    .map(([, title, version]) => [title.replace('/', '-').toLowerCase(), version] as const);
  const named = wanted.modules.flatMap(({ source }): Requirement[] => {
    if (source.kind !== 'forge') return [];
    const range = source.version === undefined || source.version === 'latest' ? '*' : source.version;
    return [{ slug: source.slug, range, wantedBy: basename(wanted.path) }];
  });
  const modules = wanted.modules
    .filter(({ source }) => source.kind !== 'forge')
    .map((one) => atLockedCommit(one, sections));
  const provided = [...needs.provided, ...[...modules, ...wanted.local].map(({ name }) => name)];
  const requirements = [...named, ...needs.requirements];
  return { ...wanted, modules, needs: { ...needs, requirements, provided, locked: new Map(locked) } };
}

function atLockedCommit(module: WantedModule, sections: readonly string[]): WantedModule {
  const { source } = module;
  if (source.kind !== 'git') return module;
  const lines = [`  remote: ${source.url}\n`, source.refs[0] === 'HEAD' ? '' : `  ref: ${source.refs[0]}\n`];
  const section = sections.find((one) => lines.every((line) => one.includes(line)));
  const commit = /^ {2}sha: ([\da-f]+)$/m.exec(section ?? '')?.[1];
  return commit ? { ...module, source: { ...source, refs: [commit] } } : module;
}
