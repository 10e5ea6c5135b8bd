// Compiles one node, and judges it against Puppet's catalog. Nothing secret leaves this file.
import { asPupcError, type PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { shortenPath } from '../../base/paths.js';
import { type Place, placeOf } from '../../base/source.js';
import type { LogEntry } from '../../compiler/compile.js';
import { hashOf } from '../../compiler/options.js';
import type { Project } from '../../compiler/project.js';
import { decodeSavedText } from '../../inventory/index.js';
import { REDACTED, Redactor } from '../../text/secrets.js';
import { Hash, type Value } from '../../values/value.js';
import { describeAttribute } from '../compare/attributes.js';
import type { AttributeDifference } from '../compare/differences.js';
import { secretsIn } from '../compare/secrets.js';
import type { AttributeChange } from '../report.js';
import { readSavedCatalog } from '../sides/saved-catalogs.js';
import { asSaved, MISMATCHES, type Mismatch, mismatchesOf } from './mismatches.js';
import { type Code, commitsIn, stalenessOf } from './staleness.js';

export const VERDICTS = ['equal', 'different', 'unsupported', 'stale'] as const;

export interface Finding {
  /** The same for every node and resource that has the same fault. */
  readonly cause: string;
  readonly place?: string | undefined;
  readonly resource?: string | undefined;
  /** Puppet's value is `old`. */
  readonly attribute?: AttributeChange | undefined;
  readonly hint?: string | undefined;
  /** How many of the node's resources have it. */
  readonly count: number;
}

export interface NodeVerdict {
  readonly name: string;
  readonly status: (typeof VERDICTS)[number];
  /** For a stale node, where its catalog came from. */
  readonly origin?: string | undefined;
  /** False where its catalog does not say which commit it came from. */
  readonly namesCommit: boolean;
  readonly findings: readonly Finding[];
  /** Warnings of values that rest on the server's state. */
  readonly invented: readonly string[];
}

export interface VerifySetup {
  readonly project: Project;
  /** Where Puppet's catalogs are. */
  readonly disk: Files;
  readonly code: Code;
  readonly showsValues: boolean;
}

// Puppet's catalog may hold a secret that this compile never met, so a telling name is enough to hide a value.
const SECRET_NAME = /pass(?:w|phrase|\b|_)|secret|token|credential|(?:private|api|access|auth).?key/i;
const NAMED_SECRET = new RegExp(
  `((?:${SECRET_NAME.source})[\\w.-]*["']?\\s*[:= >]\\s*)[^\\n]+|(://[^\\s/:@]+:)[^\\s/@]+(?=@)`,
  'gi',
);
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY/;

function textsIn(value: Value | undefined): string[] {
  if (Array.isArray(value) || value instanceof Hash) return [...value.values()].flatMap(textsIn);
  return typeof value === 'string' ? [value] : [];
}

/** Where a stub gave a value, Puppet's catalog has the real one. */
function stubbedTexts({ options }: Project): string[] {
  const field = (given: Value, name: string): Value[] =>
    Array.isArray(given) ? given.map((entry) => (entry as Hash).get(name) ?? null) : [given];
  return textsIn([
    hashOf(options.stubs),
    [...hashOf(options.stubCalls).values()].map((given) => field(given, 'returns')),
    [...hashOf(options.stubBackends).values()].map((given) => field(given, 'data')),
  ]);
}

function namedSecrets(value: Value | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(namedSecrets);
  if (value instanceof Hash)
    return [...value].flatMap(([key, entry]) => (SECRET_NAME.test(String(key)) ? textsIn(entry) : namedSecrets(entry)));
  if (typeof value !== 'string') return [];
  if (PRIVATE_KEY.test(value)) return [value];
  return Array.from(value.matchAll(NAMED_SECRET), ([whole, name, user]) => whole.slice((name ?? user).length));
}

class Judge {
  secrets: string[] = [];
  logs: readonly LogEntry[] = [];

  constructor(private readonly setup: VerifySetup) {}

  ofError(error: PupcError): Finding {
    const redactor = new Redactor(this.secrets);
    const place = this.placeText(error.span ? placeOf(error.span) : error.location);
    const message = redactor.hide(error.message.replaceAll(`${this.setup.project.options.directory}/`, ''));
    return { cause: `pupc stops: ${message}`, place, hint: error.hint && redactor.hide(error.hint), count: 1 };
  }

  /** One for each cause, with the first resource as its example. */
  ofMismatches(mismatches: Iterable<Mismatch>): Finding[] {
    const redactor = new Redactor(this.secrets);
    const findings = new Map<string, Finding>();
    for (const { kind, resource, attribute } of mismatches) {
      const isAboutParameter = kind === 'parameter' || kind === 'key-order';
      const subject =
        kind === 'classes' ? 'The catalog' : `${resource.type}${isAboutParameter ? `'s ${attribute?.path[0]}` : ''}`;
      const cause = `${subject} ${MISMATCHES[kind]}`;
      // Tags and containers pass down, so one fault shows in many places.
      const place = kind === 'tags' || kind === 'classes' ? undefined : this.placeText(resource);
      const key = kind === 'tags' ? `${attribute?.old} ${attribute?.new}` : `${cause} ${place}`;
      const known = findings.get(key);
      findings.set(
        key,
        known
          ? { ...known, count: known.count + 1 }
          : {
              cause: kind === 'tags' ? `A resource ${MISMATCHES.tags}` : cause,
              place,
              resource: kind === 'classes' ? undefined : redactor.hide(`${resource.type}[${resource.title}]`),
              attribute: attribute && kind !== 'key-order' ? this.shown(attribute, isAboutParameter) : undefined,
              count: 1,
            },
      );
    }
    return [...findings.values()];
  }

  get invented(): string[] {
    const redactor = new Redactor(this.secrets);
    return this.logs.flatMap((log) => (log.isInvented ? redactor.hide(`${log.message} (${this.placeText(log)})`) : []));
  }

  private shown(difference: AttributeDifference, isParameter: boolean): AttributeChange {
    const { path, old, new: current } = difference;
    const isOneSided = old === undefined || current === undefined;
    // The real value of an invented one is most often a password, and may be anywhere.
    const isHidden =
      !this.setup.showsValues ||
      (isParameter &&
        (this.invented.length > 0 || SECRET_NAME.test(path[0]) || (isOneSided && textsIn(old).length > 0)));
    if (isHidden || difference.isSensitive)
      return { path, old: old === undefined ? old : REDACTED, new: current === undefined ? current : REDACTED };
    const redactor = new Redactor([...this.secrets, ...namedSecrets(old), ...namedSecrets(current)]);
    const { diff, note, ...values } = describeAttribute(difference, redactor);
    return diff ? { path, diff, note } : { ...values, note };
  }

  /** A server's paths start with its folder of environments. */
  private placeText({ file, line }: Place): string | undefined {
    const path = file && shortenPath(this.setup.project.options.directory ?? '/', file);
    return path && [path.replace(/^\/.*?\/environments\/[^/]+\//, ''), line].filter(Boolean).join(':');
  }
}

export function verifyNode(setup: VerifySetup, name: string, path: string): NodeVerdict {
  const { project, disk } = setup;
  const { catalog: theirs, isFromPuppetDb = false } = readSavedCatalog(disk, path);
  const codeId = /"code_id"\s*:\s*"([^"]*)"/.exec(decodeSavedText(disk.read(path) as Uint8Array))?.[1] ?? '';
  const saved = { environment: theirs.environment, versions: [String(theirs.version), codeId] };
  const origin = stalenessOf(saved, setup.code);
  const judge = new Judge(setup);
  const verdict = (status: NodeVerdict['status'], findings: Finding[]): NodeVerdict => ({
    name,
    status: origin ? 'stale' : status,
    origin,
    namesCommit: commitsIn(saved).length > 0,
    findings,
    invented: findings.length > 0 ? judge.invented : [],
  });
  const failure = (error: PupcError): NodeVerdict =>
    verdict(error.isFatal || error.kind === 'input' ? 'unsupported' : 'different', [judge.ofError(error)]);

  let request: ReturnType<Project['requestFor']>;
  try {
    request = project.requestFor({ node: name });
  } catch (thrown) {
    return failure(asPupcError(thrown));
  }
  const outcome = project.compile(request);
  judge.logs = outcome.logs;
  judge.secrets = [...outcome.secrets, ...stubbedTexts(project)];
  if (outcome.error) return failure(outcome.error);
  try {
    const mismatches = [...mismatchesOf(theirs, asSaved(outcome, isFromPuppetDb), isFromPuppetDb)];
    if (mismatches.length === 0) return verdict('equal', []);
    judge.secrets.push(...secretsIn([...theirs.resources, ...outcome.catalog.resources, ...outcome.exported]));
    return verdict('different', judge.ofMismatches(mismatches));
  } catch (thrown) {
    return failure(asPupcError(thrown));
  }
}
