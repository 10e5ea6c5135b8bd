// What stands in for functions and Hiera backends, from the three options that say so.

import { PupcError } from '../base/errors.js';
import type { Stub } from '../evaluator/run.js';
import { KEY_NOT_FOUND, LookupContext } from '../hiera/index.js';
import { withoutRoot } from '../syntax/names.js';
import { Hash, keyOf, type Value } from '../values/value.js';
import { namedValues, type ProjectOptions } from './options.js';

function entriesOf(given: Value, what: string, needed: string, optional: readonly string[]): Hash[] {
  const refuse = (why: string): PupcError => new PupcError(`The stub of ${what} ${why}`, { kind: 'input' });
  if (!Array.isArray(given) || !given.every((entry) => entry instanceof Hash)) throw refuse('must be a list of hashes');
  for (const entry of given) {
    const unknown = [...entry.keys()].find((key) => key !== needed && !optional.includes(String(key)));
    if (unknown !== undefined) throw refuse(`takes ${[...optional, needed].join(', ')}, and not '${unknown}'`);
    if (!entry.has(needed)) throw refuse(`has an entry without '${needed}'`);
  }
  return given;
}

/** The first entry whose arguments fit gives the result. */
function callStub(name: string, given: Value): Stub {
  const cases = entriesOf(given, name, 'returns', ['with', 'starts_with']).map((entry) => {
    const wanted = entry.get('with') ?? entry.get('starts_with') ?? [];
    if (!Array.isArray(wanted) || (entry.has('with') && entry.has('starts_with')))
      throw new PupcError(`The stub of ${name} needs one list of arguments, in 'with' or 'starts_with'`, {
        kind: 'input',
      });
    return { keys: wanted.map((value) => keyOf(value)), isWhole: entry.has('with'), result: entry.get('returns') };
  });
  return (args) =>
    cases.find(
      ({ keys, isWhole }) =>
        (isWhole ? args.length === keys.length : args.length >= keys.length) &&
        keys.every((key, at) => key === keyOf(args[at])),
    )?.result;
}

/** Answers as a `data_hash`, `lookup_key` or `data_dig` function, whichever it is called as. */
function backendStub(name: string, given: Value): Stub {
  const what = `the backend ${name}`;
  const places = given instanceof Hash ? [Hash.of({ data: given })] : entriesOf(given, what, 'data', ['at']);
  if (!places.every((place) => place.get('data') instanceof Hash))
    throw new PupcError(`The 'data' in the stub of ${what} must be a hash`, { kind: 'input' });
  return (args) => {
    const options = args.at(-2);
    if (!(args.at(-1) instanceof LookupContext && options instanceof Hash)) return undefined;
    const location = String(options.get('uri') ?? options.get('path'));
    const place = places.find((one) => !one.has('at') || `/${location}`.endsWith(`/${one.get('at')}`));
    let found: Value | undefined = place?.get('data') ?? new Hash();
    for (const step of args.length > 2 ? [args[0]].flat() : [])
      found =
        found instanceof Hash
          ? found.get(step)
          : Array.isArray(found) && typeof step === 'number'
            ? found[step]
            : undefined;
    if (found === undefined) throw KEY_NOT_FOUND;
    return found;
  };
}

export function stubsOf(options: ProjectOptions): Map<string, Stub> {
  const stubs = new Map<string, Stub>();
  const add = (written: string, stub: Stub): void => {
    const name = withoutRoot(written);
    const fallback = stubs.get(name);
    stubs.set(name, (args) => {
      const result = stub(args);
      return result === undefined ? fallback?.(args) : result;
    });
  };
  for (const [name, result] of namedValues(options.stubs)) add(name, () => result);
  for (const [name, given] of namedValues(options.stubBackends)) add(name, backendStub(name, given));
  for (const [name, given] of namedValues(options.stubCalls)) add(name, callStub(name, given));
  return stubs;
}
