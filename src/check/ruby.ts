// ERB templates and plugins.
import { asPupcError, unsupported } from '../base/errors.js';
import { sealedHost } from '../base/sealed-host.js';
import { Source } from '../base/source.js';
import type { Run } from '../evaluator/run.js';
import { findBuiltin } from '../functions/index.js';
import { startRuntime } from '../plugins/start.js';
import { compileErb } from '../ruby/erb/compiler.js';
import { parseRuby, parseTemplate } from '../ruby/index.js';
import { type Findings, quietly } from './finding.js';
import { gapsIn, missingGem } from './ruby-gaps.js';

const PLUGIN = /^puppet\/(functions|parser\/functions|type|datatypes)\/(.+)\.rb$/;

export function checkErbFile(findings: Findings, run: Run, path: string): void {
  findings.attempt('syntax', { file: path }, () => {
    const source = run.host.files.parsed(parseTemplate, path)?.source;
    if (source) reportGaps(findings, run, source, true);
  });
}

/** `name` is the path below `lib`. Facts and providers run on the node, so only their syntax matters here. */
export function checkRubyFile(findings: Findings, run: Run, path: string, name: string): void {
  const { files } = run.host;
  const [, folder, stem] = PLUGIN.exec(name) ?? [];
  const text = findings.attempt('syntax', { file: path }, () => files.parsed(parseRuby, path) && files.readText(path));
  if (text === undefined || !folder || (folder !== 'functions' && folder !== 'datatypes' && stem.includes('/'))) return;
  const pluginName = stem.replaceAll('/', '::');
  const isFunction = folder.endsWith('functions');
  // A function that pupc has of its own, or that a stub replaces, is never loaded.
  if (isFunction && (findBuiltin(pluginName) || quietly(() => run.functions.find(pluginName))?.isStub)) return;
  if (isFunction && reportGaps(findings, run, new Source(path, text), false)) return;
  try {
    if (isFunction) run.plugins.loadFunction(pluginName, path, folder === 'functions' ? 'modern' : 'legacy');
    else if (folder === 'type') run.plugins.loadResourceType(pluginName, path);
    else run.plugins.loadDataType(pluginName, path);
  } catch (thrown) {
    const error = asPupcError(thrown);
    const { message, span, hint } = error;
    const isGem = message.includes('cannot load such file -- ');
    const gap = isGem ? missingGem(error) : error.kind === 'sandbox' && unsupported(message, { span, hint });
    findings.addError('invalid-definition', gap || error, { file: path, line: 1 });
  }
}

function reportGaps(findings: Findings, run: Run, source: Source, isTemplate: boolean): boolean {
  const { environment, settings, host } = run;
  const world = { host: sealedHost({ files: host.files, limits: host.limits }), environment, settings };
  const generated = isTemplate ? compileErb(source.text, { trim: '-' }) : undefined;
  const gaps = gapsIn(source, generated, () => startRuntime(world));
  const hint = isTemplate ? undefined : 'A --stub can stand in for the function.';
  for (const { error, span } of gaps) findings.add('unsupported-ruby', error.message, span, { hint });
  return gaps.length > 0;
}
