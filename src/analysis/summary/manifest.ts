// The names that a manifest or an EPP template defines and uses.
import { appendTo } from '../../base/tables.js';
import { findCoreSchema } from '../../resources/core-schemas.js';
import type * as Tree from '../../syntax/index.js';
import { forEachChild } from '../../syntax/index.js';
import { plainName, withoutRoot } from '../../syntax/names.js';
import { builtinType } from '../../types/index.js';
import { ownerAndLeaf, type Role, spanOfName } from '../symbols.js';
import { readCall } from './calls.js';
import { type AnyCall, calledName, inlineEppOf, itemsOf, literalText } from './literals.js';
import { NameReader } from './name-reader.js';
import { readOrders } from './orders.js';
import type { Summary } from './summary.js';

export const MODULE_FILE_URL = /^puppet:\/\/\/modules\/+/;
/** The attributes by which a resource gets a second name, in most types. */
const ALIASES: ReadonlySet<string> = new Set(['name', 'alias', 'path']);
const DEFINED_KINDS = { classDefinition: 'class', defineDefinition: 'type', functionDefinition: 'function' } as const;

export function readManifest(summary: Summary, root: Tree.Node): void {
  new ManifestReader(summary).visit(root);
}

class ManifestReader extends NameReader {
  private lambdas = 0;
  private mayHaveLeft = false;

  readonly visit = (node: Tree.Node): void => {
    switch (node.kind) {
      case 'string':
      case 'name':
        this.text([node.value], node);
        return;
      case 'interpolation':
        this.text(this.partsOf(node.parts), node);
        for (const part of node.parts) if (part.kind !== 'string') this.visit(part);
        return;
      case 'variable':
        this.variable(node);
        return;
      case 'typeName':
        this.typeName(node, 'use');
        return;
      case 'access':
        this.access(node);
        return;
      case 'call':
      case 'methodCall':
        this.call(node);
        return;
      case 'assignment':
        this.assignment(node);
        return;
      case 'parameter':
        this.summary.variables.add(node.name);
        appendTo(this.assigned, node.name, undefined);
        if (node.defaultValue) appendTo(this.assigned, node.name, node.defaultValue);
        forEachChild(node, this.visit);
        return;
      case 'lambda':
        this.lambdas++;
        this.perhaps(node);
        this.lambdas--;
        return;
      case 'if':
      case 'unless':
      case 'case':
      case 'selector':
      case 'and':
      case 'or':
        this.perhaps(node);
        return;
      case 'resource':
        this.resource(node);
        return;
      case 'relationship':
        readOrders(this, node);
        forEachChild(node, this.visit);
        return;
      case 'resourceDefaults':
      case 'collector':
        this.overrides(node, node.type);
        return;
      case 'resourceOverride':
        this.overrides(node, node.resources.target);
        return;
      case 'classDefinition':
      case 'defineDefinition':
      case 'functionDefinition':
      case 'nodeDefinition':
      case 'typeAlias':
        this.definition(node);
        return;
      case 'typeMapping':
        return;
      default:
        forEachChild(node, this.visit);
    }
  };

  private perhaps(node: Tree.Node): void {
    const { isCertain } = this;
    this.isCertain = false;
    forEachChild(node, this.visit);
    this.isCertain = isCertain && !this.mayHaveLeft;
  }

  private text(parts: readonly string[], node: Tree.Expression): void {
    const { summary } = this;
    const path = parts[0].startsWith('puppet:') ? parts[0].replace(MODULE_FILE_URL, '') : parts[0];
    if (parts.length === 1) {
      summary.noteText(parts[0]);
      if (path !== parts[0]) this.mention('file', path.replace(/\/+$/, ''), 'use', spanOfName(node, path), node, true);
    } else if (path !== parts[0])
      summary.computed.push({ kind: 'file', role: 'use', parts: parts.with(0, path), span: node });
    else if (!parts.some((part) => part.includes('\n')))
      summary.computed.push({ kind: 'text', role: 'use', parts, span: node });
  }

  private variable(node: Tree.Variable): void {
    if (!node.name.includes('::')) return void this.summary.variables.add(node.name);
    const [owner, leaf] = ownerAndLeaf(node.name);
    this.summary.variables.add(leaf);
    this.mention('variable', `${owner}::${leaf}`, 'use', spanOfName(node, leaf), node);
    if (owner === '' || owner === 'settings') return;
    this.mention('class', owner, 'use', spanOfName({ ...node, end: node.end - leaf.length }, owner), node, true);
  }

  private typeName(node: Tree.TypeName | Tree.Name, role: Role, within: Tree.Node = node): void {
    const name = withoutRoot(node.value);
    if (node.kind === 'typeName' && builtinType(name)) return;
    this.mention('type', name.toLowerCase(), role, spanOfName(node, name), within);
  }

