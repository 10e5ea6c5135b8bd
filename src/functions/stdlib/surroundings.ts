// Functions that ask about the environment, or about the machine that compiles.

import { PupcError, unsupported } from '../../base/errors.js';
import { glob } from '../../base/glob.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import type { Module } from '../../environment/module.js';
import { workingDirectoryOf } from '../../hiera/index.js';
import { Deferred } from '../../types/index.js';
import { rubyInspect, rubyToS } from '../../values/printing.js';
import { asString } from '../../values/ruby-errors.js';
import { deepCopy, Hash, isTruthy, type Value } from '../../values/value.js';
import { ANY_NUMBER, classic, ONE } from './classic.js';

function moduleNamed(name: Value, { compile: { environment } }: CallContext): Module {
  const module = environment.module(rubyToS(name));
  if (module) return module;
  const hint = name === 'stdlib' ? 'The built-in stdlib has no folder. Put the module on the module path.' : undefined;
  throw new PupcError(`Could not find module ${rubyToS(name)} in environment ${environment.name}`, { hint });
}

function holdsDeferred(value: Value): boolean {
  return value instanceof Hash ? [...value.values()].some(holdsDeferred) : value instanceof Deferred;
}

/** The shell makes and removes the file, since a compile cannot write to disk. */
function validationScript(command: string): string {
  const check = /\s%(?:\s|$)/.test(command) ? command.replaceAll('%', '$PUPC_FILE') : `${command} $PUPC_FILE`;
  return `PUPC_FILE=$(mktemp) || exit; trap 'rm -f "$PUPC_FILE"' EXIT; cat >"$PUPC_FILE"; exec 2>&1; (${check}\n)`;
}

export const SURROUNDING_FUNCTIONS: Builtin[] = [
  classic(
    'get_module_path',
    "A module's folder.",
    [1, 1, 'Wrong number of arguments, expects one'],
    ([name], _, context) => {
      return moduleNamed(name, context).directory;
    },
  ),
  classic(
    'load_module_metadata',
    "The content of a module's metadata.json.",
    [1, 2, 'Wrong number of arguments, expects one or two'],
    ([name, mayLackIt], complain, context) => {
      const { metadata } = moduleNamed(name, context);
      if (!metadata && !isTruthy(mayLackIt)) throw complain(`No metadata.json file for module ${rubyToS(name)}`);
      return metadata ? deepCopy(metadata) : new Hash();
    },
  ),
  classic('glob', 'The paths that match a pattern, or any of several.', ONE, ([patterns], complain, { compile }) => {
    if (typeof patterns !== 'string' && !Array.isArray(patterns))
      throw complain('Requires either array or string to work');
    const base = workingDirectoryOf(compile.lookups.setup);
    return [patterns].flat().flatMap((pattern) => glob(compile.host.files, asString(pattern), { base }));
  }),
  classic(
    'time',
    'The seconds since 1970.',
    [0, 1, 'Wrong number of arguments given # for 0 or 1'],
    (_, __, { compile }) => Math.floor(compile.host.now() / 1000),
  ),
  builtin(
    'stdlib::has_function',
    'Whether a function exists.',
    overload<[string]>('String[1] $function_name', ([name], context) => context.findFunction(name) !== undefined),
  ),
  builtin(
    'stdlib::deferrable_epp',
    'Renders a template now, or on the agent where a variable is Deferred.',
    overload<[string, Hash]>('String $template, Hash $variables', ([template, variables], context) => {
      if (!holdsDeferred(variables)) return context.call('epp', [template, variables]);
      return new Deferred('inline_epp', [context.call('file', [context.call('find_template', [template])]), variables]);
    }),
  ),
  classic(
    'validate_cmd',
    'Fails unless a command accepts some text as a file.',
    [2, 3, 'wrong number of arguments (#; must be 2 or 3)'],
    ([content, command, message], _, { compile }) => {
      const argv = ['/bin/sh', '-c', validationScript(asString(command))];
      const { status, stdout } = compile.host.outside.run({ argv, input: rubyToS(content) });
      if (status === 0) return null;
      const standard = `validate_cmd(): failed to validate content with command ${rubyInspect(command)}`;
      const cause = `Execution of '${command}' returned ${status}: ${stdout.trim()}`;
      throw new PupcError(`${isTruthy(message) ? rubyToS(message) : standard}\n${cause}`);
    },
  ),
  classic('validate_augeas', 'Not supported: it needs Augeas.', ANY_NUMBER, () => {
    throw unsupported('validate_augeas() needs Augeas, which pupc does not have', {
      hint: 'Pass over the check with --stub validate_augeas=null.',
    });
  }),
  classic('pry', 'Fails, as it does on a server without the pry gem.', ANY_NUMBER, (_, complain) => {
    throw complain("Requires the 'pry' rubygem to use, but it was not found", 'Puppet::Error');
  }),
];
