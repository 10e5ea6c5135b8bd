// What to try when a name is not found.
import type { Joins } from '../../analysis/index.js';
import { spellingHint } from '../../base/spelling.js';
import { missingModuleHint } from '../../environment/missing-modules.js';
import { builtinNames } from '../../functions/index.js';
import { findStdlibFunction, stdlibFunctionNames } from '../../functions/stdlib/index.js';
import { coreTypeNames } from '../../resources/core-schemas.js';
import { capitalizeName } from '../../values/reference.js';

const COMMON_DATA_TYPES =
  'Array Boolean Enum Float Hash Integer Numeric Optional Pattern Sensitive String Struct Tuple Variant'.split(' ');

function namesNear({ definitions }: Joins, name: string): string[] {
  return [undefined, definitions.moduleFor(name)].flatMap((module) => [...definitions.namesIn(module).keys()]);
}

export function hintForClass(joins: Joins, name: string): string | undefined {
  if (joins.definitions.find('defineDefinition', name))
    return `'${name}' is a define: declare it as ${name} { 'title': }.`;
  return spellingHint(name, namesNear(joins, name)) ?? missingModuleHint(joins.corpus.layout.environment, name, true);
}

export function hintForType(joins: Joins, written: string): string | undefined {
  const name = written.toLowerCase();
  if (joins.definitions.find('classDefinition', name))
    return `'${name}' is a class: use include ${name}, or Class['${name}'].`;
  const names = [...joins.loader.names.typeNamesNear(name), ...namesNear(joins, name), ...coreTypeNames()];
  const candidates = written === name ? names : [...names.map(capitalizeName), ...COMMON_DATA_TYPES];
  return spellingHint(written, candidates) ?? missingModuleHint(joins.corpus.layout.environment, name);
}

export function hintForFunction({ corpus, loader }: Joins, name: string): string | undefined {
  const { environment, hasBuiltinStdlib } = corpus.layout;
  if (!environment.module('stdlib') && findStdlibFunction(name))
    return "It is in stdlib, which is not among this project's modules.";
  const candidates = [
    ...builtinNames(),
    ...loader.names.functionNamesNear(name),
    ...(hasBuiltinStdlib ? stdlibFunctionNames() : []),
  ];
  return spellingHint(name, candidates) ?? missingModuleHint(environment, name);
}

export function hintForTemplate({ corpus, definitions }: Joins, name: string): string | undefined {
  const module = definitions.moduleFor(name.split('/')[0]);
  return (
    module &&
    spellingHint(
      name,
      Array.from(corpus.layout.filesOf(module, 'templates').values(), (file) => file.name),
    )
  );
}
