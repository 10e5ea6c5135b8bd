import { PupcError } from '../../base/errors.js';
import { printable } from '../../base/wording.js';
import { lookUp } from '../../compiler/lookup.js';
import { generateJson, generateYaml } from '../../formats/index.js';
import { renderExplanation } from '../../hiera/index.js';
import { openProject } from '../../system/machine.js';
import { STDOUT } from '../../system/streams.js';
import { toRichData } from '../../types/index.js';
import { unwrapAll } from '../../values/nested.js';
import type { Value } from '../../values/value.js';
import { type KeyUse, stepLines, traceLookup, usesOfKey } from '../../why/index.js';
import { conceal } from '../conceal.js';
import { showPath } from '../diagnostics.js';
import { choosesMany, type FleetFlags } from '../fleet-options.js';
import { cachingMachine } from '../machine.js';
import { type NodeFlags, nodeOptionsOf, type ProjectFlags, projectOptionsOf } from '../options.js';
import { reportOutcome } from '../outcome.js';
import { terminalStyle } from '../why/style.js';
import { lookUpAll } from './fleet.js';

export interface LookupFlags extends ProjectFlags, NodeFlags, FleetFlags {
  all?: boolean;
  explain?: boolean;
  merge?: string;
  compile?: boolean;
  showSecrets?: boolean;
  format: 'yaml' | 'json';
}

const INSTEAD = { declaration: 'A declaration', default: 'A default', classifier: 'The classifier' };

export async function runLookup(key: string, directory: string, flags: LookupFlags): Promise<void> {
  const isMany = choosesMany(flags);
  const project = openProject(projectOptionsOf(directory, flags), cachingMachine());
  if (isMany) return lookUpAll(project, key, flags);
  const request = project.requestFor(nodeOptionsOf(flags));
  const { outcome, trace } =
    flags.compile && flags.explain
      ? traceLookup(project, request, key, flags)
      : { outcome: lookUp(project, request, key, flags), trace: undefined };
  const explanation = reportOutcome(outcome)?.explanation;
  if (!explanation) return;
  const shown = (value: Value): Value => (flags.showSecrets ? unwrapAll(value) : conceal(value, outcome.secrets));
  if (flags.explain) {
    const showValue = (value: Value): string => generateJson(toRichData(shown(value)));
    STDOUT.write(`${printable(renderExplanation(explanation, { showPath, showValue }).trimEnd())}\n`);
    if (trace) STDOUT.write(whatDecides(usesOfKey(trace, key, { showSecrets: flags.showSecrets })));
  }
  if (explanation.value === undefined) {
    const hint = flags.explain ? undefined : 'Add --explain to see where it looked.';
    throw new PupcError(`Hiera has no value for '${key}'`, { kind: 'data', hint });
  }
  if (flags.explain) return;
  const data = toRichData(shown(explanation.value));
  STDOUT.write(flags.format === 'json' ? `${generateJson(data, { pretty: true })}\n` : generateYaml(data));
}

/** Empty where the node gets Hiera's answer. */
function whatDecides(uses: readonly KeyUse[]): string {
  if (uses.length === 0) return '\nThis node never asks for the key.\n';
  const style = terminalStyle();
  const blocks = uses.flatMap(({ decider, answer }) => {
    if (decider === 'data') return [];
    const heading = style.bold(printable(`${INSTEAD[decider]} decides instead: this node gets ${answer.value}`));
    return ['', heading, ...stepLines(answer, style)];
  });
  return blocks.map((line) => `${line}\n`).join('');
}
