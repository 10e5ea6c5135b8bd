// What the grammar lets through and Puppet refuses before it evaluates anything: many small rules, in one walk.
import { appendTo } from '../../base/tables.js';
import type * as N from '../tree.js';
import { forEachChild } from '../walk.js';
import { DEFINITION_RULES } from './definitions.js';
import { EXPRESSION_RULES } from './expressions.js';
import type { Finding } from './findings.js';
import { LITERAL_RULES } from './literals.js';
import { PARAMETER_RULES } from './parameters.js';
import { RESOURCE_RULES } from './resources.js';
import { type Rule, Surroundings } from './rule.js';
import { STATEMENT_RULES } from './statements.js';

export type Validate = (root: N.Program | N.EppTemplate, untitled: ReadonlySet<N.Node>) => Finding[];

/** What it gives returns a tree's errors, and adds the warnings to the root's own list. */
export function validatorWith(more: Rule): Validate {
  const rules = [EXPRESSION_RULES, DEFINITION_RULES, PARAMETER_RULES, RESOURCE_RULES, LITERAL_RULES, STATEMENT_RULES];
  const checksByKind = new Map<N.NodeKind, Rule['check'][]>();
  for (const { kinds, check } of [...rules.flat(), more]) for (const kind of kinds) appendTo(checksByKind, kind, check);
  return (root, untitled) => {
    const around = new Surroundings(untitled, root.warnings as N.SyntaxWarning[]);
    const visit = (node: N.Node): void => {
      const { kind } = node;
      // Half of all nodes, and no rule is about them.
      if (kind === 'string' || kind === 'name' || kind === 'typeName') return;
      const checks = checksByKind.get(kind);
      if (checks) for (let i = 0; i < checks.length; i++) checks[i](node, around);
      if (kind === 'variable') return;
      around.ancestors.push(node);
      forEachChild(node, visit);
      around.ancestors.pop();
    };
    visit(root);
    return around.errors;
  };
}
