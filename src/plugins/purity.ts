// What Ruby may do in a call that is reused, and how the code of its functions is told apart.
import { LOG_LEVELS } from '../base/host.js';
import { diskOf } from '../ruby/core/io/disk.js';
import type { RClass, RModule, VM } from '../ruby/index.js';
import { describeMethods } from '../ruby/runtime/own-constants.js';
import type { PureMethods } from '../ruby/runtime/purity.js';

const LOGGING = LOG_LEVELS.join(' ');
const all = (owners: string, names = '*'): Record<string, string> =>
  Object.fromEntries(owners.split(/\s+/).map((owner) => [owner, names]));

/**
 * The native methods that use nothing but their receiver, their arguments and the host. After `*` stand the exceptions.
 */
const PURE: Readonly<Record<string, string>> = {
  ...all(`Comparable Enumerable Enumerator Numeric Integer Float NilClass TrueClass FalseClass Range MatchData Regexp
    Regexp. Set Set. IPAddr IPAddr. JSON. JSON::Ext::Generator::State Psych. Base64. Math. Shellwords. Gem::Version
    Gem::Version. Digest::Instance Digest::Class. Digest::Base Hash. Array. String. Integer. ERB::Util. CGI::Util
    StringIO StringIO. Digest::MD5. Digest::SHA1. Digest::SHA256. Digest::SHA512.`),
  ...all('String Symbol Array Hash', '* shuffle shuffle! sample freeze frozen? -@ equal? encoding'),
  ...all(
    `StandardError RuntimeError ArgumentError TypeError Puppet::Error Puppet::ParseError Puppet::Functions::Function
    Digest::MD5 Digest::SHA1 Digest::SHA256 Digest::SHA512 Puppet::Pops::Loader::RubyFunctionInstantiator
    Puppet::Pops::Loader::RubyLegacyFunctionInstantiator Puppet::Util`,
    'initialize to_s',
  ),
  BasicObject: 'initialize == equal? ! != __send__',
  Object: 'to_yaml to_json _ n_',
  Kernel: `class nil? itself === eql? =~ !~ <=> is_a? kind_of? instance_of? hash to_s inspect dup clone initialize_clone initialize_copy
    initialize_dup tap then yield_self send public_send respond_to? respond_to_missing? enum_for to_enum raise fail loop
    proc lambda block_given? __method__ String Array Hash Integer Float sprintf format require`,
  'Kernel.': 'raise fail String Array Hash Integer Float sprintf format',
  Module: '=== == name to_s inspect',
  Class: 'new',
  Proc: 'call [] === yield to_proc arity lambda?',
  Exception: 'initialize message to_s exception',
  ...all('File. IO.', 'exist? exists? file? directory? read readlines join basename dirname extname split'),
  'Puppet.': 'version',
  'Puppet::Util.': 'absolute_path?',
  'Puppet::Util::Package.': 'versioncmp',
  'Puppet::Util::Logging': `${LOGGING} warn_once deprecation_warning`,
  'Puppet::Util::Errors': 'fail',
  'Puppet::Parser::Scope': `${LOGGING} lookupvar [] include? exist? call_function undef_as method_missing
    findresource resource find_global_scope`,
  'Puppet::Parser::Resource': '[] to_s ref type title',
  'Puppet::Resource.': 'type_and_title',
  'Puppet::Resource::TypeName': 'name to_s',
  'Puppet::Pops::Evaluator::Runtime3ResourceSupport.': 'find_resource_type find_resource_type_or_class',
  'Puppet::Parser::Functions.': 'function',
  'Puppet::Parser::TemplateWrapper': `${LOGGING} scope file has_variable?`,
  'Puppet::Pops::Functions::Function': 'call closure_scope call_function',
  'Puppet::Functions::InternalFunction': 'call_function_with_scope',
  'Puppet::Pops::Lookup::Context': 'cache_has_key not_found',
};

const NAMES = new Map(Object.entries(PURE).map(([owner, names]) => [owner, new Set(names.split(/\s+/))]));

export const PURE_METHODS: PureMethods = {
  templateClass: 'Puppet::Parser::TemplateWrapper',
  has: (owner, name) => {
    if (owner === 'Puppet::Parser::Scope' && name.startsWith('function_')) return true;
    const names = NAMES.get(owner);
    return names !== undefined && (names.has('*') ? name === '*' || !names.has(name) : names.has(name));
  },
  watches: (path) => NAMES.has(path) || NAMES.has(`${path}.`),
  comesAndGoes: (name, isNative) => (isNative && name.startsWith('function_')) || name.startsWith('real_function_'),
};

/** How this Ruby differs from a new one, as far as a pure call can tell. Undefined where that cannot be said. */
function patchesOf(vm: VM): string | undefined {
  const { changes, workingFolder } = diskOf(vm);
  return changes.size === 0 && workingFolder === '/' ? vm.purity?.patches.identity : undefined;
}

/** The identity of a function, from a description of its own code. */
export function withPatches(vm: VM, code: string | undefined): string | undefined {
  const patches = code === undefined ? code : patchesOf(vm);
  return patches === '' ? code : patches && `${code}+${patches}`;
}

/** A file may define other methods each time that it is loaded, so a function's class is known by what it has got. */
export function describeClass(vm: VM, klass: RClass): string | undefined {
  const parts: RModule[] = [klass, vm.singletonClass(klass)];
  const isPlain = parts.every(({ includes, prepends }) => includes.length + prepends.length === 0);
  if (!isPlain || !klass.superclass || !vm.builtins.isNative(klass.superclass)) return undefined;
  return parts.map(describeMethods).join();
}
