// What a file's syntax proves of the Ruby that pupc lacks: libraries, constants, and methods of named classes.
import * as N from '@ruby/prism/src/nodes.js';
import { bytesFromText, textFromBytes } from '../../base/bytes.js';
import { asPupcError, type PupcError, unsupported } from '../../base/errors.js';
import type { Source, Span } from '../../base/source.js';
import { protect, RModule, type RValue, requireFeature, type VM } from '../../ruby/index.js';
import { parseBytes } from '../../ruby/interpreter/prism.js';
import type { Generated } from '../../ruby/interpreter/program.js';
import { inheritedConstant } from '../../ruby/runtime/constants.js';
import { refuseIfConstantLacking, refuseIfLacking } from '../../ruby/runtime/missing.js';

export interface Gap {
  readonly error: PupcError;
  readonly span: Span;
}

/** Every gap starts with a `require` or a constant. */
const MAY_HAVE_GAPS = /\brequire\b|\b[A-Z]/;
const CHANGES_LOAD_PATH = /\$LOAD_PATH|\$:/;

/** `startRuby` gives an interpreter that nothing else uses, since the file's libraries are loaded into it. */
export function gapsIn(source: Source, generated: Generated | undefined, startRuby: () => VM): Gap[] {
  const code = generated?.code ?? source.text;
  if (!MAY_HAVE_GAPS.test(code)) return [];
  const bytes = bytesFromText(code);
  const { required, used, defined } = survey(parseBytes(bytes).value);
  if (required.length + used.length === 0) return [];
  const vm = startRuby();
  const offsetOf = (byte: number): number => {
    const offset = textFromBytes(bytes.subarray(0, byte)).length;
    return generated ? generated.offsetOf(offset) : offset;
  };
  const gaps = new Map<string, Gap>();
  const note = (error: PupcError | undefined, { location: { startOffset, length } }: N.Node): void => {
    if (error?.kind !== 'unsupported' || gaps.has(error.message)) return;
    const span = { source, start: offsetOf(startOffset), end: offsetOf(startOffset + length) };
    gaps.set(error.message, { error, span });
  };
  for (const { node, feature, isRescued } of required) {
    const error = failureOf(vm, () => requireFeature(vm, feature));
    const isGem = error?.rubyClass === 'LoadError' && !isRescued && !CHANGES_LOAD_PATH.test(code);
    note(isGem ? missingGem(error) : error, node);
  }
  for (const node of used)
    note(
      failureOf(vm, () => probe(vm, node, defined)),
      node,
    );
  return [...gaps.values()];
}

/** The user's server may have the gem, so this is a gap of pupc's and no mistake. */
export function missingGem({ message, span }: PupcError): PupcError {
  return unsupported(`pupc does not support Ruby's library '${message.replace(/^.* -- /s, '')}'`, { span });
}

function failureOf(vm: VM, work: () => unknown): PupcError | undefined {
  try {
    protect(vm, work);
    return undefined;
  } catch (thrown) {
    return asPupcError(thrown);
  }
}

interface Survey {
  readonly required: { readonly node: N.Node; readonly feature: string; readonly isRescued: boolean }[];
  /** Constants, and calls on them. */
  readonly used: N.Node[];
  /** The constants and methods that the file defines itself. */
  readonly defined: Set<string>;
}

function isConstant(node: N.Node | null): node is N.ConstantReadNode | N.ConstantPathNode {
  return node instanceof N.ConstantReadNode || node instanceof N.ConstantPathNode;
}

function survey(root: N.Node): Survey {
  const found: Survey = { required: [], used: [], defined: new Set() };
  const visit = (node: N.Node, isRescued: boolean): void => {
    if (node instanceof N.DefinedNode) return;
    if (isConstant(node)) return void found.used.push(node);
    if (node instanceof N.CallNode) {
      const argument = node.arguments_?.arguments_[0];
      if (isConstant(node.receiver)) found.used.push(node);
      else if (!node.receiver && node.name === 'require' && argument instanceof N.StringNode) {
        found.required.push({ node, feature: argument.unescaped.value, isRescued });
      }
    } else if ([N.ClassNode, N.ModuleNode, N.ConstantWriteNode, N.DefNode].some((kind) => node instanceof kind)) {
      found.defined.add((node as N.DefNode).name);
    }
    const rescues = node instanceof N.RescueModifierNode || (node instanceof N.BeginNode && !!node.rescueClause);
    // The classes of a rescue clause are read only once something has failed.
    const unread: readonly N.Node[] = node instanceof N.RescueNode ? node.exceptions : [];
    for (const child of node.compactChildNodes()) if (!unread.includes(child)) visit(child, isRescued || rescues);
  };
  visit(root, false);
  return found;
}

/** Throws `unsupported` where the interpreter's tables say that Ruby has the name and pupc does not. */
function probe(vm: VM, node: N.Node | null, defined: ReadonlySet<string>): RValue | undefined {
  if (node instanceof N.CallNode) {
    const receiver = probe(vm, node.receiver, defined);
    const isKnown = receiver === undefined || vm.dispatchClass(receiver).findMethod(node.name);
    if (!isKnown && !defined.has(node.name)) refuseIfLacking(vm, receiver, node.name);
    return undefined;
  }
  if (!isConstant(node) || !node.name) return undefined;
  const isTopLevel = node instanceof N.ConstantReadNode || !node.parent;
  const holder = isTopLevel ? vm.classes.object : probe(vm, node.parent, defined);
  if (!(holder instanceof RModule) || defined.has(node.name)) return undefined;
  const value = inheritedConstant(holder, node.name, isTopLevel);
  if (value === undefined) refuseIfConstantLacking(holder, node.name);
  return value;
}
