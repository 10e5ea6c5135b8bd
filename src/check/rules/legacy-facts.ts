// The flat facts that Puppet 8 agents no longer send, and the structured facts that say the same.
import type { Binding, Mention, OuterRead, Summary } from '../../analysis/index.js';
import { calledName } from '../../analysis/summary/literals.js';
import { spanOfName } from '../../analysis/symbols.js';
import { oncePer } from '../../base/once-per.js';
import { type Span, textOf } from '../../base/source.js';
import { pathOfLegacyFact } from '../../inventory/files/legacy-facts.js';
import type * as Tree from '../../syntax/index.js';
import { extentOf, walk } from '../../syntax/index.js';
import { withoutRoot } from '../../syntax/names.js';
import type { FileContext } from '../context.js';
import type { Edit } from '../finding.js';

const ALWAYS_THERE: ReadonlySet<string> = new Set(['os', 'os.release', 'networking', 'processors']);

export function isLegacyFact({ joins: { top } }: FileContext, name: string): boolean {
  return (
    pathOfLegacyFact(name) !== undefined && !top.customFacts.has(name) && !top.facts.classified?.variables.has(name)
  );
}

/** `['os']['family']`, or a call of `dig` where a node may lack a hash on the way. It reads the same in Ruby. */
function accessOf(path: readonly string[], quote = "'"): string {
  const quoted = path.map((key) => quote + key + quote);
  return ALWAYS_THERE.has(path.slice(0, -1).join('.')) ? `[${quoted.join('][')}]` : `.dig(${quoted.join(', ')})`;
}

/** `rewrite` is asked only where a structured fact has the very same value. */
function report(
  file: FileContext,
  name: string,
  span: Span,
  isFatal: boolean,
  rewrite: (path: readonly string[]) => Edit | undefined,
): void {
  const path = pathOfLegacyFact(name) ?? [];
  const isProbed = file.summary.probes.has(`$${name}`);
  const edit = path.length > 0 && !isProbed ? rewrite(path) : undefined;
  const isStillSent = file.index.setup.hasLegacyFacts || file.joins.top.facts.type.member(name) !== undefined;
  const effect = isFatal && file.joins.isStrict ? 'reading it fails' : 'it is silently empty';
  file.report('legacy-fact', `'${name}' is a legacy fact: Puppet 8 agents do not send it, so ${effect}`, span, {
    severity: isFatal && !isStillSent && !isProbed ? file.strictness : 'warning',
    hint:
      path.length > 0
        ? `Use the fact ${path.join('.')}.`
        : 'No one structured fact has the same value; work it out from $facts.',
    fix: edit && !(edit.text.includes('.dig(') && isInQuery(file, span)) ? [edit] : undefined,
  });
}

/** The places in a file where not every expression can stand. */
const tightSpotsOf = oncePer((tree: Tree.Node) => {
  const queries: Span[] = [];
  const templates: Tree.StringLiteral[] = [];
  walk(tree, (node) => {
    if (node.kind === 'collector' && node.query) queries.push(extentOf(node.query));
    else if (node.kind === 'string' && node.value.includes('<%')) templates.push(node);
  });
  return { queries, templates };
});

const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** A collector's query takes no call. */
function isInQuery({ summary: { tree } }: FileContext, span: Span): boolean {
  return tree !== undefined && tightSpotsOf(tree).queries.some((query) => holds(query, span));
}

/** The quote that code can use in an inline template, which is a string itself. Undefined where escapes hide its place. */
function quoteAt({ summary: { tree } }: FileContext, span: Span, written: string): string | undefined {
  const template = tree && tightSpotsOf(tree).templates.find((one) => holds(one, span));
  if (!textOf(span).includes(written) || (template && !textOf(template).includes(template.value))) return undefined;
  return template && textOf(template).startsWith("'") ? '"' : "'";
}

