// `puppet db export` writes every node that PuppetDB still holds, and marks none as deactivated or expired.
import { Hash } from '../../values/value.js';
import { parseSavedData } from './saved-text.js';

/** PuppetDB's default `node-ttl`. */
const DAYS_TO_EXPIRY = 7;
const DAY = 86_400_000;

interface SavedFile {
  readonly path: string;
  read(): Uint8Array;
}

/** What an export says about itself, beside facts and catalogs. */
export class ExportRecord {
  private madeAt = Number.NaN;
  private readonly neverExpiring = new Set<string>();

  static takes(segments: readonly string[]): boolean {
    return segments.at(-1) === 'export-metadata.json' || segments.includes('configure_expiration');
  }

  get isExport(): boolean {
    return !Number.isNaN(this.madeAt);
  }

  add({ path, read }: SavedFile): void {
    const data = parseSavedData(path, read(), 'part of an export');
    if (!(data instanceof Hash)) return;
    const expire = data.get('expire');
    if (!(expire instanceof Hash)) this.madeAt = Date.parse(String(data.get('timestamp')));
    else if (expire.get('facts') === false) this.neverExpiring.add(String(data.get('certname')));
  }

  /** `lastSeen` is the time of the node's facts, which an agent sends on each run. */
  hasExpired(certname: string, lastSeen: string | undefined): boolean {
    return this.madeAt - Date.parse(lastSeen ?? '') > DAYS_TO_EXPIRY * DAY && !this.neverExpiring.has(certname);
  }

  /** Tells two exports apart whose nodes would be judged otherwise. */
  toString(): string {
    return [this.madeAt, ...this.neverExpiring].join();
  }
}

export function doubtAboutExport(expired: string): string {
  const left =
    expired && ` Queries and collectors leave out ${expired}, silent for ${DAYS_TO_EXPIRY} days by then, as expired.`;
  return `An export does not say which nodes are deactivated, so they count as active.${left} \`pupc inventory pull\` saves only active nodes`;
}
