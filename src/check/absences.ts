// Decides what a name that was not found means: a mistake, a module that is not installed, or nothing certain.

import type { Place, Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { appendTo } from '../base/tables.js';
import { type Environment, filesBelow } from '../environment/environment.js';
import { type MissingModule, missingModules } from '../environment/missing-modules.js';
import type { Module } from '../environment/module.js';
import { NameRules } from '../environment/name-rules.js';
import { parseManifest } from '../syntax/index.js';
import { plainName } from '../syntax/names.js';
import { type Findings, quietly, type Rule } from './finding.js';
import type { Selection } from './selection.js';

export interface Absence {
  readonly rule: Rule;
  readonly message: string;
  /** In lower case, with no leading `::`. */
  readonly name: string;
  /** True where the name's first segment must be a module. */
  readonly namesModule: boolean;
  readonly span: Span;
  hint(): string | undefined;
}

const MOST_NOTES = 3;

export class Absences {
  /** With a site manifest that does not load, nobody knows what it defines. */
  siteIsBroken = false;
  private readonly missing: readonly MissingModule[];
  private readonly uses = new Map<string, Span[]>();
  private readonly inlineNames = new Map<Module, Set<string>>();

  constructor(
    private readonly environment: Environment,
    private readonly findings: Findings,
  ) {
    this.missing = quietly(() => missingModules(environment)) ?? [];
  }

  add({ rule, message, name, namesModule, span, hint }: Absence, from: Module | undefined): void {
    const [moduleName] = name.split('::');
    const module = this.environment.module(moduleName);
    if (module && this.mayDefine(module, name)) return;
    if (!module && (namesModule || this.missing.some((other) => other.name === moduleName))) {
      if (!this.siteIsBroken) appendTo(this.uses, moduleName, span);
    } else if (namesModule || !(this.siteIsBroken || this.lacksDependencies(from))) {
      this.findings.add(rule, message, span, { hint: hint() });
    }
  }

  /** One finding for each module, however often it is used. */
  reportModules(selection: Selection): void {
    const { environment, findings } = this;
    const installed = environment.modules.map(({ name }) => name);
    for (const name of new Set([...this.missing.map((module) => module.name), ...this.uses.keys()])) {
      const uses = this.uses.get(name) ?? [];
      const wanted = this.missing.find((module) => module.name === name);
      const count = uses.length === 1 ? 'one place uses it' : `${uses.length} places use it`;
      const noted = (spans: Span[]): { message: string; span: Span }[] =>
        spans.slice(0, MOST_NOTES).map((span) => ({ message: 'used here', span }));
      const place = wanted && this.placeOf(wanted, selection);
      if (wanted && (place || uses.length > 0)) {
        const message = `The module '${name}' is named in ${wanted.wantedBy}, but it is not installed`;
        const severity = uses.length > 0 || isRequiredByProject(wanted) ? 'error' : 'warning';
        const details = { severity, hint: wanted.remedy, notes: noted(place ? uses : uses.slice(1)) } as const;
        findings.add('missing-module', uses.length > 0 ? `${message}; ${count}` : message, place ?? uses[0], details);
      } else if (uses.length > 0) {
        const details = { hint: spellingHint(name, installed), notes: noted(uses.slice(1)) };
        findings.add('missing-module', `There is no module '${name}' on the module path; ${count}`, uses[0], details);
      }
    }
  }

  /** Undefined where the file that names the module is not among those checked. */
  private placeOf({ name, file }: MissingModule, selection: Selection): Place | undefined {
    const isOfDependency =
      file.endsWith('/metadata.json') && !selection.modules.some((module) => file.startsWith(`${module.directory}/`));
    if (isOfDependency || !selection.covers(file)) return undefined;
    const mention = new RegExp(`^[^#]*?[\\s'"/-]${name.replace(/\W/g, '.')}['":]`);
    const lines = (this.environment.files.readText(file) ?? '').split('\n');
    const index = lines.findIndex((line) => mention.test(line));
    return { file, line: Math.max(index, 0) + 1 };
  }

  /** A name without a namespace could be in any module that is missing. */
  private lacksDependencies(from: Module | undefined): boolean {
    const own = quietly(() => from?.dependencies) ?? [];
    return this.missing.some(
      (module) => isRequiredByProject(module) || (module.name !== 'stdlib' && own.includes(module.name)),
    );
  }

  /** A name exists once any manifest that holds it has been loaded, and a manifest that does not parse may hold it. */
  private mayDefine(module: Module, name: string): boolean {
    const { files } = this.environment;
    const parse = (path: string): string[] | undefined =>
      quietly(() => files.parsed(parseManifest, path))?.definitions.flatMap((node) =>
        'name' in node ? [plainName(node.name)] : [],
      );
    let names = this.inlineNames.get(module);
    if (!names) {
      names = new Set(filesBelow(files, `${module.directory}/manifests`, '.pp').flatMap((path) => parse(path) ?? []));
      this.inlineNames.set(module, names);
    }
    return names.has(name) || new NameRules(this.environment).manifestFiles(name).some(({ path }) => !parse(path));
  }
}

function isRequiredByProject({ file }: MissingModule): boolean {
  return !file.endsWith('/metadata.json');
}
