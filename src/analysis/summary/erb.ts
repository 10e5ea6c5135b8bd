// What an ERB template takes from Puppet: variables, functions, keys and other templates.
import * as N from '@ruby/prism/src/nodes.js';
import { bytesFromText } from '../../base/bytes.js';
import type { Span } from '../../base/source.js';
import { compileErb } from '../../ruby/erb/compiler.js';
import { parseBytes } from '../../ruby/interpreter/prism.js';
import { byteOffsets } from '../../ruby/interpreter/program.js';
import { plainName } from '../../syntax/names.js';
import { ownerAndLeaf, spanOfName } from '../symbols.js';
import type { Placing } from './literals.js';
import type { OuterRead, Summary } from './summary.js';

const WRITES = [
  N.InstanceVariableWriteNode,
  N.InstanceVariableOrWriteNode,
  N.InstanceVariableAndWriteNode,
  N.InstanceVariableOperatorWriteNode,
  N.InstanceVariableTargetNode,
];
const TESTS = [N.IfNode, N.UnlessNode, N.WhileNode, N.CaseNode];
const ASKING = /^(nil\?|!|==|!=|is_a\?|kind_of\?|respond_to\?|class)$/;
const CHANGING = /^(\w+!|<<|\[\]=|concat|replace|insert|prepend)$/;

/** False where the template's Ruby does not parse. */
export function readErb(summary: Summary, text: string, place: Placing): boolean {
  const generated = compileErb(text, { trim: '-' });
  const bytes = bytesFromText(generated.code);
  const fromByte = bytes.length === generated.code.length ? undefined : byteOffsets(generated.code, bytes.length);
  const offsetOf = (byte: number): number => generated.offsetOf(fromByte?.(byte) ?? byte);
  const { value, errors } = parseBytes(bytes);
  const reader = new ErbReader(summary, ({ location: { startOffset, length } }) =>
    place(offsetOf(startOffset), offsetOf(startOffset + length - 1) + 1),
  );
  reader.visit(value);
  reader.finish();
  return errors.length === 0;
}

function textOf(node: N.Node | undefined): string | undefined {
  return node instanceof N.StringNode ? node.unescaped.value : undefined;
}

function isScope(node: N.Node | null): boolean {
  return node instanceof N.CallNode && node.name === 'scope' && !node.receiver;
}

class ErbReader {
  private readonly ancestors: N.Node[] = [];
  private readonly reads: Omit<OuterRead, 'isGuarded'>[] = [];
  private readonly guarded = new Set<string>();
  private readonly written = new Set<string>();

  constructor(
    private readonly summary: Summary,
    private readonly spanOf: (node: N.Node) => Span,
  ) {}

  visit(node: N.Node): void {
    const { summary } = this;
    if (node instanceof N.InstanceVariableReadNode) return void this.read(node.name.slice(1), 'instance', node, node);
    if (node instanceof N.StringNode) return void summary.noteText(node.unescaped.value);
    if (node instanceof N.CallNode) {
      // The template's own text.
      if (node.name === 'freeze' && node.receiver instanceof N.StringNode) return;
      this.call(node);
    } else if (node instanceof N.ConstantReadNode || node instanceof N.ConstantPathNode) summary.usesLibraries = true;
    else if (WRITES.some((kind) => node instanceof kind))
      this.written.add((node as N.InstanceVariableWriteNode).name.slice(1));
    this.ancestors.push(node);
    for (const child of node.compactChildNodes()) this.visit(child);
    this.ancestors.pop();
  }

  finish(): void {
    for (const read of this.reads) {
      const isOwn = read.form === 'instance' && this.written.has(read.name);
      noteOuterRead(this.summary, { ...read, isGuarded: this.guarded.has(read.name), isOwn });
    }
  }

