// Variables that nothing sets, and those that are set twice.
import type { Binding, Frame, OuterRead, Variable } from '../../analysis/index.js';
import { ownerAndLeaf, spanOfName } from '../../analysis/symbols.js';
import type { Span } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import type * as Tree from '../../syntax/index.js';
import { withoutRoot } from '../../syntax/names.js';
import type { FileContext } from '../context.js';
import { checkFactPath } from './facts.js';
import { hintForClass } from './hints.js';
import { isLegacyFact, reportLegacyRead, reportLegacyVariable } from './legacy-facts.js';

const FROM_OUTSIDE = "If it is a fact or a classifier's variable, write it as";

export function checkReassignments(file: FileContext): void {
  for (const { node, earlier } of file.analysis.reassignments) {
    const notes = earlier ? [{ message: 'first set here', span: earlier }] : [];
    file.report('reassigned-variable', `Cannot reassign variable '$${node.name}'`, node, { notes });
  }
}

export function checkVariable(file: FileContext, node: Tree.Variable, parent: Tree.Node): void {
  const binding = file.analysis.bindings.get(node);
  if (binding?.kind === 'variable' && file.analysis.uncertain.has(node)) reportUncertain(file, node, binding.variable);
  if (!binding || binding.kind === 'variable') return;
  if (binding.kind === 'opaque') checkInOpenTemplate(file, node.name, node);
  else if (
    binding.kind === 'top' &&
    isLegacyFact(file, withoutRoot(node.name)) &&
    !setElsewhere(file, binding.frame, node.name)
  )
    reportLegacyVariable(file, node, parent);
  else reportUnknown(file, node.name, binding, node, 'puppet');
}

function reportUncertain(file: FileContext, node: Tree.Variable, { name, symbol, definitions }: Variable): void {
  if (file.summary.probes.has(`$${name}`) || !file.isFirst(symbol)) return;
  file.report('strict-mode', `'$${name}' is not set on every way here, and Puppet 8 fails where it is not`, node, {
    severity: 'warning',
    hint: 'Set it in each branch, to undef if need be.',
    notes: [{ message: 'it is set here', span: definitions[0] }],
  });
}

/** The variables of ERB, and of Hiera's `%{...}`. */
export function checkOuterReads(file: FileContext): void {
  for (const read of file.summary.reads.filter(({ isOwn }) => !isOwn)) {
    const name = withoutRoot(read.name);
    const bindings = file.index.analyses.bindingsOf(file.summary, read);
    const [first] = bindings;
    if (name === 'facts' || name === 'trusted') checkFactPath(file, read);
    else if (!bindings.some(({ kind }) => kind === 'variable') && isLegacyFact(file, name))
      reportLegacyRead(file, read, bindings);
    else if (
      first &&
      bindings.every(({ kind }) => kind === first.kind || kind === 'opaque') &&
      file.isFirst(`@${read.name}`)
    ) {
      if (bindings.at(-1)?.kind === 'opaque') checkInOpenTemplate(file, read.name, read.whole);
      else if (bindings.every(({ kind }) => kind === first.kind))
        reportUnknown(file, read.name, first, read.whole, read);
    }
  }
}

