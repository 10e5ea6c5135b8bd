// What prism accepts, and Ruby 3.1 refuses when it loads the file, even in code that never runs.
import * as N from '@ruby/prism/src/nodes.js';
import { problemOfRegex } from '../../text/regex.js';
import { flagsOf, textOf } from './literals.js';

export interface LoadError {
  readonly message: string;
  readonly location: N.Node['location'];
}

export function findLoadError(root: N.Node): LoadError | undefined {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const message = problemOf(node);
    if (message) return { message, location: node.location };
    for (const child of node.childNodes()) if (child) pending.push(child);
  }
  return undefined;
}

function problemOf(node: N.Node): string | undefined {
  if (node instanceof N.RegularExpressionNode) return problemOfRegex(textOf(node.unescaped), flagsOf(node));
  const isList = node instanceof N.ArrayNode || node instanceof N.HashNode || node instanceof N.KeywordHashNode;
  const passed = isList ? node.elements : node instanceof N.ArgumentsNode ? node.arguments_ : undefined;
  return passed?.some(isBareSplat) ? 'passing on a bare * or ** needs Ruby 3.2' : undefined;
}

function isBareSplat(node: N.Node): boolean {
  return (node instanceof N.SplatNode && !node.expression) || (node instanceof N.AssocSplatNode && !node.value);
}
