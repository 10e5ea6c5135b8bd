// ERB templates and plugins.
import { pluginAt } from '../../analysis/summary/ruby.js';
import { asPupcError, unsupported } from '../../base/errors.js';
import { findBuiltin } from '../../functions/index.js';
import { compileErb } from '../../ruby/erb/compiler.js';
import { parseRuby } from '../../ruby/index.js';
import type { FileContext } from '../context.js';
import { checkLegacyFactsInRuby } from './legacy-facts.js';
import { gapsIn, missingGem } from './ruby-gaps.js';
import { checkOuterReads } from './variables.js';

export function checkErb(file: FileContext): void {
  const { failure, source, usesLibraries } = file.summary;
  if (failure) return void file.findings.addError('syntax', failure, { file: source.path });
  if (usesLibraries) reportGaps(file, true);
  checkOuterReads(file);
}

/** Facts and providers run on the node, so only their syntax matters here. */
export function checkRuby(file: FileContext): void {
  const { findings, summary, joins, index } = file;
  const { path, name: below } = summary.file;
  if (summary.failure) return void findings.addError('syntax', summary.failure, { file: path });
  const plugin =
    findings.attempt('syntax', { file: path }, () => index.environment.files.parsed(parseRuby, path)) &&
    pluginAt(below);
  if (!plugin) return;
  checkLegacyFactsInRuby(file, plugin.name);
  const { kind, name } = plugin;
  const isFunction = kind.endsWith('functions');
  // A function that pupc has of its own, or that a stub replaces, is never loaded.
  if (isFunction && (findBuiltin(name) || index.setup.stubs.has(name) || reportGaps(file, false))) return;
  try {
    if (isFunction) joins.loader.loadFunction(name, { path, api: kind === 'functions' ? 'modern' : 'legacy' });
    else if (kind === 'type') joins.loader.loadResourceType(name, path);
    else joins.loader.loadDataType(name, path);
  } catch (thrown) {
    const error = asPupcError(thrown);
    const { message, span, hint } = error;
    const isGem = error.rubyClass === 'LoadError';
    const gap = isGem ? missingGem(error) : error.kind === 'sandbox' && unsupported(message, { span, hint });
    findings.addError('invalid-definition', gap || error, { file: path, line: 1 });
  }
}

function reportGaps(file: FileContext, isTemplate: boolean): boolean {
  const { source } = file.summary;
  const generated = isTemplate ? compileErb(source.text, { trim: '-' }) : undefined;
  const gaps = gapsIn(source, generated, () => file.joins.loader.startRuby());
  const hint = isTemplate ? undefined : 'A --stub can stand in for the function.';
  for (const { error, span } of gaps) file.report('unsupported-ruby', error.message, span, { hint });
  return gaps.length > 0;
}
