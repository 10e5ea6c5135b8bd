// A compile in which Ruby changed a value that has no identity runs again: see values/identities.ts.
import type { OutsideWorld } from '../base/host.js';
import { entryOf } from '../base/tables.js';
import { Identities } from '../values/identities.js';

/** The answers to each request, in the order in which they came. */
type Answers = Map<string, unknown[]>;

/** Gives the result of the first attempt that stands. No command runs, and no request is sent, a second time. */
export function untilSettled<T>(
  outside: OutsideWorld,
  attempt: (identities: Identities, outside: OutsideWorld) => T,
): T {
  const answers: Answers = new Map();
  for (let identities = new Identities(); ; ) {
    const result = attempt(identities, remembering(outside, answers));
    const next = identities.nextAttempt();
    if (!next) return result;
    identities = next;
  }
}

function remembering(outside: OutsideWorld, answers: Answers): OutsideWorld {
  const asked = new Map<string, number>();
  const answer = <T>(request: object, ask: () => T): T => {
    const key = JSON.stringify(request);
    const turn = asked.get(key) ?? 0;
    asked.set(key, turn + 1);
    const known = entryOf(answers, key, () => []);
    known[turn] ??= ask();
    return known[turn] as T;
  };
  return {
    run: (command) => answer(command, () => outside.run(command)),
    resolve: (question) => answer(question, () => outside.resolve(question)),
    fetch: (request) => answer(request, () => outside.fetch(request)),
  };
}
