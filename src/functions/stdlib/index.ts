// The built-in stdlib 9, which answers when no module named stdlib is on the module path.
import type { PuppetFunction } from '../../calls/context.js';
import type { Builtin } from '../../calls/declare.js';
import { functionOf } from '../../calls/dispatch.js';
import type { ResourceSchema } from '../../resources/schema.js';
import { ADDRESS_FUNCTIONS } from './addresses.js';
import { aliasDefinitions } from './aliases.js';
import { ARRAY_FUNCTIONS } from './arrays.js';
import { COLLECTION_FUNCTIONS } from './collections.js';
import { CONVERSION_FUNCTIONS } from './conversions.js';
import { CLASS_SOURCES, SCHEMAS } from './definitions.js';
import { deprecationFunctions } from './deprecation.js';
import { FACT_FUNCTIONS } from './facts.js';
import { HASHING_FUNCTIONS } from './hashing.js';
import { RESOURCE_FUNCTIONS } from './resources.js';
import { SERIALIZING_FUNCTIONS } from './serializing.js';
import { STRING_FUNCTIONS } from './strings.js';
import { SURROUNDING_FUNCTIONS } from './surroundings.js';
import { validationFunctions } from './validation.js';

let functions: ReadonlyMap<string, PuppetFunction> | undefined;
let aliases: ReadonlyMap<string, string> | undefined;

/** By topic, for the reference. */
export function stdlibTopics(): (readonly [topic: string, functions: readonly Builtin[]])[] {
  return [
    ['Arrays', ARRAY_FUNCTIONS],
    ['Hashes and arrays', COLLECTION_FUNCTIONS],
    ['Strings', STRING_FUNCTIONS],
    ['Conversion', CONVERSION_FUNCTIONS],
    ['Data formats', SERIALIZING_FUNCTIONS],
    ['Digests and seeded values', HASHING_FUNCTIONS],
    ['IP addresses', ADDRESS_FUNCTIONS],
    ['Facts', FACT_FUNCTIONS],
    ['Resources', RESOURCE_FUNCTIONS],
    ['Validation', validationFunctions()],
    ['Modules and the compiling machine', SURROUNDING_FUNCTIONS],
    ['Deprecation', deprecationFunctions()],
  ];
}

function stdlibBuiltins(): Builtin[] {
  return stdlibTopics().flatMap(([, builtins]) => builtins);
}

export function findStdlibFunction(name: string): PuppetFunction | undefined {
  functions ??= new Map(stdlibBuiltins().map((builtin) => [builtin.name, functionOf(builtin)]));
  return functions.get(name);
}

export function stdlibFunctionNames(): string[] {
  return stdlibBuiltins().map(({ name }) => name);
}

export function stdlibAliasNames(): string[] {
  return Object.keys(aliasDefinitions());
}

/** A whole `type Stdlib::Name = ...` statement. The name is in any case, without a leading `::`. */
export function stdlibAliasSource(name: string): string | undefined {
  aliases ??= new Map(
    Object.entries(aliasDefinitions()).map(([alias, type]) => [alias.toLowerCase(), `type ${alias} = ${type}`]),
  );
  return aliases.get(name.toLowerCase());
}

/** A whole `class stdlib::name { ... }` statement, for a name in lower case. */
export function stdlibClassSource(name: string): string | undefined {
  return CLASS_SOURCES.get(name);
}

export function stdlibResourceSchema(name: string): ResourceSchema | undefined {
  return SCHEMAS.get(name);
}
