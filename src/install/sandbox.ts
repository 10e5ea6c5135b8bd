// Runs the Ruby that names modules. It may read its own directory, and nothing else.
import { FileStore } from '../base/file-store.js';
import { limitExceeded } from '../base/limits.js';
import { sealedHost } from '../base/sealed-host.js';
import type { Machine } from '../compiler/machine.js';
import { createImage, type Methods, protect, VM } from '../ruby/index.js';

export interface Surroundings {
  readonly directory: string;
  readonly machine: Pick<Machine, 'files' | 'withTimeLimit'>;
  /** What Ruby sees as `ENV`. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** What `:control_branch` stands for. */
  readonly controlBranch?: (() => string | undefined) | undefined;
}

export function filesOf({ machine, directory }: Surroundings): FileStore {
  return new FileStore(machine.files, { roots: [directory] });
}

/** `methods` are those of the top-level `self`. */
export function inRuby<T>(surroundings: Surroundings, methods: Methods, work: (vm: VM) => T): T {
  const host = sealedHost({ files: filesOf(surroundings), variables: new Map(Object.entries(surroundings.env ?? {})) });
  const vm = new VM(host, createImage({ preloaded: ['pathname', 'yaml', 'json', 'fileutils'] }));
  vm.singletonClass(vm.main).addMethods(methods);
  const done = surroundings.machine.withTimeLimit(host.limits.seconds, () => ({ result: protect(vm, () => work(vm)) }));
  if (!done) throw limitExceeded(host.limits, 'seconds', 'Reading the list of modules took too many seconds');
  return done.result;
}
