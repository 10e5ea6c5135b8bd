import { unsupported } from '../../base/errors.js';
import { spellingHint } from '../../base/spelling.js';
import { Hash, type Value } from '../../values/value.js';
import { conditionOf } from './clauses.js';
import type { Planner, RowSet } from './condition.js';
import type { Entity } from './entity.js';
import { placedLike, queryError, quotedList } from './errors.js';
import type { FactEntities } from './fact-entities.js';
import { equalityKey, jsonText } from './jsonb.js';
import { matchingRows, type Selection, selectionOf } from './selection.js';

/** PuppetDB's entities that come from reports and the like, which an inventory does not have. */
const UNKEPT = /^(?:reports|events|packages|package_inventory|producers|catalog_input\w*|\w*event_counts)$/;

/** Runs one query in the AST form. */
export class QueryRun implements Planner {
  /** Whether the query names an entity that is made of catalogs. */
  usesCatalogs = false;

  constructor(
    readonly facts: FactEntities,
    private readonly catalogEntities: readonly Entity[],
    /** The results of subqueries, which outlast a run. */
    private readonly rowSets: Map<string, RowSet>,
  ) {}

  rows(query: Value[]): Hash[] {
    if (query[0] !== 'from' || typeof query[1] !== 'string') {
      throw queryError(query, 'Your initial query must be of the form: ["from",<entity>,(<optional-query>)].');
    }
    const { names, run } = selectionOf(this, this.entity(query[1], query), query.slice(2), query);
    return run().map((values) => new Hash(names.map((name, index) => [name, values[index] ?? null])));
  }

  /** The entity's own rows, with no projection. */
  matching(name: string, clause: Value[]): unknown[] {
    const entity = this.entity(name, clause);
    return matchingRows(entity, conditionOf(this, entity, clause));
  }

  subquery(query: Value[], width: number, outer: Entity): () => RowSet {
    const { names, run } = this.subselection(query, outer);
    if (names.length !== width) {
      const message = `The subquery gives ${names.length} fields, and 'in' compares ${width}`;
      throw queryError(query, message, 'Name its fields, as in: certname in nodes[certname] { ... }');
    }
    const key = `${outer.name} ${jsonText(query)}`;
    let rowSet = this.rowSets.get(key);
    return () => {
      if (rowSet) return rowSet;
      const rows = run();
      const whole = rows.filter((values): values is Value[] => !values.includes(undefined));
      rowSet = { keys: new Set(whole.map(equalityKey)), hasNull: whole.length < rows.length };
      this.rowSets.set(key, rowSet);
      return rowSet;
    };
  }

  private subselection(query: Value[], outer: Entity): Selection {
    const [operator, subject, select] = query;
    if (operator === 'from') return selectionOf(this, this.entity(String(subject), query), query.slice(2), query);
    if (operator !== 'extract') throw queryError(query, "A subquery starts with 'from' or 'extract'");
    if (!Array.isArray(select) || !/^select_/.test(String(select[0]))) return selectionOf(this, outer, [query], query);
    const entity = this.entity(String(select[0]).slice('select_'.length), query);
    return selectionOf(this, entity, [placedLike(query, ['extract', subject, ...select.slice(1)])], query);
  }

  private entity(written: string, clause: Value[]): Entity {
    const name = written.replaceAll('-', '_');
    const all = [...this.facts.entities, ...this.catalogEntities];
    const entity = all.find((one) => one.name === name);
    if (entity) {
      this.usesCatalogs ||= this.catalogEntities.includes(entity);
      return entity;
    }
    const names = all.map((one) => one.name).sort();
    const error = queryError(
      clause,
      `Invalid entity '${name}' in query. Expected one of: ${quotedList(names)}`,
      spellingHint(name, names),
    );
    if (!UNKEPT.test(name)) throw error;
    const hint = 'Give the result with --stub puppetdb_query=JSON.';
    throw unsupported(`An inventory has no ${name} to query`, { span: error.span, hint });
  }
}
