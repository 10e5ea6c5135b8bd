// Changes to the files that an agent runs itself.
import { entryOf } from '../../base/tables.js';
import type { AgentFile } from './agent-code.js';
import type { CatalogPair, Difference } from './differences.js';
import { madeUp } from './served.js';

export const AGENT_CODE = 'Agent_code';

/** What only one side needs comes or goes with a resource, which is a change of its own. */
export function codeChangesIn({ old, new: current }: CatalogPair): Difference[] {
  const changed = new Map<string, readonly [was: AgentFile | undefined, is: AgentFile | undefined]>();
  for (const [need, news] of current.fetched?.code ?? []) {
    const olds = old.fetched?.code.get(need);
    for (const name of olds ? new Set([...news.keys(), ...olds.keys()]) : []) {
      const [was, is] = [olds?.get(name), news.get(name)];
      if (was?.digest !== is?.digest) entryOf(changed, name, () => [was, is] as const);
    }
  }
  return Array.from(changed, ([name, [was, is]]): Difference => {
    const resource = { ...madeUp(AGENT_CODE, name, new Map()), file: (is ?? was)?.path };
    const side = { resource, parameters: resource.parameters, isSecret: () => false };
    return {
      action: was && is ? 'changed' : is ? 'added' : 'removed',
      exported: false,
      resource,
      old: was && side,
      new: is && side,
      attributes: [{ path: ['content'], old: was?.digest, new: is?.digest, isSensitive: false, note: 'agent-code' }],
    };
  });
}
