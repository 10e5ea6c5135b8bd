// What Puppet's own types refuse of the values that are known, and sources that no module has.
import { valueOfType } from '../../analysis/inference/values.js';
import { MODULE_FILE_URL } from '../../analysis/summary/manifest.js';
import { quietly } from '../../base/errors.js';
import { basename, dirname } from '../../base/paths.js';
import { spellingHint } from '../../base/spelling.js';
import { toResourceValue } from '../../calls/legacy.js';
import { findCoreSchema } from '../../resources/core-schemas.js';
import { namevarOf, parseTitle } from '../../resources/identity.js';
import type { ResourceSchema } from '../../resources/schema.js';
import { type Agent, certainRefusals, type Refusal } from '../../resources/validation/index.js';
import type * as Tree from '../../syntax/index.js';
import { extentOf } from '../../syntax/index.js';
import { capitalizeName } from '../../values/reference.js';
import { flatten, type Value } from '../../values/value.js';
import type { FileContext } from '../context.js';
import type { Arguments } from './attributes.js';

/** Which of their attributes count depends on the node's own provider, and on what that can do. */
const HAS_ONE_PROVIDER: ReadonlySet<string> = new Set(['file', 'exec']);

function agentOn(system: string): Agent {
  return {
    isWindows: system === 'windows',
    fact: (path) => (path === 'os.name' || path === 'os.family' ? system : ''),
    attributesOf: () => new Set(),
    moduleProvider: () => undefined,
  };
}

/** A resource is refused only where both of these refuse it. */
const [LINUX, WINDOWS] = ['debian', 'windows'].map(agentOn);

export function checkValues(
  file: FileContext,
  schema: ResourceSchema,
  title: Tree.Expression,
  { given, isOpen }: Arguments,
): void {
  const { supplies, corpus } = file.joins;
  if (schema !== findCoreSchema(schema.name) || schema.name === 'resources') return;
  const [text] = flatten([file.valueOf(title) ?? null]);
  const fromTitle = (typeof text === 'string' && quietly(() => parseTitle(schema, text))) || new Map<string, Value>();
  const parameters = new Map([...fromTitle].filter(([name]) => !isOpen && !given.has(name) && !given.has('name')));
  const unknown = new Set(schema.keyAttributes.filter((name) => !parameters.has(name)));
  for (const { name: written, type } of given.values()) {
    const name = written === 'name' ? namevarOf(schema) : written;
    const value = valueOfType(type);
    if (value === undefined) unknown.add(name);
    else if (value !== null) parameters.set(name, quietly(() => toResourceValue(value)) ?? value);
    if (value !== undefined && value !== null) unknown.delete(name);
  }
  const isUnknown = (name: string): boolean => {
    if (unknown.has(name) || (name === 'provider' && !parameters.has(name) && !HAS_ONE_PROVIDER.has(schema.name)))
      return true;
    return !parameters.has(name) && (isOpen || supplies.mayBeOverridden(schema.name, name));
  };
  const reference = `${capitalizeName(schema.name)}${typeof text === 'string' ? `[${text}]` : ''}`;
  const refusalsOn = (agent: Agent): Refusal[] => certainRefusals({ reference, schema, parameters }, agent, isUnknown);
  const onLinux = refusalsOn(LINUX);
  const onWindows = onLinux.length > 0 ? refusalsOn(WINDOWS) : [];
  const onBoth = onLinux.filter(({ attribute }) => onWindows.some((other) => other.attribute === attribute));
  // Where each refuses something else, the paths show which system is meant.
  const isForWindows = onLinux.some(({ attribute }) => attribute === 'path');
  for (const { attribute, message } of onBoth.length > 0 || onWindows.length === 0
    ? onBoth
    : isForWindows
      ? onWindows
      : onLinux) {
    const isOfPath = message.includes('no path was specified');
    // A module's users often set a path for every exec.
    const severity = isOfPath && corpus.layout.isLibrary ? 'warning' : 'error';
    file.report('invalid-value', message, given.get(attribute ?? '')?.value ?? extentOf(title), { severity });
  }
}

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
  const message = `Could not retrieve information from source(s) ${urls.join(', ')}`;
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
