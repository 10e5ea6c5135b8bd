import type { CodeIndex, Summary } from '../analysis/index.js';
import { limitExceeded } from '../base/limits.js';
import { oncePer } from '../base/once-per.js';
import type { Machine } from '../compiler/machine.js';
import type { Module } from '../environment/module.js';
import { Absences, type ModuleUse } from './absences.js';
import { FileContext, type Pass } from './context.js';
import { type Finding, Findings, inOrder } from './finding.js';
import { checkCode } from './rules/code.js';
import { Rings } from './rules/cycles.js';
import { checkData, checkHieraConfig, checkStrayData } from './rules/data.js';
import { Inclusions } from './rules/inclusions.js';
import { checkMetadata, checkPlan, checkTask } from './rules/metadata.js';
import { Callers } from './rules/reliance.js';
import { checkErb, checkRuby } from './rules/ruby.js';
import { silencedIn } from './silence.js';

type Check = (file: FileContext) => void;

const CHECKS: Readonly<Record<Summary['file']['language'], Check>> = {
  puppet: checkCode,
  epp: checkCode,
  erb: checkErb,
  ruby: checkRuby,
  facts: () => {},
  data: checkData,
  stray: checkStrayData,
  hiera: checkHieraConfig,
  metadata: checkMetadata,
  plan: checkPlan,
  task: checkTask,
};

/** So many files share one time limit. The watchdog costs too much to start for each. */
const BATCH = 250;

/** Finds the mistakes of files in an index. A file's findings do not depend on which others are checked with it. */
export class Checker {
  private latest: { readonly revision: number; readonly pass: Pass } | undefined = undefined;

  constructor(
    readonly index: CodeIndex,
    private readonly machine: Pick<Machine, 'withTimeLimit'>,
  ) {}

  /** In order. A module that is not installed is one finding, at its first use unless `isCovered` takes in its list. */
  findingsOf(paths: readonly string[], isCovered = (path: string): boolean => paths.includes(path)): Finding[] {
    const found: Finding[] = [];
    const uses: ModuleUse[] = [];
    const rest = new Findings();
    const { limits } = this.index.environment.files;
    for (let next = 0; next < paths.length; ) {
      const first = next;
      const done = this.machine.withTimeLimit(limits.seconds, () => {
        for (; next < Math.min(first + BATCH, paths.length); next++) this.checkFile(paths[next], found, uses);
        return {};
      });
      if (done) continue;
      // What was cut off may have left a table half filled. The file in hand gets one more try, with the whole time.
      this.index.refresh();
      if (next > first) continue;
      rest.addError('unchecked', limitExceeded(limits, 'seconds', 'Checking this file took too many seconds'), {
        file: paths[next++],
      });
    }
    this.pass.absences.reportModules(uses, isCovered, rest);
    return inOrder([...found, ...rest.all]);
  }

  private get pass(): Pass {
    const { index } = this;
    if (this.latest?.revision !== index.revision) {
      const { joins } = index;
      const variablesIn = oncePer(
        (module: Module) =>
          new Set(joins.corpus.summariesIn(module, 'code').flatMap(({ variables }) => [...variables])),
      );
      const pass = {
        index,
        absences: new Absences(joins),
        inclusions: new Inclusions(joins),
        rings: new Rings(joins),
        callers: new Callers(joins),
        variablesIn,
      };
      this.latest = { revision: index.revision, pass };
    }
    return this.latest.pass;
  }

  private checkFile(path: string, found: Finding[], uses: ModuleUse[]): void {
    const summary = this.index.summaryAt(path);
    if (!summary) return;
    const file = new FileContext(this.pass, summary);
    file.findings.attempt('unchecked', { file: path }, () => CHECKS[summary.file.language](file));
    const isSilenced = silencedIn(summary);
    for (const finding of file.findings.all) if (!isSilenced(finding.rule, finding.place)) found.push(finding);
    for (const use of file.moduleUses) {
      if (!isSilenced('missing-module', { file: path, line: summary.source.lineAt(use[1].start) })) uses.push(use);
    }
  }
}
