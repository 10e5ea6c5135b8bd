import { type Asked, type CompactCatalog, compactCatalog, storeCatalog } from '../../inventory/index.js';
import { hideSecrets, Redactor } from '../../text/secrets.js';
import type { Compiled } from '../compile.js';
import type { Tracked } from '../dependencies.js';

/** What the fleet learns from compiling one of its nodes. */
export interface MemberRecord {
  /** Undefined where the compile failed. */
  readonly catalog: CompactCatalog | undefined;
  /** False where `catalog` has the exported resources alone, which is all that collectors need. */
  readonly isWhole: boolean;
  /** Those that `catalog` may hold. */
  readonly secrets: readonly string[];
  /** Why it failed, with secrets hidden. */
  readonly failure: string | undefined;
  readonly asked: readonly Asked[];
}

export function asksAboutCatalogs(asked: readonly Asked[]): boolean {
  return asked.some(({ usesCatalogs }) => usesCatalogs);
}

/** A collector needs only what other nodes export. A query may be about any of their resources. */
export function needsWholeCatalogs(asked: readonly Asked[]): boolean {
  return asked.some(({ question, usesCatalogs }) => usesCatalogs && question.form !== 'collector');
}

export function failedRecord(failure: string, asked: readonly Asked[] = []): MemberRecord {
  return { catalog: undefined, isWhole: true, secrets: [], failure, asked };
}

export function recordOfCatalog(
  { catalog, exported, exportedEdges }: Compiled,
  secrets: readonly string[],
  asked: readonly Asked[],
  isWhole: boolean,
): MemberRecord {
  const stored = isWhole
    ? storeCatalog(catalog, exported, exportedEdges)
    : storeCatalog({ ...catalog, resources: [], edges: [] }, exported);
  const redactor = new Redactor(secrets);
  const holdsSecret =
    isWhole || stored.resources.some(({ title, parameters }) => redactor.isIn(`${title} ${parameters}`));
  return { catalog: compactCatalog(stored), isWhole, secrets: holdsSecret ? secrets : [], failure: undefined, asked };
}

export function recordOfOutcome(outcome: Tracked<Compiled>): MemberRecord {
  const { asked } = outcome.dependencies;
  if (outcome.error) return failedRecord(hideSecrets(outcome.error.message, outcome.secrets), asked);
  return recordOfCatalog(outcome, [...outcome.secrets], asked, true);
}
