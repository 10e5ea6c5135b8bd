import type { CodeIndex, FileAnalysis, Joins, Summary } from '../analysis/index.js';
import { valueOfType } from '../analysis/inference/values.js';
import type { Span } from '../base/source.js';
import type { Module } from '../environment/module.js';
import { type Expression, extentOf, type Node } from '../syntax/index.js';
import type { Type } from '../values/rich.js';
import type { Value } from '../values/value.js';
import type { Absence, Absences, ModuleUse } from './absences.js';
import { type Details, Findings } from './finding.js';
import type { Rule, Severity } from './rule-list.js';
import type { Rings } from './rules/cycles.js';
import type { Inclusions } from './rules/inclusions.js';
import type { Callers } from './rules/reliance.js';

/** What the checks of all files share, until one changes. */
export interface Pass {
  readonly index: CodeIndex;
  readonly absences: Absences;
  readonly inclusions: Inclusions;
  readonly rings: Rings;
  readonly callers: Callers;
  /** The name of each variable that a module's code sets or reads. */
  variablesIn(module: Module): ReadonlySet<string>;
}

/** One file under check. */
export class FileContext {
  readonly index: CodeIndex;
  readonly joins: Joins;
  readonly findings: Findings;
  readonly moduleUses: ModuleUse[] = [];
  private readonly said = new Set<string>();

  constructor(
    readonly pass: Pass,
    readonly summary: Summary,
  ) {
    this.index = pass.index;
    this.joins = pass.index.joins;
    // A line of data may be a secret.
    this.findings = new Findings((path) =>
      /^(data|stray|hiera)$/.test(this.index.summaryAt(path)?.file.language ?? ''),
    );
  }

  get analysis(): FileAnalysis {
    return this.index.analyses.of(this.summary);
  }

  /** For what only the strict settings make an error. */
  get strictness(): Severity {
    return this.joins.isStrict ? 'error' : 'warning';
  }

  /** For a value that the project's data lacks. Only with the global layer at hand is all the data known. */
  get lackOfData(): Severity {
    return this.index.setup.settings.hieraConfig && !this.joins.corpus.layout.isLibrary ? 'error' : 'warning';
  }

  report(rule: Rule, message: string, at: Span | Node, details?: Details): void {
    this.findings.add(rule, message, isNode(at) ? extentOf(at) : at, details);
  }

  /** For what is said once in a file. */
  isFirst(what: string): boolean {
    return this.said.size < this.said.add(what).size;
  }

  absent(absence: Absence): void {
    if (this.probesFor(absence.name)) return;
    const use = this.pass.absences.judge(absence, this.summary.file.module, this.findings);
    if (use) this.moduleUses.push(use);
  }

  typeOf(node: Node): Type {
    return this.analysis.typeOf(node);
  }

  /** Undefined where the value depends on the node. */
  valueOf(node: Expression): Value | undefined {
    return valueOfType(this.typeOf(node));
  }

  /** Code that asks whether a name or its module exists is taken to know that it may not. */
  private probesFor(name: string): boolean {
    const { probes } = this.summary;
    const [moduleName] = name.split('::');
    if (probes.has(name) || probes.has(`class[${name}]`)) return true;
    return (
      !this.index.environment.module(moduleName) &&
      [...probes].some((other) => other.split(/::|[/[\]$-]/).includes(moduleName))
    );
  }
}

function isNode(at: Span | Node): at is Node {
  return 'kind' in at;
}
