// Classes and resources, and the parameters that they are given.
import type { Defined } from '../../analysis/index.js';
import { parametersOf } from '../../analysis/project/definitions.js';
import type { FoundResourceType } from '../../analysis/project/loader.js';
import { itemsOf } from '../../analysis/summary/literals.js';
import { quietly } from '../../base/errors.js';
import { type Span, textOf } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import { METAPARAMETERS, RELATIONSHIP_PARAMETERS } from '../../resources/core-schemas.js';
import type * as Tree from '../../syntax/index.js';
import { extentOf } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { UNDEF } from '../../types/index.js';
import { capitalizeName } from '../../values/reference.js';
import type { FileContext } from '../context.js';
import { type Arguments, argumentsOfAttributes } from './attributes.js';
import { type Body, shownReference, type Way } from './body.js';
import { misfitOf } from './fit.js';
import { declaredHere, isInData, isRequired, reportMissing } from './parameters.js';
import { checkSources } from './sources.js';
import { checkValues } from './values.js';

type Declarable = Defined<Tree.ClassDefinition | Tree.DefineDefinition>;
type Target = Omit<FoundResourceType, 'defined'> & { readonly defined?: Declarable | undefined };

export function checkResource(file: FileContext, node: Tree.Resource, body: Body, way: Way): void {
  if (node.type.kind !== 'name') return;
  const type = plainName(node.type.value);
  const isDefault = ({ title }: Tree.ResourceBody): boolean => itemsOf(title).some(({ kind }) => kind === 'default');
  const common = node.bodies.find(isDefault);
  const defaults = common && argumentsOfAttributes(file, common.operations);
  const found = type === 'class' ? undefined : file.joins.loader.findResourceType(type, file.summary);
  for (const one of node.bodies.filter((other) => other.title.kind !== 'default')) {
    const args = argumentsOfAttributes(file, one.operations, defaults);
    const names = body.namesOf(type, one.title);
    for (const [name, title] of names) {
      body.noteResource(name, title, way);
      const defined =
        type === 'class' &&
        file.joins.definitions.find('classDefinition', name.slice('class['.length, -1), file.summary);
      if (defined) checkDeclaration(file, { defined }, args, extentOf(title), way);
    }
    if (found) checkDeclaration(file, found, args, extentOf(one.title), way);
    if (found) checkValues(file, found, one.title, args);
    if (found?.defined && node.form === 'regular')
      for (const [, title] of names) checkRepetition(file, found.defined, title, body, way);
    checkSources(file, type, args);
    // The relationships of a virtual resource count only once it is realized.
    if (node.form === 'regular')
      noteRelationships(
        body,
        names.map(([name]) => name),
        args,
        way,
      );
  }
}

function noteRelationships(body: Body, names: readonly string[], { given }: Arguments, way: Way): void {
  for (const attribute of RELATIONSHIP_PARAMETERS) {
    const argument = given.get(attribute);
    if (!argument) continue;
    const targets = body.targetsOf(argument.value);
    const [from, to] = attribute === 'before' || attribute === 'notify' ? [names, targets] : [targets, names];
    body.noteOrder(from, to, argument.span, way);
  }
}

/** A define whose body has a resource with a fixed title can be declared only once. */
function checkRepetition(
  file: FileContext,
  { name, node, summary }: Declarable,
  title: Tree.Expression,
  body: Body,
  way: Way,
): void {
  const earlier = body.declare(name, title, way);
  const fixed =
    earlier &&
    summary.mentions.find(
      (one) => one.owner === node && one.kind === 'resource' && one.role === 'declaration' && one.isCertain,
    );
  if (!fixed) return;
  const message = `Duplicate declaration: each ${capitalizeName(name)} declares ${shownReference(fixed.name)}, and this is the second`;
  file.report('duplicate-declaration', message, title, {
    notes: [{ message: 'its title is always the same', span: fixed.span }],
  });
}

/** Defaults, overrides and collectors. They may never apply, so their values are left alone. */
export function checkOverrides(
  file: FileContext,
  node: Tree.ResourceDefaults | Tree.Collector | Tree.ResourceOverride,
  body: Body,
): void {
  const type = node.kind === 'resourceOverride' ? node.resources.target : node.type;
  if (node.kind === 'resourceOverride') body.targetsOf(node.resources);
  const name = type.kind === 'typeName' ? plainName(type.value) : '';
  const found = name === '' ? undefined : file.joins.loader.findResourceType(name, file.summary);
  if (found) checkNames(file, found, argumentsOfAttributes(file, node.operations));
}

function subjectOf({ schema, defined }: Target): string {
  const name = capitalizeName(defined?.name ?? schema?.name ?? '');
  return defined?.node.kind === 'classDefinition' ? `Class[${name}]:` : `${name}:`;
}

/** False where some name is unknown, or where the target's own are. */
function checkNames(file: FileContext, target: Target, { given }: Arguments): boolean {
  const { schema, defined } = target;
  if (!schema && (!defined || defined.summary.failure)) return false;
  const own = defined ? parametersOf(defined.node) : (schema?.attributes ?? new Set<string>());
  const isKnown = (name: string): boolean =>
    own.has(name) ||
    METAPARAMETERS.has(name) ||
    name === 'name' ||
    (!!schema?.accepts && quietly(() => schema.accepts?.(name)) !== false);
  // OpenVox has this one, and Puppet does not.
  const unknown = [...given.values()].filter(
    ({ name }) => !isKnown(name) && !(schema?.name === 'package' && name === 'environment'),
  );
  for (const { name, span } of unknown) {
    const hint = spellingHint(name, [...own.keys(), ...METAPARAMETERS]);
    file.report('unknown-parameter', `${subjectOf(target)} has no parameter named '${name}'`, span, { hint });
  }
  return unknown.length === 0;
}

function checkDeclaration(file: FileContext, target: Target, args: Arguments, at: Span, way: Way): void {
  const namesAreRight = checkNames(file, target, args);
  const { defined } = target;
  if (!defined || defined.summary.failure) return;
  const { annotations, supplies } = file.joins;
  const subject = subjectOf(target);
  const isClass = defined.node.kind === 'classDefinition';
  for (const parameter of defined.node.parameters) {
    const { name } = parameter;
    const argument = args.given.get(name);
    const mayComeLater = (): boolean =>
      isClass
        ? isInData(file, defined.name, name) || supplies.mayBeOverridden('class', name)
        : supplies.mayBeOverridden(defined.name, name);
    if (argument) {
      const mayBeUndef = !isRequired(file, parameter, defined.summary) || mayComeLater();
      const given = { type: argument.type, examples: way.length === 0 ? argument.examples : [], mayBeUndef };
      const misfit = misfitOf(
        `${subject} parameter '${name}'`,
        annotations.typeOf(parameter.type, defined.summary),
        given,
      );
      const severity = isClass && argument.type === UNDEF ? file.lackOfData : misfit?.severity;
      if (misfit)
        file.report('wrong-type', misfit.message, argument.value, {
          ...misfit,
          severity,
          notes: [...misfit.notes, declaredHere(parameter)],
        });
    } else if (
      namesAreRight &&
      (!args.isOpen || (args.isUsuallyClosed && way.length === 0)) &&
      isRequired(file, parameter, defined.summary) &&
      !mayComeLater() &&
      textOf(at) !== '[]'
    ) {
      const hint = isClass ? `No level of the data has '${defined.name}::${name}'.` : undefined;
      reportMissing(file, subject, parameter, at, args.isOpen ? 'warning' : isClass ? file.lackOfData : 'error', hint);
    }
  }
}