function reportUnknown(
  file: FileContext,
  written: string,
  binding: Binding,
  span: Span,
  how: OuterRead | 'puppet',
): void {
  const [, leaf] = ownerAndLeaf(written);
  if (file.summary.probes.has(`$${withoutRoot(written)}`)) return;
  const isInstance = how !== 'puppet' && how.form === 'instance';
  const message = isInstance ? `Unknown variable: '@${written}' is always nil` : `Unknown variable: '${written}'.`;
  const isLenient = isInstance || file.summary.file.language === 'hiera';
  const severity = isLenient ? 'warning' : file.strictness;
  if (binding.kind === 'no-class') {
    const { name } = binding;
    const hint = `There is no class ${name}. ${hintForClass(file.joins, name) ?? ''}`.trim();
    if (file.joins.definitions.moduleFor(name)) {
      const isExcused = file.joins.loader.names
        .manifestFiles(name)
        .some(({ path }) => file.index.summaryAt(path)?.failure);
      if (!isExcused) file.report('unknown-variable', message, span, { severity, hint });
    } else if (severity === 'error')
      file.absent({ rule: 'unknown-variable', message, name, namesModule: true, span, hint: () => hint });
    else if (!file.pass.absences.isIncomplete && !file.joins.corpus.layout.isLibrary)
      file.report('unknown-variable', message, span, { severity, hint });
  } else if (binding.kind === 'missing') {
    const hint = spellingHint(
      leaf,
      namesIn(binding.frame),
      `${how === 'puppet' ? '$' : ''}${written.slice(0, -leaf.length)}`,
    );
    file.report('unknown-variable', message, span, {
      severity,
      hint: hint ?? 'The class has no such variable or parameter.',
    });
  } else if (
    binding.kind === 'top' &&
    !(how !== 'puppet' && how.form === 'interpolation') &&
    !comesFromOutside(file, leaf, span)
  ) {
    const { frame } = binding;
    const near =
      spellingHint(leaf, frame ? namesIn(frame) : [], isInstance ? '@' : '$') ??
      nearGlobal(file, leaf, written.slice(0, -leaf.length));
    const later = setElsewhere(file, frame, leaf);
    const { hasInventory, classified } = file.joins.top.facts;
    const isSure = (near !== undefined || later !== undefined) && frame !== undefined;
    const mayBeMeant = (how !== 'puppet' && how.isGuarded) || !classified || (!frame && !hasInventory);
    if (mayBeMeant && !near) return;
    const notes = later ? [{ message: 'it is set here, which this place does not see', span: later }] : [];
    const hint =
      near ??
      (later || isInstance
        ? undefined
        : frame
          ? `${FROM_OUTSIDE} $facts['${leaf}'] or $::${leaf}.`
          : 'No node of the inventory has such a fact.');
    file.report('unknown-variable', message, how === 'puppet' ? span : spanOfName(span, written), {
      severity: isSure && classified ? severity : 'warning',
      hint,
      notes,
    });
  }
}

/** Where a template's callers are not all known, only a name that is one slip from one of its module's is a mistake. */
function checkInOpenTemplate(file: FileContext, name: string, span: Span): void {
  const { corpus } = file.joins;
  const { place, module, name: template, language } = file.summary.file;
  if (!module || place !== 'templates' || !/^[a-z]\w{3,}$/.test(name) || file.summary.probes.has(`$${name}`)) return;
  const names = file.pass.variablesIn(module);
  if (names.has(name) || corpus.holdersOf(template, ['code']).some(({ variables }) => variables.has(name))) return;
  if (corpus.holdersOf(name, ['code', 'data']).length > 0 || comesFromOutside(file, name, span)) return;
  const hint = spellingHint(name, names, language === 'erb' ? '@' : '$', 1);
  if (
    hint &&
    !file.index.analyses.possibleCallersOf(file.summary).some((frame) => language === 'erb' && frame.find(name))
  )
    file.report('unknown-variable', `Unknown variable: '${name}'. No code of the module has this name`, span, {
      severity: 'warning',
      hint,
    });
}

function namesIn(frame: Frame): string[] {
  return frame.chain().flatMap(({ variables }) => [...variables.keys()]);
}

/** Where the same body sets a variable that this frame does not see. That one is more likely meant than a fact. */
function setElsewhere({ analysis }: FileContext, frame: Frame | undefined, name: string): Span | undefined {
  const bodyOf = (one: Frame): Frame | undefined => one.chain().find(({ node }) => node.kind !== 'lambda');
  const others = frame
    ? analysis.frames.filter((other) => other.variables.has(name) && bodyOf(other) === bodyOf(frame))
    : [];
  return others[0]?.variables.get(name)?.definitions[0];
}

/** A short name is near to too many others. */
function nearGlobal({ joins: { top } }: FileContext, name: string, prefix: string): string | undefined {
  return name.length < 5
    ? undefined
    : spellingHint(name, [...top.assigned.keys(), ...top.facts.variables.keys()], `$${prefix}`);
}

/** What other places read from the top scope or from the facts is taken to exist. */
function comesFromOutside(
  { joins: { top, corpus } }: FileContext,
  name: string,
  { source, start, end }: Span,
): boolean {
  if (top.facts.variables.has(name) || top.facts.classified?.variables.has(name) || top.isFact(name.toLowerCase()))
    return true;
  if (corpus.holdersOf(name, ['code', 'templates', 'plugins']).some(({ setsVariables }) => setsVariables)) return true;
  const mentions = [...corpus.mentions('variable', `::${name}`), ...corpus.mentions('fact', name)];
  return mentions.some(({ span }) => span.source.path !== source.path || span.end <= start || span.start >= end);
}
