// Names that real Puppet has. Where we lack one, using it is `unsupported`; any other name fails as it does there.

export const REAL_CONSTANTS = {
  Object: `Augeas Concurrent DeepMerge DidYouMean ErrorHighlight FastGettext GetoptLong Hiera Locale MultiJson
    OptionParser OptParse Prime RDoc Ripper Syslog TSort`,
  Puppet: `AS_DURATION AlreadyImportedError Application ApplicationSupport Coercion CompilableResourceType Concurrent
    Confine ConfineCollection Confiner DataSync Environments ErrorWithData Etc Face FacterImpl FileBucket
    FileBucketFile FileServing GettextConfig Graph HTTP ImportError Indirector LexError LockError Log MetaType
    ModuleTranslations Network OLDEST_RECOMMENDED_RUBY_VERSION Pal Plugins Relationship Reports Runtime SSL
    SyntaxCheckers Test ThreadLocal Transaction TrustedExternal Vendor X509`,
  Parser: 'AST AbstractCompiler CatalogCompiler ParserFactory Relationship ScriptCompiler TypeLoader',
  Util: `AbsolutePathPosix AbsolutePathWindows Autoload Backups CharacterEncoding ClassGen Colors CommandLine
    ConstantInflector DEFAULT_POSIX_MODE Diff ExecutionStub FileParsing FileType FileWatcher HttpProxy IniConfig
    InstanceLoader JsonLockfile Ldap Libuser Limits Lockfile Metric MonkeyPatches MultiMatch POSIX Pidlock Plist Profiler
    ProviderFeatures PsychSupport Puppetdb RFC_3986_URI_REGEX ResourceTemplate RetryAction RpmCompare RubyGems SUIDManager
    SkipTags Storage SymbolicFileMode Tagging Terminal WatchedFile Watcher Windows`,
};

const UTILITIES = `at_fork autoload backups character_encoding checksums classgen colors command_line constant_inflector
  diff docs errors execution execution_stub feature file_watcher fileparsing filetype http_proxy inifile instance_loader
  json json_lockfile ldap libuser limits lockfile log logging metaid metric monkey_patches multi_match network_device
  network_device/base network_device/config package pidlock platform plist posix profiler provider_features
  psych_support resource_template retry_action rpm_compare rubygems run_mode selinux storage suidmanager
  symbolic_file_mode tag_set tagging terminal user_attr warnings watched_file watcher windows yaml`;

const OTHER_FILES = `coercion datatypes error face file_serving file_serving/configuration file_serving/content
  file_serving/metadata file_system functions http module network/http_pool node node/environment node/facts parameter
  parameter/boolean parameter/package_options parameter/path parameter/value_collection parser parser/files parser/functions parser/scope
  parser/templatewrapper pops pops/lookup pops/lookup/context property property/boolean property/ensure property/keyvalue property/list
  property/ordered_list provider provider/exec provider/package provider/parsedfile resource resource/catalog
  resource_api resource_api/simple_provider settings ssl type type/file type/file/ensure type/file/group type/file/mode
  type/file/owner version`;

/** Files that only define what is native here, or what fails as `unsupported` when it is used. */
export function puppetFiles(): string[] {
  const below = (folder: string, names: string): string[] => names.split(/\s+/).map((name) => `${folder}/${name}`);
  const roots = ['puppet', 'puppet/util', 'puppet_x', 'facter', 'semantic_puppet', 'racc/parser', 'deep_merge/core'];
  return [...roots, ...below('puppet', OTHER_FILES), ...below('puppet/util', UTILITIES)];
}

/** What Puppet has required before it loads any plugin. */
export const PRELOADED_LIBRARIES = `English base64 benchmark cgi date delegate digest digest/md5 digest/sha1 erb etc
  fileutils find forwardable hocon ipaddr json logger monitor net/http net/https open3 openssl ostruct pathname psych
  rbconfig resolv securerandom set singleton socket stringio strscan tempfile time timeout tmpdir uri yaml zlib`;

const OTHER_FOLDERS = `agent application concurrent configurer confine context data_binding defaults environments etc
  external face feature ffi file_bucket file_serving file_system forge graph http indirector metatype module_tool network
  node pal parser pops reports resource resource_api runtime settings ssl transaction x509`;

const CORE_PROVIDERS =
  'aix_object command confine exec file group ldap nameservice network_device package service user';

/** Whether a Puppet server would find a name that `require` did not find here. */
export function isOnPuppetServer(feature: string): boolean {
  const [root, folder = '', name = ''] = feature.replace(/\.rb$/, '').split('/');
  const has = (names: string, wanted: string): boolean => names.split(/\s+/).includes(wanted);
  if (root !== 'puppet') return has('augeas concurrent deep_merge facter hiera hiera_puppet multi_json', root);
  if (folder === 'util') return has(`${UTILITIES} puppetdb`, name);
  return folder === 'provider' ? has(CORE_PROVIDERS, name) : has(OTHER_FOLDERS, folder);
}
