import { isRescuable } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import { describeTypeMismatch, inferType, isAssignable } from '../../types/index.js';
import { deepCopy, Hash, type Value } from '../../values/value.js';
import type { HieraConfig, LevelConfig } from '../config/config.js';
import { type BackendServices, type FileData, KEY_NOT_FOUND, LookupContext } from '../context.js';
import { dataArgumentError, HieraIssue, lookupError } from '../errors.js';
import { assertFixedType, fixedType } from '../fixed-types.js';
import type { BackendFunction } from '../host.js';
import { Interpolator } from '../interpolation.js';
import { bury, type LookupKey } from '../key.js';
import type { Location } from '../locations.js';
import type { Search } from '../search.js';
import { DATA_FUNCTIONS, keySpan, NEEDS_PATH, readDataFile, unreadableFile } from './data-files.js';
import { eyamlLookupKey } from './eyaml.js';

/** What the sources of one level have in common. */
export interface Level {
  readonly config: HieraConfig;
  readonly spec: LevelConfig;
  readonly moduleName: string | undefined;
  /** Interpolated. */
  readonly options: Hash;
}

/** One location of one level, with what its backend has answered so far. */
export class DataSource {
  /** The whole hash of a data_hash function, or the answers of the other kinds. */
  private data: Hash | undefined = undefined;
  private entries: Hash | undefined = undefined;
  private isBackendChecked = false;
  /** The file that a custom backend read last, and the one that it had read last when it found each key. */
  private lastFile: string | undefined = undefined;
  private filesByKey: Map<string, string> | undefined = undefined;

  constructor(
    private readonly level: Level,
    readonly location: Location | undefined,
  ) {}

  /** The value of the key's root. As in Puppet, a data_hash function's is a copy, and the others' is the one that is kept. */
  find(key: LookupKey, search: Search): Value | undefined {
    const { location } = this;
    if (!search.explainer) return location?.exists === false ? undefined : this.ask(key, search);
    return search.explainer.step('location', location?.target ?? this.level.spec.backend, location?.pattern, (step) => {
      if (location?.exists === false) step.outcome = 'absent';
      const value = location?.exists === false ? undefined : this.ask(key, search);
      if (value !== undefined) step.span = this.spanOf(key, search);
      return value;
    });
  }

  /** The keys that the backend has shown so far. */
  knownKeys(): string[] {
    return Array.from(this.data?.keys() ?? [], String);
  }

  private ask(key: LookupKey, search: Search): Value | undefined {
    const { backendKind } = this.level.spec;
    if (backendKind === 'lookup_key') return this.answer(key, key.root, key.root, search);
    if (backendKind === 'data_dig') {
      const value = this.answer(key, key.text, [key.root, ...key.segments], search);
      return value === undefined ? undefined : bury(key, value);
    }
    this.data ??= this.loadHash(search);
    const value = this.data?.get(key.root);
    if (value === undefined) return undefined;
    try {
      this.assertLookupValue(value, key.root, 'in hash returned');
      return new Interpolator(search).value(value);
    } catch (thrown) {
      const span = isRescuable(thrown) && this.spanOf(key, search);
      if (span) thrown.notes.push({ message: `in the value of '${key.root}'`, span });
      throw thrown;
    }
  }

  private loadHash(search: Search): Hash | undefined {
    const { spec, moduleName } = this.level;
    const { setup } = search.session;
    const format = spec.backendKind === 'data_hash' ? DATA_FUNCTIONS.get(spec.backend) : undefined;
    let data: Value | undefined;
    if (format) {
      if (this.location?.kind !== 'path' || this.level.options.size > 0) {
        throw dataArgumentError(`'${spec.backend}' ${NEEDS_PATH} when using this data_hash function`, {
          hint: `${spec.backend} takes a path and no other options: see the level '${spec.name}'.`,
        });
      }
      data = readDataFile(setup, format, this.location.target);
    } else data = this.call(search, spec.backendKind === 'data_hash' ? [this.options(), this.context(search)] : []);
    if (data === undefined) return undefined;
    if (!(data instanceof Hash)) assertFixedType(`Value returned from ${this.describe()}`, 'Hash', data);
    const hash = data as Hash;
    if (moduleName === undefined) return hash;
    const prefix = `${moduleName}::`;
    for (const key of hash.keys()) {
      if (key === 'lookup_options' || String(key).startsWith(prefix)) continue;
      const rule = 'must use keys qualified with the name of the module';
      setup.host.log('warning', `Module '${moduleName}': Value returned from ${this.describe()} ${rule}; got ${key}`);
    }
    return hash;
  }

