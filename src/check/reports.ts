// The findings for other programs.
import { isAbsolutePath } from '../base/paths.js';
import { type Place, placeOf } from '../base/source.js';
import { VERSION } from '../base/version.js';
import type { CheckResult } from './check.js';
import type { Finding } from './finding.js';
import { RULES, type RuleTable, type Severity } from './rule-list.js';

/** The result of `check`, or of a command with rules of its own. */
export interface Reportable extends Omit<CheckResult, 'findings'> {
  readonly findings: readonly Finding<string>[];
  readonly rules?: RuleTable;
}

type ShowPath = (path: string) => string;

export function countOf({ findings }: Reportable, severity: Severity): number {
  return findings.filter((finding) => finding.severity === severity).length;
}

function notesOf({ notes }: Finding<string>): (Place & { message: string })[] {
  return notes.map(({ message, span }) => ({ message, ...(span && placeOf(span)) }));
}

export function jsonReport(result: Reportable, showPath: ShowPath): object {
  const shown = ({ file, line, column }: Place): Place => ({ file: file && showPath(file), line, column });
  return {
    version: 1,
    files: result.files,
    errors: countOf(result, 'error'),
    warnings: countOf(result, 'warning'),
    findings: result.findings.map((finding) => {
      const { rule, severity, message, place, hint } = finding;
      const notes = notesOf(finding).map((note) => ({ message: note.message, ...shown(note) }));
      return { rule, severity, message, ...shown(place), hint, notes, fixable: finding.fix && true };
    }),
    unread: result.unread.map(showPath),
  };
}

export function sarifReport({ findings, rules: table = RULES }: Reportable, showPath: ShowPath): object {
  const located = ({ file, line = 1, column }: Place): object => {
    const path = showPath(file ?? '.');
    const uri = (isAbsolutePath(path) ? 'file://' : '') + path.split('/').map(encodeURIComponent).join('/');
    return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line, startColumn: column } } };
  };
  const ids = Object.keys(table);
  const rules = Object.entries(table).map(([id, [level, text]]) => ({
    id,
    shortDescription: { text: sarifText(text) },
    defaultConfiguration: { level },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: ids.indexOf(finding.rule),
    level: finding.severity,
    message: { text: sarifText([finding.message, finding.hint].filter(Boolean).join('\n')) },
    locations: [located(finding.place)],
    relatedLocations: notesOf(finding)
      .filter(({ file }) => file)
      .map((note, id) => ({ id, message: { text: sarifText(note.message) }, ...located(note) })),
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'pupc', version: VERSION, rules } }, columnKind: 'unicodeCodePoints', results }],
  };
}

/** SARIF reads `[text](target)` as a link and `{0}` as a placeholder, and a message may quote the code under review. */
function sarifText(text: string): string {
  return text.replace(/\]\(/g, '] (').replace(/[{}]/g, '$&$&');
}
