// Calls of functions, and the templates and files that some of them name.
import type { CallTarget } from '../../analysis/index.js';
import { fitOf } from '../../analysis/inference/overlap.js';
import { casesOf, isList, isMap, isText, union, valueOfType, valuesOfTypes } from '../../analysis/inference/values.js';
import { type AnyCall, argumentsOf, calledName, literalText } from '../../analysis/summary/literals.js';
import { quietly } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import { counted } from '../../base/wording.js';
import { checkLegacyArity } from '../../calls/legacy.js';
import { parseTemplate } from '../../ruby/index.js';
import { type Expression, extentOf, type Lambda, parseEpp } from '../../syntax/index.js';
import { type KnownType, type Signature, signatureMismatch, UNDEF } from '../../types/index.js';
import type { FileContext } from '../context.js';
import { argumentsOfHash } from './attributes.js';
import type { Way } from './body.js';
import { misfitOf, shown } from './fit.js';
import { hintForFunction } from './hints.js';
import { checkLookup } from './lookups.js';
import { checkHieraCall, reportIfRemoved } from './old-functions.js';
import { declaredHere, isRequired, reportMissing } from './parameters.js';

type CallCheck = (file: FileContext, args: readonly Expression[], call: AnyCall, way: Way) => void;

const checkEpp: CallCheck = (file, [nameNode, hash], call, way) => {
  const usual = nameNode ? file.analysis.examplesOf(nameNode) : [];
  const known = nameNode && file.valueOf(nameNode);
  const name = known ?? (usual.length === 1 ? valueOfType(usual[0].type) : undefined);
  const level = known === undefined ? 'warning' : 'error';
  const path =
    typeof name === 'string' &&
    !name.startsWith('/') &&
    quietly(() => file.index.environment.findTemplate(name.replace(/(\.epp)?$/, '.epp')));
  const template = path ? file.index.summaryAt(path) : undefined;
  const parameters = template?.tree?.kind === 'epp' && !template.failure ? template.tree.parameters : undefined;
  if (!template || !parameters) return;
  const { given, isOpen } = argumentsOfHash(file, hash);
  const names = parameters.map((one) => one.name);
  for (const { name: key, type, span } of given.values()) {
    if (names.includes(key) || key.includes('::') || type === UNDEF) continue;
    // Puppet lets an unknown name pass for as long as its value is undef.
    const severity = fitOf(UNDEF, type) === 'never' ? level : 'warning';
    file.report('unknown-parameter', `The template has no parameter named '${key}'`, span, {
      hint: spellingHint(key, names),
      severity,
    });
  }
  for (const parameter of parameters) {
    const argument = given.get(parameter.name);
    if (argument) {
      const expected = file.joins.annotations.typeOf(parameter.type, template);
      const value = {
        type: argument.type,
        examples: way.length === 0 ? argument.examples : [],
        mayBeUndef: !isRequired(file, parameter, template),
      };
      const misfit = misfitOf(`The template: parameter '${parameter.name}'`, expected, value);
      if (misfit)
        file.report('wrong-type', misfit.message, argument.value, {
          ...misfit,
          severity: known === undefined ? level : misfit.severity,
          notes: [...misfit.notes, declaredHere(parameter)],
        });
    } else if (!isOpen && isRequired(file, parameter, template))
      reportMissing(file, 'The template', parameter, extentOf(call), level);
  }
};

/** `file()` reads the first of its arguments that exists. */
const checkFile: CallCheck = (file, args) => {
  const names = args.map((node) => file.valueOf(node));
  const exists = (name: unknown): unknown => typeof name !== 'string' || file.index.environment.findFile(name);
  if (names.length === 0 || quietly(() => names.some(exists)) !== false) return;
  const message = `Could not find any files from ${names.join(', ')}`;
  const name = `${String(names[0]).split('/')[0]}::`;
  file.absent({
    rule: 'unknown-file',
    message,
    name,
    namesModule: true,
    span: extentOf(args[0]),
    hint: () => undefined,
  });
};

function inlineCheck(parse: (source: Source) => unknown): CallCheck {
  return (file, [node]) => {
    const text = literalText(node);
    if (text !== undefined) file.findings.attempt('syntax', node, () => parse(new Source('', text)));
  };
}

const CALL_CHECKS: ReadonlyMap<string, CallCheck> = new Map<string, CallCheck>([
  ['epp', checkEpp],
  ['file', checkFile],
  ['inline_template', inlineCheck(parseTemplate)],
  ['inline_epp', inlineCheck(parseEpp)],
  ['lookup', checkLookup],
  ...['hiera', 'hiera_array', 'hiera_hash', 'hiera_include'].map((name): [string, CallCheck] => [name, checkHieraCall]),
]);

