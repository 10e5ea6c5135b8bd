// Names that real Puppet has. Where we lack one, using it is `unsupported`; any other name fails as it does there.

export const REAL_CONSTANTS = {
  Puppet: `AS_DURATION AlreadyImportedError Application ApplicationSupport Coercion CompilableResourceType Concurrent
    Confine ConfineCollection Confiner Context DataSync Environments ErrorWithData Etc FacterImpl FileBucket
    FileBucketFile FileServing GettextConfig Graph HTTP ImportError Indirector LexError LockError Log MetaType
    ModuleTranslations Network OLDEST_RECOMMENDED_RUBY_VERSION Pal Plugins Relationship Reports Runtime SSL
    SyntaxCheckers Test ThreadLocal Transaction TrustedExternal Vendor X509`,
  Parser: 'AST AbstractCompiler CatalogCompiler ParserFactory Relationship ScriptCompiler TypeLoader',
  Util: `AbsolutePathPosix AbsolutePathWindows Autoload Backups CharacterEncoding ClassGen Colors CommandLine
    ConstantInflector DEFAULT_POSIX_MODE Diff ExecutionStub FileParsing FileType FileWatcher HttpProxy IniConfig
    InstanceLoader Ldap Libuser Limits Lockfile Metric MonkeyPatches MultiMatch NetworkDevice POSIX Pidlock Plist Profiler
    ProviderFeatures PsychSupport Puppetdb RFC_3986_URI_REGEX RetryAction RpmCompare RubyGems RunMode SELinux SUIDManager
    SkipTags Storage SymbolicFileMode TagSet Tagging WatchedFile Watcher Windows`,
};

/** Files that only define what is native here, or what fails as `unsupported` when it is used. */
export const PUPPET_FILES = `puppet puppet_x facter semantic_puppet puppet/coercion puppet/datatypes puppet/error
  puppet/file_system puppet/functions puppet/module puppet/node puppet/node/environment puppet/pops puppet/provider
  puppet/resource puppet/resource/catalog puppet/resource_api puppet/settings puppet/type puppet/version
  puppet/file_serving puppet/file_serving/content puppet/file_serving/metadata puppet/file_serving/configuration
  puppet/http puppet/network/http_pool puppet/parameter puppet/parameter/boolean puppet/parameter/path
  puppet/parameter/package_options puppet/parser puppet/parser/files puppet/parser/functions puppet/parser/scope
  puppet/parser/templatewrapper puppet/property puppet/property/boolean puppet/property/ensure puppet/property/keyvalue
  puppet/property/list puppet/property/ordered_list puppet/provider/parsedfile puppet/type/file puppet/type/file/owner
  puppet/type/file/group puppet/type/file/mode puppet/util puppet/util/checksums puppet/util/diff puppet/util/docs
  puppet/util/errors puppet/util/execution puppet/util/feature puppet/util/filetype puppet/util/inifile puppet/util/json
  puppet/util/log puppet/util/logging puppet/util/package puppet/util/platform puppet/util/posix puppet/util/selinux
  puppet/util/suidmanager puppet/util/symbolic_file_mode puppet/util/warnings puppet/util/yaml`;

/** What Puppet has required before it loads any plugin. */
export const PRELOADED_LIBRARIES = `English base64 benchmark cgi date delegate digest digest/md5 digest/sha1 erb etc
  fileutils find forwardable hocon ipaddr json logger monitor net/http net/https open3 openssl ostruct pathname psych
  rbconfig resolv securerandom set singleton socket stringio strscan tempfile time timeout tmpdir uri yaml zlib`;

const OTHER_FOLDERS = `agent application concurrent configurer confine context data_binding defaults environments etc
  external face feature ffi file_bucket file_serving file_system forge graph http indirector metatype module_tool network
  node pal parser pops reports resource resource_api runtime settings ssl transaction x509`;

const OTHER_UTILITIES = `at_fork autoload backups character_encoding classgen colors command_line constant_inflector
  execution_stub file_watcher fileparsing http_proxy instance_loader json_lockfile ldap libuser limits lockfile metaid
  metric monkey_patches multi_match network_device package pidlock plist profiler provider_features psych_support
  puppetdb resource_template retry_action rpm_compare rubygems run_mode storage tag_set tagging terminal user_attr
  watched_file watcher windows`;

const CORE_PROVIDERS =
  'aix_object command confine exec file group ldap nameservice network_device package service user';

/** Whether a Puppet server would find a name that `require` did not find here. */
export function isOnPuppetServer(feature: string): boolean {
  const [root, folder = '', name = ''] = feature.replace(/\.rb$/, '').split('/');
  const has = (names: string, wanted: string): boolean => names.split(/\s+/).includes(wanted);
  if (root !== 'puppet') return has('augeas concurrent deep_merge facter hiera hiera_puppet multi_json', root);
  if (folder === 'util') return has(OTHER_UTILITIES, name);
  return folder === 'provider' ? has(CORE_PROVIDERS, name) : has(OTHER_FOLDERS, folder);
}