export function reportLegacyVariable(file: FileContext, node: Tree.Variable, parent: Tree.Node): void {
  const name = withoutRoot(node.name);
  report(file, name, node, true, (path) => {
    const quote = quoteAt(file, node, node.name);
    const { source, start, end } = spanOfName(node, node.name);
    const text = `facts${accessOf(path, quote)}`;
    const isBare =
      parent.kind === 'interpolation' &&
      source.text[start - 1] === '$' &&
      !/\$\{\s*$/.test(source.text.slice(Math.max(parent.start, start - 20), start - 1));
    return quote ? { start, end, text: isBare ? `{${text}}` : text } : undefined;
  });
}

/** `$facts['osfamily']`, `fact('osfamily')` and their kin. */
export function reportLegacyMention(file: FileContext, { name, span, node }: Mention): void {
  report(file, name, span, false, (path) => {
    const { start, end, source } = span;
    if (!node || textOf(span) !== name || start < extentOf(node).start || end > node.end) return undefined;
    const quote = /['"]/.test(source.text[start - 1]) ? source.text[start - 1] : undefined;
    if (node.kind === 'access') {
      return node.keys[0].kind === 'string' && quote
        ? { start: node.target.end, end: node.end, text: accessOf(path, quote) }
        : undefined;
    }
    const isDig = (node.kind === 'call' || node.kind === 'methodCall') && calledName(node) === 'dig';
    if (!quote && (isDig || source.text[start - 1] !== '.')) return undefined;
    return { start, end, text: path.join(isDig ? `${quote}, ${quote}` : '.') };
  });
}

/** `@osfamily`, `scope['::osfamily']` and `%{::osfamily}`. */
export function reportLegacyRead(file: FileContext, read: OuterRead, bindings: readonly Binding[]): void {
  const name = withoutRoot(read.name);
  const { start, end } = read.whole;
  const isUnsure = bindings.some(({ kind }) => kind === 'opaque');
  if (
    isUnsure &&
    file.index.analyses.possibleCallersOf(file.summary).some((frame) => frame.find(name) || frame.seesUnknown)
  )
    return;
  report(
    file,
    name,
    read.whole,
    read.form === 'scope' || (read.form === 'interpolation' && file.summary.file.language === 'data'),
    (path) => {
      if (read.form === 'interpolation')
        return mayBeLocal(file, read.name, looksUp) ? undefined : { start, end, text: `facts.${path.join('.')}` };
      const quote = read.isReplaceable && quoteAt(file, read.whole, name);
      const facts = read.form === 'instance' ? '@facts' : `scope[${quote}facts${quote}]`;
      return quote ? { start, end, text: facts + accessOf(path, quote) } : undefined;
    },
  );
}

/** Hiera and functions read a name without `::` in the scope of their caller, which may have a variable of its own. */
function mayBeLocal({ joins, index }: FileContext, name: string, isCaller: (summary: Summary) => boolean): boolean {
  return [...joins.corpus.all('code')].some(
    (summary) =>
      summary.variables.has(name) &&
      isCaller(summary) &&
      index.analyses.of(summary).frames.some((frame) => frame.find(name)),
  );
}

const looksUp = ({ mentions, computed }: Summary): boolean =>
  [...mentions, ...computed].some(({ kind }) => kind === 'key');

/** `@facts['osfamily']` and `%{facts.osfamily}`. */
export function reportLegacyKey(file: FileContext, { form, whole, keys: [{ text, span, end }] }: OuterRead): void {
  report(file, text, span, false, (path) => {
    if (form === 'interpolation') return { start: span.start, end, text: path.join('.') };
    const quote = textOf(span) === text && span.source.text[span.start - 1];
    return quote ? { start: whole.end, end, text: accessOf(path, quote) } : undefined;
  });
}

/** A function's `scope['::osfamily']` and `lookupvar('osfamily')`. */
export function checkLegacyFactsInRuby(file: FileContext, functionName: string): void {
  const calls = ({ mentions }: Summary): boolean =>
    mentions.some(({ kind, name }) => kind === 'function' && name === functionName);
  for (const { kind, name, span } of file.summary.mentions) {
    const leaf = withoutRoot(name);
    if (kind !== 'variable' || !name.startsWith('::') || file.joins.top.assigned.has(leaf) || !isLegacyFact(file, leaf))
      continue;
    report(file, leaf, span, false, (path) => {
      const { text } = span.source;
      const isOfTop = text.endsWith('::', span.start);
      // The end of the call, unless a value is assigned to it.
      const [closing, quote] = /^(['"])[)\]](?!\s*=[^=~])/.exec(text.slice(span.end, span.end + 20)) ?? [];
      if (!closing || (!isOfTop && mayBeLocal(file, leaf, calls))) return undefined;
      return { start: span.start, end: span.end + closing.length, text: `facts${closing}${accessOf(path, quote)}` };
    });
  }
}
