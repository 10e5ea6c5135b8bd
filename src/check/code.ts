// The manifests, functions, type aliases and templates of one module, or of the environment itself.
import { asPupcError } from '../base/errors.js';
import { filesBelow } from '../environment/environment.js';
import type { Module } from '../environment/module.js';
import { singleDefinition } from '../evaluator/loading/single-definition.js';
import type { Run } from '../evaluator/run.js';
import { checkModuleManifest, type EppTemplate, type Program, parseEpp, parseManifest } from '../syntax/index.js';
import { FileContext, type Pass } from './context.js';
import { checkReferences } from './references.js';

/** The folders of Puppet code in a module, and what a file in each must define. */
export const CODE_FOLDERS = ['manifests', 'functions', 'types'] as const;
export type CodeFolder = (typeof CODE_FOLDERS)[number];

export function codeFiles(run: Run, directory: string, folder: CodeFolder): string[] {
  return filesBelow(run.host.files, `${directory}/${folder}`, '.pp');
}

/** A manifest whose place gives it no name: the site manifest, or a file that was named on its own. */
export function checkManifest(pass: Pass, run: Run, path: string, module?: Module): Program | undefined {
  const program = pass.findings.attempt('syntax', { file: path }, () => run.host.files.parsed(parseManifest, path));
  if (program) checkTree(pass, run, program, module);
  return program;
}

export function checkEppFile(pass: Pass, run: Run, path: string, module?: Module): void {
  const template = pass.findings.attempt('syntax', { file: path }, () => run.host.files.parsed(parseEpp, path));
  if (template) checkTree(pass, run, template, module);
}

export function checkNamedFile(pass: Pass, run: Run, path: string, folder: CodeFolder, module?: Module): void {
  const stem = path.slice(`${module?.directory ?? run.environment.directory}/${folder}/`.length, -'.pp'.length);
  const isMain = stem === (folder === 'manifests' ? 'init' : 'init_typeset');
  const name = [module?.name, isMain ? undefined : stem.replaceAll('/', '::')].filter(Boolean).join('::');
  // Loading comes first, since a manifest's own functions and aliases exist only from then on.
  const failure = folder === 'manifests' ? failureOfLoading(run, name) : undefined;
  const program = checkManifest(pass, run, path, module);
  if (!program) return;
  if (folder !== 'manifests' && program.body.length === 0) {
    const message = `This file is empty, so any use of '${name}' fails`;
    pass.findings.add('invalid-definition', message, { file: path, line: 1 }, { severity: 'warning' });
    return;
  }
  pass.findings.attempt('invalid-definition', { file: path, line: 1 }, () => {
    if (folder === 'manifests') checkModuleManifest(program, name);
    else singleDefinition(program, folder === 'types' ? 'typeAlias' : 'functionDefinition', name.toLowerCase());
    if (failure) throw failure;
  });
}

/** Only a clash of names. Whatever else stops a manifest from loading is found in the file that causes it. */
function failureOfLoading(run: Run, name: string): Error | undefined {
  try {
    run.definitions.findClass(name);
    return undefined;
  } catch (thrown) {
    const error = asPupcError(thrown);
    return /is already defined|Attempt to redefine|is a metaparameter/.test(error.message) ? error : undefined;
  }
}

function checkTree(pass: Pass, run: Run, root: Program | EppTemplate, module: Module | undefined): void {
  const { strict } = run.settings;
  for (const warning of root.warnings) {
    if (warning.severity === 'strict' && strict === 'off') continue;
    const isError = warning.severity === 'strict' && strict === 'error';
    const hint = isError ? 'Puppet 8 is strict by default. With --no-strict this is a warning.' : undefined;
    pass.findings.add(isError ? 'syntax' : 'puppet-warning', warning.message, warning, { hint });
  }
  const place = { file: root.source.path };
  pass.findings.attempt('unchecked', place, () => checkReferences(new FileContext(pass, run, module, root), root));
}
