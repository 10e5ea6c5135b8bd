// One walk over a file's syntax, which hands each node to the rules for its kind.
import { calledName, inlineEppOf } from '../../analysis/summary/literals.js';
import type * as Tree from '../../syntax/index.js';
import { forEachChild } from '../../syntax/index.js';
import type { FileContext } from '../context.js';
import { Body, type Way } from './body.js';
import { checkCall } from './calls.js';
import { checkOverrides, checkResource } from './declarations.js';
import { checkAccess, checkArithmetic, checkComparison, checkMatch, checkSelector } from './operators.js';
import { checkParameter, checkResult } from './parameters.js';
import { checkReferences } from './references.js';
import { checkVariable } from './variables.js';

export function checkTree(file: FileContext, root: Tree.Program | Tree.EppTemplate): void {
  const walker = new TreeCheck(file, root);
  walker.children(root, []);
  walker.body.finish();
  checkReferences(file, walker.related);
}

class TreeCheck {
  body: Body;
  /** The references that must name something. */
  readonly related = new Set<Tree.Node>();
  /** The latest call of `return` or `next`. What comes after it is on a way of its own. */
  private exit: Tree.Node | undefined = undefined;

  constructor(
    private readonly file: FileContext,
    root: Tree.Node,
  ) {
    this.body = new Body(file, root, this.related);
  }

  children(node: Tree.Node, way: Way): void {
    forEachChild(node, (child) => this.visit(child, node, way));
  }

  private visit(node: Tree.Node, parent: Tree.Node, around: Way): void {
    const { file, body } = this;
    const way = this.exit && !around.includes(this.exit) ? [...around, this.exit] : around;
    switch (node.kind) {
      case 'string':
      case 'name':
        return;
      case 'variable':
        checkVariable(file, node, parent);
        return;
      case 'access':
        if (!checkAccess(file, node, parent, way)) return;
        break;
      case 'call':
      case 'methodCall':
        this.call(node, way);
        return;
      case 'arithmetic':
        checkArithmetic(file, node);
        break;
      case 'comparison':
        checkComparison(file, node);
        break;
      case 'match':
        checkMatch(file, node);
        break;
      case 'selector':
        checkSelector(file, node, way);
        break;
      case 'resource':
        checkResource(file, node, body, way);
        break;
      case 'resourceDefaults':
      case 'collector':
      case 'resourceOverride':
        checkOverrides(file, node, body);
        break;
      case 'relationship':
        this.children(node, way);
        body.noteArrow(node, way);
        return;
      case 'parameter':
        checkParameter(file, node, parent);
        break;
      case 'if':
      case 'unless':
        this.visit(node.test, node, way);
        for (const block of [node.body, node.otherwise])
          for (const child of block) this.visit(child, node, [...way, block]);
        return;
      case 'caseOption':
      case 'selectorOption':
      case 'lambda':
      case 'and':
      case 'or':
        this.children(node, [...way, node]);
        return;
      case 'classDefinition':
      case 'defineDefinition':
      case 'nodeDefinition':
      case 'functionDefinition':
        this.definition(node);
        return;
      case 'typeAlias':
      case 'typeMapping':
        return;
    }
    this.children(node, way);
  }

  private call(node: Tree.Call | Tree.MethodCall, way: Way): void {
    checkCall(this.file, node, way);
    this.body.noteCall(node, way);
    this.children(node, way);
    const template = inlineEppOf(node);
    if (template) this.children(template, way);
    if (/^(return|next|break)$/.test(calledName(node))) this.exit = node;
  }

  private definition(node: Tree.Definition): void {
    const { body, exit, file } = this;
    this.body = new Body(file, node, this.related);
    this.exit = undefined;
    this.children(node, []);
    this.body.finish();
    if (node.kind === 'functionDefinition') checkResult(file, node);
    this.body = body;
    this.exit = exit;
  }
}
