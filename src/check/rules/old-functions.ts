// The hiera functions, and those that stdlib 9 removed.
import type { CallTarget } from '../../analysis/index.js';
import { casesOf, isText } from '../../analysis/inference/values.js';
import { rootOfKey } from '../../analysis/summary/calls.js';
import { type AnyCall, argumentsOf, calledName } from '../../analysis/summary/literals.js';
import { textOf } from '../../base/source.js';
import { type Call, type Expression, extentOf } from '../../syntax/index.js';
import type { FileContext } from '../context.js';
import type { Edit } from '../finding.js';
import { checkAnswered } from './lookups.js';

const MERGES: Readonly<Record<string, string>> = {
  hiera: 'first',
  hiera_array: 'unique',
  hiera_hash: 'hash',
  hiera_include: 'unique',
};

/** Undefined unless the call is written as `name(arguments)`. */
function plainCall(call: AnyCall): Call | undefined {
  const isPlain = call.kind === 'call' && !call.lambda && call.source.text[call.callee.end] === '(';
  return isPlain && call.args.every(({ kind }) => kind !== 'splat' && kind !== 'heredoc') ? call : undefined;
}

const renaming = ({ callee: { start, end } }: Call, text: string): Edit => ({ start, end, text });
const inserting = (at: number, text: string): Edit => ({ start: at, end: at, text });

export function checkHieraCall(file: FileContext, args: readonly Expression[], call: AnyCall): void {
  const name = calledName(call);
  if (args.length === 1 && !call.lambda) checkAnswered(file, args[0]);
  const plain = plainCall(call);
  const hint =
    name === 'hiera'
      ? 'Use lookup(KEY), or lookup(KEY, undef, undef, DEFAULT).'
      : `Use lookup(KEY, Any, '${MERGES[name]}').`;
  const at = call.kind === 'methodCall' ? call.nameSpan : call.callee;
  file.report('deprecated-function', `The function '${name}' is deprecated in favor of using 'lookup'`, at, {
    hint,
    fix: plain && asLookup(file, plain, name),
  });
}

function asLookup(file: FileContext, call: Call, name: string): Edit[] | undefined {
  const { corpus, supplies } = file.joins;
  const [key, fallback, override] = call.args;
  const layers = corpus.layout.layersOf(undefined);
  if (!key || override || !casesOf(file.typeOf(key)).every(isText)) return undefined;
  const text = file.valueOf(key);
  const known = typeof text === 'string' ? rootOfKey(text) : undefined;
  // Without a version 5 hierarchy in the environment, the hiera functions read no module's data.
  const readsModules = layers.some(({ place, config }) => place.kind === 'environment' && config?.version === 5);
  const mayBeInModule = known === undefined || supplies.valuesOf(known).some(({ summary }) => summary.file.module);
  if ((!readsModules && mayBeInModule) || layers.some(({ config }) => config?.version !== 5)) return undefined;
  if (name === 'hiera_include' && (fallback || !readsModules)) return undefined;
  // Unlike hiera(), lookup() merges as `lookup_options` say.
  const isFirst =
    name === 'hiera' &&
    known !== undefined &&
    !corpus.layout.isLibrary &&
    !supplies.mayBeElsewhere(known) &&
    !supplies.optionsOf(known).length;
  const merge = isFirst ? (fallback ? ', undef, undef' : '') : `, ${fallback ? 'undef' : 'Any'}, '${MERGES[name]}'`;
  const edits = [renaming(call, 'lookup'), inserting(key.end, merge)];
  return name === 'hiera_include' ? [...edits, inserting(call.end, '.include')] : edits;
}

/** What to write in place of each. A type stands for a check against it. */
const REMOVED: Readonly<Record<string, string>> = {
  validate_absolute_path: 'Stdlib::Absolutepath',
  validate_array: 'Array',
  validate_bool: 'Boolean',
  validate_hash: 'Hash',
  validate_integer: 'Integer',
  validate_ip_address: 'Stdlib::IP::Address',
  validate_ipv4_address: 'Stdlib::IP::Address::V4',
  validate_ipv6_address: 'Stdlib::IP::Address::V6',
  validate_numeric: 'Numeric',
  validate_re: 'Pattern',
  validate_slength: 'String[MIN, MAX]',
  validate_string: 'Optional[String]',
  is_absolute_path: 'Stdlib::Absolutepath',
  is_array: 'Array',
  is_bool: 'Boolean',
  is_domain_name: 'Stdlib::Fqdn',
  is_email_address: 'Stdlib::Email',
  is_float: 'Float',
  is_hash: 'Hash',
  is_integer: 'Integer',
  is_ip_address: 'Stdlib::IP::Address',
  is_ipv4_address: 'Stdlib::IP::Address::V4',
  is_ipv6_address: 'Stdlib::IP::Address::V6',
  is_mac_address: 'Stdlib::MAC',
  is_numeric: 'Numeric',
  is_string: 'String',
  is_function_available: 'stdlib::has_function()',
  has_key: 'the operator `in`',
  dig44: 'dig()',
  try_get_value: 'get()',
  hash: 'Hash()',
  private: 'assert_private()',
  sprintf_hash: 'sprintf()',
  type3x: 'type()',
};

/** The others also take a value of another type, such as a number written as a string. */
const EXACT = /^((validate|is)_(array|bool|hash)|validate_string)$/;

/** True where the function is gone, and that has been reported. */
export function reportIfRemoved(file: FileContext, call: AnyCall, target: CallTarget | undefined): boolean {
  const name = calledName(call);
  if (!Object.hasOwn(REMOVED, name) || (target && target.found.file?.module?.name !== 'stdlib')) return false;
  const { environment } = file.index;
  if (!target && !environment.module('stdlib') && !file.joins.corpus.layout.hasBuiltinStdlib) return false;
  if (file.summary.probes.has(name)) return true;
  const other = REMOVED[name];
  const hint = !/^[A-Z]\w*(::|\[|$)/.test(other)
    ? `Use ${other}.`
    : name.startsWith('is_')
      ? `Write VALUE =~ ${other}.`
      : `Give the parameter the type ${other}, or use assert_type().`;
  const plain = plainCall(call);
  const at = call.kind === 'methodCall' ? call.nameSpan : call.callee;
  const message = target
    ? `The function '${name}' is removed in stdlib 9`
    : `Unknown function: '${name}'. It was removed in stdlib 9`;
  file.report('removed-function', message, at, {
    severity: target ? 'warning' : 'error',
    hint,
    fix: plain && replacementOf(file, plain, name),
  });
  return !target;
}

function replacementOf(file: FileContext, call: Call, name: string): Edit[] | undefined {
  const args = argumentsOf(call);
  const [first, second] = args;
  const open = call.callee.end + 1;
  if (name === 'has_key' && args.length === 2 && casesOf(file.typeOf(second)).every(isText)) {
    // The operator `in` ignores case, and has_key did not.
    return [{ start: call.callee.start, end: open, text: 'member(keys(' }, inserting(first.end, ')')];
  }
  if (!EXACT.test(name) || args.length !== 1) return undefined;
  if (name.startsWith('validate_'))
    return [{ start: call.callee.start, end: open, text: `assert_type(${REMOVED[name]}, ` }];
  const isOperand =
    (first.kind === 'variable' || first.kind === 'access') &&
    !textOf({ ...extentOf(first), start: first.end, end: call.end }).includes(',');
  return isOperand ? [renaming(call, ''), inserting(first.end, ` =~ ${REMOVED[name]}`)] : undefined;
}
