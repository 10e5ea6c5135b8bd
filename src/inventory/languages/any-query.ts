import { Source } from '../../base/source.js';
import { parseJson } from '../../formats/index.js';
import type { Value } from '../../values/value.js';
import { placedInJson } from '../query/errors.js';
import { parseNodeQuery } from './node-query.js';
import { parsePql } from './pql.js';

const PQL = /^\s*(?:\w+\s*\{|(?:nodes|inventory|fact\w*|resources|catalogs|edges|environments|reports|events)\s*\[)/;

/** A query from the command line, in the AST form: PQL, the AST form's JSON, or puppetdbquery, which gives certnames. */
export function parseAnyQuery(text: string, now: number): Value[] {
  const source = new Source('', text);
  if (/^\s*\[/.test(text)) return placedInJson(source, parseJson(source, { kind: 'query' }) as Value[]);
  if (PQL.test(text)) return parsePql(text);
  try {
    return ['from', 'nodes', ['extract', ['certname'], parseNodeQuery(text, 'facts', now) ?? null]];
  } catch (thrown) {
    // puppetdbquery's resources look like this too, but what it refuses is more likely PQL with a misspelt entity.
    if (/^\s*[a-z_]+\s*\[[^\]]*\]\s*\{/.test(text)) return parsePql(text);
    throw thrown;
  }
}
