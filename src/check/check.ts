// One pass over a project. No manifest is evaluated, and no node is needed.

import { dirname, extname, isWithin } from '../base/paths.js';
import { Source } from '../base/source.js';
import { DEFAULT_NODE } from '../compiler/nodes.js';
import type { Project } from '../compiler/project.js';
import { filesBelow } from '../environment/environment.js';
import type { Module } from '../environment/module.js';
import type { Run } from '../evaluator/run.js';
import { parseManifest } from '../syntax/index.js';
import { Hash } from '../values/value.js';
import { Absences } from './absences.js';
import { CODE_FOLDERS, checkEppFile, checkManifest, checkNamedFile, codeFiles } from './code.js';
import type { Pass } from './context.js';
import { DataCheck, dataFilesOf, type LayerPlace, readConfig } from './data.js';
import { type Finding, Findings, inOrder, quietly } from './finding.js';
import { checkErbFile, checkRubyFile } from './ruby.js';
import { type CheckOptions, Selection } from './selection.js';

export interface CheckResult {
  readonly findings: readonly Finding[];
  /** How many files were checked. */
  readonly files: number;
}

export function checkProject(project: Project, options: CheckOptions = {}): CheckResult {
  return new ProjectCheck(project, options).result();
}

class ProjectCheck implements Pass {
  readonly findings = new Findings();
  readonly templates: Pass['templates'] = new Map();
  readonly absences: Absences;
  private readonly selection: Selection;

  constructor(
    private readonly project: Project,
    options: CheckOptions,
  ) {
    const { directory, modulepath = [] } = project.options;
    this.absences = new Absences(project.environment, this.findings);
    this.selection = new Selection(project.environment, options, directory, [...modulepath]);
  }

  result(): CheckResult {
    const { selection, findings } = this;
    this.checkEnvironment();
    for (const module of selection.modules) this.inRun(module.directory, (run) => this.checkCode(run, module));
    // Manifests say what language a template is in, so they come first.
    for (const module of selection.modules) this.inRun(module.directory, (run) => this.checkTemplates(run, module));
    this.inRun(this.project.options.directory, (run) => this.checkData(run));
    if (selection.paths) this.inRun(this.project.options.directory, (run) => this.checkLooseFiles(run));
    this.absences.reportModules(selection);
    return { findings: inOrder(findings.all), files: selection.checked.size };
  }

  /** Each piece of work gets the loaders of a compile, and its time limit. */
  private inRun(folder: string | undefined, work: (run: Run) => void): void {
    const error = this.tryRun(work);
    if (error) this.findings.addError('unchecked', error, { file: folder });
  }

  private tryRun(work: (run: Run) => void): ReturnType<Project['compile']>['error'] {
    const { project } = this;
    const request = { node: { name: DEFAULT_NODE, facts: new Hash() } };
    const code = this.absences.siteIsBroken ? new Source('', '') : undefined;
    return project.run({ ...request, code }, (run) => {
      work(run);
      return {};
    }).error;
  }

  private checkEnvironment(): void {
    const { environment } = this.project;
    const siteError = this.tryRun(() => {});
    this.absences.siteIsBroken = siteError !== undefined;
    for (const folder of environment.unreadableFolders) {
      const hint = 'Add --allow-read, or --path-map.';
      const place = { file: `${environment.directory}/environment.conf` };
      this.findings.add('unchecked', `${folder} is outside the folders that pupc may read`, place, { hint });
    }
    this.inRun(environment.manifest, (run) => {
      for (const path of this.selection.take(environment.siteManifestFiles())) checkManifest(this, run, path);
      if (environment.directory !== undefined) this.checkCode(run, undefined);
    });
    if (siteError) this.findings.addError('invalid-definition', siteError, { file: environment.manifest });
  }

