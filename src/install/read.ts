import { basename } from '../base/paths.js';
import { readMetadata } from '../environment/module.js';
import { toPlain } from '../values/plain.js';
import { requirementsOf } from './dependencies.js';
import { FIXTURE_MODULES, readFixturesFile } from './fixtures-file.js';
import { readPuppetfile } from './puppetfile.js';
import { filesOf, type Surroundings } from './sandbox.js';
import { checkPlaces, mistake, NOTHING_WANTED, type Wanted } from './wanted.js';

const LISTS = ['Puppetfile', '.fixtures.yml', '.fixtures.yaml', 'metadata.json'];

/** The file that names a directory's modules. */
export function findList({ directory, machine }: Surroundings): string {
  const path = LISTS.map((name) => `${directory}/${name}`).find((one) => machine.files.kind(one) === 'file');
  if (path === undefined) throw mistake(`${directory} has no Puppetfile, .fixtures.yml or metadata.json`);
  return path;
}

export function readWanted(surroundings: Surroundings, path: string): Wanted {
  if (surroundings.machine.files.kind(path) !== 'file') throw mistake(`There is no file ${path}`);
  const read = /\.ya?ml$/.test(path)
    ? readFixturesFile
    : basename(path) === 'metadata.json'
      ? readOwnNeeds
      : readPuppetfile;
  const wanted = read(surroundings, path);
  checkPlaces(surroundings.directory, wanted);
  return wanted;
}

function readOwnNeeds(surroundings: Surroundings, path: string): Wanted {
  const metadata = readMetadata(filesOf(surroundings), path.slice(0, path.lastIndexOf('/')));
  const dependencies = toPlain(metadata?.get('dependencies') ?? []);
  const requirements = requirementsOf(dependencies, String(metadata?.get('name') ?? 'metadata.json'));
  return { ...NOTHING_WANTED, path, moduledir: `${surroundings.directory}/${FIXTURE_MODULES}`, requirements };
}