  /** Asks a function that takes one key at a time. What it finds is kept, and what it misses is asked again. */
  private answer(key: LookupKey, name: string, question: Value, search: Search): Value | undefined {
    const known = this.data?.get(name);
    if (known !== undefined) return known;
    const value =
      this.level.spec.backend === 'eyaml_lookup_key'
        ? eyamlLookupKey(search.session.setup, key.root, this.options(), this.context(search))
        : this.call(search, [question, this.options(), this.context(search)]);
    if (value === undefined) return undefined;
    this.assertLookupValue(value, name, 'returned');
    this.data ??= new Hash();
    this.data.set(name, value);
    if (this.lastFile !== undefined) {
      this.filesByKey ??= new Map();
      this.filesByKey.set(key.root, this.lastFile);
    }
    return value;
  }

  private call(search: Search, args: Value[]): Value | undefined {
    const { spec, config } = this.level;
    const backend = search.scope.findBackend(spec.backend);
    if (!backend) {
      throw new HieraIssue(`Unable to find '${spec.backendKind}' function named '${spec.backend}'`, config.source);
    }
    if (!this.isBackendChecked) this.assertReturnTypes(backend);
    this.isBackendChecked = true;
    try {
      return backend.call(args.map((arg) => search.session.setup.identities.fresh(arg)));
    } catch (thrown) {
      if (thrown === KEY_NOT_FOUND) return undefined;
      throw thrown;
    }
  }

  private options(): Hash {
    const { location, level } = this;
    const options = deepCopy(level.options) as Hash;
    return location ? options.set(location.kind, location.target) : options;
  }

  private context(search: Search): LookupContext {
    this.entries ??= new Hash();
    const services = new SearchServices(search, this.level.moduleName, (path) => {
      this.lastFile = path;
    });
    return new LookupContext(services, this.entries);
  }

  private assertReturnTypes({ returnTypes = [] }: BackendFunction): void {
    const { backendKind, backend } = this.level.spec;
    const expected = fixedType(backendKind.endsWith('data_hash') ? 'Hash[RichDataKey, RichData]' : 'RichData');
    const wrong = returnTypes.find((type) => !isAssignable(expected, type));
    if (!wrong) return;
    const subject = `Return type of '${backendKind}' function named '${backend}'`;
    throw lookupError(describeTypeMismatch(`${subject} is incorrect,`, expected, wrong));
  }

  private assertLookupValue(value: Value, key: string, how: string): void {
    if (typeof value !== 'object' || fixedType('RichData').isInstance(value)) return;
    const subject = `Value for key '${key}', ${how} from ${this.describe()}`;
    throw lookupError(`${subject} has wrong type, expects Puppet::LookupValue, got ${inferType(value)}`, {
      hint: 'In YAML, a word that starts with a colon is a Ruby symbol. Quote it to get a string.',
    });
  }

  private describe(): string {
    const { spec, config } = this.level;
    if (spec.backendKind === 'v4_data_hash') return `deprecated API function '${spec.backend}'`;
    const name = `${config.version === 3 ? 'v3_' : ''}${spec.backendKind} function '${spec.backend}'`;
    return this.location ? `${name}, when using location '${this.location.target}',` : name;
  }

  private spanOf(key: LookupKey, search: Search): Span | undefined {
    const { files } = search.session.setup.host;
    const path = this.filesByKey?.get(key.root) ?? this.lastFile ?? this.location?.target;
    if (path === undefined || this.location?.kind === 'uri' || files.kind(path) !== 'file') return undefined;
    return keySpan(files, path, key.root);
  }
}

export class SearchServices implements BackendServices {
  constructor(
    private readonly search: Search,
    readonly moduleName: string | undefined,
    private readonly onRead?: (path: string) => void,
  ) {}

  get environmentName(): string {
    return this.search.session.setup.environment.name;
  }

  interpolate(value: Value): Value {
    return new Interpolator(this.search).value(value);
  }

  explain(message: () => string): void {
    this.search.explainer?.note(message());
  }

  fileData(path: string, parse: ((text: string) => FileData) | undefined): FileData {
    const { fileData, setup } = this.search.session;
    let data = fileData.get(path);
    if (data === undefined) {
      const text = setup.host.files.readText(path);
      if (text === undefined) throw unreadableFile(setup.host.files, path);
      data = parse ? parse(text) : text;
      fileData.set(path, data);
    }
    this.onRead?.(path);
    return data;
  }
}
