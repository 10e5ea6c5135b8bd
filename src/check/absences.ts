// Decides what a name that was not found means: a mistake, a module that is not installed, or nothing certain.

import type { Joins } from '../analysis/index.js';
import { quietly } from '../base/errors.js';
import type { Place, Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { appendTo } from '../base/tables.js';
import { type MissingModule, missingModuleHint, missingModules } from '../environment/missing-modules.js';
import type { Module } from '../environment/module.js';
import type { Findings } from './finding.js';
import type { Rule } from './rule-list.js';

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

/** A module that is not on the path, and a place that uses it. */
export type ModuleUse = readonly [module: string, span: Span];

export class Absences {
  private readonly missing: readonly MissingModule[];
  /** With a site manifest that does not parse, nobody knows what it defines. */
  private readonly siteIsBroken: boolean;

  constructor(private readonly joins: Joins) {
    const { corpus } = joins;
    this.missing = quietly(() => missingModules(corpus.layout.environment)) ?? [];
    this.siteIsBroken = corpus
      .summariesIn(undefined, 'code')
      .some(({ file, failure }) => failure && file.place === 'site');
  }

  /** Whether the project lacks a module that it needs, which may then declare or define anything. */
  get isIncomplete(): boolean {
    return this.siteIsBroken || this.missing.some(isRequiredByProject);
  }

  /** Makes a finding of it, or gives the module that is at fault. */
  judge(
    { rule, message, name, namesModule, span, hint }: Absence,
    from: Module | undefined,
    findings: Findings,
  ): ModuleUse | undefined {
    const [moduleName] = name.split('::');
    const module = this.joins.definitions.moduleFor(moduleName);
    if (module && this.mayDefine(module, name)) return undefined;
    if (!module && (namesModule || this.missing.some((other) => other.name === moduleName))) {
      return this.siteIsBroken ? undefined : [moduleName, span];
    }
    if (namesModule || !(this.siteIsBroken || this.lacksDependencies(from)))
      findings.add(rule, message, span, { hint: hint() });
    return undefined;
  }

  /** One finding for each module, however often it is used. `isChecked` says which files the findings may be in. */
  reportModules(found: readonly ModuleUse[], isChecked: (path: string) => boolean, findings: Findings): void {
    const { environment } = this.joins.corpus.layout;
    const usesByName = new Map<string, Span[]>();
    for (const [name, span] of found) appendTo(usesByName, name, span);
    const installed = environment.modules.map(({ name }) => name);
    for (const name of new Set([...this.missing.map((module) => module.name), ...usesByName.keys()])) {
      const uses = usesByName.get(name) ?? [];
      const wanted = this.missing.find((module) => module.name === name);
      const count = uses.length === 1 ? 'one place uses it' : `${uses.length} places use it`;
      const noted = (spans: Span[]): { message: string; span: Span }[] =>
        spans.slice(0, MOST_NOTES).map((span) => ({ message: 'used here', span }));
      const place = wanted && isChecked(wanted.file) ? this.placeOf(wanted) : undefined;
      if (wanted && (place || uses.length > 0)) {
        const message = `The module '${name}' is named in ${wanted.wantedBy}, but it is not installed`;
        const severity = uses.length > 0 || isRequiredByProject(wanted) ? 'error' : 'warning';
        const details = { severity, hint: wanted.remedy, notes: noted(place ? uses : uses.slice(1)) } as const;
        findings.add('missing-module', uses.length > 0 ? `${message}; ${count}` : message, place ?? uses[0], details);
      } else if (uses.length > 0) {
        const hint = environment.installed(name)
          ? missingModuleHint(environment, name, true)
          : spellingHint(name, installed);
        const details = { hint, notes: noted(uses.slice(1)) };
        findings.add('missing-module', `There is no module '${name}' on the module path; ${count}`, uses[0], details);
      }
    }
  }

  private placeOf({ name, file }: MissingModule): Place {
    const mention = new RegExp(`^[^#]*?[\\s'"/-]${name.replace(/\W/g, '.')}['":]`);
    const lines = (this.joins.corpus.layout.environment.files.readText(file) ?? '').split('\n');
    const index = lines.findIndex((line) => mention.test(line));
    return { file, line: Math.max(index, 0) + 1 };
  }

  /** A name without a namespace could be in any module that is missing. */
  private lacksDependencies(from: Module | undefined): boolean {
    const own = quietly(() => from?.dependencies) ?? [];
    if ([...this.joins.corpus.layout.ownModules].some(isRefused)) return true;
    return this.missing.some(
      (module) => isRequiredByProject(module) || (module.name !== 'stdlib' && own.includes(module.name)),
    );
  }

  /** A manifest that does not parse may hold the name. The fault of a module's metadata is reported once, there. */
  private mayDefine(module: Module, name: string): boolean {
    const { loader, corpus } = this.joins;
    const files = quietly(() => [...loader.names.manifestFiles(name), loader.names.typeFile(name) ?? []].flat());
    const isFaulty = (path: string): boolean => {
      const summary = corpus.summaryAt(path);
      return (
        summary?.failure !== undefined || (summary?.file.place === 'types' && corpus.layout.ownModules.has(module))
      );
    };
    return isRefused(module) || !files || files.some(({ path }) => isFaulty(path));
  }
}

function isRefused(module: Module): boolean {
  return quietly(() => module.faultOfMetadata) !== undefined;
}

function isRequiredByProject({ file }: MissingModule): boolean {
  return !file.endsWith('/metadata.json');
}
