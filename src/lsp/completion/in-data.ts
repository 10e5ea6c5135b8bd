// What can come next in Hiera's data, or in a path of hiera.yaml.
import { classesListedIn } from '../../analysis/index.js';
import { ownerAndLeaf } from '../../analysis/symbols.js';
import type { Cursor } from '../documents.js';
import * as offer from './candidates.js';
import type { Offer } from './in-code.js';

/** YAML would read any other text as something else, or not at all. */
const PLAIN = /^(?!(?:true|false|yes|no|on|off|null)$)[a-z][\w-]*$/i;

/** `line` is the text before the cursor on its line. */
export function offerInData(cursor: Cursor, line: string): Offer | undefined {
  const { index, summary, offset } = cursor;
  const key = /%\{(?:lookup|alias|hiera)\(['"]([\w:]*)$/.exec(line)?.[1];
  if (key !== undefined) return [key, offer.keysInData(index)];
  const steps = /%\{([\w:.-]*)$/.exec(line)?.[1].split('.');
  if (steps) {
    const [variable, ...keys] = steps;
    const typed = keys.pop();
    return typed === undefined
      ? [variable, offer.variables(cursor, variable)]
      : [typed, offer.members(cursor, variable, keys)];
  }
  if (summary.file.language === 'hiera') return undefined;
  const isJson = summary.file.format === 'json';
  const [, quote, typed] = (isJson ? /^\s*(")([\w:]*)$/ : /^(['"]?)([\w:]*)$/).exec(line) ?? [];
  if (typed !== undefined) {
    const isBare = !quote && !/^[\w:]*:/.test(summary.source.text.slice(offset, offset + 200));
    const keys = offer.keysInUse(cursor).filter(({ label }) => label === typed || !summary.entries.has(label));
    return [typed, isBare ? keys.map((one) => ({ ...one, text: `${one.label}: ` })) : keys];
  }
  return offerForValue(cursor, line);
}

function offerForValue({ index, summary, offset }: Cursor, line: string): Offer | undefined {
  const [, own, quote, typed] = /^\s*(?:-|['"]?([\w:]+?)['"]?:)\s+(['"]?)([\w:.-]*)$/.exec(line) ?? [];
  if (typed === undefined) return undefined;
  const key =
    own ?? [...summary.source.text.slice(0, offset).matchAll(/^['"]?([\w:]+?)['"]?:(?=\s)/gm)].at(-1)?.[1] ?? '';
  const span = { source: summary.source, start: offset, end: offset };
  const trial = { key, value: 'a', texts: [{ text: 'a', span }], span, hasAnchor: false };
  if (classesListedIn(index, trial).length > 0) return [typed, offer.classes(index)];
  const [owner, leaf] = ownerAndLeaf(key);
  const type = offer.typeOfParameter(index, index.joins.definitions.find('classDefinition', owner), leaf);
  const isPlain = (text: string): boolean => quote !== '' || (PLAIN.test(text) && summary.file.format !== 'json');
  return [typed, own ? offer.valuesOf(type, (text) => (isPlain(text) ? text : JSON.stringify(text))) : []];
}
