// Classes and resources, and the parameters that they are given.

import type { Note } from '../base/errors.js';
import type { Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { Definition } from '../evaluator/definition.js';
import { hintForClass, hintForType } from '../evaluator/loading/hints.js';
import { METAPARAMETERS, RELATIONSHIP_PARAMETERS } from '../resources/core-schemas.js';
import type { ResourceImplementation } from '../resources/resource.js';
import type { Attribute, AttributeOperation, Expression, Resource } from '../syntax/index.js';
import { plainName } from '../syntax/names.js';
import { describeParameterMismatch } from '../types/index.js';
import type { CallableParameter } from '../values/rich.js';
import type { Value } from '../values/value.js';
import { type FileContext, literalText } from './context.js';
import { quietly } from './finding.js';

export function itemsOf(node: Expression): Expression[] {
  return node.kind === 'array' ? node.items.flatMap(itemsOf) : [node];
}

export function findClass(file: FileContext, written: string, span: Span, message: string): Definition | undefined {
  const name = plainName(written);
  const found = quietly(() => file.run.definitions.findClass(name) ?? null);
  if (found !== null) return found;
  const hint = (): string | undefined => hintForClass(file.run, name);
  if (file.run.definitions.isLoaded(name)) file.findings.add('unknown-class', message, span, { hint: hint() });
  else file.absent({ rule: 'unknown-class', message, name, namesModule: true, span, hint });
  return undefined;
}

export function findResourceType(file: FileContext, written: string, span: Span): ResourceImplementation | undefined {
  const name = plainName(written);
  const found = quietly(() => file.run.resourceTypes.find(name) ?? null);
  if (found !== null) return found;
  const message = `Unknown resource type: '${name}'`;
  const hint = (): string | undefined => hintForType(file.run, name);
  if (file.run.definitions.isLoaded(name)) file.findings.add('unknown-type', message, span, { hint: hint() });
  else file.absent({ rule: 'unknown-type', message, name, namesModule: name.includes('::'), span, hint });
  return undefined;
}

/** `Class['a']` on its own is only a value. In a relationship the class must exist. */
export function checkClassReferences(file: FileContext, operand: Expression): void {
  for (const node of itemsOf(operand)) {
    if (node.kind !== 'access' || node.target.kind !== 'typeName' || node.target.value !== 'Class') continue;
    for (const key of node.keys.flatMap(itemsOf)) {
      const name = literalText(key);
      if (name && plainName(name) !== 'main') findClass(file, name, key, `Could not find class ${name}`);
    }
  }
}

export function checkResource(file: FileContext, node: Resource): void {
  if (node.type.kind !== 'name') return;
  const isClass = node.type.value === 'class';
  const type = isClass ? undefined : findResourceType(file, node.type.value, node.type);
  for (const { title, operations } of node.bodies) {
    const titles = itemsOf(title);
    // Each of the other bodies may replace a default.
    const valuesCount = !titles.some(({ kind }) => kind === 'default');
    const classes = (isClass ? titles : []).map((one) => {
      const name = literalText(one);
      return name ? findClass(file, name, one, `Could not find declared class ${name}`) : undefined;
    });
    for (const target of isClass ? classes : [type]) {
      if (target) checkAttributes(file, target, operations, valuesCount);
    }
  }
}

/** Defaults, overrides and collectors. */
export function checkSettings(file: FileContext, type: Expression, operations: readonly AttributeOperation[]): void {
  const target = type.kind === 'typeName' && quietly(() => file.run.resourceTypes.find(plainName(type.value)));
  if (target) checkAttributes(file, target, operations, false);
}

function checkAttributes(
  file: FileContext,
  target: ResourceImplementation,
  operations: readonly AttributeOperation[],
  valuesCount: boolean,
): void {
  const definition = target instanceof Definition ? target : undefined;
  const declared = definition && definition.node.kind !== 'nodeDefinition' ? definition.node.parameters : [];
  const names = [...(target.schema?.attributes ?? declared.map(({ name }) => name)), ...METAPARAMETERS, 'name'];
  const subject = target.type === 'Class' ? `Class[${definition?.title}]` : target.type;
  for (const attribute of operations.filter((one): one is Attribute => one.kind === 'attribute')) {
    const { name } = attribute;
    if (RELATIONSHIP_PARAMETERS.has(name)) checkClassReferences(file, attribute.value);
    if (!names.includes(name) && !target.schema?.accepts?.(name)) {
      const hint = spellingHint(name, names);
      file.findings.add('unknown-parameter', `${subject}: has no parameter named '${name}'`, attribute, { hint });
    } else if (definition && valuesCount) {
      const value = file.parameterValueOf(attribute.value);
      const parameter = quietly(() => definition.describeParameters())?.find((one) => one.name === name);
      const message = parameter && value !== undefined && mismatchOf(subject, parameter, value);
      if (message) file.findings.add('wrong-type', message, attribute.value, { notes: declaredAt(definition, name) });
    }
  }
}

export function declaredAt({ node }: Definition, name: string): Note[] {
  const span = node.kind === 'nodeDefinition' ? undefined : node.parameters.find((one) => one.name === name);
  return [{ message: `'${name}' is declared here`, span }];
}

/** Undefined where the value fits, or where the type names one that is not installed. */
export function mismatchOf(subject: string, { name, type }: CallableParameter, value: Value): string | undefined {
  if (!type || quietly(() => type.isInstance(value)) !== false) return undefined;
  const given = new Map([[name, value]]);
  const message = quietly(() => describeParameterMismatch(subject, [{ name, type, optional: true }], given));
  return message?.includes('unresolved type') ? undefined : message;
}
