// Follows a value through a call, and a parameter of a lambda, function or EPP template back to the call.
import { type Call, extentOf, type MethodCall, type Parameter } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { Hash, type Value } from '../../values/value.js';
import { lookupInput, notInData } from '../data/lookups.js';
import { filesNamedBy } from '../data/read-files.js';
import { choosers, entriesOf, type Focus, type Input, type Lead, opened, under, WHOLE, wantedOf } from '../lead.js';
import type { Evaluation, Invocation } from '../recording/evaluation.js';
import { Recording } from '../recording/recording.js';
import { conditionsAround, innermost } from './conditions.js';
import { entryAt, inputOf, partInput } from './expressions.js';
import { isSame, leadsAmong } from './matching.js';
import { renderingInput } from './templates.js';
import { readInput } from './variables.js';

export const LOOKUPS = /^(lookup|hiera|hiera_array|hiera_hash)$/;
const TEMPLATES = /^(inline_)?(template|epp)$/;
const QUERIES = /^(puppetdb_query|query_(nodes|facts|resources))$/;
/** Their blocks get each entry in turn. */
const ITERATORS = /^(each|map|filter|any|all|reduce|group_by|partition|index)$/;
/** Their results are made of what their blocks give. */
const TRANSFORMS = /^(map|then|with|reduce)$/;

export function nameOfCall({ node }: Evaluation): string {
  if (node.kind === 'methodCall') return plainName(node.name);
  return node.kind === 'call' && node.callee.kind === 'name' ? plainName(node.callee.value) : 'new';
}

export function argumentsOf(call: Evaluation): Input[] {
  const { node } = call;
  if (node.kind !== 'call' && node.kind !== 'methodCall') return [];
  const written = node.kind === 'call' ? node.args : [node.receiver, ...node.args];
  return written.map((argument) => partInput(call, argument));
}

export function callLeads(call: Evaluation, node: Call | MethodCall, focus: Focus): Lead[] {
  const name = nameOfCall(call);
  const span = node.kind === 'methodCall' ? { ...node.nameSpan, end: node.end } : node;
  const lead: Lead = { kind: 'call', label: `${name}()`, span, value: call.value, focus };
  if (QUERIES.test(name)) return [{ ...lead, kind: 'export', remark: 'asks about other nodes' }];
  return [{ ...lead, next: () => resultLeads(call, name, focus) }];
}

function resultLeads(call: Evaluation, name: string, focus: Focus): Lead[] {
  const { lookups = [], reads = [], invocations = [], renderings = [] } = call.intake ?? {};
  const wanted = wantedOf(call.value, focus);
  const given = argumentsOf(call);
  const rendered = renderings.map(renderingInput);
  if (TEMPLATES.test(name) && rendered.length > 0) return leadsAmong(rendered, wanted, focus);
  const found = lookups.filter(({ value }) => value !== undefined).map((one) => lookupInput(one, call.scope));
  const results = invocations.map(resultOf);
  if (LOOKUPS.test(name) && lookups.length > 0) {
    const keyed = choosers(given[0].follow(WHOLE));
    const fallback = (): Lead[] => leadsAmong([...given.slice(1), ...results], wanted, focus, ['default_value']);
    return [...(found[0]?.follow(focus) ?? [...fallback(), ...lookups.map(notInData)]), ...keyed];
  }
  const [turn, ...path] = focus.path;
  if (name === 'map' && typeof turn === 'number' && results.length > 0)
    return results.at(turn)?.follow({ ...focus, path }) ?? [];
  if (name === 'reduce') return leadsAmong([...given.slice(1), ...invocations.flatMap(additionsOf)], wanted, focus);
  const hasBlock = 'lambda' in call.node && call.node.lambda !== undefined;
  if (results.length === 1 && name !== 'map' && (!hasBlock || TRANSFORMS.test(name) || name === 'lest'))
    if (results[0].value === call.value) return results[0].follow(focus);
  if (TRANSFORMS.test(name) && results.length > 0) return leadsAmong(results, wanted, focus);
  const words = given.flatMap(({ value }) => keysNamedBy(opened(value)));
  const inputs = [...reads.map(readInput), ...given, ...found, ...rendered, ...filesNamedBy(call, given)];
  // `pick` takes the first of equal arguments, and a merge the last.
  return leadsAmong(name.includes('pick') ? inputs.reverse() : inputs, wanted, focus, words);
}

/** The keys that an argument of `dig`, `get` or `fact` may stand for. */
function keysNamedBy(value: Value | undefined): Value[] {
  if (typeof value === 'string') return value.length < 200 ? [...new Set([value, ...value.split('.')])] : [];
  return typeof value === 'number' ? [value] : [];
}

