import { isRescuable, type Note, PupcError } from '../base/errors.js';
import type { FileStore } from '../base/file-store.js';
import type { Source } from '../base/source.js';
import { parseJson } from '../formats/index.js';
import { Hash, type Value } from '../values/value.js';

const REQUIRED_METADATA = ['source', 'author', 'version', 'license', 'dependencies'];

function parseMetadata(source: Source): Hash {
  if (source.text === '') return new Hash();
  const metadata = parseJson(source);
  if (metadata instanceof Hash) return metadata;
  throw new PupcError(`${source.path} does not hold a JSON object`, { kind: 'input', span: source.lineSpan(1) });
}

/** `puppetlabs/stdlib` and `puppetlabs-stdlib` both install as `stdlib`. */
export function shortModuleName(fullName: string): string {
  return fullName.replace(/^.*[/-]/, '');
}

export function readMetadata(files: FileStore, directory: string): Hash | undefined {
  return files.parsed(parseMetadata, `${directory}/metadata.json`);
}

export class Module {
  constructor(
    readonly name: string,
    readonly directory: string,
    private readonly files: FileStore,
    private readonly isStrict = true,
  ) {}

  /** The content of `metadata.json`, shared between compiles. */
  get metadata(): Hash | undefined {
    return readMetadata(this.files, this.directory);
  }

  get dependencies(): string[] {
    let listed: Value | undefined;
    try {
      listed = this.metadata?.get('dependencies');
    } catch (thrown) {
      // Puppet takes a file that is not JSON for an empty one, where it keeps the module at all.
      if (!isRescuable(thrown)) throw thrown;
    }
    const names = Array.isArray(listed) ? listed.map((entry) => entry instanceof Hash && entry.get('name')) : [];
    return names.filter((name) => typeof name === 'string').map(shortModuleName);
  }

  /** Why Puppet leaves this module off its path. Only when strict does it mind a file that is not JSON. */
  get faultOfMetadata(): Note | undefined {
    let metadata: Hash | undefined;
    try {
      metadata = this.metadata;
    } catch (thrown) {
      if (!isRescuable(thrown)) throw thrown;
      const cause = [thrown.message, thrown.hint].filter(Boolean).join('. ');
      const message = `${this.name} has an invalid and unparsable metadata.json file: ${cause}`;
      return this.isStrict ? { message, span: thrown.span } : undefined;
    }
    if (!metadata?.size) return undefined;
    const missing = REQUIRED_METADATA.find((key) => (metadata.get(key) ?? null) === null);
    if (missing) return { message: `No ${missing} module metadata provided for ${this.name}` };
    if (Array.isArray(metadata.get('dependencies'))) return undefined;
    return {
      message: `The value for the key dependencies in the file metadata.json of the module ${this.name} must be an array`,
    };
  }

  /** The path of something inside the module, where it exists. */
  find(relativePath: string): string | undefined {
    const path = `${this.directory}/${relativePath}`;
    // A link out of the sandbox is an error here: passing over a module's file would change the catalog.
    this.files.assertReadable(path);
    return this.files.kind(path) ? path : undefined;
  }
}