  private checkCode(run: Run, module: Module | undefined): void {
    const { selection, findings } = this;
    const directory = module?.directory ?? (run.environment.directory as string);
    run.host.files.assertReadable(directory);
    for (const file of selection.take([module?.find('metadata.json') ?? []].flat())) {
      findings.attempt('syntax', { file }, () => module?.metadata);
    }
    for (const folder of CODE_FOLDERS.filter((name) => module || name !== 'manifests')) {
      for (const path of selection.take(codeFiles(run, directory, folder)))
        checkNamedFile(this, run, path, folder, module);
    }
    const lib = `${directory}/lib`;
    for (const path of selection.take(filesBelow(run.host.files, lib, '.rb'))) {
      checkRubyFile(findings, run, path, path.slice(lib.length + 1));
    }
  }

  private checkTemplates(run: Run, module: Module): void {
    const languageOf = (path: string): string => this.templates.get(path) ?? extname(path).slice(1);
    const paths = filesBelow(run.host.files, `${module.directory}/templates`, '');
    for (const path of this.selection.take(paths.filter((one) => ['epp', 'erb'].includes(languageOf(one))))) {
      if (languageOf(path) === 'epp') checkEppFile(this, run, path, module);
      else checkErbFile(this.findings, run, path);
    }
  }

  private checkData(run: Run): void {
    const { selection, findings } = this;
    const { directory, modules, files } = run.environment;
    const global = run.settings.hieraConfig;
    const layers: LayerPlace[] = modules.map(({ name, directory: root }) => ({
      kind: 'module',
      path: `${root}/hiera.yaml`,
      root,
      moduleName: name,
    }));
    if (directory) layers.push({ kind: 'environment', path: `${directory}/hiera.yaml`, root: directory });
    if (global) layers.push({ kind: 'global', path: global, root: dirname(global) });
    const present = layers.filter(({ path }) => files.kind(path) === 'file');
    const dataFiles = present.map((layer) => dataFilesOf(run, layer));
    const check = new DataCheck(findings);
    check.readOptions(run, dataFiles.flat());
    for (const [i, layer] of present.entries()) {
      if (layer.moduleName && !selection.modules.some(({ name }) => name === layer.moduleName)) continue;
      for (const file of selection.take([layer.path])) {
        findings.attempt('invalid-data', { file }, () => readConfig(run, layer), false);
      }
      for (const file of dataFiles[i]) if (selection.take([file.path]).length > 0) check.check(run, file);
    }
  }

  /** A file that was asked for is checked by its ending, even where no compile would load it. */
  private checkLooseFiles(run: Run): void {
    const { selection, findings } = this;
    const { files, modules } = run.environment;
    const named = (selection.paths ?? []).filter((path) => files.kind(path) === 'file');
    for (const path of selection.take(named.filter((one) => /\.(pp|epp|erb|rb|e?yaml|yml|json)$/.test(one)))) {
      const module = modules.find(({ directory }) => isWithin(directory, path));
      const ending = extname(path);
      if (ending === '.pp') this.checkLooseManifest(path, module);
      else if (ending === '.epp') checkEppFile(this, run, path, module);
      else if (ending === '.erb') checkErbFile(findings, run, path);
      else if (ending === '.rb') checkRubyFile(findings, run, path, '');
      else {
        const format = ending === '.json' ? 'json' : 'yaml';
        new DataCheck(findings).check(run, { path, format, holdsKeys: false, moduleName: undefined });
      }
    }
  }

  /** It sees its own definitions, and no other file sees them. */
  private checkLooseManifest(path: string, module: Module | undefined): void {
    this.inRun(path, (run) => {
      const program = quietly(() => run.host.files.parsed(parseManifest, path));
      const isLoaded = program && quietly(() => run.definitions.add(program, '') ?? true);
      const { siteIsBroken } = this.absences;
      this.absences.siteIsBroken ||= !isLoaded;
      checkManifest(this, run, path, module);
      this.absences.siteIsBroken = siteIsBroken;
    });
  }
}
