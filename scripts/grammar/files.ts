import { NodeQueryParser } from '../../src/inventory/languages/node-query.js';
import { PqlParser } from '../../src/inventory/languages/pql.js';
import { ALL_TOKENS } from '../../src/syntax/lexer/tokens.js';
import { BINARY_LEVELS } from '../../src/syntax/parser/operators.js';
import { PuppetParser } from '../../src/syntax/parser/parser.js';
import { ebnfOf } from './ebnf.js';
import { grammarOf, type Language } from './model.js';
import { railroadOf } from './railroad.js';

const PUPPET_TOKENS = {
  NAME: 'segments of [a-z][A-Za-z0-9_]* joined by ::, other than a keyword',
  WORD: "like NAME, but with a '-' inside or a segment that starts with '_'",
  TYPE_NAME: 'segments of [A-Z][A-Za-z0-9_]* joined by ::',
  VARIABLE:
    "'$' and segments of [A-Za-z0-9_]+ joined by ::; in a string also a word alone in ${...}, or before '.' or '['",
  NUMBER: 'a decimal, octal (0777) or hexadecimal (0xFF) integer, or a float (1.5, 1e-3)',
  BOOLEAN: "'true' or 'false'",
  REGEX: 'text between slashes, where the token before does not end a value',
  STRING: 'a quoted string or the text of a heredoc, with nothing to interpolate',
  STRING_START: 'the text of a string up to its first interpolation',
  STRING_MIDDLE: 'the text between two interpolations',
  STRING_END: 'the text after the last interpolation',
  HEREDOC_TAG:
    '@(TAG), @("TAG") to interpolate, with :syntax and /escapes after the tag; the text starts on the next line',
  TEMPLATE_TEXT: 'the text of a template outside <% and %>',
  LEFT_BRACKET: "a '[' with no white space before it",
  SPACED_BRACKET: "a '[' after white space",
  LEFT_PARENTHESIS: "a '(' that is not first on its line",
  LEADING_PARENTHESIS: "a '(' that is first on its line",
  SELECTOR_BRACE: "a '{' after '?'",
};

/** Building a parser here has Chevrotain check its grammar, which the product skips. */
function languages(): Language[] {
  const [pql, nodeQuery] = [new PqlParser(true), new NodeQueryParser(true)];
  return [
    {
      name: 'puppet',
      title: 'Puppet and EPP',
      notes: [
        'A manifest starts at `manifest`, and an EPP template at `template`. Validation refuses some of what parses.',
        'Binary operators associate to the left, and bind more tightly down this list:',
        ...BINARY_LEVELS.map(([, ...operators]) => `  ${operators.join('  ')}`),
        'Unary operators bind more tightly still, and every other suffix most tightly.',
      ],
      parser: new PuppetParser(true),
      tokens: ALL_TOKENS,
      roots: ['manifest', 'template'],
      meanings: PUPPET_TOKENS,
    },
    {
      name: 'pql',
      title: 'Puppet Query Language',
      notes: ['The language of puppetdb_query(). A query takes grouping or paging, never both.'],
      parser: pql,
      tokens: pql.vocabulary.tokens,
      roots: ['query'],
      meanings: {},
    },
    {
      name: 'puppetdbquery',
      title: 'puppetdbquery',
      notes: ['The language of query_nodes(), query_facts() and query_resources().'],
      parser: nodeQuery,
      tokens: nodeQuery.vocabulary.tokens,
      roots: ['query'],
      meanings: {},
    },
  ];
}

/** The generated files, by path. */
export function grammarFiles(): Map<string, string> {
  const files = new Map<string, string>();
  for (const language of languages()) {
    const grammar = grammarOf(language);
    files.set(`grammar/${language.name}.ebnf`, ebnfOf(language, grammar));
    files.set(`grammar/${language.name}.html`, railroadOf(language, grammar));
  }
  return files;
}
