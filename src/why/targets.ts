// The four things that can be asked about.
import { PupcError } from '../base/errors.js';
import { ResourceReference } from '../values/reference.js';
import type { Value } from '../values/value.js';

export type Target =
  | { readonly kind: 'resource'; readonly reference: ResourceReference }
  | { readonly kind: 'parameter'; readonly reference: ResourceReference; readonly name: string; readonly path: Value[] }
  | { readonly kind: 'variable'; readonly name: string; readonly path: Value[] }
  | { readonly kind: 'line'; readonly file: string; readonly line: number };

const KEY = String.raw`\.([^.[\]'"]+)|\[(-?\d+)\]|\['([^']*)'\]|\["([^"]*)"\]`;
const KEYS = `((?:${KEY.replace(/\((?!\?)/g, '(?:')})*)`;
const VARIABLE = new RegExp(String.raw`^\$?((?:::)?[a-z_]\w*(?:::\w+)*)${KEYS}$`);
const RESOURCE = /^([A-Za-z]\w*(?:::\w+)*)\[(.+)\]$/s;
const PARAMETER = new RegExp(String.raw`^([A-Za-z]\w*(?:::\w+)*)\[(.+?)\]\.(\w+)${KEYS}$`, 's');
const LINE = /^((?:\/|[A-Za-z]:[\\/]).*):(\d+)$/s;
const FORMS =
  "Ask about 'File[/etc/motd]', 'File[/etc/motd].mode', '$ntp::servers' or /etc/motd:3. The single quotes keep the shell away.";

export function parseTarget(text: string): Target {
  const line = LINE.exec(text);
  if (line) return { kind: 'line', file: line[1], line: Number(line[2]) };
  if (text.startsWith('/')) return { kind: 'resource', reference: new ResourceReference('File', text) };
  const variable = VARIABLE.exec(text);
  if (variable && !/^\w+\[/.test(text)) return { kind: 'variable', name: variable[1], path: keysOf(variable[2]) };
  const parameter = PARAMETER.exec(text);
  const [, type, title] = parameter ?? RESOURCE.exec(text) ?? [];
  if (type === undefined)
    throw new PupcError(`'${text}' is no resource, parameter, variable or line`, { kind: 'input', hint: FORMS });
  const bare = title.replace(/^(['"])(.*)\1$/s, '$2');
  const reference = new ResourceReference(
    type.toLowerCase(),
    /^class$/i.test(type) ? bare.replace(/^::/, '').toLowerCase() : bare,
  );
  return parameter
    ? { kind: 'parameter', reference, name: parameter[3], path: keysOf(parameter[4]) }
    : { kind: 'resource', reference };
}

function keysOf(text: string): Value[] {
  return Array.from(text.matchAll(new RegExp(KEY, 'g')), ([, dotted, index, single, double]) => {
    const bare = dotted ?? index;
    return bare !== undefined && /^-?\d+$/.test(bare) ? Number(bare) : (bare ?? single ?? double);
  });
}
