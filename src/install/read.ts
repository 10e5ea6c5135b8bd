import { basename, dirname } from '../base/paths.js';
import { FIXTURE_MODULES, readFixturesFile } from './fixtures-file.js';
import { ownNeeds } from './librarian.js';
import { readPuppetfile } from './puppetfile.js';
import type { Surroundings } from './sandbox.js';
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
  const moduledir = `${surroundings.directory}/${FIXTURE_MODULES}`;
  return { ...NOTHING_WANTED, path, moduledir, needs: ownNeeds(surroundings, dirname(path)) };
}
