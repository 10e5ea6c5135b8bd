import { toResourceValue } from '../calls/legacy.js';
import type { Module } from '../environment/module.js';
import { compileExpression } from '../evaluator/expressions/compile.js';
import { isConstant } from '../evaluator/expressions/type-names.js';
import type { Run } from '../evaluator/run.js';
import { type Expression, type Node, walk } from '../syntax/index.js';
import { plainName } from '../syntax/names.js';
import type { Value } from '../values/value.js';
import type { Absence, Absences } from './absences.js';
import { type Findings, quietly } from './finding.js';

export type TemplateLanguage = 'epp' | 'erb';

/** What lasts for a whole pass. */
export interface Pass {
  readonly findings: Findings;
  readonly absences: Absences;
  /** The language in which manifests render each template, whatever its ending. */
  readonly templates: Map<string, TemplateLanguage>;
}

/** Functions that ask whether a name exists, in whichever module they are. */
const PROBES = /(^|::)(defined|is_function_available|has_function|(function|class|module)_exists?)$/;

export function literalText(node: Expression | undefined): string | undefined {
  if (node?.kind === 'heredoc') return literalText(node.text);
  return node?.kind === 'string' || node?.kind === 'name' ? node.value : undefined;
}

/** One manifest or EPP template under check. */
export class FileContext {
  readonly findings: Findings;

  constructor(
    readonly pass: Pass,
    readonly run: Run,
    readonly module: Module | undefined,
    private readonly root: Node,
  ) {
    this.findings = pass.findings;
  }

  absent(absence: Absence): void {
    if (!this.probesFor(absence.name)) this.pass.absences.add(absence, this.module);
  }

  /** Undefined where the value depends on the node. */
  valueOf(node: Expression): Value | undefined {
    if (node.kind === 'heredoc') return literalText(node);
    return isConstant(node) ? quietly(() => compileExpression(node)(this.run.top)) : undefined;
  }

  /** As a resource holds it. Undef is no value there. */
  parameterValueOf(node: Expression): Value | undefined {
    return quietly(() => toResourceValue(this.valueOf(node) ?? null)) ?? undefined;
  }

  /** Code that asks whether a name or its module exists is taken to know that it may not. */
  private probesFor(name: string): boolean {
    const [moduleName] = name.split('::');
    const isInstalled = this.run.environment.module(moduleName) !== undefined;
    let found = false;
    walk(this.root, (node) => {
      if (node.kind !== 'call' || !PROBES.test(literalText(node.callee) ?? '')) return;
      const asked = node.args.map((argument) => plainName(literalText(argument) ?? ''));
      found ||= asked.some((other) => other === name || (!isInstalled && other.split(/::|[/-]/).includes(moduleName)));
    });
    return found;
  }
}
