import { buffer } from 'node:stream/consumers';
import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { type Files, MemoryFiles } from '../../base/files.js';
import { isWithin } from '../../base/paths.js';
import { appendTo } from '../../base/tables.js';
import { counted } from '../../base/wording.js';
import { Baseline } from '../../check/baseline.js';
import { type CheckResult, ProjectCheck } from '../../check/check.js';
import type { Finding } from '../../check/finding.js';
import { fixAll } from '../../check/fixes.js';
import { countOf } from '../../check/reports.js';
import { projectFolderOf } from '../../check/root.js';
import { absolutePath, DISK } from '../../system/disk.js';
import { openProject } from '../../system/machine.js';
import { writeOutput } from '../../system/output.js';
import { STDERR } from '../../system/streams.js';
import { showPath } from '../diagnostics.js';
import { cachingMachine } from '../machine.js';
import { type ProjectFlags, projectOptionsOf } from '../options.js';
import type { WatchFlags, Workspace } from '../workspace.js';
import { type Format, printResult } from './print.js';

export interface CheckFlags extends ProjectFlags, WatchFlags {
  format: Format;
  dependencies?: boolean;
  ignore?: string[];
  failOnWarnings?: boolean;
  fix?: boolean;
  baseline?: string;
  updateBaseline?: boolean;
  stdinFilename?: string;
}

const refusal = (message: string, hint?: string): PupcError => new PupcError(message, { kind: 'input', hint });

export async function runCheck(workspace: Workspace, given: readonly string[], flags: CheckFlags): Promise<void> {
  const stdin =
    given.includes('-') || flags.stdinFilename ? absolutePath(flags.stdinFilename ?? 'stdin.pp') : undefined;
  if (stdin && flags.fix) throw refusal('--fix rewrites files, so it cannot be used with stdin');
  const disk = workspace.disk?.files ?? DISK;
  const baseline = openBaseline(flags, disk);
  const named = given.filter((path) => path !== '-').map(absolutePath);
  const paths = stdin ? [...named, stdin] : named.length > 0 ? named : [absolutePath('.')];
  const files = stdin ? new MemoryFiles({ [stdin]: await buffer(process.stdin) }, disk) : disk;
  const results = Array.from(byProject(paths, files), ([folder, chosen]) => {
    const options = projectOptionsOf(folder, flags);
    const project = stdin ? openProject(options, { ...cachingMachine(), files }) : workspace.open(options);
    return resultOf(new ProjectCheck(project, { paths: chosen, dependencies: flags.dependencies }), flags);
  });
  const all = results.flatMap(({ findings }) => findings);
  const count = results.reduce((sum, result) => sum + result.files, 0);
  const unread = results.flatMap((result) => result.unread);
  if (count === 0 && all.length === 0 && (stdin || paths.some((path) => DISK.kind(path) === 'directory'))) {
    const where = paths.map((path) => showPath(path) || '.').join(', ');
    const others = unread.length > 0 ? ` No compile would load ${unread.map(showPath).join(', ')}.` : '';
    throw refusal(
      `There is no Puppet code to check in ${where}`,
      `Name a control repository, an environment, a module, or files.${others}`,
    );
  }
  // What could not be checked is no finding to live with.
  const [lasting, unchecked] = [
    all.filter(({ rule }) => rule !== 'unchecked'),
    all.filter(({ rule }) => rule === 'unchecked'),
  ];
  if (baseline && flags.baseline && flags.updateBaseline) {
    writeOutput(
      absolutePath(flags.baseline),
      baseline.updated(lasting, (file) => paths.some((path) => isWithin(path, file))),
    );
    STDERR.write(`Wrote ${counted(lasting.length, 'finding')} to ${flags.baseline}\n`);
  }
  const findings = !baseline ? all : flags.updateBaseline ? unchecked : baseline.newAmong(all);
  const result = { findings, files: count, unread };
  printResult(result, flags.format, all.length - findings.length);
  if (flags.failOnWarnings ? findings.length > 0 : countOf(result, 'error') > 0) process.exitCode = 1;
}

function openBaseline({ baseline, updateBaseline }: CheckFlags, disk: Files): Baseline | undefined {
  if (baseline === undefined) {
    if (updateBaseline) throw refusal('--update-baseline needs --baseline FILE');
    return undefined;
  }
  const path = absolutePath(baseline);
  const bytes = disk.read(path);
  if (!bytes && !updateBaseline) throw refusal(`There is no baseline ${baseline}`, 'Write it with --update-baseline.');
  return new Baseline(path, bytes?.length ? textFromBytes(bytes) : undefined);
}

function resultOf(check: ProjectCheck, { fix, ignore }: CheckFlags): CheckResult {
  const isWanted = ({ rule }: Finding): boolean => !ignore?.includes(rule);
  if (fix) {
    const fixed = fixAll(check.index, () => check.result().findings.filter(isWanted));
    for (const { path, text } of fixed) writeOutput(path, text);
    const count = fixed.reduce((sum, file) => sum + file.count, 0);
    STDERR.write(`Fixed ${counted(count, 'finding')} in ${counted(fixed.length, 'file')}\n`);
  }
  const result = check.result();
  return { ...result, findings: result.findings.filter(isWanted) };
}

function byProject(paths: readonly string[], files: Files): Map<string, string[]> {
  const projects = new Map<string, string[]>();
  for (const path of paths) {
    if (!files.kind(path)) throw refusal(`There is no file or folder ${showPath(path)}`);
    appendTo(projects, projectFolderOf(files, path), path);
  }
  return projects;
}
