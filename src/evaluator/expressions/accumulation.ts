// `reduce |$memo, $x| { $memo + ... }` copies the whole of `$memo` at each step, which makes it quadratic.
// Where nothing else can hold `$memo`, the operator adds to it in place. The syntax shows that Puppet code does
// not keep it, and `Accumulator.expose` is called whenever other code gets to read variables by name.
import { type Block, type Expression, type Lambda, type Node, walk } from '../../syntax/index.js';
import { Hash, type Value } from '../../values/value.js';

const inPlace = new WeakSet<Node>();

export function addsToMemo(node: Node): boolean {
  return inPlace.has(node);
}

const ADDING_FUNCTIONS = /^(?:merge|stdlib::merge|concat)$/;

/** What an expression adds to, where it is an addition by an operator or by one of stdlib's functions. */
function augendOf(node: Expression): Expression | undefined {
  if (node.kind === 'arithmetic') return /^(\+|<<)$/.test(node.operator) ? node.left : undefined;
  if ((node.kind !== 'call' && node.kind !== 'methodCall') || node.lambda) return undefined;
  if (node.kind === 'methodCall') return ADDING_FUNCTIONS.test(node.name) ? node.receiver : undefined;
  return node.callee.kind === 'name' && ADDING_FUNCTIONS.test(node.callee.value) ? node.args[0] : undefined;
}

/** Finds the additions whose result is the lambda's, if every other use of the memo only looks into it. */
export function markAdditionsToMemo({ parameters: [memo], body }: Lambda): boolean {
  if (!memo) return false;
  const isMemo = (node: Node): boolean => node.kind === 'variable' && node.name === memo.name;
  const results = resultsOf(body);
  const additions = results.filter((node) => isMemo(augendOf(node) ?? node) && !isMemo(node));
  // A function checks and converts what is in its first argument, and so may skip only what it has added itself.
  if (new Set(additions.map(({ kind }) => kind === 'arithmetic')).size > 1) return false;
  const harmless = new Set<Node | undefined>([...results.filter(isMemo), ...additions.map(augendOf)]);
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

  /** For a call of `merge` or `concat`. Where it can, it calls with an empty memo and adds the result. */
  add([first, ...rest]: Value[], call: (args: Value[]) => Value): Value {
    const isOwn = this.owns(first);
    const added = call([isOwn ? (Array.isArray(first) ? [] : new Hash()) : first, ...rest]);
    if (!isOwn) {
      // Ruby keeps its own form of a hash that it made, which later additions would not reach.
      const memo = added instanceof Hash && added.twin ? new Hash(added) : added;
      this.take(memo);
      return memo;
    }
    if (Array.isArray(first)) for (const item of added as Value[]) first.push(item);
    else for (const [key, value] of added as Hash) (first as Hash).set(key, value);
    return first;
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
