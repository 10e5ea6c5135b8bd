// What hover, signature help and completion say of a definition or a parameter.
import { type CodeIndex, type Defined, definitionsOf, parameterOfKey, type Summary } from '../analysis/index.js';
import { casesOf } from '../analysis/inference/values.js';
import type { DataValue } from '../analysis/project/supplies.js';
import { ownerAndLeaf } from '../analysis/symbols.js';
import { oncePer } from '../base/once-per.js';
import { shortenPath } from '../base/paths.js';
import { type Span, textOf } from '../base/source.js';
import type { Builtin } from '../calls/declare.js';
import { BUILTINS } from '../functions/index.js';
import { stdlibTopics } from '../functions/stdlib/index.js';
import { extentOf, type Parameter } from '../syntax/index.js';
import { REDACTED } from '../text/secrets.js';
import type { Signature } from '../types/index.js';
import { Hash, type Value } from '../values/value.js';
import { Showing, shortened } from '../why/showing.js';
import { docAbove } from './doc-comments.js';
import type { Cursor } from './documents.js';
import { codeSpan, paragraphs, prose } from './markdown.js';

const WIDEST_PARAMETER = 120;
const MOST_VALUES = 50;
/** No compile has run to say what is secret, so names count too. */
export const SECRET_NAME =
  /passw|passphrase|(?<![a-z])(pass|pwd?|psk)(?![a-z])|secret|token|credential|(priv|private|api|access)_?key/i;

/** One way to call or declare something. */
export interface Usage {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly label: string; readonly doc?: string | undefined }[];
  /** What follows the parameters. */
  readonly tail: string;
  readonly doc: string;
}

export function parameterText(parameter: Parameter): string {
  const { defaultValue, name, type } = parameter;
  const isSecret = SECRET_NAME.test(name) || (type && textOf(extentOf(type)).includes('Sensitive'));
  const isHidden = defaultValue && isSecret && /^(['"]|Sensitive\b)/.test(textOf(extentOf(defaultValue)));
  const whole = extentOf(parameter);
  const text = isHidden ? textOf({ ...whole, end: extentOf(defaultValue).start }) + REDACTED : textOf(whole);
  return shortened(text.replace(/\s+/g, ' '), WIDEST_PARAMETER);
}

/** From the comment of whatever has the parameter, or else from one just above it. */
export function parameterDoc(owner: Span, parameter: Parameter): string {
  const isOnOwnLine = owner.source.lineAt(owner.start) < owner.source.lineAt(parameter.start);
  return ownerDoc(owner).parameters.get(parameter.name) ?? (isOnOwnLine ? docAbove(extentOf(parameter)).text : '');
}

const ownerDoc = oncePer(docAbove);

export function usageOf({ name, node }: Defined): Usage {
  const parameters = (node.kind === 'typeAlias' ? [] : node.parameters).map((one) => ({
    name: one.name,
    label: parameterText(one),
    doc: parameterDoc(node, one),
  }));
  const result = node.kind === 'functionDefinition' && node.returnType;
  return { name, parameters, tail: result ? ` >> ${textOf(extentOf(result))}` : '', doc: ownerDoc(node).text };
}

export function usagesOfFunction(index: CodeIndex, name: string, from: Summary): Usage[] {
  const found = index.joins.loader.findFunction(name, from);
  if (!found) return [];
  if (found.defined) return [usageOf(found.defined)];
  const [written] = found.file ? definitionsOf(index, { kind: 'function', name }) : [];
  const doc = written ? docAbove(written.span).text : (builtinNamed(name)?.summary ?? '');
  const { signatures = [], returnTypes = [] } = found.native ?? {};
  if (signatures.length === 0) return [{ name, parameters: [{ name: '', label: '*$arguments' }], tail: '', doc }];
  return signatures.map((signature, at) => {
    const result = returnTypes.length === signatures.length ? ` >> ${returnTypes[at]}` : '';
    return { name, parameters: parametersOf(signature), tail: (signature.block ? ' |...| { ... }' : '') + result, doc };
  });
}

function parametersOf({ names, types, min, max }: Signature): Usage['parameters'] {
  return types.map((type, at) => {
    const repeats = at === types.length - 1 && max > types.length;
    return { name: names[at], label: `${type} ${repeats ? '*' : ''}$${names[at]}${at >= min && !repeats ? '?' : ''}` };
  });
}

function builtinNamed(name: string): Builtin | undefined {
  return [...BUILTINS, ...stdlibTopics()].flatMap(([, all]) => all).find((builtin) => builtin.name === name);
}

/** A list of each value that the data gives a key, with a link to its place. */
export function valuesText({ index, places }: Cursor, key: string): string {
  const values = index.joins.supplies.valuesOf(key);
  const isSecret = values.length > 0 && isSecretKey(index, key);
  const root = index.environment.directory ?? index.environment.namedModules[0]?.directory ?? '/';
  const lines = values.slice(0, MOST_VALUES).map((entry) => {
    const { source, start } = entry.span;
    const line = source.lineAt(start);
    const target = `${places.uriOf(source.path).replace(/[()\s]/g, (one) => `%${one.charCodeAt(0).toString(16)}`)}#L${line}`;
    const shown = isSecret ? REDACTED : shownValue(entry);
    return `- ${codeSpan(shown)} in [${prose(shortenPath(root, source.path))}:${line}](${target})`;
  });
  return paragraphs([lines.join('\n'), values.length > MOST_VALUES && `and ${values.length - MOST_VALUES} more`]);
}

function shownValue({ value, summary }: DataValue): string {
  if (summary.file.path.endsWith('.eyaml') || holdsSecret(value)) return REDACTED;
  return new Showing(new Set()).excerptOf({ value }) ?? '';
}

function holdsSecret(value: Value): boolean {
  if (value instanceof Hash)
    return [...value].some(([key, part]) => SECRET_NAME.test(String(key)) || holdsSecret(part));
  return Array.isArray(value) ? value.some(holdsSecret) : typeof value === 'string' && /ENC\[|PRIVATE KEY-/.test(value);
}

function isSecretKey(index: CodeIndex, key: string): boolean {
  const { supplies, corpus, definitions, annotations } = index.joins;
  const [owner, leaf] = ownerAndLeaf(key);
  if (SECRET_NAME.test(leaf) || supplies.optionsOf(key).some((options) => options.has('convert_to'))) return true;
  const isWrapped = ({ source, start }: Span): boolean =>
    textOf(source.lineSpan(source.lineAt(start))).includes('Sensitive');
  if (corpus.mentions('key', key, ['code', 'templates']).some(({ span }) => isWrapped(span))) return true;
  const defined = parameterOfKey(index, key) && definitions.find('classDefinition', owner);
  if (!defined) return false;
  const type = annotations.typeOf(defined.node.parameters.find(({ name }) => name === leaf)?.type, defined.summary);
  const uses = [...index.analyses.of(defined.summary).bindings.keys()].filter(({ name }) => name === leaf);
  return casesOf(type).some((one) => String(one).includes('Sensitive')) || uses.some(isWrapped);
}