const hasNoMembers = (one: KnownType): boolean =>
  isText(one) || isList(one) || isMap(one) || /^(Integer|Float|Numeric|Boolean|Undef)$/.test(one.kind);

export function checkCall(file: FileContext, call: AnyCall, way: Way): void {
  const name = calledName(call);
  const args = argumentsOf(call);
  const target = file.analysis.targets.get(call);
  // `$a.b` may be a member of an object.
  const mayBeMember =
    call.kind === 'methodCall' && !name.includes('::') && !casesOf(file.typeOf(call.receiver)).every(hasNoMembers);
  if ((mayBeMember && !target) || reportIfRemoved(file, call, target)) return;
  if (!target) {
    const span = call.kind === 'methodCall' ? call.nameSpan : extentOf(call.callee);
    const hint = (): string | undefined => hintForFunction(file.joins, name);
    file.absent({
      rule: 'unknown-function',
      message: `Unknown function: '${name}'`,
      name,
      namesModule: name.includes('::'),
      span,
      hint,
    });
    return;
  }
  const isPlainMember = mayBeMember && args.length === 1 && !call.lambda;
  if (!isPlainMember && !args.some(({ kind }) => kind === 'splat')) checkArguments(file, target, args, call, way);
  if (target.found.native) CALL_CHECKS.get(name)?.(file, args, call, way);
}

function checkArguments(
  file: FileContext,
  { found, signatures }: CallTarget,
  args: readonly Expression[],
  call: AnyCall,
  way: Way,
): void {
  const { name, native } = found;
  const arity = native?.legacyArity;
  if (arity !== undefined)
    file.findings.attempt('wrong-type', extentOf(call), () => checkLegacyArity(name, arity, args.length));
  if (!signatures || signatures.length === 0) return;
  const types = args.map((node) => file.typeOf(node));
  const typeAt = (signature: Signature, i: number) => signature.types[Math.min(i, signature.types.length - 1)];
  const firstMisfit = (signature: Signature): number =>
    types.findIndex((type, i) => fitOf(typeAt(signature, i), type) === 'never');
  const byCount = signatures.filter(({ min, max }) => min <= args.length && args.length <= max);
  const byBlock = byCount.filter((signature) => takesBlock(signature, call.lambda));
  const fitting = byBlock.filter((signature) => firstMisfit(signature) < 0);
  const candidates = fitting.length > 0 ? fitting : byBlock;
  for (const [i, type] of candidates.length > 0 ? types.entries() : []) {
    const subject = `'${name}' parameter '${candidates[0].names[Math.min(i, candidates[0].names.length - 1)]}'`;
    const misfit = misfitOf(subject, union(candidates.map((signature) => typeAt(signature, i))), {
      type,
      examples: way.length === 0 ? file.analysis.examplesOf(args[i]).filter(({ isData }) => isData) : [],
    });
    if (misfit) return void file.report('wrong-type', misfit.message, args[i], misfit);
  }
  if (fitting.length > 0) return;
  const values = call.lambda ? undefined : valuesOfTypes(types);
  const message = values
    ? signatureMismatch(name, signatures, values).message
    : byBlock.length > 0
      ? `The function '${name}' was called with arguments it does not accept: ${types.map(shown).join(', ')}`
      : `'${name}' ${byCount.length > 0 ? blockFault(byCount, call.lambda) : countFault(signatures, args.length)}`;
  file.report('wrong-type', message, call.kind === 'methodCall' ? call.nameSpan : call.callee);
}

function takesBlock({ block }: Signature, lambda: Lambda | undefined): boolean {
  if (!lambda || !block) return lambda ? false : block?.optional !== false;
  const { parameters } = lambda;
  const least = parameters.filter(({ defaultValue, capturesRest }) => !defaultValue && !capturesRest).length;
  const most = parameters.at(-1)?.capturesRest ? Infinity : parameters.length;
  return casesOf(block.type).some((one) => {
    const range = one.kind === 'Callable' ? one.parameters?.range : undefined;
    return !range || (range.min <= most && least <= range.max);
  });
}

function blockFault(signatures: readonly Signature[], lambda: Lambda | undefined): string {
  if (!lambda) return 'expects a block';
  return signatures.some(({ block }) => block)
    ? `does not expect a block of ${counted(lambda.parameters.length, 'parameter')}`
    : 'does not expect a block';
}

function countFault(signatures: readonly Signature[], given: number): string {
  const [min, max] = [Math.min(...signatures.map((one) => one.min)), Math.max(...signatures.map((one) => one.max))];
  const wanted =
    min === max
      ? counted(min, 'argument')
      : max === Infinity
        ? `at least ${counted(min, 'argument')}`
        : `between ${min} and ${max} arguments`;
  return `expects ${wanted}, got ${given === 0 ? 'none' : given}`;
}
