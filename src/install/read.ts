import { basename, dirname, resolvePath } from '../base/paths.js';
import { FIXTURE_MODULES, readFixturesFile } from './fixtures-file.js';
import { ownNeeds } from './librarian.js';
import { readPuppetfile } from './puppetfile.js';
import type { Surroundings } from './sandbox.js';
import { checkPlaces, mistake, NOTHING_WANTED, type Wanted } from './wanted.js';

/** The file that names a directory's modules. `fixtures` is the one that the spec helper has been told to read. */
export function findList({ directory, machine }: Surroundings, fixtures: string | undefined): string {
  const names = ['Puppetfile', ...(fixtures ? [] : ['.fixtures.yml', '.fixtures.yaml', 'metadata.json'])];
  const found = names.map((name) => `${directory}/${name}`).find((one) => machine.files.kind(one) === 'file');
  const path = found ?? (fixtures ? resolvePath(directory, fixtures) : undefined);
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
