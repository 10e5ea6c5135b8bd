// The steps from what the rules read to the tree, where there is more to do than fill in fields.
import type { IToken } from 'chevrotain';
import { PupcError } from '../../base/errors.js';
import type { Source, Span } from '../../base/source.js';
import type { Token } from '../lexer/tokens.js';
import type * as N from '../tree.js';

/** `a, b, c` where a statement belongs. It is valid only as the arguments of a call without parentheses. */
export interface ArgumentList {
  readonly kind: 'argumentList';
  readonly items: N.Expression[];
  readonly comma: Span;
}

const STATEMENT_FUNCTIONS: ReadonlySet<string> = new Set([
  ...['require', 'realize', 'include', 'contain', 'tag', 'import'],
  ...['debug', 'info', 'notice', 'warning', 'err', 'fail', 'break', 'next', 'return'],
]);

function refusal(message: string, span: Span, hint?: string): PupcError {
  return new PupcError(message, { kind: 'syntax', span, hint });
}

export function refuse(message: string, span: Span): never {
  throw refusal(message, span);
}

export function isStatementFunction(node: N.Expression | undefined): boolean {
  return node?.kind === 'name' && STATEMENT_FUNCTIONS.has(node.value);
}

export function variableNode(source: Source, token: IToken): N.Variable {
  return { kind: 'variable', source, start: token.startOffset, end: (token as Token).end, name: token.image };
}

export function call(callee: N.Expression, args: N.Block, lambda: N.Lambda | undefined, end: number): N.Call {
  return { kind: 'call', source: callee.source, start: callee.start, end, callee, args, lambda };
}

export function access(target: N.Expression, keys: N.Block, end: number): N.Access {
  return { kind: 'access', source: target.source, start: target.start, end, target, keys };
}

export function operation(kind: string, operator: IToken, left: N.Expression, right: N.Expression): N.Expression {
  const { source, end } = right;
  return { kind, source, start: operator.startOffset, end, operator: operator.image, left, right } as N.BinaryOperation;
}

export function textNode<Kind extends string>(
  kind: Kind,
  { source, start, end }: Span,
  value: string,
): Span & { kind: Kind; value: string } {
  return { kind, source, start, end, value };
}

/** Joins `include` and its like with the statement after them, which holds their arguments. */
export function joinStatementCalls(
  statements: (N.Expression | ArgumentList)[],
  report: (error: PupcError) => void,
): N.Expression[] {
  if (statements.every(({ kind }) => kind !== 'name' && kind !== 'argumentList')) return statements as N.Expression[];
  const joined: N.Expression[] = [];
  for (const statement of statements) {
    const last = joined.at(-1);
    if (last && isStatementFunction(last)) {
      const args = statement.kind === 'argumentList' ? statement.items : [statement];
      joined[joined.length - 1] = call(last, args, undefined, args[args.length - 1].end);
    } else if (statement.kind !== 'argumentList') joined.push(statement);
    else if (last?.kind === 'name') {
      const rule = 'which cannot be called without parentheses';
      report(refusal(`attempt to pass argument list to the function '${last.value}' ${rule}`, statement.comma));
    } else {
      report(
        refusal('illegal comma separated argument list', statement.comma, 'Statements take no comma between them.'),
      );
    }
  }
  return joined;
}

/** Makes one hash of each run of `key => value` in a list. */
export function gatherEntries(items: (N.Expression | N.HashEntry)[]): N.Expression[] {
  if (!items.some((item) => item.kind === 'hashEntry')) return items as N.Expression[];
  const gathered: N.Expression[] = [];
  let entries: N.HashEntry[] = [];
  items.forEach((item, index) => {
    if (item.kind !== 'hashEntry') gathered.push(item);
    else if (entries.push(item) && items[index + 1]?.kind !== 'hashEntry') {
      gathered.push({ kind: 'hash', source: item.source, start: entries[0].start, end: item.end, entries });
      entries = [];
    }
  });
  return gathered;
}

export function numberNode(span: Span, text: string): N.IntegerLiteral | N.FloatLiteral {
  const { source, start, end } = span;
  const hex = text[1] === 'x' || text[1] === 'X';
  if (!hex && /[.eE]/.test(text)) {
    const value = Number(text);
    // Puppet takes no exponent on a zero.
    if (Number.isFinite(value) && !/^0\.0*[eE]/.test(text)) return { kind: 'float', source, start, end, value };
    const message = `Internal Error, NUMBER token does not contain a valid number, ${text}`;
    throw new PupcError(message, { kind: 'syntax', span, place: {} });
  }
  const radix = hex ? 16 : text.length > 1 && text[0] === '0' ? 8 : 10;
  const digits = radix === 8 ? `0o${text}` : text;
  const value = Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
  return { kind: 'integer', source, start, end, value, radix };
}

/** Spells out `Parent { ... }` and `{ ... }` on the right of a type alias. */
export function objectType(parent: N.TypeName | undefined, hash: N.HashLiteral, alias: Span): N.Access {
  if (parent?.value === 'Object' || parent?.value === 'TypeSet') return access(parent, [hash], hash.end);
  const object = textNode('typeName', alias, 'Object');
  if (!parent) return access(object, [hash], hash.end);
  const { source, start, end } = hash;
  const key = textNode('name', hash, 'parent');
  const entry: N.HashEntry = { kind: 'hashEntry', source, start, end, key, value: parent };
  return access(object, [{ ...hash, entries: [...hash.entries, entry] }], hash.end);
}

export function withForm(mark: IToken, markSpan: Span, node: N.Expression): N.Expression {
  const form = mark.image === '@' ? 'virtual' : 'exported';
  const { start } = markSpan;
  if (node.kind === 'resource') {
    return { ...node, start, form, bodies: node.bodies.map((body) => ({ ...body, start })) };
  }
  if (node.kind === 'resourceDefaults' || node.kind === 'resourceOverride') return { ...node, start, form };
  const name = form === 'virtual' ? 'Virtual (@)' : 'Exported (@@)';
  return refuse(`${name} can only be applied to a Resource Expression`, markSpan);
}

/** What `left { attributes }` means. After a bare word it is a call with a hash, which only `notice` and its like take. */
export function untitledBlock(
  left: N.Expression,
  brace: Span,
  operations: N.AttributeOperation[],
  end: number,
): N.Expression {
  const { source, start } = left;
  const form = 'regular';
  if (left.kind === 'typeName') return { kind: 'resourceDefaults', source, start, end, form, type: left, operations };
  if (left.kind === 'access')
    return { kind: 'resourceOverride', source, start, end, form, resources: left, operations };
  if (left.kind !== 'name')
    refuse('Expression is not valid as a resource, resource-default, or resource-override', left);
  const entries = operations.map((item): N.HashEntry => {
    if (item.kind === 'attribute' && item.operator === '+>') {
      refuse('Syntax error resource body without title or hash with +>', brace);
    }
    const place = { source, start: brace.start, end: item.end };
    const key: N.Expression =
      item.kind === 'attribute' ? textNode('string', place, item.name) : { kind: 'undef', ...place };
    return { kind: 'hashEntry', ...place, key, value: item.value };
  });
  return call(left, [{ kind: 'hash', source, start: brace.start, end, entries }], undefined, end);
}
