// Hiera data and inventories that a test gives inline become files in memory, over the real ones.
import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { type Files, MemoryFiles } from '../../base/files.js';
import { Source } from '../../base/source.js';
import { hashOf, type PlainHash, type ProjectOptions } from '../../compiler/options.js';
import { generateJson, generateYaml, parseYaml } from '../../formats/index.js';
import { isSafeCertname, osFacts } from '../../inventory/index.js';
import { fromPlain } from '../../values/plain.js';
import { Hash } from '../../values/value.js';

const FOLDER = '/pupc-inline';

export interface InlineNode {
  readonly facts?: PlainHash | undefined;
  readonly os?: string | undefined;
  readonly classes?: readonly string[] | PlainHash | undefined;
}

export interface InlineData {
  readonly hiera?: PlainHash | undefined;
  readonly nodes?: Readonly<Record<string, InlineNode>> | undefined;
}

/** The data becomes the first level of the global layer, which comes before every other. */
function addHiera(files: MemoryFiles, path: string, data: PlainHash): void {
  const bytes = files.read(path);
  const config = bytes ? parseYaml(new Source(path, textFromBytes(bytes))) : hashOf({ version: 5 });
  if (!(config instanceof Hash) || config.get('version') !== 5)
    throw new PupcError(`Inline Hiera data needs ${path} to be of version 5`, { kind: 'input' });
  const own = config.get('hierarchy') ?? (bytes ? [hashOf({ name: 'Common', path: 'common.yaml' })] : []);
  const inline = hashOf({ name: 'Given by the test', datadir: FOLDER, path: 'data.json', data_hash: 'json_data' });
  files.write(path, generateYaml(new Hash([...config, ['hierarchy', [inline, ...[own].flat()]]])));
  files.write(`${FOLDER}/data.json`, generateJson(hashOf(data)));
}

function addNode(files: MemoryFiles, name: string, { facts, os, classes }: InlineNode): void {
  if (!isSafeCertname(name)) throw new PupcError(`'${name}' is not a certname`, { kind: 'input' });
  const values = new Hash([...(os ? osFacts(os, name) : []), ...hashOf(facts)]);
  files.write(`${FOLDER}/inventory/${name}.json`, generateJson(hashOf({ name }).set('values', values)));
  if (classes)
    files.write(`${FOLDER}/inventory/enc/${name}.yaml`, generateYaml(new Hash([['classes', fromPlain(classes)]])));
}

export function withInlineData(
  options: ProjectOptions,
  below: Files,
  { hiera, nodes }: InlineData,
): { options: ProjectOptions; files: Files } {
  const files = new MemoryFiles({}, below);
  const hieraConfig = options.hieraConfig ?? (hiera && `${FOLDER}/hiera.yaml`);
  if (hiera && hieraConfig) addHiera(files, hieraConfig, hiera);
  for (const [name, node] of Object.entries(nodes ?? {})) addNode(files, name, node);
  const inventory = nodes ? `${FOLDER}/inventory` : options.inventory;
  return { files, options: { ...options, hieraConfig, inventory, allowRead: [...(options.allowRead ?? []), FOLDER] } };
}
