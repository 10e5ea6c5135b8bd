// Where a name has no literal part, it matters whether it is a string of the project that was only passed along.
import type { Summary } from '../analysis/index.js';
import { argumentsOf, calledName } from '../analysis/summary/literals.js';
import { type Expression, type Node, type Variable, walk } from '../syntax/index.js';

const LOOKUPS = /^(lookup|hiera|hiera_array|hiera_hash)$/;
/** They give back strings that they were given. */
const PASSES_ON =
  /^(stdlib::)?(pick|pick_default|flatten|unique|sort|reverse|keys|values|concat|union|difference|merge|deep_merge|delete|delete_undef_values|filter|reject|any2array|assert_type|new|dig|get|lest|downcase|capitalize)$/;

/** True where it may come from a fact, a classifier or a function that makes strings, and so could be anything. */
export function isFree(name: Expression, { tree }: Summary): boolean {
  const seen = new Set<Expression>();
  const check = (node: Expression | undefined): boolean => {
    switch (node?.kind) {
      case 'variable': {
        if (seen.has(node) || /^(title|name|module_name)$/.test(node.name)) return false;
        seen.add(node);
        const sources = tree ? sourcesOf(node, tree) : undefined;
        return sources ? sources.some(check) : !/\w::/.test(node.name);
      }
      case 'call':
      case 'methodCall':
        if (LOOKUPS.test(calledName(node))) return argumentsOf(node).slice(1).some(check);
        if (calledName(node) === 'map') return check(node.lambda?.body.at(-1));
        return !PASSES_ON.test(calledName(node)) || argumentsOf(node).some(check);
      case 'access':
        return check(node.target);
      case 'interpolation': {
        const literal = node.parts.map((part) => (part.kind === 'string' ? part.value : '')).join('');
        const holes = node.parts.filter((part) => part.kind !== 'string');
        // One with words in it is a pattern, which counts by itself.
        return !/[a-z]/i.test(literal) && (holes.length > 1 || !/^(@*|::)$/.test(literal) || check(holes[0]));
      }
      case 'parenthesized':
      case 'splat':
        return check(node.operand);
      case 'array':
        return node.items.some(check);
      case 'hash':
        return node.entries.some(({ key, value }) => check(key) || check(value));
      case 'arithmetic':
        return check(node.left) || check(node.right);
      case 'selector':
        return node.options.some(({ value }) => check(value));
      case 'if':
      case 'unless':
        return check(node.body.at(-1)) || check(node.otherwise.at(-1));
      case 'case':
        return node.options.some(({ body }) => check(body.at(-1)));
      default:
        return false;
    }
  };
  return check(name);
}

/** What a file assigns to a variable, or loops over for it. Undefined where the file does not bind the name. */
function sourcesOf({ name, start }: Variable, tree: Node): Expression[] | undefined {
  const found: (Expression | undefined)[] = [];
  const holdsIt = (node: Node): boolean => node.start <= start && start < node.end;
  walk(tree, (node) => {
    if (node.kind === 'lambda' && !holdsIt(node)) return false;
    if (node.kind === 'parameter' && node.name === name) found.push(node.defaultValue);
    else if (node.kind === 'assignment' && node.left.kind === 'variable' && node.left.name === name)
      found.push(node.right);
    else if ((node.kind === 'call' || node.kind === 'methodCall') && node.lambda && holdsIt(node.lambda))
      if (node.lambda.parameters.some((one) => one.name === name)) found.push(argumentsOf(node)[0]);
    return true;
  });
  return found.length > 0 ? found.filter((node) => node !== undefined) : undefined;
}
