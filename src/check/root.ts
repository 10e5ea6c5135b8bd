import type { Files } from '../base/files.js';
import { dirname } from '../base/paths.js';

const OF_ENVIRONMENT = ['environment.conf', 'manifests/site.pp', 'Puppetfile'];
const OF_MODULE = ['metadata.json', 'manifests/init.pp'];
const OF_BARE_ENVIRONMENT = ['modules', 'pupc.yaml'];

/** The environment that a file or folder belongs to, or else its module. The search ends at the top of a clone. */
export function projectFolderOf(files: Files, path: string): string {
  const start = files.kind(path) === 'directory' ? path : dirname(path);
  const holds = (folder: string, names: string[]): boolean => names.some((name) => files.kind(`${folder}/${name}`));
  if (start === path && holds(start, [...OF_ENVIRONMENT, ...OF_BARE_ENVIRONMENT])) return start;
  const folders = [start];
  for (let at = start; dirname(at) !== at && !holds(at, ['.git']); at = dirname(at)) folders.push(dirname(at));
  const module = folders.find((folder) => holds(folder, OF_MODULE));
  const environment = folders.find((folder) => holds(folder, OF_ENVIRONMENT));
  if (environment) return environment;
  const above = module && dirname(dirname(module));
  return above && folders.includes(above) && dirname(module) === `${above}/modules` ? above : (module ?? start);
}
