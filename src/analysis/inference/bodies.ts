// Classes, defines, nodes, functions and templates: the variables with which each body starts.

import { appendTo } from '../../base/tables.js';
import type * as Tree from '../../syntax/index.js';
import { walk } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { ANY, ARRAY, EMPTY_HASH, STRING, StringType } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import type { Defined } from '../project/definitions.js';
import { argumentsOf, itemsOf, literalText } from '../summary/literals.js';
import { spanOfName } from '../symbols.js';
import type { Joins } from './analysis.js';
import { exampleOfData } from './data.js';
import type { Inference } from './inference.js';
import { mayOverlap } from './overlap.js';
import { type Example, Frame } from './scope.js';
import { casesOf, hashOf, union } from './values.js';

type Declarable = Tree.ClassDefinition | Tree.DefineDefinition;

// `create_resources` lets any key be a title.
const AUTOMATIC: readonly (readonly [string, Type])[] = [
  ['title', ANY],
  ['name', ANY],
  ['module_name', STRING],
  ['caller_module_name', STRING],
];

export function inferBody(walker: Inference, node: Declarable | Tree.NodeDefinition | Tree.FunctionDefinition): void {
  const name = node.kind === 'nodeDefinition' ? '' : plainName(node.name);
  const parent = node.kind === 'classDefinition' && node.parent ? plainName(node.parent) : undefined;
  const inherited = parent === undefined ? undefined : walker.frameOfClass(parent);
  const frame = new Frame(node, inherited, node.kind === 'functionDefinition' ? undefined : name);
  const { summary } = walker.analysis;
  frame.isOpen = (parent !== undefined && !inherited) || summary.failure !== undefined || summary.setsVariables;
  walker.within(frame, () => {
    if (node.kind === 'classDefinition' || node.kind === 'defineDefinition') {
      for (const [one, type] of AUTOMATIC) walker.bind(one, type);
      for (const parameter of node.parameters) bindParameter(walker, parameter, ANY, node);
    } else if (node.kind === 'functionDefinition') {
      bindParameters(walker, node.parameters, []);
      if (node.returnType) walker.infer(node.returnType);
    }
    const type = walker.block(node.body);
    if (node.kind === 'functionDefinition') walker.analysis.types.set(node, type);
  });
  if (node.kind === 'classDefinition') walker.analysis.classes.set(node, frame);
}

export function inferTemplate(walker: Inference, node: Tree.EppTemplate): void {
  const { name } = walker.analysis.summary.file;
  if (node.parameters) bindParameters(walker, node.parameters, []);
  else {
    const calls = walker.joins.corpus.mentions('template', name, ['code', 'templates']);
    const hasOthers = hasOtherCallers(walker.joins, name);
    const given = calls.flatMap(({ node: call }) =>
      call?.kind === 'call' || call?.kind === 'methodCall' ? argumentsOf(call).slice(1, 2) : [],
    );
    bindArguments(
      walker,
      given.map((one) => typeOfArgument(one, walker.elsewhere.typeOf(one))),
      !hasOthers && given.length === calls.length,
    );
    walker.frame.isOpen ||= hasOthers;
  }
  walker.block(node.body);
}

/** Whether a template may be rendered from places that do not name it outright. */
export function hasOtherCallers({ corpus }: Joins, name: string): boolean {
  const calls = corpus.mentions('template', name, ['code', 'templates']);
  if (calls.length === 0 || calls.some(({ node, role }) => !node || role === 'use')) return true;
  const callers = new Set(calls.map(({ span }) => span.source.path));
  if (corpus.holdersOf(name, ['code', 'data']).some(({ file }) => !callers.has(file.path))) return true;
  return corpus.patterns('template', name, ['code']).some(({ parts }) => parts[0] !== '');
}

/** A caller that is a template itself is not analysed first, but the keys that it writes out are known. */
function typeOfArgument(node: Tree.Expression, type: Type): Type {
  if (type !== ANY || node.kind !== 'hash') return type;
  return hashOf(node.entries.map(({ key }) => [new StringType(literalText(key)), ANY]));
}

