// From an example's `let`s and the configuration to a compile's request.

import { resolvePath } from '../../base/paths.js';
import { entryOf } from '../../base/tables.js';
import { PUPPET_VERSION } from '../../base/version.js';
import { hashOf } from '../../compiler/options.js';
import type { CompileRequest, Project } from '../../compiler/project.js';
import { stubsOf } from '../../compiler/stubs.js';
import type { NodeData } from '../../compiler/top-scope.js';
import { runtimeOf } from '../../plugins/runtime.js';
import { diskOf } from '../../ruby/core/io/disk.js';
import {
  inspect,
  RArray,
  RHash,
  RObject,
  RString,
  RSymbol,
  type RValue,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { Hash } from '../../values/value.js';
import { setExampleFacts } from '../agent/facter/example-facts.js';
import type { Instance } from '../rspec/world.js';
import { meetMocks, SpecSurroundings } from '../surroundings/index.js';
import { callOn, IN_EVERY_CATALOG, isReplaced, refuseReplaced } from '../surroundings/replaced.js';
import { configured, configuredEarly, describedName, given, manifestFor, type SubjectKind } from './manifest.js';
import { withTextKeys } from './objects.js';
import { sessionOf } from './session.js';
import { DEFAULT_NODE, settingsFor } from './settings.js';

/** Each is the configured value, and the example's own. */
const NODE_INPUTS = [
  ['default_facts', 'facts'],
  ['default_node_params', 'node_params'],
  ['default_trusted_facts', 'trusted_facts'],
  ['default_trusted_external_data', 'trusted_external_data'],
] as const;

export interface Prepared {
  readonly project: Project;
  readonly nodeName: string;
  /** The same for two examples that ask for the same catalog. What a compile reads of Ruby and of files is not in it. */
  readonly key: string;
  /** Does what rspec-puppet does ahead of a compile. */
  request(): CompileRequest;
  /** Lets the project see what the spec has written since. */
  followFiles(): void;
}

/** Every example needs this of its facts, so it is kept cheap. */
function fingerprint(vm: VM, value: RValue | undefined): string {
  if (value instanceof RString) return `${value.text.length}"${value.text}`;
  if (value instanceof RSymbol) return `${value.name.length}:${value.name}`;
  let text = '';
  if (value instanceof RHash) {
    for (const entry of value.entries()) text += fingerprint(vm, entry.key) + fingerprint(vm, entry.value);
  } else if (value instanceof RArray) for (const item of value.items) text += fingerprint(vm, item);
  else if (value instanceof RObject) text = inspect(vm, value) + inspect(vm, value.getIvar('@value') ?? null);
  else return `${value};`;
  return `${value instanceof RHash ? '{' : '['}${text}]`;
}

const newTextIds = (): Map<string, number> => new Map();

/** A short stand-in for long text that many keys hold. */
function idOf(vm: VM, text: string): number {
  const ids = vm.state(newTextIds);
  return entryOf(ids, text, () => ids.size);
}

function hashFrom(vm: VM, value: RValue | undefined): Hash {
  if (value === undefined) return new Hash();
  if (value instanceof RHash) return withTextKeys(vm, value) as Hash;
  throw vm.error('TypeError', `no implicit conversion of ${value === null ? 'nil' : vm.className(value)} into Hash`);
}

/** Facts that follow from the node's name fill gaps in the defaults. With `let(:node)` they also win over all others. */
function factsFor(vm: VM, name: string, environment: string, defaults: Hash, own: Hash, isNamed: boolean): Hash {
  const dot = name.indexOf('.');
  const naming = Hash.of({ hostname: name.split('.')[0], fqdn: name, domain: name.slice(dot + 1) });
  const flat = new Hash(naming).set('clientcert', name);
  if (toS(vm, configured(vm, 'facter_implementation')) === 'facter') {
    flat.set('ipaddress6', 'FE80:0000:0000:0000:AAAA:AAAA:AAAA');
  }
  const facts = defaults;
  const addNames = (overwrites: boolean): void => {
    const networking = facts.get('networking') ?? new Hash();
    facts.set('networking', networking);
    for (const [target, source] of [
      [facts, flat],
      [networking, naming],
    ]) {
      if (!(target instanceof Hash))
        throw vm.error('NoMethodError', "undefined method `merge!' for the networking fact");
      for (const [key, value] of source as Hash) if (overwrites || target.get(key) == null) target.set(key, value);
    }
  };
  addNames(false);
  facts.set('clientversion', PUPPET_VERSION).set('environment', environment);
  for (const [key, value] of own) facts.set(key, value);
  if (isNamed && truthy(configured(vm, 'derive_node_facts_from_nodename'))) addNames(true);
  return new Hash(Array.from(facts, ([key, value]) => [String(key).toLowerCase(), value]));
}

/** rspec-puppet takes the node for its own server. */
function serverFactsFor(vm: VM, facts: Hash): Hash {
  const networking = facts.get('networking');
  const serverFacts = new Hash();
  for (const [name, key] of Object.entries({ servername: 'fqdn', serverip: 'ip' })) {
    const isMocked = configured(vm, 'facter_implementation') === symbol('facter') && isReplaced(vm, 'Facter', 'value');
    const own = networking instanceof Hash ? networking.get(key) : null;
    const value = isMocked ? withTextKeys(vm, callOn(vm, 'Facter', 'value', str(`networking.${key}`))) : own;
    if (value) serverFacts.set(name, value);
  }
  return serverFacts;
}

export function moduleFolders(vm: VM, path = configured(vm, 'module_path')): string[] {
  const { directory } = sessionOf(vm).suite;
  const folders = path === null ? ['spec/fixtures/modules'] : toS(vm, path).split(/(?<!^[A-Za-z]|:[A-Za-z]):|;/);
  return folders.filter((folder) => folder !== '').map((folder) => resolvePath(directory, folder));
}

export function prepare(vm: VM, instance: Instance, kind: SubjectKind, value: RValue = null): Prepared {
  const { compiler, suite, functions } = sessionOf(vm);
  const node = given(vm, instance, 'node');
  const unnamed = kind === 'host' || kind === 'type_alias' ? describedName(instance).toLowerCase() : DEFAULT_NODE;
  const name = node === undefined ? unnamed : toS(vm, node);
  const environment = vm.respondsTo(instance, 'environment') ? toS(vm, vm.send(instance, 'environment')) : 'production';
  const inputs = NODE_INPUTS.map(([standard, own]) => [configured(vm, standard), given(vm, instance, own)] as const);
  const code = manifestFor(vm, instance, kind, value);
  const settings = settingsFor(vm, instance);
  const folders = moduleFolders(vm, configuredEarly(vm, instance, 'module_path'));
  const followFiles = (): Project => compiler.project(suite, environment, folders, diskOf(vm));
  const project = followFiles();

  const describeFacts = (): Hash => {
    const [standard, own] = inputs[0].map((input) => hashFrom(vm, input));
    return factsFor(vm, name, environment, standard, own, node !== undefined);
  };
  setExampleFacts(vm, describeFacts, toS(vm, configured(vm, 'facter_implementation')) === 'facter');

  const describeNode = (): NodeData => {
    const others = inputs.slice(1).map((pair) => pair.map((input) => hashFrom(vm, input)));
    const [parameters, trustedExtensions, trustedExternal] = others.map(
      ([standard, own]) => new Hash([...standard, ...own]),
    );
    const allFacts = describeFacts();
    const serverFacts = new Hash([...serverFactsFor(vm, allFacts), ...hashOf(compiler.options.serverFacts)]);
    return { name, facts: allFacts, verbatimFacts: true, serverFacts, parameters, trustedExtensions, trustedExternal };
  };
  const switches = ['derive_node_facts_from_nodename', 'facter_implementation'].map((key) => configured(vm, key));
  const parts = [...inputs.flat(), ...switches, node].map((input) => idOf(vm, fingerprint(vm, input)));
  return {
    project,
    nodeName: name,
    key: [name, environment, ...parts, settings.key, ...vm.host.variables, code].join('\0'),
    followFiles,
    request: () => {
      const own = project.environment.module(describedName(instance).split('::')[0]);
      if (kind !== 'function') refuseReplaced(vm, IN_EVERY_CATALOG, "a catalog's compile");
      meetMocks(runtimeOf(vm), kind === 'function' ? undefined : own?.find('manifests/init.pp'));
      return {
        node: describeNode(),
        code,
        settings: settings.make(),
        stubs: new Map([...functions, ...stubsOf(compiler.options)]),
        surroundings: new SpecSurroundings(runtimeOf(vm)),
      };
    },
  };
}
