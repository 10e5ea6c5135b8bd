import { type Command, Option } from 'commander';
import { PupcError } from '../../base/errors.js';
import { appendTo } from '../../base/tables.js';
import { counted } from '../../base/wording.js';
import type { CheckResult } from '../../check/check.js';
import { type Finding, RULES } from '../../check/finding.js';
import { countOf, jsonReport, sarifReport } from '../../check/reports.js';
import { projectFolderOf } from '../../check/root.js';
import { absolutePath, DISK } from '../../system/disk.js';
import { openProject } from '../../system/machine.js';
import { STDOUT } from '../../system/streams.js';
import { annotation, colorsFor, formatError, showPath } from '../diagnostics.js';
import { cachingMachine } from '../machine.js';
import { addProjectOptions, type ProjectFlags, projectOptionsOf } from '../options.js';

interface Flags extends ProjectFlags {
  format: 'text' | 'json' | 'sarif';
  dependencies?: boolean;
  ignore?: string[];
  failOnWarnings?: boolean;
}

const EXAMPLES = `
Examples:
  pupc check
  pupc check site/profile/manifests/web.pp data/common.yaml
  pupc check --format sarif > pupc.sarif`;

export function addCheck(program: Command): void {
  const command = program.command('check').description('Find mistakes without compiling a node');
  addProjectOptions(command)
    .argument('[paths...]', 'a control repository, an environment or a module, or files and folders in one', ['.'])
    .addOption(new Option('--format <name>', 'of the findings').choices(['text', 'json', 'sarif']).default('text'))
    .option('--dependencies', 'also check the modules from the Puppetfile, the fixtures and --modulepath')
    .addOption(new Option('--ignore <rule>', 'leave out the findings of a rule').argParser(addRule))
    .option('--fail-on-warnings', 'exit with 1 for a warning too')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

function addRule(rule: string, earlier: string[] = []): string[] {
  if (Object.hasOwn(RULES, rule)) return [...earlier, rule];
  const hint = `The rules are ${Object.keys(RULES).join(', ')}.`;
  throw new PupcError(`There is no rule '${rule}'`, { kind: 'input', hint });
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { checkProject } = await import('../../check/check.js');
  const results = Array.from(byProject(paths), ([folder, chosen]) =>
    checkProject(openProject(projectOptionsOf(folder, flags), cachingMachine()), {
      paths: chosen,
      dependencies: flags.dependencies,
    }),
  );
  const result: CheckResult = {
    findings: results.flatMap(({ findings }) => findings).filter(({ rule }) => !flags.ignore?.includes(rule)),
    files: results.reduce((sum, { files }) => sum + files, 0),
  };
  if (result.files === 0 && result.findings.length === 0 && paths.some((path) => isFolder(absolutePath(path)))) {
    const hint = 'Name a control repository, an environment, a module, or files.';
    throw new PupcError(`There is no Puppet code to check in ${paths.join(', ')}`, { kind: 'input', hint });
  }
  if (flags.format === 'text') printText(result);
  else {
    const report = flags.format === 'json' ? jsonReport : sarifReport;
    STDOUT.write(`${JSON.stringify(report(result, showPath), null, 2)}\n`);
  }
  if (flags.failOnWarnings ? result.findings.length > 0 : countOf(result, 'error') > 0) process.exitCode = 1;
}

function isFolder(path: string): boolean {
  return DISK.kind(path) === 'directory';
}

function byProject(paths: readonly string[]): Map<string, string[]> {
  const projects = new Map<string, string[]>();
  for (const path of paths.map(absolutePath)) {
    if (!DISK.kind(path)) throw new PupcError(`There is no file or folder ${showPath(path)}`, { kind: 'input' });
    const folder = projectFolderOf(DISK, path);
    appendTo(projects, folder, path);
  }
  return projects;
}

function printText(result: CheckResult): void {
  const colors = colorsFor(STDOUT);
  const describe = ({ rule, severity, message, span, place, hint, notes }: Finding): string => {
    const label = (severity === 'error' ? colors.red : colors.yellow)(`${severity}[${rule}]`);
    const text = formatError(new PupcError(message, { span, place, hint, notes }), colors, undefined, label);
    return `${text}${process.env.GITHUB_ACTIONS === 'true' ? annotation(severity, message, place) : ''}\n`;
  };
  const totals = `${counted(countOf(result, 'error'), 'error')} and ${counted(countOf(result, 'warning'), 'warning')}`;
  STDOUT.write(`${result.findings.map(describe).join('')}${totals} in ${counted(result.files, 'file')}\n`);
}