/** The expression that gave an invocation its value. */
function endOfBody({ last }: Invocation): Evaluation | undefined {
  let end = last;
  while (end && end.value === undefined) end = end.children.at(-1);
  return end;
}

function resultOf(invocation: Invocation): Input {
  const end = endOfBody(invocation);
  if (!end) return { value: null, follow: () => [] };
  const conditions = (): Lead[] => innermost(conditionsAround(end, (outer) => outer === invocation.call));
  return { value: end.value, follow: (focus) => [entryAt(extentOf(end.node), inputOf(end), focus), ...conditions()] };
}

/** What one turn of `reduce` brings beside the memo, which would only lead to the turn before. */
function additionsOf(invocation: Invocation): Input[] {
  const memo = invocation.parameters[0]?.name;
  const inputsOf = (evaluation: Evaluation | undefined): Input[] => {
    const node = evaluation?.node;
    if (!evaluation || !node || (node.kind === 'variable' && node.name === memo)) return [];
    if ('test' in node) return inputsOf(evaluation.children.at(-1));
    const operands = evaluation.children.filter(({ frame }) => frame === evaluation.frame);
    const usesMemo = operands.some((one) => one.node.kind === 'variable' && one.node.name === memo);
    if (node.kind === 'parenthesized' || node.kind === 'arithmetic' || usesMemo) return operands.flatMap(inputsOf);
    return [{ value: evaluation.value, follow: (focus) => [entryAt(extentOf(node), inputOf(evaluation), focus)] }];
  };
  return inputsOf(endOfBody(invocation));
}

export function argumentLeads(invocation: Invocation, name: string, focus: Focus): Lead[] {
  const { call, frame, parameters, turn } = invocation;
  const value = frame.variables.get(name);
  const position = parameters.findIndex((one) => one.name === name);
  const given = argumentsOf(call);
  const callee = nameOfCall(call);
  const at = (next: () => Lead[]): Lead[] => [
    { kind: 'entry', label: `$${name}`, span: extentOf(call.node), value, focus, next },
  ];
  const hasBlock = 'lambda' in call.node && call.node.lambda?.parameters === parameters;
  if (hasBlock && ITERATORS.test(callee)) {
    if (callee === 'reduce' && position === 0) {
      const earlier = call.intake?.invocations.slice(0, turn).flatMap(additionsOf) ?? [];
      return at(() => leadsAmong([...given.slice(1), ...earlier], wantedOf(value, focus), focus));
    }
    const entry = entryFocus(opened(given[0].value), turn, value, focus);
    if (entry) return at(() => given[0].follow(entry));
  }
  const isNamed = TEMPLATES.test(callee);
  const named = isNamed ? opened(given[1]?.value) : undefined;
  if (named instanceof Hash && (named.get(name) ?? null) !== null)
    return at(() => given[1].follow(under([name], focus)));
  if (!isNamed && given[position]?.value === value) return at(() => given[position].follow(focus));
  const parameter: Parameter | undefined = parameters[position];
  if (parameter?.defaultValue && (isNamed || (!hasBlock && position >= given.length))) {
    const input = defaultInput(Recording.of(call.scope).defaults.get(frame), parameter);
    return [{ kind: 'default', label: `$${name}`, span: parameter, value, focus, next: () => input.follow(focus) }];
  }
  return at(() => leadsAmong(given, wantedOf(value, focus), focus));
}

export function defaultInput(worked: readonly Evaluation[] | undefined, { defaultValue }: Parameter): Input {
  const evaluation = worked?.find(({ node }) => node === defaultValue);
  if (evaluation) return inputOf(evaluation);
  return defaultValue ? partInput(undefined, defaultValue) : { value: undefined, follow: () => [] };
}

/** Where a block's parameter lies in the collection: it is an entry's value, its key, or the two as a pair. */
function entryFocus(
  collection: Value | undefined,
  turn: number,
  value: Value | undefined,
  focus: Focus,
): Focus | undefined {
  const entry = entriesOf(collection)[turn];
  if (!entry) return undefined;
  const [key, item] = entry;
  if (isSame(item, value)) return under([key], focus);
  const [side, ...path] = focus.path;
  const asKey = collection instanceof Hash ? { path: [key], isKey: true } : { path: [key] };
  if (isSame(key, value)) return asKey;
  if (!(collection instanceof Hash) || !isSame(entry, value)) return undefined;
  return side === 0 ? asKey : under([key], side === 1 ? { ...focus, path } : WHOLE);
}