/**
 * A template with no list of parameters gets a variable for each key of its argument. `given` has that of each call.
 * A variable's type is known only where these are all the calls, and each gives it.
 */
export function bindArguments(walker: Inference, given: readonly Type[], isAll: boolean): void {
  const cases = given.flatMap((type) => casesOf(type));
  const types = new Map<string, Type[]>();
  for (const one of cases) {
    if (one.kind === 'Struct')
      for (const { name, type, optional } of one.members) appendTo(types, name, optional ? ANY : type);
    else if (one !== EMPTY_HASH) walker.frame.isOpen = true;
  }
  for (const [name, found] of types) walker.bind(name, isAll && found.length === cases.length ? union(found) : ANY);
}

export function bindParameters(walker: Inference, parameters: readonly Tree.Parameter[], given: readonly Type[]): void {
  const isPlain = !parameters.some(({ defaultValue, capturesRest }) => defaultValue || capturesRest);
  for (const [i, parameter] of parameters.entries()) bindParameter(walker, parameter, (isPlain && given[i]) || ANY);
}

function bindParameter(walker: Inference, node: Tree.Parameter, given: Type, owner?: Declarable): void {
  const { analysis, joins } = walker;
  if (node.defaultValue) walker.infer(node.defaultValue);
  if (given !== ANY) analysis.types.set(node, given);
  const type = node.capturesRest ? ARRAY : node.type ? joins.annotations.typeOf(node.type, analysis.summary) : given;
  // A type that is worked out may read variables.
  if (node.type && type === ANY) walker.infer(node.type);
  const usual = owner ? usualValues(walker, owner, node) : [];
  walker.bind(
    node,
    type,
    usual.filter((example) => mayOverlap(type, example.type)),
  );
}

/** The values that a parameter has where nothing in the project gives it another. */
function usualValues(walker: Inference, owner: Declarable, node: Tree.Parameter): readonly Example[] {
  const { supplies } = walker.joins;
  const name = plainName(owner.name);
  const ofDefault = node.defaultValue ? walker.analysis.examplesOf(node.defaultValue) : [];
  if (owner.kind === 'defineDefinition')
    return ofDefault.length === 0 || supplies.isDeclaredForType(name, node.name) ? [] : ofDefault;
  const key = `${name}::${node.name}`;
  if (supplies.mayBeElsewhere(key) || supplies.isDeclaredForClass(name, node.name)) return [];
  const values = supplies.valuesOf(key);
  if (values.some(({ summary }) => !summary.file.module)) return [];
  // An undef in the data does not replace a default.
  const set = values.filter(({ value }) => value !== null || !node.defaultValue);
  return set.length === 0 ? ofDefault : set.map(exampleOfData);
}

/** The variables of a class with their declared types alone, for where its body cannot be gone through first. */
export function outlineOf(
  joins: Joins,
  { name, node, summary }: Defined<Tree.ClassDefinition>,
  heirs: readonly string[] = [],
): Frame {
  const parentName = node.parent && plainName(node.parent);
  const isLoop = parentName !== undefined && [name, ...heirs].includes(parentName);
  const parent = parentName && !isLoop ? joins.definitions.find('classDefinition', parentName, summary) : undefined;
  const frame = new Frame(node, parent && outlineOf(joins, parent, [name, ...heirs]), name);
  frame.isOpen = (parentName !== undefined && !parent) || summary.failure !== undefined || summary.setsVariables;
  for (const [one, type] of AUTOMATIC) frame.declare(one).assign(undefined, type, []);
  for (const one of node.parameters) frame.declare(one.name).bind(one, joins.annotations.typeOf(one.type, summary), []);
  walk(node, (inner) => {
    for (const target of inner.kind === 'assignment' ? itemsOf(inner.left) : []) {
      if (target.kind === 'variable') frame.declare(target.name).assign(spanOfName(target, target.name), ANY, []);
    }
    return (
      inner === node ||
      (inner.kind !== 'lambda' && inner.kind !== 'classDefinition' && inner.kind !== 'defineDefinition')
    );
  });
  return frame;
}
