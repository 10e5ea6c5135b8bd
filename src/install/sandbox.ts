// Runs the Ruby that names modules. It may read its own directory, and nothing else.
import { FileStore } from '../base/file-store.js';
import { limitExceeded } from '../base/limits.js';
import { sealedHost } from '../base/sealed-host.js';
import type { Machine } from '../compiler/machine.js';
import { createImage, type Methods, protect, str, VM } from '../ruby/index.js';

export interface Surroundings {
  readonly directory: string;
  readonly machine: Pick<Machine, 'files' | 'withTimeLimit'>;
  /** What Ruby sees as `ENV`. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** The names of the caller's variables, which r10k would have shown it. */
  readonly withheld?: readonly string[] | undefined;
  readonly hostname?: string | undefined;
  /** What `:control_branch` stands for. */
  readonly controlBranch?: (() => string | undefined) | undefined;
}

export function filesOf({ machine, directory }: Surroundings): FileStore {
  return new FileStore(machine.files, { roots: [directory] });
}

class Variables extends Map<string, string> {
  onMiss: ((name: string) => void) | undefined = undefined;

  override has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  override get(name: string): string | undefined {
    const value = super.get(name);
    if (value === undefined) this.onMiss?.(name);
    return value;
  }
}

/** `methods` are those of the top-level `self`. Where the sandbox changes an answer, that is added to the warnings. */
export function inRuby<T>(surroundings: Surroundings, methods: Methods, warnings: string[], work: (vm: VM) => T): T {
  const { directory, env = {}, withheld = [], hostname } = surroundings;
  const files = filesOf(surroundings);
  const variables = new Variables(Object.entries(env));
  const host = sealedHost({ files, variables });
  const vm = new VM(host, createImage({ preloaded: ['pathname', 'yaml', 'json', 'fileutils', 'socket'] }));
  vm.singletonClass(vm.main).addMethods(methods);
  vm.send(vm.constant('Dir'), 'chdir', [str(directory)]);
  if (hostname !== undefined)
    vm.singletonClass(vm.constant('Socket')).addMethods({ gethostname: [0, 0, () => str(hostname)] });
  files.onOutside = (path) => warnings.push(`${path} is outside ${directory}, so it is taken not to exist`);
  variables.onMiss = (name) => {
    if (withheld.includes(name)) warnings.push(`ENV['${name}'] is taken not to be set. To use it, pass --env ${name}`);
  };
  const done = surroundings.machine.withTimeLimit(host.limits.seconds, () => ({ result: protect(vm, () => work(vm)) }));
  if (!done) throw limitExceeded(host.limits, 'seconds', 'Reading the list of modules took too many seconds');
  return done.result;
}
