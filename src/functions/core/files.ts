import { argumentError, PupcError } from '../../base/errors.js';
import { dirname, isAbsolutePath } from '../../base/paths.js';
import { withoutByteOrderMark } from '../../base/saved-as.js';
import type { CallContext, CompileContext } from '../../calls/context.js';
import { type Builtin, builtin, legacyBuiltin, overload } from '../../calls/declare.js';
import { rubyToS } from '../../values/printing.js';
import { Binary } from '../../values/rich.js';
import { asString, noMethod } from '../../values/ruby-errors.js';
import { flatten, type Value } from '../../values/value.js';
import { joinValues } from './collections.js';

export type Folder = 'files' | 'templates';

/** The path that `module/name` or an absolute path stands for, which need not exist. */
export function pathOf(name: Value, folder: Folder, { environment }: CompileContext): string | undefined {
  if (typeof name !== 'string') throw noMethod('split', name);
  return folder === 'files' ? environment.findFile(name) : environment.findTemplate(name);
}

function firstExisting(names: readonly Value[], folder: Folder, { compile, span }: CallContext): string | undefined {
  const { files } = compile.host;
  for (const name of names) {
    const path = pathOf(name, folder, compile);
    if (path === undefined) continue;
    if (files.kind(path)) return path;
    if (!files.isReadable(path)) {
      const message = `${path} is taken not to exist, since it is outside the folders that pupc may read (see --allow-read)`;
      compile.host.noteGuess(`outside ${path}`, message, span);
    }
  }
  return undefined;
}

function isDirectory(path: string): PupcError {
  return new PupcError(`Is a directory @ io_fread - ${path}`, { rubyClass: 'Errno::EISDIR' });
}

/** Where the sandbox hid a candidate, Puppet might have found it. */
function notFound(names: readonly Value[], message: string, { compile }: CallContext): PupcError {
  const hidden = names.find(
    (name) => typeof name === 'string' && isAbsolutePath(name) && !compile.host.files.isReadable(name),
  );
  if (hidden === undefined) return new PupcError(message);
  return new PupcError(message, {
    kind: 'sandbox',
    hint: `${hidden} is outside the folders that pupc may read. Allow its folder with --allow-read DIR, or point it at another with --path-map FROM=TO.`,
  });
}

function readFirst(names: Value[], context: CallContext): Value {
  const path = firstExisting(names, 'files', context);
  if (path === undefined) throw notFound(names, `Could not find any files from ${joinValues(names, ', ')}`, context);
  const text = context.compile.host.files.readText(path);
  if (text === undefined) throw isDirectory(path);
  return withoutByteOrderMark(text);
}

function readBinary([name]: [string], context: CallContext): Value {
  const path = firstExisting([name], 'files', context);
  if (path === undefined) throw notFound([name], `binary_file(): The given file '${name}' does not exist`, context);
  const bytes = context.compile.host.files.read(path);
  if (!bytes) throw isDirectory(path);
  return new Binary(Buffer.from(bytes));
}

/** Takes the names one by one, or in an array. */
function finder(
  name: string,
  summary: string,
  parameters: readonly [string, string],
  find: (names: string[], context: CallContext) => string | undefined,
): Builtin {
  return builtin(
    name,
    summary,
    overload<string[]>(`String *$${parameters[0]}`, (names, context) => find(names, context) ?? null),
    overload<string[][]>(`Array[String] *$${parameters[1]}`, (lists, context) => {
      if (lists.length > 1) throw argumentError(`wrong number of arguments (given ${lists.length + 1}, expected 2)`);
      return find(lists[0], context) ?? null;
    }),
  );
}

function generate(args: Value[], { compile }: CallContext): Value {
  const program = asString(args[0]);
  if (!program.startsWith('/')) throw new PupcError('Generators must be fully qualified');
  if (!/^[-/\w.+]+$/.test(program)) {
    throw new PupcError('Generators can only contain alphanumerics, file separators, and dashes');
  }
  if (program.includes('..')) throw new PupcError("Can not use generators with '..' in them.");
  const argv = flatten(args).map(rubyToS);
  const { status, stdout, stderr } = compile.host.outside.run({ argv, directory: dirname(program) });
  if (status === 0) return stdout + stderr;
  const failure = `Execution of '${argv.join(' ')}' returned ${status}: ${(stdout + stderr).trim()}`;
  throw new PupcError(`Failed to execute generator ${program}: ${failure}`);
}

export const FILE_FUNCTIONS: Builtin[] = [
  legacyBuiltin('file', 'Reads the first of the files that exists.', -2, readFirst),
  builtin('binary_file', 'Reads a file as a Binary.', overload('String $path', readBinary)),
  finder(
    'find_file',
    'Gives the path of the first file that exists, or undef.',
    ['paths', 'paths_array'],
    (names, at) => firstExisting(names, 'files', at),
  ),
  finder(
    'find_template',
    'Gives the path of the first template that exists, or undef.',
    ['paths', 'paths_array'],
    (names, context) => firstExisting(names, 'templates', context),
  ),
  finder(
    'module_directory',
    'Gives the folder of the first module that exists, or undef.',
    ['names', 'names'],
    (names, { compile }) => names.map((name) => compile.environment.module(name)).find(Boolean)?.directory,
  ),
  legacyBuiltin('generate', 'Runs a program and gives its output. Needs `--allow-exec`.', -2, generate),
];
