// Hiera's configuration, and the data files that some node could read.
import { classesListedIn, type DataEntry, type Joins, parameterOfKey } from '../../analysis/index.js';
import { ownerAndLeaf } from '../../analysis/symbols.js';
import { basename, extname } from '../../base/paths.js';
import { spellingHint } from '../../base/spelling.js';
import { checkedOptions, OptionsTable } from '../../hiera/lookup-options.js';
import { Hash } from '../../values/value.js';
import type { FileContext } from '../context.js';
import { checkDataType } from './data-types.js';
import { canBeAnswered, reportMissingKey } from './lookups.js';
import { checkClass } from './names.js';
import { checkOuterReads } from './variables.js';

export function checkHieraConfig(file: FileContext): void {
  const { path, module } = file.summary.file;
  const layer = file.joins.corpus.layout.layersOf(module).find((one) => one.place.path === path);
  file.findings.attempt('invalid-data', { file: path }, () => layer?.readConfig());
  checkRepeatedKeys(file);
  checkOuterReads(file);
}

export function checkStrayData({ summary: { file }, findings, joins }: FileContext): void {
  const levels = joins.corpus.layout.layersOf(file.module).flatMap(({ config }) => config?.hierarchy ?? []);
  const endings = new Set(levels.flatMap(({ locations }) => locations?.entries.map((entry) => extname(entry)) ?? []));
  const hint = endings.has(extname(file.path))
    ? 'Add a level for it, move it, or remove it.'
    : `The levels name only files that end in ${[...endings].join(' or ')}.`;
  findings.add(
    'unreachable-data',
    `No level of the hierarchy can name ${basename(file.path)}, so no node gets its data`,
    { file: file.path, line: 1 },
    { hint },
  );
}

export function checkData(file: FileContext): void {
  const { summary, findings } = file;
  const { path, format = 'yaml', holdsKeys, module } = summary.file;
  const { data, failure } = summary;
  if (failure) return void findings.addError('syntax', failure, { file: path });
  checkRepeatedKeys(file);
  if (summary.file.place !== 'loose') checkOuterReads(file);
  if (!holdsKeys) return;
  if (!(data instanceof Hash)) {
    if (format === 'yaml' && (data === null || data === false)) return;
    const severity = format === 'yaml' && file.index.setup.settings.strict !== 'error' ? 'warning' : 'error';
    findings.add('invalid-data', `The file does not contain a valid ${format} hash`, { file: path }, { severity });
    return;
  }
  for (const entry of summary.entries.values()) {
    const { key, value, span } = entry;
    if (key === 'lookup_options')
      findings.attempt('invalid-data', span, () => new OptionsTable(checkedOptions(value, module?.name)));
    else if (!module || key.startsWith(`${module.name}::`)) checkEntry(file, entry);
    else if (!entry.hasAnchor) {
      file.report('unknown-key', `The data of the module ${module.name} cannot set '${key}'`, span, {
        hint: `Puppet takes only keys that start with '${module.name}::'.`,
      });
    }
  }
  for (const { kind, role, name, span } of summary.mentions) {
    if (kind !== 'key' || role !== 'use' || canBeAnswered(file.joins, name)) continue;
    reportMissingKey(file, `No level has the key '${name}', so this is an empty string`, name, span, 'warning');
  }
}

function checkRepeatedKeys(file: FileContext): void {
  for (const { key, span, earlier } of file.summary.repeatedKeys) {
    const hint = `The value on line ${earlier.source.lineAt(earlier.start)} is lost.`;
    file.report('repeated-key', `The key '${key}' is written twice, and only the last counts`, span, { hint });
  }
}

function checkEntry(file: FileContext, entry: DataEntry): void {
  for (const listed of classesListedIn(file.index, entry)) checkClass(file, listed);
  checkDataType(file, entry);
  if (!parameterOfKey(file.index, entry.key) && !entry.hasAnchor) checkKey(file, entry);
}

function isLookedUp({ corpus }: Joins, key: string): boolean {
  if (
    corpus.mentions('key', key).some(({ role }) => role !== 'definition') ||
    corpus.holdersOf(key, ['code', 'templates', 'plugins']).length > 0
  )
    return true;
  if (
    corpus
      .holdersOf(key, ['data'])
      .some(({ entries }) => [...entries.values()].some(({ texts }) => texts.some(({ text }) => text === key)))
  )
    return true;
  const patterns = [
    ...corpus.patterns('key', key),
    ...corpus
      .patterns('text', key, ['code', 'plugins'])
      .filter(({ parts }) => parts.some((part) => part.includes('::'))),
  ];
  return patterns.some(({ parts }) => /[a-z]/i.test(parts.join('')));
}

function checkKey(file: FileContext, { key, span }: DataEntry): void {
  const { definitions } = file.joins;
  const [owner, leaf] = ownerAndLeaf(key);
  // A key in the namespace of no module is the project's own affair.
  if (owner === '' || !definitions.moduleFor(key) || isLookedUp(file.joins, key)) return;
  const defined = definitions.find('classDefinition', owner);
  if (file.joins.loader.names.manifestFiles(owner).some(({ path }) => file.index.summaryAt(path)?.failure)) return;
  if (defined) {
    const hint = spellingHint(
      leaf,
      defined.node.parameters.map(({ name }) => name),
      `${owner}::`,
    );
    file.report(
      'unknown-key',
      `The class ${owner} has no parameter named '${leaf}', and nothing looks up '${key}'`,
      span,
      { hint },
    );
  } else {
    const isDefine = definitions.find('defineDefinition', owner) !== undefined;
    const hint = isDefine
      ? `${owner} is a define, whose parameters Hiera does not set.`
      : spellingHint(owner, definitions.namesIn(definitions.moduleFor(key)).keys(), '', 2);
    file.report('unknown-key', `There is no class ${owner}, and nothing looks up '${key}'`, span, { hint });
  }
}
