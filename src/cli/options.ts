// The options that several commands share.

import { type Command, Option } from 'commander';
import { PupcError } from '../base/errors.js';
import { DEFAULT_LIMITS, type Limits } from '../base/limits.js';
import { Source } from '../base/source.js';
import type { NodeOptions, PlainHash, ProjectOptions } from '../compiler/options.js';
import { parseJson } from '../formats/index.js';
import { withAbsolutePaths } from '../system/absolute-options.js';
import { absolutePath, DISK, splitPathList } from '../system/disk.js';
import { Hash, type Value } from '../values/value.js';
import { type Pairs, pair, repeated } from './arguments.js';
import { recordUntilExit } from './recording.js';

export interface ProjectFlags {
  environment?: string;
  modulepath?: string[];
  hieraConfig?: string;
  inventory?: string;
  catalogs?: string;
  enc?: string;
  strict?: boolean;
  setting?: Pairs;
  legacyFacts?: boolean;
  reuse?: boolean;
  checkReuse?: boolean;
  stub?: Pairs;
  seed?: string;
  eyamlPlaceholders?: boolean;
  eyamlOverride?: Pairs;
  pathMap?: Pairs;
  allowExec?: boolean;
  allowProgram?: string[];
  allowNet?: boolean;
  record?: string;
  replay?: string;
  allowRead?: string[];
  env?: string[];
  limit?: Pairs;
}

export interface NodeFlags {
  node?: string;
  facts?: string;
  os?: string;
  fact?: Pairs;
  trustedExtension?: Pairs;
  execute?: string;
  class?: string[];
}

export function addProjectOptions(command: Command): Command {
  return command
    .optionsGroup('The code:')
    .option('--environment <name>', "the environment's name (default: production)")
    .option('--modulepath <a:b>', "folders of modules, after the environment's own", repeated)
    .option('--hiera-config <file>', "the global layer's hiera.yaml")
    .option('--inventory <dir>', "a folder of the fleet's facts, for queries and exported resources")
    .option('--catalogs <dir>', "other nodes' catalogs from an earlier run, in place of compiling them")
    .option('--enc <command-or-file>', 'a node classifier, its saved output, or a folder of <certname>.yaml')
    .addOption(new Option('--strict').hideHelp())
    .option('--no-strict', 'warn of unknown variables and the like, as Puppet 7 did')
    .option('--setting <name=value>', 'a Puppet setting', pair)
    .option('--legacy-facts', 'derive flat facts such as $osfamily from the structured ones')
    .option('--stub <name=json>', "a function's result, in place of calling it", pair)
    .option('--seed <text>', 'varies what Puppet leaves to chance')
    .option('--eyaml-placeholders', 'give placeholders for encrypted values, so that no key is needed')
    .option('--eyaml-override <key=value>', 'the value of one encrypted Hiera key', pair)
    .option('--path-map <from=to>', 'the folder that stands for an absolute path in the code', pair)
    .option('--no-reuse', 'run all code anew for every node')
    .addOption(
      new Option('--check-reuse', 'run what could be reused too, and fail where it differs').conflicts('reuse'),
    )
    .optionsGroup('The sandbox:')
    .option('--allow-exec', 'let the code run commands; --allow-exec=PATH allows one program')
    .addOption(new Option('--allow-program <path>').argParser(repeated).hideHelp())
    .option('--allow-net', 'let the code use DNS and HTTP')
    .option('--record <file>', 'save the answers of commands, DNS and HTTP')
    .addOption(new Option('--replay <file>', 'answer commands, DNS and HTTP from such a file').conflicts('record'))
    .option('--allow-read <dir>', 'let the code read another folder', repeated)
    .option('--env <name[=value]>', "a variable for Ruby's ENV", repeated)
    .option('--limit <name=n>', `change a limit: ${[...LIMIT_NAMES.keys()].join(', ')}`, pair)
    .optionsGroup('Options:');
}

export function addNodeOptions(command: Command): Command {
  return command
    .optionsGroup('The node:')
    .option('-n, --node <name>', 'its certname')
    .option('--facts <file>', 'its facts, as JSON or YAML')
    .addOption(new Option('--os <name>', 'built-in facts, such as debian-12').conflicts('facts'))
    .option('--fact <a.b=value>', 'set one fact; the value is JSON, or else text', pair)
    .option('--trusted-extension <name=value>', "an entry of $trusted['extensions']", pair)
    .option('-e, --execute <code>', 'Puppet code in place of the site manifest')
    .option('--class <name>', 'a class to include in place of the site manifest', repeated)
    .optionsGroup('Options:');
}

