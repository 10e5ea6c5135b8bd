// What to try when a name is not found.

import { spellingHint } from '../../base/spelling.js';
import { filesBelow } from '../../environment/environment.js';
import { missingModuleHint } from '../../environment/missing-modules.js';
import { removedFromStdlibHint } from '../../functions/stdlib/removed.js';
import { coreTypeNames } from '../../resources/core-schemas.js';
import { plainName } from '../../syntax/names.js';
import { capitalizeName } from '../../values/reference.js';
import type { Run } from '../run.js';

export function hintForClass(run: Run, written: string): string | undefined {
  const name = plainName(written);
  if (run.definitions.findDefine(name)) return `'${name}' is a define: declare it as ${name} { 'title': }.`;
  const candidates = [...run.codebase.names.manifestNames(name.split('::')[0]), ...run.definitions.loadedNames()];
  return spellingHint(name, candidates) ?? missingModuleHint(run.environment, name, true);
}

export function hintForType(run: Run, written: string): string | undefined {
  const name = plainName(written);
  if (run.definitions.findClass(name)) return `'${name}' is a class: use include ${name}, or Class['${name}'].`;
  const names = [...run.codebase.names.typeNamesNear(name), ...run.definitions.loadedNames(), ...coreTypeNames()];
  const candidates = /^(::)?[A-Z]/.test(written) ? [...names.map(capitalizeName), ...COMMON_DATA_TYPES] : names;
  return (
    (name.includes('::') ? removedFromStdlibHint(written) : undefined) ??
    spellingHint(written, candidates) ??
    missingModuleHint(run.environment, name)
  );
}

export function hintForTemplate({ environment }: Run, name: string): string | undefined {
  const [moduleName] = name.split('/');
  const folder = environment.module(moduleName)?.find('templates');
  if (!folder) return missingModuleHint(environment, moduleName, true);
  return spellingHint(
    name,
    filesBelow(environment.files, folder, '').map((path) => moduleName + path.slice(folder.length)),
  );
}

const COMMON_DATA_TYPES =
  'Array Boolean Enum Float Hash Integer Numeric Optional Pattern Sensitive String Struct Tuple Variant'.split(' ');
