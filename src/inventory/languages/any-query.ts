import { Source } from '../../base/source.js';
import { parseJson } from '../../formats/index.js';
import type { Value } from '../../values/value.js';
import { parseNodeQuery } from './node-query.js';
import { parsePql } from './pql.js';

const PQL = /^\s*(?:\w+\s*\{|(?:nodes|inventory|fact\w*|resources|catalogs|edges|environments|reports|events)\s*\[)/;

/** A query from the command line, in the AST form: PQL, the AST form's JSON, or puppetdbquery, which gives certnames. */
export function parseAnyQuery(text: string, now: number): Value[] {
  if (/^\s*\[/.test(text)) return parseJson(new Source('', text), { kind: 'query' }) as Value[];
  if (PQL.test(text)) return parsePql(text);
  return ['from', 'nodes', ['extract', ['certname'], parseNodeQuery(text, 'facts', now) ?? null]];
}
