// The names in plugins and facts. They stand in set phrases, so the text is searched and nothing is run.
import type { Span } from '../../base/source.js';
import { plainName } from '../../syntax/names.js';
import { ownerAndLeaf, spanOfName } from '../symbols.js';
import type { Summary } from './summary.js';

const PLUGIN = /^puppet\/(functions|parser\/functions|type|datatypes)\/(.+)\.rb$/;
const CREATION =
  /\b(?:create_function|newfunction|newtype|create_type|register_type)\b[\s(]*(?:name:\s*)?:?['"]?([\w:]+)/d;
const ATTRIBUTE = /\bnew(?:param|property)[\s(]+:?['"]?(\w+)/dg;
const FACT = /\bFacter\.(?:add|define_fact)[\s(]+(?::?['"]([^'"\n]+)['"]|:(\w+))?/dg;
const LISTED_FACT = /^(?: {0,4}"|\{ *")?([a-z]\w*)"?[ \t]*[=:]/dgim;
const PRINTED_FACT = /\b(?:echo|print|puts|printf|write-(?:host|output))[ (f"']+([a-z]\w*)=/dgi;
const CALL = /\bcall_function(?:_with_scope\(\s*\w+,|\()\s*:?['"]?([a-z][\w:]*)|\bfunction_(\w+)\(/dg;
const VARIABLE = /(?:lookupvar\(|scope\[)\s*['"]([\w:]+)['"]/dg;
const QUOTED = /'([^'\s]+)'|"([^"\s]+)"/dg;

export type PluginKind = 'functions' | 'parser/functions' | 'type' | 'datatypes';

/** What Puppet would load from a path below `lib`. */
export function pluginAt(path: string): { kind: PluginKind; name: string } | undefined {
  const [, kind, stem] = PLUGIN.exec(path) ?? [];
  if (!kind || (stem.includes('/') && kind !== 'functions' && kind !== 'datatypes')) return undefined;
  return { kind: kind as PluginKind, name: stem.replaceAll('/', '::') };
}

/** The first group that took part, or else an empty name. */
function nameIn({ source }: Summary, match: RegExpMatchArray): [name: string, span: Span] {
  const at = match.index ?? 0;
  const [start, end] = match.indices?.slice(1).find(Boolean) ?? [at, at];
  return [source.text.slice(start, end), { source, start, end }];
}

function namesIn(summary: Summary, pattern: RegExp): [name: string, span: Span][] {
  return Array.from(summary.source.text.matchAll(pattern), (match) => nameIn(summary, match));
}

export function readExternalFacts(summary: Summary): void {
  const isProgram = !/\.(txt|yaml|json)$/.test(summary.file.path);
  for (const [name, span] of namesIn(summary, isProgram ? PRINTED_FACT : LISTED_FACT))
    summary.mention('fact', name.toLowerCase(), 'definition', span);
}

export function readRuby(summary: Summary): void {
  const { source, file } = summary;
  for (const [name, span] of file.name.startsWith('facter/') ? namesIn(summary, FACT) : []) {
    const parts = name === '' ? ['', ''] : name.split(/#\{[^}]*\}?/);
    if (parts.length === 1) summary.mention('fact', name.toLowerCase().split('.')[0], 'definition', span);
    else summary.computed.push({ kind: 'fact', role: 'definition', parts, span });
  }
  const plugin = pluginAt(file.name);
  if (!plugin) return;
  const isFunction = plugin.kind.endsWith('functions');
  const created = CREATION.exec(source.text);
  const span = created ? nameIn(summary, created)[1] : { source, start: 0, end: 0 };
  summary.mention(isFunction ? 'function' : 'type', plugin.name, 'definition', span);
  if (isFunction) readFunction(summary);
  else
    for (const [name, at] of namesIn(summary, ATTRIBUTE))
      summary.mention('attribute', `${plugin.name}::${name}`, 'definition', at);
}

function readFunction(summary: Summary): void {
  const context = { isTentative: true };
  summary.setsVariables = /\bsetvar\b|scope\[[^\]\n]*\]\s*=[^=~]/.test(summary.source.text);
  for (const [name, span] of namesIn(summary, CALL)) summary.mention('function', plainName(name), 'use', span, context);
  for (const [name, span] of namesIn(summary, VARIABLE)) {
    const [owner, leaf] = ownerAndLeaf(name);
    summary.mention('variable', `${owner}::${leaf}`, 'use', spanOfName(span, leaf), context);
  }
  for (const [text, span] of namesIn(summary, QUOTED)) {
    const parts = text.split(/#\{[^}]*\}?/);
    if (parts.length === 1) summary.noteText(text);
    else summary.computed.push({ kind: 'text', role: 'use', parts, span });
  }
}