/** An optional value would swallow DIR, so `--allow-exec` takes one only after `=`. */
export function separateAllowedPrograms(argv: readonly string[]): string[] {
  return argv.map((word) => word.replace(/^--allow-exec=/, '--allow-program='));
}

const LIMIT_NAMES: ReadonlyMap<string, string> = new Map(
  Object.keys(DEFAULT_LIMITS).map((name) => [name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`), name]),
);

function limitsOf(pairs: Pairs): Partial<Limits> {
  return Object.fromEntries(
    pairs.map(([name, text]) => {
      if (LIMIT_NAMES.has(name) && Number(text) > 0) return [LIMIT_NAMES.get(name), Number(text)];
      const hint = `A limit is one of ${[...LIMIT_NAMES.keys()].join(', ')}, with a number above 0.`;
      throw new PupcError(`--limit ${name}=${text} is not understood`, { kind: 'input', hint });
    }),
  );
}

/** Version numbers such as 22.04 stay text, as Facter gives them. */
function jsonOrText(text: string): Value {
  if (!/^(true|false|null|0|-?[1-9]\d*|["[{].*)$/s.test(text)) return text;
  return parseJson(new Source('', text), { kind: 'input' });
}

function valuesOf(pairs: Pairs | undefined, read: (text: string) => Value): PlainHash | undefined {
  return pairs && new Hash(pairs.map(([name, text]) => [name, read(text)]));
}

/** A file that cannot be run is saved output, as is a folder. */
function isSavedOutput(enc: string): boolean {
  const path = absolutePath(enc);
  return (
    DISK.kind(path) === 'directory' ||
    (/\.(ya?ml|json)$/i.test(enc) && !enc.includes(' ')) ||
    ((DISK.mode(path) ?? 0o111) & 0o111) === 0
  );
}

function variableOf(text: string): [string, string][] {
  const [[name, value]] = text.includes('=') ? pair(text) : [[text, process.env[text]]];
  return value === undefined ? [] : [[name as string, value]];
}

export function projectOptionsOf(directory: string | undefined, flags: ProjectFlags): ProjectOptions {
  const { enc } = flags;
  if (flags.record !== undefined) recordUntilExit(absolutePath(flags.record));
  const saved = enc !== undefined && isSavedOutput(enc);
  return withAbsolutePaths({
    directory,
    environment: flags.environment,
    modulepath: flags.modulepath?.flatMap(splitPathList),
    hieraConfig: flags.hieraConfig,
    inventory: flags.inventory,
    catalogs: flags.catalogs,
    enc: saved ? enc : undefined,
    encCommand: saved ? undefined : enc,
    strict: flags.strict,
    settings: valuesOf(flags.setting, (text) => text),
    legacyFacts: flags.legacyFacts,
    stubs: valuesOf(flags.stub, (text) => parseJson(new Source('', text), { kind: 'input' })),
    seed: flags.seed,
    reuse: flags.reuse === false ? false : flags.checkReuse ? 'check' : undefined,
    eyamlPlaceholders: flags.eyamlPlaceholders,
    eyamlOverrides: valuesOf(flags.eyamlOverride, (text) => text),
    pathMap: flags.pathMap && Object.fromEntries(flags.pathMap),
    allowExec: flags.allowExec ?? flags.allowProgram,
    allowNet: flags.allowNet,
    record: flags.record,
    replay: flags.replay,
    allowRead: flags.allowRead,
    env: flags.env && Object.fromEntries(flags.env.flatMap(variableOf)),
    limits: flags.limit && limitsOf(flags.limit),
  });
}

export function nodeOptionsOf(flags: NodeFlags): NodeOptions {
  return {
    node: flags.node,
    facts: flags.facts && absolutePath(flags.facts),
    os: flags.os,
    factOverrides: valuesOf(flags.fact, jsonOrText),
    trustedExtensions: valuesOf(flags.trustedExtension, (text) => text),
    // An empty manifest would not replace the site's.
    code: flags.execute === undefined && !flags.class ? undefined : flags.execute || '\n',
    classes: flags.class,
  };
}
