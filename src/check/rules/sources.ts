// Sources that no module has.

import { valueOfType } from '../../analysis/inference/values.js';
import { MODULE_FILE_URL } from '../../analysis/summary/manifest.js';
import { quietly } from '../../base/errors.js';
import { basename, dirname } from '../../base/paths.js';
import { spellingHint } from '../../base/spelling.js';
import { missingSources } from '../../emit/sources.js';
import { extentOf } from '../../syntax/index.js';
import { flatten } from '../../values/value.js';
import type { FileContext } from '../context.js';
import type { Arguments } from './attributes.js';

/** A file takes the first of its sources that exists. Any other type most likely hands its `source` to a file. */
export function checkSources(file: FileContext, type: string, { given }: Arguments): void {
  const argument = given.get('source');
  const urls = flatten([(argument && valueOfType(argument.type)) ?? null]);
  const ensure = given.get('ensure');
  const state = ensure ? valueOfType(ensure.type) : 'present';
  if (!argument || urls.length === 0 || state === 'absent') return;
  const { environment } = file.index;
  const names = urls.map((url) =>
    typeof url === 'string' && MODULE_FILE_URL.test(url) ? url.replace(MODULE_FILE_URL, '') : undefined,
  );
  const exists = (name: string | undefined): boolean =>
    name === undefined ||
    [name, `${name}/.`, quietly(() => decodePath(name))].some(
      (one) => one && quietly(() => environment.findFile(one) ?? null) !== null,
    );
  const [first = ''] = names;
  if (names.some(exists)) return;
  const module = file.joins.definitions.moduleFor(first.split('/')[0]);
  const message = missingSources(urls.map(String));
  const span = extentOf(argument.value);
  if (!module)
    return void file.absent({
      rule: 'unknown-file',
      message,
      name: `${first.split('/')[0]}::`,
      namesModule: true,
      span,
      hint: () => undefined,
    });
  // An empty folder on the way is a submodule of git that is not checked out.
  const steps = first.split('/').map((_, i, all) => environment.findFile(`${all.slice(0, i + 1).join('/')}/.`));
  if (steps.some((path) => path && environment.files.list(path)?.length === 0)) return;
  const folder = environment.findFile(`${dirname(first)}/.`);
  const hint = spellingHint(basename(first), (folder && environment.files.list(folder)) || []);
  file.report('unknown-file', message, span, {
    hint,
    severity: type === 'file' && state !== undefined ? 'error' : 'warning',
  });
}

function decodePath(name: string): string {
  return name.replace(/%([\da-f]{2})/gi, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 16)));
}
