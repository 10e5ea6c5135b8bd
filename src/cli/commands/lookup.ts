import { type Command, Option } from 'commander';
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
import { conceal } from '../conceal.js';
import { showPath } from '../diagnostics.js';
import { cachingMachine } from '../machine.js';
import {
  addNodeOptions,
  addProjectOptions,
  type NodeFlags,
  nodeOptionsOf,
  type ProjectFlags,
  projectOptionsOf,
} from '../options.js';
import { reportOutcome } from '../outcome.js';

interface Flags extends ProjectFlags, NodeFlags {
  explain?: boolean;
  merge?: string;
  compile?: boolean;
  showSecrets?: boolean;
  format: 'yaml' | 'json';
}

const EXAMPLES = `
Examples:
  pupc lookup ntp::servers --node web1.example.com --facts web1.json
  pupc lookup profile::users --os debian-12 --merge deep --explain`;

export function addLookup(program: Command): void {
  const command = program.command('lookup').description("Print Hiera's answer for a key");
  addProjectOptions(addNodeOptions(command))
    .argument('<key>', 'the key, which may be dotted')
    .argument('[dir]', 'a control repository, an environment or a module', '.')
    .option('--explain', 'show every level tried, and the file and line that won')
    .addOption(
      new Option('--merge <strategy>', 'in place of lookup_options').choices(['first', 'unique', 'hash', 'deep']),
    )
    .option('--compile', "compile the node first, for a hierarchy that uses the manifests' variables")
    .option('--show-secrets', 'print Sensitive and decrypted values')
    .addOption(new Option('--format <name>', 'of the value').choices(['yaml', 'json']).default('yaml'))
    .addHelpText('after', EXAMPLES)
    .action(run);
}

function run(key: string, directory: string, flags: Flags): void {
  const project = openProject(projectOptionsOf(directory, flags), cachingMachine());
  const outcome = lookUp(project, project.requestFor(nodeOptionsOf(flags)), key, flags);
  const explanation = reportOutcome(outcome)?.explanation;
  if (!explanation) return;
  const shown = (value: Value): Value => (flags.showSecrets ? unwrapAll(value) : conceal(value, outcome.secrets));
  if (flags.explain) {
    const showValue = (value: Value): string => generateJson(toRichData(shown(value)));
    STDOUT.write(`${printable(renderExplanation(explanation, { showPath, showValue }).trimEnd())}\n`);
  }
  if (explanation.value === undefined) {
    const hint = flags.explain ? undefined : 'Add --explain to see where it looked.';
    throw new PupcError(`Hiera has no value for '${key}'`, { kind: 'data', hint });
  }
  if (flags.explain) return;
  const data = toRichData(shown(explanation.value));
  STDOUT.write(flags.format === 'json' ? `${generateJson(data, { pretty: true })}\n` : generateYaml(data));
}
