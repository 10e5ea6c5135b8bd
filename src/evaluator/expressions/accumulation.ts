// `reduce |$memo, $x| { $memo + ... }` copies the whole of `$memo` at each step, which makes it quadratic.
// Where nothing else can hold `$memo`, the operator adds to it in place. The syntax shows that Puppet code does
// not keep it, and `Accumulator.expose` is called whenever other code gets to read variables by name.
import { type Arithmetic, type Block, type Expression, type Lambda, type Node, walk } from '../../syntax/index.js';
import type { Value } from '../../values/value.js';

const inPlace = new WeakSet<Arithmetic>();

export function addsToMemo(node: Arithmetic): boolean {
  return inPlace.has(node);
}

/** Finds the additions whose result is the lambda's, if every other use of the memo only looks into it. */
export function markAdditionsToMemo({ parameters: [memo], body }: Lambda): boolean {
  if (!memo) return false;
  const isMemo = (node: Node): boolean => node.kind === 'variable' && node.name === memo.name;
  const results = resultsOf(body);
  const additions = results.filter(
    (node): node is Arithmetic => node.kind === 'arithmetic' && /^(\+|<<)$/.test(node.operator) && isMemo(node.left),
  );
  const harmless = new Set<Node>([...results.filter(isMemo), ...additions.map(({ left }) => left)]);
  let isKept = false;
  for (const statement of body) {
    walk(statement, (node) => {
      if (node.kind === 'access') harmless.add(node.target);
      else if (node.kind === 'in') harmless.add(node.right);
      else if (node.kind === 'variable' && node.name.endsWith(`::${memo.name}`)) isKept = true;
      else if (isMemo(node) && !harmless.has(node)) isKept = true;
    });
  }
  if (!isKept) for (const addition of additions) inPlace.add(addition);
  return !isKept && additions.length > 0;
}

/** The expressions that can give a block its value. */
function resultsOf(block: Block): Expression[] {
  const last = block.at(-1);
  switch (last?.kind) {
    case undefined:
      return [];
    case 'if':
    case 'unless':
      return [...resultsOf(last.body), ...resultsOf(last.otherwise)];
    case 'case':
      return last.options.flatMap(({ body }) => resultsOf(body));
    case 'selector':
      return last.options.flatMap(({ value }) => resultsOf([value]));
    case 'parenthesized':
      return resultsOf([last.operand]);
    default:
      return [last as Expression];
  }
}

/** The memo of the innermost `reduce`, for as long as nothing else has seen it. */
export class Accumulator {
  private memo: Value | undefined = undefined;
  private isReducing = false;
  private exposures = 0;

  owns(value: Value): boolean {
    return value === this.memo;
  }

  /** For the new array or hash that an addition has just made. */
  take(value: Value): void {
    if (this.isReducing) this.memo = value;
  }

  expose(): void {
    this.memo = undefined;
    this.exposures++;
  }

  /** Any `reduce` but Puppet's own might keep a memo. */
  during(isPuppets: boolean, reduce: () => Value): Value {
    const { memo, isReducing, exposures } = this;
    this.memo = undefined;
    this.isReducing = isPuppets;
    try {
      return reduce();
    } finally {
      this.isReducing = isReducing;
      this.memo = exposures === this.exposures ? memo : undefined;
    }
  }
}
