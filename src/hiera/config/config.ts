import type { Source } from '../../base/source.js';
import type { Hash } from '../../values/value.js';
import { HieraIssue } from '../errors.js';

export type BackendKind = 'data_hash' | 'lookup_key' | 'data_dig' | 'v4_data_hash' | 'hiera3_backend';

export interface Locations {
  readonly kind: 'paths' | 'globs' | 'uris' | 'mapped_paths';
  readonly entries: readonly string[];
}

/** One level of a hierarchy as it is written, whatever the version of its file. */
export interface LevelConfig {
  readonly name: string;
  readonly backendKind: BackendKind;
  readonly backend: string;
  /** Undefined for Hiera 3's default. */
  readonly datadir: string | undefined;
  readonly locations: Locations | undefined;
  /** Added to a path that lacks it, before version 5. */
  readonly extension: string;
  readonly options: Hash;
}

/** A valid `hiera.yaml`, shared between compiles. */
export interface HieraConfig {
  readonly version: 3 | 4 | 5;
  /** A configuration that stands in for a missing file has no path and no text. */
  readonly source: Source;
  readonly hierarchy: readonly LevelConfig[];
  readonly defaultHierarchy?: readonly LevelConfig[] | undefined;
  /** Version 3's `merge_behavior`, as the `merge` argument that means the same. */
  readonly legacyMerge?: Hash | undefined;
  readonly warning?: string | undefined;
}

/** The lines on which a pattern matches outside a comment. Puppet finds the place of a mistake this way. */
export function linesMatching(source: Source, pattern: RegExp): number[] {
  return source.text
    .split(/(?<=\n)/)
    .flatMap((line, index) => (pattern.test(line.replace(/#.*/s, '')) ? [index + 1] : []));
}

export function issueAt(source: Source, pattern: RegExp, message: string): HieraIssue {
  return new HieraIssue(message, source, linesMatching(source, pattern)[0]);
}

export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function assertDistinctNames(source: Source, levels: readonly LevelConfig[], what = 'Hierarchy name'): void {
  const repeated = levels.find(({ name }, i) => levels.findIndex((other) => other.name === name) < i);
  if (!repeated) return;
  const name = literally(repeated.name);
  const isBackend = what === 'Backend';
  const [first, second] = linesMatching(
    source,
    new RegExp(`${isBackend ? '\\W' : `\\s+name:\\s+['"]?`}${name}(?:\\W|$)`),
  );
  const message = `${what} '${repeated.name}' ${isBackend ? 'is ' : ''}defined more than once.`;
  throw new HieraIssue(second ? `${message} First defined at (line: ${first})` : message, source, second ?? first);
}

/** Puppet takes an empty or false setting for a missing one. */
export function withDefaults(config: Hash, defaults: Hash): Hash {
  for (const [key, value] of defaults) if (!config.get(key)) config.set(key, value);
  return config;
}

export function subjectOf(source: Source): string {
  return `The Lookup Configuration at '${source.path}'`;
}
