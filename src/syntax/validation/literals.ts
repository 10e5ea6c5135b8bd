import { PupcError } from '../../base/errors.js';
import { problemOfRegex } from '../../text/regex.js';
import type * as N from '../tree.js';
import { type Rule, rule } from './rule.js';

const integersFit = rule(['integer'], (node, around) => {
  if (node.value <= 0x7fff_ffff_ffff_ffffn) return;
  const range = `outside of Puppet Integer max range, got '+0x${node.value.toString(16)}'`;
  around.error(node, `A Literal Integer resulted in a value ${range}`);
});

/** Ruby compiles each regex while parsing, so a broken one fails the file even if it is never used. */
const regexesAreWellFormed = rule(['regex'], (node) => {
  const problem = problemOfRegex(node.pattern);
  if (problem) throw new PupcError(problem, { kind: 'syntax', span: node, place: {} });
});

const reservedWordsAreQuoted = rule(['reserved'], (node, around) =>
  around.error(node, `Use of reserved word: ${node.word}, must be quoted if intended to be a String value`),
);

const keysDiffer = rule(['hash'], ({ entries }, around) => {
  if (entries.length < 2) return;
  const seen = new Set<string>();
  for (const entry of entries) {
    const text = literalText(entry.key);
    if (text === undefined) continue;
    if (seen.has(text)) {
      const shown = text.startsWith('"') ? JSON.parse(text) : text.replace(/^(?:nil$|:)/, '');
      around.warn(entry, `The key '${shown}' is declared more than once`, 'strict');
    }
    seen.add(text);
  }
});

export const LITERAL_RULES: readonly Rule[] = [integersFit, regexesAreWellFormed, reservedWordsAreQuoted, keysDiffer];

/** A literal as Ruby would inspect it, near enough to tell literals apart; undefined for any other expression. */
export function literalText(node: N.Expression): string | undefined {
  switch (node.kind) {
    case 'string':
    case 'name':
      return JSON.stringify(node.value);
    case 'typeName':
      return JSON.stringify(node.value.toLowerCase());
    case 'integer':
    case 'boolean':
      return String(node.value);
    case 'float':
      return Number.isInteger(node.value) ? node.value.toFixed(1) : String(node.value);
    case 'undef':
      return 'nil';
    case 'default':
      return ':default';
    case 'regex':
      return `/${node.pattern}/`;
    case 'negate': {
      const operand = literalText(node.operand);
      return operand && `-${operand}`;
    }
    case 'array':
      return listText(node.items);
    // Puppet takes `Type[a]` for the literal `[a]`, so that two references with one title count as one key.
    case 'access':
      return node.keys.length === 1 && node.keys[0].kind === 'array' ? undefined : listText(node.keys);
    case 'hash': {
      const entries = node.entries.map(({ key, value }) => [literalText(key), literalText(value)]);
      return entries.flat().includes(undefined) ? undefined : `{${entries.map((pair) => pair.join('=>')).join(', ')}}`;
    }
    default:
      return undefined;
  }
}

function listText(items: N.Block): string | undefined {
  const texts = items.map(literalText);
  return texts.includes(undefined) ? undefined : `[${texts.join(', ')}]`;
}
