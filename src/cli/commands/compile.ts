import type { Command } from 'commander';
import { catalogToJson } from '../../catalog/json.js';
import { openProject } from '../../system/machine.js';
import { serveBatch } from '../batch.js';
import { reportLogs } from '../diagnostics.js';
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
  batch?: boolean;
}

const EXAMPLES = `
Examples:
  pupc compile --node web1.example.com --facts web1.json
  pupc compile --os debian-12 --class ntp
  pupc compile -e 'notify { "hello": }'`;

export function addCompile(program: Command): void {
  const command = program.command('compile').description("Print a node's catalog as Puppet's JSON");
  addProjectOptions(addNodeOptions(command))
    .argument('[dir]', 'a control repository, an environment or a module (default: .)')
    .option('--batch', 'answer JSON requests from stdin, one a line')
    .addHelpText('after', EXAMPLES)
    .action(async (directory: string | undefined, flags: Flags) => {
      if (flags.batch) await serveBatch(projectOptionsOf(directory, flags));
      else compileOne(directory ?? '.', flags);
    });
}

function compileOne(directory: string, flags: Flags): void {
  const project = openProject(projectOptionsOf(directory, flags));
  const compiled = reportOutcome(project.compile(project.requestFor(nodeOptionsOf(flags))));
  if (!compiled) return;
  const warn = (message: string): void => reportLogs([{ level: 'warning', message }]);
  const json = catalogToJson(compiled.catalog, {
    pretty: true,
    warn: project.settings.strict === 'error' ? undefined : warn,
  });
  process.stdout.write(`${json}\n`);
}
