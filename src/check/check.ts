// One pass over a project, or over some of its files. No manifest is evaluated, and no node is needed.
import { type CodeIndex, SECTIONS } from '../analysis/index.js';
import { quietly } from '../base/errors.js';
import { isWithin } from '../base/paths.js';
import type { Project } from '../compiler/project.js';
import { filesBelow } from '../environment/environment.js';
import { Checker } from './checker.js';
import { type Finding, Findings, inOrder } from './finding.js';
import { openIndex } from './open.js';
import { unreadFolders } from './unread.js';

export interface CheckOptions {
  /** Files and folders in the project. The default is all of it. */
  readonly paths?: readonly string[] | undefined;
  /** Also checks the modules that the project only depends on. */
  readonly dependencies?: boolean | undefined;
}

export interface CheckResult {
  readonly findings: readonly Finding[];
  /** How many files were checked. */
  readonly files: number;
  /** Folders with Puppet code that no compile would load, and that were not read. */
  readonly unread: readonly string[];
}

export function checkProject(project: Project, options: CheckOptions = {}): CheckResult {
  return new ProjectCheck(project, options).result();
}

/** The files of the project's own modules and of the environment itself. */
export function ownFiles(
  { joins: { corpus } }: CodeIndex,
  isWanted: (folder: string) => boolean = () => true,
): string[] {
  const { layout } = corpus;
  const modules = [undefined, ...layout.ownModules].filter((module) => !module || isWanted(module.directory));
  const files = modules.flatMap((module) =>
    SECTIONS.flatMap((section) => [...layout.filesOf(module, section).values()]),
  );
  return [
    ...new Set(files.flatMap((file) => (file.language !== 'facts' && corpus.withLanguage(file) ? file.path : []))),
  ];
}

export class ProjectCheck {
  readonly index: CodeIndex;
  private readonly checker: Checker;
  /** Undefined for the whole project. */
  private readonly chosen: readonly string[] | undefined;

  constructor(
    private readonly project: Project,
    { paths, dependencies }: CheckOptions,
  ) {
    this.chosen = paths?.includes(project.options.directory ?? '') ? undefined : paths;
    this.index = openIndex(project, dependencies ? ['/'] : this.chosen);
    this.checker = new Checker(this.index, project.machine);
  }

  /** Whether a file is among those that were asked for. */
  readonly covers = (path: string): boolean => this.chosen?.some((one) => isWithin(one, path)) ?? true;

  result(): CheckResult {
    const { index, chosen, covers } = this;
    const own = ownFiles(index, (folder) => covers(folder) || !!chosen?.some((one) => isWithin(folder, one))).filter(
      covers,
    );
    const checked = new Set([...own, ...this.looseFiles(own)]);
    const isCovered = (path: string): boolean => (path.endsWith('/metadata.json') ? checked.has(path) : covers(path));
    const findings = [...this.checker.findingsOf([...checked], isCovered), ...unreadableIn(index, covers)];
    const roots = chosen ?? [this.project.options.directory ?? []].flat();
    return { findings: inOrder(findings), files: checked.size, unread: unreadFolders(index, roots, checked) };
  }

  /** A file that was asked for is checked by its ending, and so is the code in a folder that has none which is loaded. */
  private looseFiles(own: readonly string[]): string[] {
    const { index } = this;
    const { files } = index.environment;
    const named = (this.chosen ?? []).flatMap((path) => {
      if (files.kind(path) === 'file') return path;
      if (own.some((other) => isWithin(path, other))) return [];
      return (quietly(() => filesBelow(files, path, '')) ?? []).filter((one) => /\.(pp|epp|erb)$/.test(one));
    });
    return named.filter((path) => index.summaryAt(path));
  }
}

/** The folders that could not be read or listed. */
export function unreadableIn({ environment, joins }: CodeIndex, covers: (path: string) => boolean): Finding[] {
  const findings = new Findings();
  for (const folder of environment.unreadableFolders) {
    const place = { file: `${environment.directory}/environment.conf` };
    findings.add('unchecked', `${folder} is outside the folders that pupc may read`, place, {
      hint: 'Add --allow-read, or --path-map.',
    });
  }
  for (const [path, error] of joins.corpus.layout.failures)
    if (covers(path)) findings.addError('unchecked', error, { file: path });
  return findings.all;
}
