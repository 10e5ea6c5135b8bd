// Compiles one side's nodes on one thread, and records what each compile rested on.
import { asPupcError, type PupcError } from '../../base/errors.js';
import { Trace } from '../../base/trace.js';
import type { Project } from '../../compiler/project.js';
import type { NodeData } from '../../compiler/top-scope.js';
import { type Asked, compactCatalog, storeCatalog } from '../../inventory/index.js';
import { Redactor } from '../../text/secrets.js';
import type { Comparable } from '../compare/comparable.js';
import { detailOf } from '../compare/compare.js';
import { SourceReader } from '../compare/contents.js';
import { secretsIn } from '../compare/secrets.js';
import type { SideFleet } from '../sides/side.js';
import { digestOf, Inputs, type Read, readsIn } from './inputs.js';
import { type Packed, pack, unpack } from './packed-catalog.js';
import type { CompileRecord, Records, World } from './records.js';

export interface Order {
  readonly node: NodeData;
  readonly code: string | undefined;
  /** Its key in the cache. */
  readonly key: string;
}

export interface Compilation {
  readonly result: Comparable | PupcError;
  readonly secrets: readonly string[];
  readonly reads: readonly Read[];
  readonly record: CompileRecord;
}

/** A collector needs only what other nodes export. A query may be about any of their resources. */
export function needsWholeCatalogs(asked: readonly Asked[]): boolean {
  return asked.some(({ question, usesCatalogs }) => usesCatalogs && question.form !== 'collector');
}

export function usesCatalogs({ asked }: CompileRecord): boolean {
  return asked.some((one) => one.usesCatalogs);
}

export class SideCompiler implements World {
  readonly inputs: Inputs;
  private sources: SourceReader;
  /** Once one node has asked about whole catalogs, the fleet will want them all. */
  private keepsWhole = false;

  constructor(
    private readonly project: Project,
    private readonly now: number,
    private readonly records: Records | undefined,
  ) {
    this.inputs = new Inputs(this.project.environment.files);
    this.sources = new SourceReader(this.project.environment);
  }

  get fleet(): SideFleet | undefined {
    return (this.project.how.fleet ?? this.project.fleet) as SideFleet | undefined;
  }

  answer(question: Asked['question']): string {
    return this.fleet?.digestOf(question) ?? '';
  }

  /** What `compile` would give, where the cache has the whole catalog. */
  recall(order: Order): Compilation | undefined {
    const found = this.records?.recall(order.key, this);
    const bytes = found?.packedCatalog();
    if (!found || !bytes) return undefined;
    const { record, reading } = found;
    const { catalog, exported, secrets: own } = unpack(bytes);
    const { sources } = this.withSources([...catalog.resources, ...exported], new Trace());
    const secrets = this.withBorrowed(own, record.asked);
    const reads = [...reading.chunks.flat(), ...reading.own];
    return { result: { catalog, exported, sources, secrets, hasAllSecrets: true }, secrets, reads, record };
  }

  /** With the answers that the fleet has now, settled or not. */
  compile(order: Order, isWhole = false): Compilation {
    const { node, code } = order;
    const outcome = this.project.compileUnsettled({ node, code, now: this.now });
    const { asked, files, usesClock, usesOutside } = outcome.dependencies;
    const resources = outcome.error ? [] : [...outcome.catalog.resources, ...outcome.exported];
    const own = [...new Set([...outcome.secrets, ...secretsIn(resources)])];
    const secrets = this.withBorrowed(own, asked);
    const redactor = new Redactor(secrets);
    let result: Comparable | PupcError;
    let digest: string | undefined;
    let packed: Packed | undefined;
    try {
      if (outcome.error) throw outcome.error;
      const found = this.withSources(resources, files);
      result = {
        catalog: outcome.catalog,
        exported: outcome.exported,
        sources: found.sources,
        secrets,
        hasAllSecrets: true,
      };
      packed = this.records && pack({ catalog: outcome.catalog, exported: outcome.exported, secrets: own });
      digest = packed && digestOf(packed.digest, found.digest);
    } catch (thrown) {
      result = asPupcError(thrown);
    }

    const recordOf = (whole: boolean): CompileRecord => {
      const base = { digest, asked, isWhole: whole };
      if (!('catalog' in result))
        return { ...base, failure: redactor.hide(result.message), detail: undefined, catalog: undefined, secrets: [] };
      const shown = whole ? result.catalog : { ...result.catalog, resources: [], edges: [] };
      const stored =
        this.fleet && storeCatalog(shown, result.exported, whole && !outcome.error ? outcome.exportedEdges : []);
      const holdsSecret = stored?.resources.some(
        ({ title, parameters }) => whole || redactor.isIn(`${title} ${parameters}`),
      );
      const catalog = stored && compactCatalog(stored);
      return { ...base, failure: undefined, detail: detailOf(result), catalog, secrets: holdsSecret ? secrets : [] };
    };
    this.keepsWhole ||= !!this.records && needsWholeCatalogs(asked);
    const records = [false, ...(isWhole || this.keepsWhole ? [true] : [])].map(recordOf);
    const reads = readsIn(files);
    // A query that failed leaves no question behind, and a limit on time is no property of the inputs.
    const isRepeatable = 'catalog' in result || !(result.isFatal || result.kind === 'query');
    const asksSecret = asked.some(({ question }) => redactor.isIn(question.text));
    if (isRepeatable && !usesClock && !usesOutside && !asksSecret)
      this.records?.keep(order, this.inputs, reads, records, packed?.bytes);
    return { result, secrets, reads, record: records[isWhole ? 1 : 0] };
  }

  /** A node that hears of other nodes' resources may have been passed their secrets. */
  private withBorrowed(own: readonly string[], asked: readonly Asked[]): readonly string[] {
    return asked.some((one) => one.usesCatalogs) ? [...new Set([...own, ...(this.fleet?.sharedSecrets() ?? [])])] : own;
  }

  private withSources(resources: Parameters<SourceReader['read']>[0], trace: Trace): ReturnType<SourceReader['read']> {
    const { environment } = this.project;
    if (this.sources.environment !== environment) this.sources = new SourceReader(environment);
    return environment.files.track(trace, () => this.sources.read(resources));
  }
}
