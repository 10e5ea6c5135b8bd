// Keeps a mistyped --out from destroying what the run reads.
import { PupcError } from '../base/errors.js';
import { dirname, isWithin, shortenPath } from '../base/paths.js';
import type { ProjectOptions } from '../compiler/options.js';
import { rootsOf } from '../compiler/project.js';
import { isDocument } from '../inventory/index.js';
import { absolutePath, DISK, destinationOf } from '../system/disk.js';
import { showPath } from './diagnostics.js';

/** No output of ours has one of these names. */
const CODE_FILE = /\.(pp|epp|erb|rb|e?ya?ml|conf|pem)$|(^|\/)(Puppetfile(\.lock)?|metadata\.json)$/;
const CODE_FOLDER = /(^|\/)(manifests|templates|files|data|hieradata|facts\.d|factsets)\//;
/** How the JSON of a catalog starts. */
const CATALOG = /^\{\s*"tags":/;

/** Throws where writing a file or folder would change an input. `others` are further paths that the run reads. */
export function assertNoInput(out: string, options: ProjectOptions, others: readonly unknown[] = []): void {
  const path = destinationOf(out);
  const isIn = (input: unknown): boolean => typeof input === 'string' && isWithin(destinationOf(input), path);
  const refuse = (what: string): never => {
    throw new PupcError(`Refusing to write ${showPath(out)}: ${what}`, {
      kind: 'input',
      hint: 'Name another place for the output.',
    });
  };
  const { inventory, enc, hieraConfig, replay, record, catalogs } = options;
  if (inventory && isIn(inventory) && isReadInInventory(shortenPath(destinationOf(inventory), path)))
    refuse('it is part of the inventory');
  const isFile = DISK.kind(path) === 'file';
  // In a folder of saved catalogs or classifier output, a new file would count as a node's.
  const isListed = (input: unknown): boolean =>
    typeof input === 'string' &&
    [path, ...(/\.(json|ya?ml)$/.test(path) ? [dirname(path)] : [])].includes(destinationOf(input));
  const classifier = options.encCommand?.split(' ').map(absolutePath) ?? [];
  if ([enc, ...classifier, hieraConfig, replay, record, catalogs, ...others].some(isListed))
    refuse('this run reads it');
  const isCode = (root: string): boolean => {
    const relative = shortenPath(destinationOf(root), path);
    const holdsModules = root === options.directory || !!options.modulepath?.includes(root);
    return (
      CODE_FILE.test(relative) ||
      (holdsModules && CODE_FOLDER.test(relative) && !CATALOG.test(String(DISK.read(path)?.subarray(0, 20))))
    );
  };
  if (isFile && rootsOf(options).filter(isIn).some(isCode)) refuse('it is part of the code');
}

/** An inventory passes over hidden files and documents, and has a place for catalogs. */
function isReadInInventory(relative: string): boolean {
  const isPassed = (name: string): boolean => name.startsWith('.') || name === 'catalogs' || isDocument(name);
  return relative === '.' || !relative.split('/').some(isPassed);
}
