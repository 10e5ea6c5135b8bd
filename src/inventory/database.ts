import { createHash } from 'node:crypto';
import { Source } from '../base/source.js';
import { entryOf } from '../base/tables.js';
import { parseJson } from '../formats/index.js';
import { deepCopy, type Hash, type Value } from '../values/value.js';
import { type CompactCatalog, compactCatalog, ResourceReader } from './compact-catalog.js';
import { Exports } from './exports.js';
import type { Inventory } from './inventory.js';
import { parsePql } from './languages/pql.js';
import { type CatalogEntities, catalogEntities, type ResourceRow } from './query/catalog-entities.js';
import type { RowSet } from './query/condition.js';
import { QueryRun } from './query/engine.js';
import type { Entity } from './query/entity.js';
import { placedInJson } from './query/errors.js';
import { FactEntities, type FleetDefaults } from './query/fact-entities.js';
import { jsonText } from './query/jsonb.js';
import type { Asked, CollectedResource, CollectorFilter, Queries, Question } from './question.js';
import { parametersOf, stringified } from './stored-catalog.js';

/**
 * Gives the catalog of every node that has one. A database calls it at most once, when a query first needs
 * resources or catalogs. Whatever it throws passes through to the caller, and it is then called again next time.
 */
export type CatalogSupplier = () => Iterable<CompactCatalog>;

/** The place in a collector's clause of the condition that leaves out the node's own exports. */
const NOT_OWN = 3;

interface Answer {
  readonly rows: Hash[];
  readonly usesCatalogs: boolean;
  digest: string | undefined;
}

/** What does not change from one round of compiles to the next. */
interface Settled {
  facts: FactEntities | undefined;
  readonly answers: Map<string, Answer>;
  readonly reader: ResourceReader;
}

/** Answers as PuppetDB would, from an inventory's facts and one set of catalogs. It never changes. */
export class FleetDatabase {
  private readonly answers = new Map<string, Answer>();
  private readonly exports = new Map<string, Exports>();
  private readonly rowSets = new Map<string, RowSet>();
  private readonly catalogEntities: CatalogEntities;

  /** Without a supplier, the catalogs are those saved in the inventory. */
  constructor(
    readonly inventory: Inventory,
    private readonly defaults: FleetDefaults,
    supplier: CatalogSupplier = () => compactCatalogs(inventory.certnames, inventory),
    private readonly settled: Settled = { facts: undefined, answers: new Map(), reader: new ResourceReader() },
  ) {
    const active = (): CompactCatalog[] => [...supplier()].filter(({ certname }) => inventory.isActive(certname));
    this.catalogEntities = catalogEntities(active, settled.reader, defaults.now);
  }

  /** The database of another round. It shares this one's indexes of facts, and its answers from facts alone. */
  withCatalogs(supplier: CatalogSupplier): FleetDatabase {
    return new FleetDatabase(this.inventory, this.defaults, supplier, this.settled);
  }

  /** PQL text, or the AST form. The rows are the caller's own. */
  query(query: string | Value[]): Hash[] {
    return this.answer(questionOf(query), query).rows.map((row) => deepCopy(row) as Hash);
  }

  /** For one node's compile. `observer` hears of each question that got an answer. */
  queriesFor(certname: string, observer?: (asked: Asked) => void): Queries {
    return {
      query: (query) => {
        const question = questionOf(query);
        const answer = this.answer(question, query);
        observer?.({ question, digest: digestOfAnswer(answer), usesCatalogs: answer.usesCatalogs });
        return answer.rows.map(deepCopy);
      },
      exportedResources: (type, filter) => {
        const clause = collectorClause(certname, type, filter);
        const exports = this.exportsOf(clause);
        observer?.({
          question: { form: 'collector', text: jsonText(clause) },
          digest: exports.digestFor(certname),
          usesCatalogs: true,
        });
        return exports.rowsFor(certname).map(collectedResource);
      },
    };
  }

  /** Asks again. A digest other than the one that a compile was given means that the answer has changed. */
  digestOf(question: Question): string {
    if (question.form === 'pql') return digestOfAnswer(this.answer(question, question.text));
    const parsed = parseJson(new Source('', question.text), { maxNesting: 0, allowNan: true }) as Value[];
    if (question.form === 'ast') return digestOfAnswer(this.answer(question, parsed));
    const [, [, , certname]] = parsed[NOT_OWN] as Value[][];
    return this.exportsOf(parsed).digestFor(String(certname));
  }

  private answer({ form, text }: Question, query: string | Value[]): Answer {
    const key = form + text;
    const known = this.answers.get(key) ?? this.settled.answers.get(key);
    if (known) return known;
    const run = this.newRun(this.catalogEntities.all);
    const rows = run.rows(typeof query === 'string' ? parsePql(query) : placedInJson(new Source('', text), query));
    const answer = { rows, usesCatalogs: run.usesCatalogs, digest: undefined };
    (run.usesCatalogs ? this.answers : this.settled.answers).set(key, answer);
    return answer;
  }

  private exportsOf(clause: Value[]): Exports {
    const common = clause.toSpliced(NOT_OWN, 1);
    return entryOf(this.exports, jsonText(common), () => {
      return new Exports(this.newRun([this.catalogEntities.exports]).matching('resources', common) as ResourceRow[]);
    });
  }

  private newRun(entities: readonly Entity[]): QueryRun {
    this.settled.facts ??= new FactEntities(this.inventory, this.defaults);
    return new QueryRun(this.settled.facts, entities, this.rowSets);
  }
}

/** One at a time, so that the whole ones need not all fit in memory. */
export function compactCatalogs(certnames: readonly string[], saved: Pick<Inventory, 'catalog'>): CompactCatalog[] {
  return certnames.flatMap((certname) => {
    const catalog = saved.catalog(certname);
    return catalog ? compactCatalog(catalog) : [];
  });
}

function questionOf(query: string | Value[]): Question {
  return typeof query === 'string' ? { form: 'pql', text: query } : { form: 'ast', text: jsonText(query) };
}

function collectorClause(certname: string, type: string, filter: CollectorFilter | undefined): Value[] {
  const exported: Value[] = ['and', ['=', 'type', type], ['=', 'exported', true], ['not', ['=', 'certname', certname]]];
  return filter ? [...exported, filterClause(filter)] : exported;
}

function filterClause(filter: CollectorFilter): Value[] {
  if ('left' in filter) return [filter.operator, filterClause(filter.left), filterClause(filter.right)];
  const { operator, attribute, value } = filter;
  const field = attribute === 'title' || attribute === 'tag' ? attribute : ['parameter', attribute];
  const equality = ['=', field, stringified(value)];
  return operator === '==' ? equality : ['not', equality];
}

function collectedResource({ catalog, resource }: ResourceRow): CollectedResource {
  const { type, title, tags, file, line } = resource;
  return { certname: catalog.certname, type, title, parameters: parametersOf(resource), tags, file, line };
}

function digestOfAnswer(answer: Answer): string {
  answer.digest ??= createHash('sha256').update(jsonText(answer.rows)).digest('base64');
  return answer.digest;
}