  private call(node: N.CallNode): void {
    const { summary } = this;
    const [first, second] = node.arguments_?.arguments_ ?? [];
    const text = textOf(first);
    if (node.name === 'require') summary.usesLibraries = true;
    if (node.name === 'has_variable?' && text) this.guarded.add(text);
    if (!isScope(node.receiver)) return;
    if (node.name === '[]' || node.name === 'lookupvar') {
      if (text) this.read(text, 'scope', first, node);
      else summary.computed.push({ kind: 'variable', role: 'use', parts: ['', ''], span: this.spanOf(node) });
    } else if (node.name === 'setvar' || node.name === '[]=') summary.setsVariables = true;
    else if (/^(exist|include|bound)\?$/.test(node.name) && text) summary.probes.add(`$${text.replace(/^::/, '')}`);
    else if (node.name === 'call_function' && text) this.functionCall(text, first, second);
    else if (node.name.startsWith('function_')) this.functionCall(node.name.slice('function_'.length), node, first);
  }

  private functionCall(name: string, at: N.Node, args: N.Node | undefined): void {
    const { summary } = this;
    const context = { isTentative: true };
    summary.mention('function', plainName(name), 'use', spanOfName(this.spanOf(at), name), context);
    const first = args instanceof N.ArrayNode ? args.elements[0] : args;
    const kind = /^(lookup|hiera\w*)$/.test(name) ? 'key' : /^(template|epp)$/.test(name) ? 'template' : undefined;
    if (!kind || !first) return;
    const role = kind === 'key' ? 'use' : name === 'epp' ? 'epp' : 'erb';
    const text = textOf(first);
    if (text) summary.mention(kind, text, role, spanOfName(this.spanOf(first), text), context);
    else {
      const [start] = first instanceof N.InterpolatedStringNode ? first.parts : [];
      summary.computed.push({ kind, role, parts: [textOf(start) ?? '', ''], span: this.spanOf(first) });
    }
  }

  private read(name: string, form: OuterRead['form'], written: N.Node, node: N.Node): void {
    const { ancestors } = this;
    const parent = ancestors.at(-1);
    const method = parent instanceof N.CallNode && parent.receiver === node ? parent.name : '';
    const isDefined = ancestors.slice(-3).some((above) => above instanceof N.DefinedNode);
    const isTest =
      TESTS.some((kind) => parent instanceof kind) || parent instanceof N.AndNode || parent instanceof N.OrNode;
    const isSafe = method !== '' && (ASKING.test(method) || (parent as N.CallNode).isSafeNavigation());
    if (isDefined || isTest || isSafe) this.guarded.add(name);
    const keys: OuterRead['keys'][number][] = [];
    for (let i = ancestors.length - 1, inner = node; i >= 0; inner = ancestors[i--]) {
      const access = ancestors[i];
      if (!(access instanceof N.CallNode) || access.receiver !== inner || access.name !== '[]') break;
      const key = access.arguments_?.arguments_[0];
      const text = textOf(key);
      if (!key || text === undefined) break;
      keys.push({ text, span: spanOfName(this.spanOf(key), text), end: this.spanOf(access).end });
    }
    const isReplaceable = !isDefined && !CHANGING.test(method) && !(parent instanceof N.EmbeddedVariableNode);
    const span = spanOfName(this.spanOf(written), ownerAndLeaf(name)[1]);
    this.reads.push({ name, form, span, whole: this.spanOf(node), keys, isReplaceable });
  }
}

export function noteOuterRead(summary: Summary, read: OuterRead): void {
  const { name, span, keys } = read;
  const [owner, leaf] = ownerAndLeaf(name);
  const context = { isTentative: true };
  summary.reads.push(read);
  summary.variables.add(leaf);
  if (name.includes('::') || read.form === 'interpolation')
    summary.mention('variable', `${owner}::${leaf}`, 'use', span, context);
  if (owner !== '' && owner !== 'settings') {
    summary.mention('class', owner, 'use', spanOfName({ ...read.whole, end: span.start }, owner), context);
  }
  if (owner === '' && leaf === 'facts' && keys.length > 0)
    summary.mention('fact', keys[0].text, 'use', keys[0].span, context);
}