  private access(node: Tree.Access): void {
    const { target, keys } = node;
    if (target.kind === 'variable' && withoutRoot(target.name) === 'facts' && keys.length === 1) {
      this.names('fact', 'use', keys[0], node, (name) => name);
    }
    if (target.kind !== 'typeName') return void forEachChild(node, this.visit);
    // The names inside a type set are its own.
    if (target.value === 'TypeSet') return;
    const type = plainName(target.value);
    if (type !== 'class' && builtinType(type)) return void forEachChild(node, this.visit);
    this.typeName(target, 'use');
    for (const key of keys.flatMap(itemsOf)) {
      this.titles(type, 'reference', key, node);
      // A reference is no source of the name that it holds.
      if (literalText(key) === undefined) this.visit(key);
    }
  }

  private call(node: AnyCall): void {
    readCall(this, node);
    readOrders(this, node);
    forEachChild(
      node,
      (child) => (node.kind === 'call' && child === node.callee && child.kind === 'name') || this.visit(child),
    );
    const template = inlineEppOf(node);
    if (template) this.visit(template);
    const name = calledName(node);
    if (name === 'return' || (name === 'next' && this.lambdas === 0)) this.mayHaveLeft = true;
  }

  private assignment(node: Tree.Assignment): void {
    this.visit(node.right);
    const isGlobal = this.lambdas === 0 && (!this.owner || this.owner.kind === 'nodeDefinition');
    for (const target of itemsOf(node.left)) {
      if (target.kind !== 'variable') continue;
      this.summary.variables.add(target.name);
      appendTo(this.assigned, target.name, target === node.left ? node.right : undefined);
      if (isGlobal && this.summary.file.place === 'site') {
        this.mention('variable', `::${target.name}`, 'definition', spanOfName(target, target.name), node);
      }
    }
  }

  private resource(node: Tree.Resource): void {
    readOrders(this, node);
    const written = node.type.kind === 'name' || node.type.kind === 'typeName' ? node.type : undefined;
    const type = written && plainName(written.value);
    if (!written) {
      const name = node.type.kind === 'access' ? node.type.keys[0] : node.type;
      if (literalText(name)?.toLowerCase() !== 'class') this.names('type', 'declaration', name, node);
      this.visit(node.type);
    } else if (type !== 'class') this.typeName(written, 'declaration', node);
    for (const body of node.bodies) {
      forEachChild(body, this.visit);
      if (type === undefined) continue;
      this.titles(type, 'declaration', body.title, body);
      const classes = type === 'class' ? itemsOf(body.title).map((title) => literalText(title)) : [];
      for (const operation of body.operations) {
        for (const name of classes) this.attribute(name ? plainName(name) : 'class', operation, 'declaration', !!name);
        if (type === 'class') continue;
        if (!findCoreSchema(type)) this.attribute(type, operation, 'declaration');
        const isAlias = operation.kind === 'attribute' && ALIASES.has(operation.name);
        if (isAlias) this.titles(type, 'declaration', operation.value, operation, true);
      }
    }
  }

  private overrides(node: Tree.ResourceDefaults | Tree.Collector | Tree.ResourceOverride, type: Tree.Expression): void {
    forEachChild(node, this.visit);
    const name = type.kind === 'typeName' ? plainName(type.value) : 'resource';
    for (const operation of node.operations) this.attribute(name, operation, 'override');
  }

  /** A class's parameter is one of its variables. `*` stands for any attribute. */
  private attribute(owner: string, node: Tree.AttributeOperation, role: Role, isOfClass = false): void {
    const name = node.kind === 'attribute' ? node.name : '*';
    const span = { source: node.source, start: node.start, end: node.start + name.length };
    this.mention(isOfClass ? 'variable' : 'attribute', `${owner}::${name}`, role, span, node, name === '*');
  }

  private definition(node: Exclude<Tree.Definition, Tree.TypeMapping | Tree.TypeDefinition>): void {
    const { owner, isCertain, assigned, mayHaveLeft } = this;
    Object.assign(this, { owner: node, isCertain: true, assigned: new Map(), mayHaveLeft: false });
    if (node.kind === 'typeAlias') {
      this.mention('type', plainName(node.name), 'definition', { ...node, end: node.start + node.name.length }, node);
    } else if (node.kind !== 'nodeDefinition') {
      this.mention(DEFINED_KINDS[node.kind], plainName(node.name), 'definition', node.nameSpan, node);
    }
    if (node.kind === 'classDefinition') readOrders(this, node);
    if (node.kind === 'classDefinition' && node.parent && node.parentSpan) {
      this.mention(
        'class',
        plainName(node.parent),
        'inherits',
        spanOfName(node.parentSpan, withoutRoot(node.parent)),
        node,
      );
    }
    forEachChild(node, this.visit);
    Object.assign(this, { owner, isCertain, assigned, mayHaveLeft });
  }
}
