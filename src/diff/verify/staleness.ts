// Whether a saved catalog came from other code than that at hand.

export interface Origin {
  readonly environment: string;
  /** What `config_version` printed, and the catalog's `code_id`. */
  readonly versions: readonly string[];
}

export interface Code {
  readonly environment: string;
  /** Undefined outside git. */
  readonly commit: string | undefined;
}

/** Digits alone are a time, which is Puppet's default version. */
export function commitsIn({ versions }: Origin): string[] {
  return versions.flatMap((text) => text.match(/\b(?=\d*[a-f])[\da-f]{7,64}\b/g) ?? []);
}

/** Why the catalog is stale, if it is. */
export function stalenessOf(origin: Origin, { environment, commit }: Code): string | undefined {
  if (origin.environment !== environment) return `the environment '${origin.environment}'`;
  const words = origin.versions.flatMap((text) => text.match(/\b[\da-f]{7,64}\b/g) ?? []);
  if (commit === undefined || words.some((word) => commit.startsWith(word) || word.startsWith(commit)))
    return undefined;
  // The name of a server comes before the commit, and may look like one.
  const named = commitsIn(origin).at(-1);
  return named && `commit ${named.slice(0, 10)}`;
}
