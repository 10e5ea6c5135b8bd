// The machine on which specs seem to run: a Debian server that has the standard tools and nothing else installed.
import { basename, dirname } from '../../base/paths.js';
import { addLegacyFacts, facterFacts } from '../../inventory/index.js';
import { type RValue, str, toS, type VM } from '../../ruby/index.js';
import type { Hash } from '../../values/value.js';
import { sessionOf } from '../puppet/session.js';
import { addHook, asks } from './natives.js';

const SYSTEM = 'debian-12';
const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** What nearly any machine that runs specs has. */
const STANDARD_TOOLS: ReadonlySet<string> = new Set(
  `apt-cache apt-get awk basename bash cat chgrp chmod chown cp curl cut date df diff dirname dpkg dpkg-query echo env false
  find gem getent git grep gunzip gzip head hostname id ln ls mkdir mktemp mount mv node openssl perl ps python3 readlink rm
  rmdir ruby sed sh sleep sort stat su tail tar test touch tr true uname uniq wc which xargs`.split(/\s+/),
);

const STANDARD_FILES = /^\/etc(\/(fstab|group|hosts|passwd|resolv\.conf|services|shadow|shells))?$/;

let facts: Hash | undefined;

/** Facter's own, with the flat ones. The caller must not change them. */
export function machineFacts(): Hash {
  if (!facts) {
    facts = facterFacts(SYSTEM, 'testhost.example.com');
    addLegacyFacts(facts);
  }
  return facts;
}

/** The real variables stay outside the sandbox. rspec-puppet puts back, after each example, those that a group began with. */
export function setUpVariables(vm: VM): void {
  const { variables } = vm.host;
  for (const [name, value] of Object.entries({ PATH, HOME: '/root' }))
    if (!variables.has(name)) variables.set(name, value);
  let saved: [string, string][] = [];
  addHook(vm, 'before', 'context', () => {
    saved = [...variables];
  });
  addHook(vm, 'after', 'example', () => {
    variables.clear();
    for (const [name, value] of saved) variables.set(name, value);
  });
}

/** For a provider that needs a file to be there. */
export function hasFile(vm: VM, path: RValue): boolean {
  const isKnown = STANDARD_FILES.test(toS(vm, path)) || isInstalled(vm, toS(vm, path));
  const isMocked = ['File', 'Puppet::FileSystem'].some((name) => !vm.isNative(vm.constant(name), 'exist?'));
  return (isKnown && !isMocked) || asks(vm, vm.constant('Puppet::FileSystem'), 'exist?', path);
}

export function searchPath(vm: VM): string[] {
  return vm.host.variables.get('PATH')?.split(':') ?? [];
}

/** A program that the caller allows counts as installed. Where all are allowed, the real machine is asked. */
function isInstalled(vm: VM, path: string): boolean {
  const { allowExec } = sessionOf(vm).compiler.options;
  if (allowExec === true) return vm.host.outside.run({ argv: ['/bin/sh', '-c', 'test -x "$0"', path] }).status === 0;
  const isKnown = STANDARD_TOOLS.has(basename(path)) || (allowExec || []).includes(basename(path));
  return (isKnown && /^(\/usr)?\/bin$/.test(dirname(path))) || (allowExec || []).includes(path);
}

/** Puppet and Facter put the same two questions to Ruby, each in its own way, and specs mock the answers. */
export function findProgram(vm: VM, name: string, questions: readonly (readonly [string, string])[]): RValue {
  const passes = (path: string): boolean =>
    questions.every(([module, test]) => {
      const isSeen = !vm.isNative(vm.constant(module), test) || vm.host.files.isReadable(path);
      return isSeen ? asks(vm, vm.constant(module), test, str(path)) : isInstalled(vm, path);
    });
  const found = (name.startsWith('/') ? [name] : searchPath(vm).map((folder) => `${folder}/${name}`)).find(passes);
  return found === undefined ? null : str(found);
}
