import { MarkupKind, type SignatureHelp } from 'vscode-languageserver';
import type { Defined } from '../analysis/index.js';
import { plainName } from '../syntax/names.js';
import { type Usage, usageOf, usagesOfFunction, valuesText } from './descriptions.js';
import type { Cursor } from './documents.js';
import { paragraphs, prose } from './markdown.js';
import { callOf, levelAt, type OpenResource, resourceOf } from './surroundings.js';

/** The class or define that a resource expression declares. */
export function definedBy({ index, summary }: Cursor, { type, title }: OpenResource): Defined | undefined {
  const { definitions } = index.joins;
  if (type !== 'class') return definitions.find('defineDefinition', type, summary);
  return title === undefined ? undefined : definitions.find('classDefinition', plainName(title), summary);
}

/** For the innermost call, or declaration of a class or define, around the cursor. */
export function signatureAt(cursor: Cursor): SignatureHelp | undefined {
  const { index, summary, offset } = cursor;
  for (let level = summary.tree && levelAt(cursor, offset); level; level = level.outer) {
    const call = callOf(level);
    if (call) return helpOf(usagesOfFunction(index, call.name, summary), call.position);
    const resource = resourceOf(level);
    if (!resource) continue;
    const defined = definedBy(cursor, resource);
    if (!defined) return undefined;
    const usage = usageOf(defined);
    const at = usage.parameters.findIndex(({ name }) => name === resource.attribute[0]?.image);
    const values =
      at >= 0 && resource.type === 'class' && valuesText(cursor, `${usage.name}::${usage.parameters[at].name}`);
    return helpOf([usage], at < 0 ? usage.parameters.length : at, values || undefined);
  }
  return undefined;
}

function helpOf(usages: readonly Usage[], position: number, remark?: string): SignatureHelp | undefined {
  const markdown = (value: string): { kind: MarkupKind; value: string } => ({ kind: MarkupKind.Markdown, value });
  const signatures = usages.map(({ name, parameters, tail, doc }) => ({
    label: `${name}(${parameters.map(({ label }) => label).join(', ')})${tail}`,
    documentation: markdown(prose(doc)),
    parameters: parameters.map((one, at) => ({
      label: one.label,
      documentation: markdown(paragraphs([prose(one.doc ?? ''), at === position && remark])),
    })),
    activeParameter: parameters.at(-1)?.label.includes('*$') ? Math.min(position, parameters.length - 1) : position,
  }));
  const active = Math.max(
    signatures.findIndex(({ parameters, activeParameter }) => activeParameter < parameters.length),
    0,
  );
  return signatures[0] && { signatures, activeSignature: active, activeParameter: signatures[active].activeParameter };
}
