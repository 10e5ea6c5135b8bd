// Turns the levels of a configuration into paths, for the variables as they stand now.
import { glob, withLiteralFolder } from '../base/glob.js';
import { dirname, isAbsolutePath, joinPath } from '../base/paths.js';
import type { Source } from '../base/source.js';
import { rubyInspect, rubyToS } from '../values/printing.js';
import { isText, unboxed } from '../values/strings.js';
import { Hash, keyOf, type Value } from '../values/value.js';
import type { HieraConfig, LevelConfig } from './config/config.js';
import { dataArgumentError } from './errors.js';
import { Interpolator, readVariable } from './interpolation.js';
import { dig, type LookupKey, parseKey } from './key.js';
import type { Search } from './search.js';

export interface Location {
  /** The option under which a backend receives it. */
  readonly kind: 'path' | 'uri';
  readonly target: string;
  /** As written in the hierarchy. */
  readonly pattern: string;
  readonly exists: boolean;
}

/** A variable that a hierarchy used, and the value that it had. */
export interface Watch {
  readonly key: LookupKey;
  readonly value: Value;
}

export function isUnchanged({ key, value }: Watch, search: Search): boolean {
  const now = dig(key, readVariable(search, key.root)) ?? null;
  return now === value || (typeof now === 'object' && keyOf(now) === keyOf(value));
}

const URI_CHARACTERS = /^(?:[\w\-.~:/@!$&'()*+,;=[\]]|%[0-9a-fA-F]{2})*(?:\?[^#]*)?(?:#[^\s#]*)?$/;
const LEADING_EXPRESSIONS = /^(?:%\{[^}]*\})+(?=\/)/;

export class LocationResolver extends Interpolator {
  readonly watches = new Map<string, Watch>();
  private inLocation = false;
  /** The entry that `mapped_paths` has reached, and its name. */
  private mapped: readonly [string, Value] | undefined = undefined;

  constructor(
    search: Search,
    private readonly hieraConfig: HieraConfig,
    private readonly root: string,
  ) {
    super(search);
  }

  /** Undefined for a level that names no location. */
  locationsOf(level: LevelConfig, entries = level.locations?.entries): Location[] | undefined {
    if (!level.locations || !entries) return undefined;
    const { kind } = level.locations;
    const datadir = this.datadirOf(level);
    const { setup } = this.search.session;
    if (level.datadir === undefined && !setup.host.files.isReadable(datadir)) {
      const advice = 'Set a datadir, or point it at a folder with --path-map FROM=TO.';
      setup.host.noteGuess(datadir, `Hiera 3's default datadir, ${datadir}, is not read. ${advice}`);
      return [];
    }
    if (kind !== 'uris') setup.host.files.assertReadable(datadir);
    this.inLocation = true;
    try {
      if (kind === 'uris') return entries.map((pattern) => this.uri(pattern));
      if (kind === 'globs') return entries.flatMap((pattern) => this.matches(datadir, pattern));
      if (kind === 'mapped_paths') return this.mappedPaths(datadir, entries);
      return entries.map((pattern) => this.path(datadir, pattern, level.extension));
    } finally {
      this.inLocation = false;
    }
  }

  override variable(key: LookupKey): Value {
    if (this.mapped?.[0] === key.root) return dig(key, this.mapped[1]) ?? null;
    const value = super.variable(key);
    // A top-scope variable that has a value keeps it.
    if (value === null || !key.text.startsWith('::')) this.watches.set(key.text, { key, value });
    return value;
  }

  protected override get isLenient(): boolean {
    return this.inLocation && this.hieraConfig.version === 5;
  }

  protected override get config(): Source {
    return this.hieraConfig.source;
  }

  private string(pattern: string): string {
    return rubyToS(this.value(pattern));
  }

  private datadirOf({ datadir }: LevelConfig): string {
    const { environment, settings } = this.search.session.setup;
    if (datadir === undefined) return `${settings.get('codedir')}/environments/${environment.name}/hieradata`;
    return append(this.root, this.hieraConfig.version === 4 ? datadir : this.string(datadir));
  }

  private path(datadir: string, pattern: string, extension: string): Location {
    const { files } = this.search.session.setup.host;
    const written = this.string(pattern);
    const target = append(datadir, written.endsWith(extension) ? written : written + extension);
    if (this.hasLostItsStart(pattern, target)) return { kind: 'path', target, pattern, exists: false };
    files.assertReadable(target);
    return { kind: 'path', target, pattern, exists: files.kind(target) !== undefined };
  }

  /** With no `$site`, `%{site}/a.yaml` is `/a.yaml`: a miss on any server, and no attempt to leave the sandbox. */
  private hasLostItsStart(pattern: string, target: string): boolean {
    if (this.search.session.setup.host.files.isReadable(target)) return false;
    const start = LEADING_EXPRESSIONS.exec(pattern);
    return start !== null && /^\/*$/.test(this.string(start[0]));
  }

  private matches(datadir: string, pattern: string): Location[] {
    const { files } = this.search.session.setup.host;
    const whole = append(datadir, this.string(pattern));
    if (this.hasLostItsStart(pattern, whole)) return [];
    const tree = {
      list: (path: string) => files.list(path),
      linkTarget: (path: string) => files.linkTarget(path),
      kind: (path: string) => {
        files.assertReadable(path);
        return files.kind(path);
      },
    };
    return glob(tree, withLiteralFolder(this.root, whole))
      .filter((target) => files.kind(target) === 'file')
      .map((target) => ({ kind: 'path', target, pattern, exists: true }));
  }

  private mappedPaths(datadir: string, [collection, name, pattern]: readonly string[]): Location[] {
    const value = this.variable(parseKey(collection, 'mapped_path[0]'));
    if (value === null || unboxed(value) === '') return [];
    const entries = isText(value) ? [value] : value instanceof Hash ? [...value] : value;
    if (!Array.isArray(entries)) {
      throw dataArgumentError(
        `mapped_paths needs '${collection}' to be an array or a string, got ${rubyInspect(value)}`,
      );
    }
    const locations = entries.map((entry) => {
      this.mapped = [name, entry];
      return this.path(datadir, pattern, '');
    });
    this.mapped = undefined;
    return locations;
  }

  private uri(pattern: string): Location {
    const written = this.string(pattern);
    if (!URI_CHARACTERS.test(written)) throw dataArgumentError(`bad URI(is not URI?): ${rubyInspect(written)}`);
    const target = written.replace(/^[a-z][a-z0-9+.-]*:/i, (scheme) => scheme.toLowerCase());
    return { kind: 'uri', target, pattern, exists: true };
  }
}

/** Ruby's `Pathname#+`, which resolves dots only at the start of what is added. */
function append(folder: string, path: string): string {
  if (isAbsolutePath(path)) return path;
  if (path === '' || path === '.') return folder;
  if (path === '..') return dirname(folder);
  if (path.startsWith('./') || path.startsWith('../')) return joinPath(folder, path);
  return folder.endsWith('/') ? folder + path : `${folder}/${path}`;
}
