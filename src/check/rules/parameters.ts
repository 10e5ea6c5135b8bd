// A parameter's own default, and the parameters that a declaration or an include leaves without a value.
import type { Defined, Summary } from '../../analysis/index.js';
import { fitOf } from '../../analysis/inference/overlap.js';
import type { Note } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import type * as Tree from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { UNDEF } from '../../types/index.js';
import { capitalizeName } from '../../values/reference.js';
import type { FileContext } from '../context.js';
import type { Severity } from '../rule-list.js';
import { misfitOf } from './fit.js';

export function declaredHere(parameter: Tree.Parameter): Note {
  return { message: `'${parameter.name}' is declared here`, span: parameter };
}

/** `String $name = undef` is a way to write a required parameter. */
export function isRequired({ joins }: FileContext, { type, defaultValue }: Tree.Parameter, summary: Summary): boolean {
  return (
    !defaultValue ||
    (defaultValue.kind === 'undef' && fitOf(joins.annotations.typeOf(type, summary), UNDEF) === 'never')
  );
}

/** Whether Hiera may have a value for a class's parameter. */
export function isInData({ joins: { supplies } }: FileContext, className: string, name: string): boolean {
  const key = `${className}::${name}`;
  return supplies.mayBeElsewhere(key) || supplies.valuesOf(key).length > 0;
}

export function reportMissing(
  file: FileContext,
  subject: string,
  parameter: Tree.Parameter,
  at: Span,
  severity: Severity,
  hint?: string,
): void {
  const why = parameter.defaultValue ? ', whose type refuses its default of undef' : '';
  const message = `${subject} expects a value for parameter '${parameter.name}'${why}`;
  file.report('missing-parameter', message, at, { severity, hint, notes: [declaredHere(parameter)] });
}

/** The users of a module give its classes their data, so only an environment can be known to lack it. */
export function checkIncluded(
  file: FileContext,
  { name, node, summary }: Defined<Tree.ClassDefinition>,
  at: Span,
): void {
  const { corpus, supplies } = file.joins;
  if (corpus.layout.isLibrary || summary.failure) return;
  for (const parameter of node.parameters) {
    if (
      !isRequired(file, parameter, summary) ||
      isInData(file, name, parameter.name) ||
      supplies.isDeclaredForClass(name, parameter.name)
    )
      continue;
    const hint = `No declaration gives it one, and no level of the data has '${name}::${parameter.name}'.`;
    reportMissing(file, `Class[${capitalizeName(name)}]:`, parameter, at, 'warning', hint);
  }
}

function isSupplied(file: FileContext, owner: Tree.Node, name: string): boolean {
  const { supplies } = file.joins;
  if (owner.kind === 'defineDefinition') return supplies.isDeclaredForType(plainName(owner.name), name);
  if (owner.kind !== 'classDefinition') return true;
  return isInData(file, plainName(owner.name), name) || supplies.isDeclaredForClass(plainName(owner.name), name);
}

export function checkParameter(file: FileContext, node: Tree.Parameter, owner: Tree.Node): void {
  const { name, defaultValue, capturesRest } = node;
  if (!node.type || capturesRest) return;
  const expected = file.joins.annotations.typeOf(node.type, file.summary);
  if (owner.kind === 'lambda') {
    const misfit = misfitOf(`block parameter '${name}'`, expected, { type: file.typeOf(node) });
    if (misfit) file.report('wrong-type', misfit.message, node, misfit);
    return;
  }
  if (!defaultValue) return;
  const subject = `The default of parameter '${name}'`;
  const type = file.typeOf(defaultValue);
  const sure = misfitOf(subject, expected, { type, mayBeUndef: type === UNDEF });
  const possible = sure
    ? undefined
    : misfitOf(subject, expected, { type, examples: file.analysis.examplesOf(defaultValue) });
  if (sure) file.report('wrong-default', sure.message, defaultValue, { ...sure, severity: 'warning' });
  else if (possible && !isSupplied(file, owner, name)) {
    const advice =
      possible.example === UNDEF ? ' Make the type Optional, or drop the default to make it required.' : '';
    const hint = `Nothing in the project gives it another value.${advice}`;
    file.report('wrong-default', possible.message, defaultValue, { notes: possible.notes, hint });
  }
}

export function checkResult(file: FileContext, node: Tree.FunctionDefinition): void {
  const expected = file.joins.annotations.typeOf(node.returnType, file.summary);
  const misfit = misfitOf(`value returned from ${node.name} has wrong type,`, expected, { type: file.typeOf(node) });
  if (misfit) file.report('wrong-type', misfit.message, node.returnType ?? node.nameSpan, misfit);
}
