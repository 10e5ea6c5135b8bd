// The classes, resources, templates, keys and variables that calls name in their arguments.
import type { Expression } from '../../syntax/index.js';
import { plainName, withoutRoot } from '../../syntax/names.js';
import { ownerAndLeaf, resourceName, spanOfName } from '../symbols.js';
import { readErb } from './erb.js';
import { type AnyCall, argumentsOf, calledName, itemsOf, literalText, placingOf } from './literals.js';
import type { NameReader } from './name-reader.js';

type CallReader = (reader: NameReader, args: readonly Expression[], call: AnyCall) => void;

/** Functions that ask whether a name exists, in whichever module they are. */
const PROBES =
  /(^|::)(defined|defined_with_params|is_function_available|has_function|(function|class|module)_exists?)$/;

const asWritten = (text: string): string => text;
const asPath = (text: string): string => text.replace(/\/{2,}/g, '/');
const asEpp = (text: string): string => asPath(text.endsWith('.epp') ? text : `${text}.epp`);

/** A key without the path into its value. */
export function rootOfKey(key: string): string {
  return /^(['"])(.*?)\1/.exec(key)?.[2] ?? key.split('.')[0];
}

function keyOfLookup([first]: readonly Expression[]): Expression | undefined {
  return first?.kind === 'hash' ? first.entries.find(({ key }) => literalText(key) === 'name')?.value : first;
}

const lookup: CallReader = (reader, args, call) => {
  const key = keyOfLookup(args);
  if (key) reader.names('key', 'use', key, call, rootOfKey);
};

/** Where the classes come straight from a lookup, its key lists classes. */
function noteClassList(reader: NameReader, given: Expression): void {
  const node = reader.behind(given);
  if (node.kind !== 'call' && node.kind !== 'methodCall') return;
  const args = argumentsOf(node);
  const name = calledName(node);
  if (/^(unique|flatten|sort)$/.test(name) && args.length > 0 && reader.behind(args[0]) === args[0]) {
    noteClassList(reader, args[0]);
    return;
  }
  const key = /^(lookup|hiera|hiera_array)$/.test(name) && keyOfLookup(args);
  if (key && !literalText(key)?.includes('.')) reader.names('key', 'classes', key, node, asWritten);
}

const include: CallReader = (reader, args, call) => {
  for (const node of args.flatMap(itemsOf)) {
    const type = node.kind === 'access' && node.target.kind === 'typeName' ? node.target.value : undefined;
    const names = node.kind === 'access' && type ? node.keys.slice(type === 'Resource' ? 1 : 0) : [node];
    for (const name of names) reader.names('class', 'include', name, call);
    noteClassList(reader, node);
  }
};

/** `$classes.each |$class| { include $class }`. */
const each: CallReader = (reader, [list], { lambda }) => {
  const [only] = lambda?.body.length === 1 ? lambda.body : [];
  if (!list || (only?.kind !== 'call' && only?.kind !== 'methodCall') || READERS.get(calledName(only)) !== include)
    return;
  const [given] = argumentsOf(only);
  if (given?.kind === 'variable' && given.name === lambda?.parameters.at(-1)?.name) noteClassList(reader, list);
};

function declaring(titlesOf: (given: Expression) => Expression[]): CallReader {
  return (reader, [typeNode, given], call) => {
    if (!typeNode || !given) return;
    const type = literalText(typeNode)?.replace(/^@@?/, '');
    if (type === undefined) return reader.names('type', 'declaration', typeNode, call);
    const name = plainName(type);
    if (name !== 'class') reader.mention('type', name, 'declaration', spanOfName(typeNode, withoutRoot(type)), call);
    reader.mention('attribute', `${name}::*`, 'declaration', typeNode, call, true);
    for (const title of titlesOf(given)) reader.titles(name, 'declaration', title, call, true);
  };
}

const keysOrSelf = (node: Expression): Expression[] =>
  node.kind === 'hash' ? node.entries.map(({ key }) => key) : [node];

const packages: CallReader = (reader, [given], call) => {
  for (const title of given ? keysOrSelf(given) : []) reader.titles('package', 'declaration', title, call, true);
};

const epp: CallReader = (reader, [name], call) => name && reader.names('template', 'epp', name, call, asEpp);

const files: CallReader = (reader, args, call) => {
  for (const name of args) reader.names('file', 'use', name, call, asPath);
};

const inlineErb: CallReader = (reader, args) => {
  for (const node of args) {
    const text = literalText(node);
    if (text !== undefined) readErb(reader.summary, text, placingOf(node, text));
  }
};

const variable: CallReader = (reader, [node], call) => {
  const [root, key] = literalText(node)?.split('.') ?? [];
  if (root === undefined) return node && reader.names('variable', 'use', node, call);
  const [owner, leaf] = ownerAndLeaf(root);
  reader.summary.variables.add(leaf);
  if (leaf === 'facts' && key) reader.mention('fact', key, 'use', spanOfName(node, key), call);
  else if (root.includes('::'))
    reader.mention('variable', `${owner}::${leaf}`, 'use', spanOfName(node, leaf), call, true);
};

const fact: CallReader = (reader, [name], call) => name && reader.names('fact', 'use', name, call, rootOfKey);

const digging: CallReader = (reader, [target, ...keys], call) => {
  if (target?.kind === 'variable' && withoutRoot(target.name) === 'facts') fact(reader, keys, call);
};

const functionName: CallReader = (reader, [name], call) => {
  const text = literalText(name);
  if (text) reader.mention('function', plainName(text), 'use', spanOfName(name, text), call, true);
  else if (name) reader.names('function', 'use', name, call);
};

const construction: CallReader = (reader, [type, ...rest], call) => {
  if (type?.kind === 'typeName' && type.value === 'Deferred') functionName(reader, rest, call);
};

const READERS: ReadonlyMap<string, CallReader> = new Map(
  Object.entries<CallReader>({
    'include require contain': include,
    each,
    'create_resources ensure_resources': declaring(keysOrSelf),
    ensure_resource: declaring((title) => [title]),
    'ensure_packages stdlib::ensure_packages': packages,
    'lookup hiera hiera_array hiera_hash': lookup,
    hiera_include: (reader, [key], call) => key && reader.names('key', 'classes', key, call, asWritten),
    template(reader, args, call) {
      for (const name of args) reader.names('template', 'erb', name, call, asPath);
    },
    find_template(reader, args, call) {
      for (const name of args) reader.names('template', 'use', name, call, asPath);
    },
    'epp stdlib::deferrable_epp': epp,
    'file binary_file find_file': files,
    inline_template: inlineErb,
    getvar: variable,
    fact,
    'get dig': digging,
    call: functionName,
    new: construction,
  }).flatMap(([names, read]) => names.split(' ').map((name): [string, CallReader] => [name, read])),
);

export function readCall(reader: NameReader, call: AnyCall): void {
  const name = calledName(call);
  const args = argumentsOf(call);
  const written = call.kind === 'methodCall' ? call.nameSpan : call.callee;
  if (call.kind === 'methodCall' || call.callee.kind === 'name') {
    reader.mention('function', name, 'use', spanOfName(written, name), call);
  }
  READERS.get(name)?.(reader, args, call);
  if (PROBES.test(name)) for (const node of args) noteProbe(reader, node);
}

function noteProbe({ summary }: NameReader, node: Expression): void {
  const text = literalText(node);
  if (text !== undefined) summary.probes.add(text.startsWith('$') ? `$${withoutRoot(text.slice(1))}` : plainName(text));
  else if (node.kind === 'access' && node.target.kind === 'typeName') {
    const type = plainName(node.target.value);
    for (const title of node.keys.map(literalText)) summary.probes.add(resourceName(type, plainName(title ?? '')));
  }
}
