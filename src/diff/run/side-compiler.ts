// One side's compiles on one thread, each from the cache where that has it.
import { asPupcError, PupcError } from '../../base/errors.js';
import { Trace } from '../../base/trace.js';
import type { Compiled } from '../../compiler/compile.js';
import {
  asksAboutCatalogs,
  failedRecord,
  type MemberRecord,
  recordOfCatalog,
} from '../../compiler/fleet/member-record.js';
import type { Project } from '../../compiler/project.js';
import type { NodeData } from '../../compiler/top-scope.js';
import { examineFor } from '../../compiler/validate/examine.js';
import type { Asked, Question } from '../../inventory/index.js';
import { Redactor } from '../../text/secrets.js';
import type { Comparable } from '../compare/comparable.js';
import { detailOf } from '../compare/compare.js';
import { SourceReader } from '../compare/contents.js';
import type { CacheEntry, CompileCache, CompileSummary, SideState } from './compile-cache.js';
import { digestOf } from './digests.js';
import { FileStates, readsIn } from './file-states.js';
import { pack, unpack } from './packed-catalog.js';

export interface NodeToCompile {
  readonly node: NodeData;
  readonly code: string | undefined;
  /** Its key in the cache. */
  readonly key: string;
}

export interface Compilation {
  readonly result: Comparable | PupcError;
  readonly secrets: readonly string[];
  /** Its `member` has the exported resources alone. */
  readonly summary: CompileSummary;
  /** The same with the whole catalog, which is costly to make, and which the cache then keeps too. */
  wholeSummary(): CompileSummary;
}

export class SideCompiler implements SideState {
  readonly states: FileStates;
  compiles = 0;
  private sources: SourceReader;

  constructor(
    readonly project: Project,
    private readonly now: number,
    private readonly cache: CompileCache | undefined,
  ) {
    this.states = new FileStates(project.environment.files);
    this.sources = new SourceReader(project.environment, project.options);
  }

  digestOfAnswer(question: Question): string {
    return this.project.fleetAccess?.digestOf(question) ?? '';
  }

  /** From the cache alone, and without opening the catalog. */
  recall({ key }: NodeToCompile, isWhole: boolean): CompileSummary | undefined {
    for (const entry of this.cache?.entries(key, this) ?? []) {
      const summary = entry.summary(isWhole);
      if (summary) return summary;
    }
    return undefined;
  }

  /** With the answers that the fleet has now, settled or not. */
  obtain(wanted: NodeToCompile): Compilation {
    for (const entry of this.cache?.entries(wanted.key, this) ?? []) {
      const summary = entry.summary(false);
      const bytes = summary && entry.packedCatalog();
      if (!bytes) continue;
      const compiled = unpack(bytes);
      const secrets = this.withBorrowed(compiled.secrets, summary.member.asked);
      const { comparable } = this.comparableOf(wanted.node, compiled, secrets, new Trace());
      const whole = (): MemberRecord => recordOfCatalog(compiled, compiled.secrets, summary.member.asked, true);
      return { result: comparable, secrets, summary, wholeSummary: () => withMember(summary, whole(), entry) };
    }
    return this.compile(wanted);
  }

  private compile({ node, code, key }: NodeToCompile): Compilation {
    this.compiles++;
    const outcome = this.project.compileUnsettled({ node, code, now: this.now });
    const { asked, files, usesClock, usesOutside } = outcome.dependencies;
    const own = [...outcome.secrets];
    const secrets = this.withBorrowed(own, asked);
    const redactor = new Redactor(secrets);
    let result: Comparable | PupcError;
    let member: (isWhole: boolean) => MemberRecord;
    let digest: string | undefined;
    let packed: Buffer | undefined;
    try {
      if (outcome.error) throw outcome.error;
      const found = this.comparableOf(node, outcome, secrets, files);
      const kept = this.cache && pack({ ...outcome, secrets: own });
      [result, digest, packed] = [found.comparable, kept && digestOf(kept.digest, found.digest), kept?.bytes];
      member = (isWhole) => recordOfCatalog(outcome, own, asked, isWhole);
    } catch (thrown) {
      const error = asPupcError(thrown);
      [result, member] = [error, () => failedRecord(redactor.hide(error.message), asked)];
    }
    const summary: CompileSummary = {
      digest,
      detail: result instanceof PupcError ? undefined : detailOf(result),
      guesses: [
        ...outcome.logs.flatMap(({ isGuess, message, file, line }) =>
          isGuess ? { message: redactor.hide(message), file, line } : [],
        ),
        ...(result instanceof PupcError ? [] : (result.sources?.guesses ?? [])).map((message) => ({ message })),
      ],
      reads: { chunks: [], own: readsIn(files) },
      member: member(false),
    };
    // A query that failed leaves no question behind, and a limit on time is no property of the inputs.
    const isChance = result instanceof PupcError && (result.isFatal || result.kind === 'query');
    const asksSecret = asked.some(({ question }) => redactor.isIn(question.text));
    const mayKeep = !(isChance || usesClock || usesOutside || asksSecret);
    const entry = mayKeep ? this.cache?.keep(key, node.name, this.states, summary, packed) : undefined;
    return { result, secrets, summary, wholeSummary: () => withMember(summary, member(true), entry) };
  }

  /** What it reads counts as read by the compile. The digest covers all that it adds to the catalog. */
  private comparableOf(
    node: NodeData,
    { catalog, exported }: Compiled,
    secrets: readonly string[],
    trace: Trace,
  ): { comparable: Comparable; digest: string } {
    const { environment } = this.project;
    if (this.sources.environment !== environment) this.sources = new SourceReader(environment, this.project.options);
    const { sources, digest } = environment.files.track(trace, () =>
      this.sources.read([...catalog.resources, ...exported]),
    );
    const examine: Comparable['examine'] = (any) => examineFor(this.project, { node, now: this.now }, any);
    return { comparable: { catalog, exported, sources, examine, secrets, hasAllSecrets: true }, digest };
  }

  /** A node that hears of other nodes' resources may have been passed their secrets. */
  private withBorrowed(own: readonly string[], asked: readonly Asked[]): readonly string[] {
    return asksAboutCatalogs(asked) ? [...new Set([...own, ...(this.project.fleetAccess?.secrets() ?? [])])] : own;
  }
}

function withMember(summary: CompileSummary, member: MemberRecord, entry: CacheEntry | undefined): CompileSummary {
  const whole = { ...summary, member };
  entry?.keepSummary(whole, true);
  return whole;
}
