// Written by scripts/record/ruby-names.js from Ruby 3.1.

export const FEATURES =
  'English abbrev base64 benchmark benchmark/ bigdecimal bigdecimal/ bundler bundler/ cgi cgi/ continuation coverage csv csv/ date date_core debug debug/ delegate did_you_mean did_you_mean/ digest digest/ drb drb/ erb erb/ error_highlight error_highlight/ etc expect fcntl fiddle fiddle/ fileutils find forwardable forwardable/ getoptlong hoe/minitest io/console io/console/ io/nonblock io/wait ipaddr irb irb/ json json/ kconv logger logger/ matrix matrix/ minitest minitest/ mkmf monitor mutex_m net/ftp net/http net/http/ net/https net/imap net/imap/ net/pop net/protocol net/smtp nkf objspace objspace/ observer open-uri open3 open3/ openssl openssl/ optionparser optparse optparse/ ostruct pathname power_assert power_assert/ pp prettyprint prime pstore psych psych/ pty racc racc/ rake rake/ random/formatter rbconfig rbconfig/ rbs rbs/ rdoc rdoc/ readline reline reline/ resolv resolv-replace rexml rexml/ rinda/rinda rinda/ring rinda/tuplespace ripper ripper/ rss rss/ rubygems rubygems/ securerandom set set/ shellwords singleton socket stringio strscan syslog syslog/ tempfile test-unit test/unit test/unit/ time timeout tmpdir tsort typeprof typeprof/ un unicode_normalize/normalize unicode_normalize/tables uri uri/ weakref yaml yaml/ zlib';

export const LOADS: Readonly<Record<string, string>> = {
  erb: 'cgi/escape cgi/util strscan',
  ipaddr: 'socket',
  'open-uri': 'uri/common uri/generic uri/http uri/https uri stringio date time',
  openssl: 'digest socket ipaddr',
  resolv: 'socket timeout securerandom',
  tempfile: 'delegate fileutils etc tmpdir',
  time: 'date',
  tmpdir: 'fileutils etc',
  cgi: 'cgi/escape cgi/util',
  'cgi/util': 'cgi/escape',
  'digest/md5': 'digest',
  'digest/rmd160': 'digest',
  'digest/sha1': 'digest',
  'digest/sha2': 'digest',
  json: 'ostruct json/ext',
  'json/ext': 'ostruct',
  'net/http': 'socket timeout uri/common uri/generic uri/http uri/https uri zlib',
  'net/https': 'socket timeout uri/common uri/generic uri/http uri/https uri zlib net/http digest openssl ipaddr',
  uri: 'uri/common uri/generic uri/http uri/https',
  'uri/generic': 'uri/common',
  'uri/http': 'uri/common uri/generic',
  'uri/https': 'uri/common uri/generic uri/http',
  yaml: 'psych stringio strscan forwardable',
  psych: 'stringio strscan forwardable',
};

/** By library ('' is the core) and module: the methods, singleton methods and constants that pupc lacks. */
export const LACKING: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>> = {
  '': {
    BasicObject: ['', '', 'BasicObject'],
    Kernel: [
      'gem_original_require set_trace_func trace_var untrace_var',
      'set_trace_func trace_var untrace_var',
      'RUBYGEMS_ACTIVATION_MONITOR',
    ],
    Object: [
      '',
      '',
      'ARGF CROSS_COMPILING Complex ConditionVariable Fiber GC ObjectSpace Queue RUBY_COPYRIGHT RUBY_DESCRIPTION RUBY_REVISION Ractor Refinement RubyVM Signal SizedQueue ThreadGroup TracePoint UnicodeNormalize Warning',
    ],
    Module: ['const_source_location refine using', 'used_modules', ''],
    NilClass: ['to_c', '', ''],
    Proc: ['ruby2_keywords', '', ''],
    Binding: ['irb', '', ''],
    Exception: ['', 'to_tty?', ''],
    SignalException: ['signm signo', '', ''],
    NoMethodError: ['private_call?', '', ''],
    NoMatchingPatternKeyError: ['key matchee', '', ''],
    Errno: [
      '',
      '',
      'E2BIG EADV EAFNOSUPPORT EALREADY EAUTH EBADARCH EBADE EBADEXEC EBADFD EBADMACHO EBADMSG EBADR EBADRPC EBADRQC EBADSLT EBFONT ECANCELED ECAPMODE ECHRNG ECOMM EDEADLK EDEADLOCK EDESTADDRREQ EDEVERR EDOOFUS EDOTDOT EDQUOT EFAULT EFBIG EFTYPE EHWPOISON EIDRM EILSEQ EINPROGRESS EIPSEC EISCONN EISNAM EKEYEXPIRED EKEYREJECTED EKEYREVOKED EL2HLT EL2NSYNC EL3HLT EL3RST ELAST ELIBACC ELIBBAD ELIBEXEC ELIBMAX ELIBSCN ELNRNG EMEDIUMTYPE EMLINK EMSGSIZE EMULTIHOP ENAVAIL ENEEDAUTH ENETRESET ENFILE ENOANO ENOATTR ENOBUFS ENOCSI ENODATA ENOEXEC ENOKEY ENOLCK ENOLINK ENOMEDIUM ENOMSG ENONET ENOPKG ENOPOLICY ENOPROTOOPT ENOSR ENOSTR ENOSYS ENOTBLK ENOTCAPABLE ENOTNAM ENOTRECOVERABLE ENOTSOCK ENOTTY ENOTUNIQ ENXIO EOPNOTSUPP EOVERFLOW EOWNERDEAD EPFNOSUPPORT EPROCLIM EPROCUNAVAIL EPROGMISMATCH EPROGUNAVAIL EPROTO EPROTONOSUPPORT EPROTOTYPE EPWROFF EQFULL EREMCHG EREMOTE EREMOTEIO ERESTART ERFKILL ERPCMISMATCH ESHLIBVERS ESHUTDOWN ESOCKTNOSUPPORT ESPIPE ESRMNT ESTALE ESTRPIPE ETIME ETOOMANYREFS ETXTBSY EUCLEAN EUNATCH EUSERS EWOULDBLOCK EXFULL NOERROR',
    ],
    IO: [
      'advise autoclose= autoclose? binmode? close_on_exec= close_on_exec? each_codepoint fcntl fdatasync fileno internal_encoding ioctl lineno= pid pread pwrite read_nonblock reopen set_encoding_by_bom stat sysseek to_i ungetbyte ungetc write_nonblock',
      'copy_stream for_fd pipe sysopen try_convert',
      'Buffer EAGAINWaitReadable EAGAINWaitWritable EINPROGRESSWaitReadable EINPROGRESSWaitWritable EWOULDBLOCKWaitReadable EWOULDBLOCKWaitWritable PRIORITY READABLE SEEK_DATA SEEK_HOLE WRITABLE WaitReadable WaitWritable',
    ],
    File: [
      'atime birthtime ctime lstat mtime',
      'atime birthtime chardev? ctime grpowned? identical? lchmod lchown link lutime mkfifo mtime owned? realdirpath setgid? setuid? sticky? symlink truncate utime world_readable? world_writable?',
      '',
    ],
    'File::Constants': ['', '', 'DIRECT DSYNC NOATIME NOCTTY NOFOLLOW RSYNC SHARE_DELETE SYNC TMPFILE'],
    'File::Stat': [
      '< <= > >= atime between? birthtime blksize blockdev? blocks chardev? clamp ctime dev dev_major dev_minor executable? executable_real? grpowned? ino mtime nlink owned? pipe? rdev rdev_major rdev_minor readable? readable_real? setgid? setuid? size? socket? sticky? world_readable? world_writable? writable? writable_real?',
      '',
      '',
    ],
    FileTest: [
      'chardev? grpowned? identical? owned? setgid? setuid? sticky? world_readable? world_writable?',
      'chardev? grpowned? identical? owned? setgid? setuid? sticky? world_readable? world_writable?',
      '',
    ],
    Dir: [
      'all? any? chain children chunk chunk_while close collect collect_concat compact count cycle detect drop drop_while each each_child each_cons each_entry each_slice each_with_index each_with_object entries fileno filter filter_map find find_all find_index first flat_map grep grep_v group_by include? inject lazy map max max_by member? min min_by minmax minmax_by none? one? partition path pos pos= read reduce reject reverse_each rewind seek slice_after slice_before slice_when sort sort_by sum take take_while tally tell to_a to_h to_path uniq zip',
      'chroot',
      '',
    ],
    Process: [
      'argv0 clock_getres daemon detach egid= euid= getpgid getpgrp getpriority getrlimit getsid gid= groups groups= initgroups kill maxgroups maxgroups= ppid setpgid setpgrp setpriority setproctitle setrlimit setsid times uid= wait wait2 waitall waitpid waitpid2',
      '_fork argv0 clock_getres daemon detach egid= euid= getpgid getpgrp getpriority getrlimit getsid gid= groups groups= initgroups kill maxgroups maxgroups= ppid setpgid setpgrp setpriority setproctitle setrlimit setsid times uid= wait wait2 waitall waitpid waitpid2',
      'CLOCK_BOOTTIME CLOCK_BOOTTIME_ALARM CLOCK_MONOTONIC_COARSE CLOCK_MONOTONIC_RAW CLOCK_PROCESS_CPUTIME_ID CLOCK_REALTIME_ALARM CLOCK_REALTIME_COARSE CLOCK_TAI CLOCK_THREAD_CPUTIME_ID GID PRIO_PGRP PRIO_PROCESS PRIO_USER RLIMIT_AS RLIMIT_CORE RLIMIT_CPU RLIMIT_DATA RLIMIT_FSIZE RLIMIT_MEMLOCK RLIMIT_MSGQUEUE RLIMIT_NICE RLIMIT_NOFILE RLIMIT_NPROC RLIMIT_RSS RLIMIT_RTPRIO RLIMIT_RTTIME RLIMIT_SIGPENDING RLIMIT_STACK RLIM_INFINITY RLIM_SAVED_CUR RLIM_SAVED_MAX Sys Tms UID WNOHANG WUNTRACED Waiter',
    ],
    'Process::Status': ['& >> coredump? stopsig termsig', 'wait', ''],
    Thread: [
      'abort_on_exception abort_on_exception= add_trace_func backtrace backtrace_locations fetch group join kill name= native_thread_id pending_interrupt? priority priority= report_on_exception report_on_exception= run status stop? terminate thread_variables value wakeup',
      'abort_on_exception abort_on_exception= handle_interrupt ignore_deadlock ignore_deadlock= kill list pending_interrupt? report_on_exception report_on_exception= start stop',
      '',
    ],
    Monitor: ['mon_check_owner mon_locked? mon_owned? new_cond try_enter wait_for_cond', '', ''],
    MonitorMixin: ['initialize mon_check_owner mon_locked? mon_owned? new_cond', '', 'ConditionVariable'],
    Gem: [
      '',
      'activate_bin_path activated_gem_paths add_to_load_path already_loaded? bin_path binary_mode bindir cache_home clear_default_specs clear_paths config_file config_home configuration configuration= data_home datadir default_bindir default_cert_path default_dir default_exec_format default_ext_dir_for default_gem_load_paths default_key_path default_path default_rubygems_dirs default_sources default_spec_cache_dir default_specifications_dir deflate dir disable_system_update_message disable_system_update_message= done_installing done_installing_hooks ensure_default_gem_subdirectories ensure_gem_subdirectories ensure_subdirectories env_requirement extension_api_version find_config_file find_files find_files_from_load_path find_home find_latest_files find_spec_for_exe find_unresolved_default_spec finish_resolve gemdeps host host= install install_extension_in_lib latest_rubygems_version latest_spec_for latest_version_for load_env_plugins load_path_insert_index load_plugin_files load_plugins load_yaml loaded_specs location_of_caller marshal_version needs open_file operating_system_defaults path path_separator paths paths= platform_defaults platforms platforms= plugin_suffix_pattern plugin_suffix_regexp plugindir post_build post_build_hooks post_install post_install_hooks post_reset post_reset_hooks post_uninstall post_uninstall_hooks pre_install pre_install_hooks pre_reset pre_reset_hooks pre_uninstall pre_uninstall_hooks prefix read_binary refresh register_default_spec ruby ruby_api_version ruby_engine rubygems_version solaris_platform? source_date_epoch source_date_epoch_string sources sources= spec_cache_dir suffix_pattern suffix_regexp suffixes time try_activate ui upstream_default_bindir upstream_default_dir upstream_default_path upstream_default_specifications_dir use_gemdeps use_paths user_dir user_home vendor_dir write_binary',
      'BasicSpecification BundlerVersionFinder CommandLineError ConfigFile ConfigMap ConflictError DEFAULT_HOST DependencyError DependencyList DependencyRemovalException DependencyResolutionError Deprecate DocumentError EndOfYAMLException ErrorReason Exception FilePermissionError FormatException GEM_DEP_FILES GemNotFoundException GemNotInHomeException ImpossibleDependenciesError InstallError Installer InvalidSpecificationException KERNEL_WARN_IGNORES_INTERNAL_ENTRIES LOADED_SPECS_MUTEX Licenses List MARSHAL_SPEC_DIR MissingSpecVersionError NameTuple OperationNotSupportedError PathSupport Platform PlatformMismatch REPOSITORY_DEFAULT_GEM_SUBDIRECTORIES REPOSITORY_SUBDIRECTORIES RUBYGEMS_DIR RbConfigPriorities RemoteError RemoteInstallationCancelled RemoteInstallationSkipped RemoteSourceException RequestSet Resolver RubyGemsVersion RubyVersionMismatch RuntimeRequirementNotMetError Source SourceFetchProblem SourceList SpecFetcher SpecificGemNotFoundException Specification SpecificationPolicy StubSpecification SystemExitException UNTAINT UninstallError UnknownCommandError UnknownCommandSpellChecker UnsatisfiableDepedencyError UnsatisfiableDependencyError Util VerificationError WIN_PATTERNS',
    ],
    'Gem::Version': [
      '_segments _split_segments _version approximate_recommendation encode_with init_with marshal_dump marshal_load pretty_print to_yaml_properties yaml_initialize',
      '',
      'ANCHORED_VERSION_PATTERN Requirement VERSION_PATTERN',
    ],
    'Gem::Requirement': [
      '_sorted_requirements _tilde_requirements concat encode_with for_lockfile init_with marshal_dump marshal_load prerelease? pretty_print specific? to_yaml_properties yaml_initialize',
      'default_prerelease source_set',
      'DefaultPrereleaseRequirement DefaultRequirement OPS PATTERN PATTERN_RAW SOURCE_SET_REQUIREMENT',
    ],
    'Gem::Dependency': [
      'identity latest_version? matches_spec? matching_specs merge name= prerelease= prerelease? pretty_print prioritizes_bundler? requirements_list runtime? specific? to_spec to_specs type',
      '',
      'TYPES',
    ],
    'Gem::LoadError': ['name name= requirement requirement=', '', ''],
    'Gem::MissingSpecError': ['build_message', '', ''],
    RbConfig: ['', 'expand fire_update! ruby', 'DESTDIR MAKEFILE_CONFIG TOPDIR'],
    Marshal: ['', '', 'MAJOR_VERSION MINOR_VERSION'],
    String: ['to_c', '', ''],
    Encoding: [
      '_dump replicate',
      '_load aliases default_internal= list name_list',
      'BIG5 BIG5_HKSCS BIG5_HKSCS_2008 BIG5_UAO Big5 Big5_HKSCS Big5_HKSCS_2008 Big5_UAO CESU_8 CP1250 CP1251 CP1252 CP1253 CP1254 CP1255 CP1256 CP1257 CP1258 CP437 CP50220 CP50221 CP51932 CP65000 CP720 CP737 CP775 CP850 CP852 CP855 CP857 CP860 CP861 CP862 CP863 CP864 CP865 CP866 CP869 CP874 CP878 CP932 CP936 CP949 CP950 CP951 CSWINDOWS31J Converter CsWindows31J EBCDIC_CP_US EMACS_MULE EUCCN EUCJP EUCJP_MS EUCKR EUCTW EUC_CN EUC_JISX0213 EUC_JIS_2004 EUC_JP EUC_JP_MS EUC_KR EUC_TW Emacs_Mule EucCN EucJP EucJP_ms EucKR EucTW GB12345 GB18030 GB1988 GB2312 GBK IBM037 IBM437 IBM720 IBM737 IBM775 IBM850 IBM852 IBM855 IBM857 IBM860 IBM861 IBM862 IBM863 IBM864 IBM865 IBM866 IBM869 ISO2022_JP ISO2022_JP2 ISO8859_10 ISO8859_11 ISO8859_13 ISO8859_14 ISO8859_15 ISO8859_16 ISO8859_2 ISO8859_3 ISO8859_4 ISO8859_5 ISO8859_6 ISO8859_7 ISO8859_8 ISO8859_9 ISO_2022_JP ISO_2022_JP_2 ISO_2022_JP_KDDI ISO_8859_10 ISO_8859_11 ISO_8859_13 ISO_8859_14 ISO_8859_15 ISO_8859_16 ISO_8859_2 ISO_8859_3 ISO_8859_4 ISO_8859_5 ISO_8859_6 ISO_8859_7 ISO_8859_8 ISO_8859_9 KOI8_R KOI8_U MACCENTEURO MACCROATIAN MACCYRILLIC MACGREEK MACICELAND MACJAPAN MACJAPANESE MACROMAN MACROMANIA MACTHAI MACTURKISH MACUKRAINE MacCentEuro MacCroatian MacCyrillic MacGreek MacIceland MacJapan MacJapanese MacRoman MacRomania MacThai MacTurkish MacUkraine PCK SHIFT_JIS SJIS SJIS_DOCOMO SJIS_DoCoMo SJIS_KDDI SJIS_SOFTBANK SJIS_SoftBank STATELESS_ISO_2022_JP STATELESS_ISO_2022_JP_KDDI Shift_JIS Stateless_ISO_2022_JP Stateless_ISO_2022_JP_KDDI TIS_620 UTF8_DOCOMO UTF8_DoCoMo UTF8_KDDI UTF8_MAC UTF8_SOFTBANK UTF8_SoftBank UTF_16 UTF_32 UTF_7 UTF_8_HFS UTF_8_MAC WINDOWS_1250 WINDOWS_1251 WINDOWS_1252 WINDOWS_1253 WINDOWS_1254 WINDOWS_1255 WINDOWS_1256 WINDOWS_1257 WINDOWS_1258 WINDOWS_31J WINDOWS_874 Windows_1250 Windows_1251 Windows_1252 Windows_1253 Windows_1254 Windows_1255 Windows_1256 Windows_1257 Windows_1258 Windows_31J Windows_874',
    ],
    'Encoding::UndefinedConversionError': [
      'destination_encoding destination_encoding_name error_char source_encoding source_encoding_name',
      '',
      '',
    ],
    'Encoding::InvalidByteSequenceError': [
      'destination_encoding destination_encoding_name error_bytes incomplete_input? readagain_bytes source_encoding source_encoding_name',
      '',
      '',
    ],
    Symbol: ['', 'all_symbols', ''],
    Hash: ['', 'ruby2_keywords_hash ruby2_keywords_hash?', ''],
    Regexp: ['~', '', ''],
    Numeric: ['i to_c', '', ''],
    Integer: ['', '', 'GMP_VERSION'],
    Rational: ['marshal_dump', 'convert', ''],
    Math: ['erf erfc lgamma', 'erf erfc lgamma', ''],
    Enumerator: ['feed', '', 'Producer'],
    'Enumerator::Lazy': [
      '_enumerable_collect _enumerable_collect_concat _enumerable_drop _enumerable_drop_while _enumerable_filter _enumerable_filter_map _enumerable_find_all _enumerable_flat_map _enumerable_grep _enumerable_grep_v _enumerable_map _enumerable_reject _enumerable_select _enumerable_take _enumerable_take_while _enumerable_uniq _enumerable_with_index _enumerable_zip',
      '',
      '',
    ],
    Random: ['left marshal_dump marshal_load state', 'left state', 'Base Formatter'],
    Time: ['_dump', '_load', ''],
  },
  base64: {},
  benchmark: {
    Benchmark: [
      'benchmark bm bmbm measure',
      'benchmark bm bmbm measure',
      'BENCHMARK_VERSION CAPTION FORMAT Job Report Tms',
    ],
  },
  date: {
    Date: [
      'amjd day_fraction england gregorian hour italy jisx0301 julian marshal_dump marshal_load min minute new_start sec second',
      '_httpdate _iso8601 _jisx0301 _load _rfc2822 _rfc3339 _rfc822 _xmlschema jisx0301',
      'ENGLAND GREGORIAN Infinity JULIAN VERSION',
    ],
  },
  delegate: {
    Delegator: [
      '__getobj__ __raise__ __setobj__ marshal_dump marshal_load target_respond_to?',
      'delegating_block public_api',
      'VERSION',
    ],
  },
  English: {},
  erb: {
    ERB: [
      'def_class def_method def_module encoding lineno lineno= location= make_compiler new_toplevel set_eoutvar',
      '',
      'Compiler DefMethod Revision',
    ],
  },
  etc: {
    IO: ['pathconf', '', ''],
    Struct: ['', '', 'Group Passwd'],
    Etc: [
      'confstr endgrent endpwent getgrent getgrgid getgrnam getlogin getpwent getpwnam getpwuid group nprocessors passwd setgrent setpwent sysconf sysconfdir systmpdir uname',
      'confstr endgrent endpwent getgrent getgrgid getgrnam getlogin getpwent getpwnam getpwuid group nprocessors passwd setgrent setpwent sysconf uname',
      'CS_GNU_LIBC_VERSION CS_GNU_LIBPTHREAD_VERSION CS_PATH CS_POSIX_V6_ILP32_OFF32_CFLAGS CS_POSIX_V6_ILP32_OFF32_LDFLAGS CS_POSIX_V6_ILP32_OFF32_LIBS CS_POSIX_V6_ILP32_OFFBIG_CFLAGS CS_POSIX_V6_ILP32_OFFBIG_LDFLAGS CS_POSIX_V6_ILP32_OFFBIG_LIBS CS_POSIX_V6_LP64_OFF64_CFLAGS CS_POSIX_V6_LP64_OFF64_LDFLAGS CS_POSIX_V6_LP64_OFF64_LIBS CS_POSIX_V6_LPBIG_OFFBIG_CFLAGS CS_POSIX_V6_LPBIG_OFFBIG_LDFLAGS CS_POSIX_V6_LPBIG_OFFBIG_LIBS CS_POSIX_V6_WIDTH_RESTRICTED_ENVS CS_POSIX_V7_ILP32_OFF32_CFLAGS CS_POSIX_V7_ILP32_OFF32_LDFLAGS CS_POSIX_V7_ILP32_OFF32_LIBS CS_POSIX_V7_ILP32_OFFBIG_CFLAGS CS_POSIX_V7_ILP32_OFFBIG_LDFLAGS CS_POSIX_V7_ILP32_OFFBIG_LIBS CS_POSIX_V7_LP64_OFF64_CFLAGS CS_POSIX_V7_LP64_OFF64_LDFLAGS CS_POSIX_V7_LP64_OFF64_LIBS CS_POSIX_V7_LPBIG_OFFBIG_CFLAGS CS_POSIX_V7_LPBIG_OFFBIG_LDFLAGS CS_POSIX_V7_LPBIG_OFFBIG_LIBS CS_POSIX_V7_WIDTH_RESTRICTED_ENVS CS_V6_ENV CS_V7_ENV Group PC_2_SYMLINKS PC_ALLOC_SIZE_MIN PC_ASYNC_IO PC_CHOWN_RESTRICTED PC_FILESIZEBITS PC_LINK_MAX PC_MAX_CANON PC_MAX_INPUT PC_NAME_MAX PC_NO_TRUNC PC_PATH_MAX PC_PIPE_BUF PC_PRIO_IO PC_REC_INCR_XFER_SIZE PC_REC_MAX_XFER_SIZE PC_REC_MIN_XFER_SIZE PC_REC_XFER_ALIGN PC_SYMLINK_MAX PC_SYNC_IO PC_VDISABLE Passwd SC_2_CHAR_TERM SC_2_C_BIND SC_2_C_DEV SC_2_FORT_DEV SC_2_FORT_RUN SC_2_LOCALEDEF SC_2_PBS SC_2_PBS_ACCOUNTING SC_2_PBS_CHECKPOINT SC_2_PBS_LOCATE SC_2_PBS_MESSAGE SC_2_PBS_TRACK SC_2_SW_DEV SC_2_UPE SC_2_VERSION SC_ADVISORY_INFO SC_AIO_LISTIO_MAX SC_AIO_MAX SC_AIO_PRIO_DELTA_MAX SC_ARG_MAX SC_ASYNCHRONOUS_IO SC_ATEXIT_MAX SC_AVPHYS_PAGES SC_BARRIERS SC_BC_BASE_MAX SC_BC_DIM_MAX SC_BC_SCALE_MAX SC_BC_STRING_MAX SC_CHILD_MAX SC_CLK_TCK SC_CLOCK_SELECTION SC_COLL_WEIGHTS_MAX SC_CPUTIME SC_DELAYTIMER_MAX SC_EXPR_NEST_MAX SC_FSYNC SC_GETGR_R_SIZE_MAX SC_GETPW_R_SIZE_MAX SC_HOST_NAME_MAX SC_IOV_MAX SC_IPV6 SC_JOB_CONTROL SC_LINE_MAX SC_LOGIN_NAME_MAX SC_MAPPED_FILES SC_MEMLOCK SC_MEMLOCK_RANGE SC_MEMORY_PROTECTION SC_MESSAGE_PASSING SC_MONOTONIC_CLOCK SC_MQ_OPEN_MAX SC_MQ_PRIO_MAX SC_NGROUPS_MAX SC_NPROCESSORS_CONF SC_NPROCESSORS_ONLN SC_OPEN_MAX SC_PAGESIZE SC_PAGE_SIZE SC_PHYS_PAGES SC_PRIORITIZED_IO SC_PRIORITY_SCHEDULING SC_RAW_SOCKETS SC_READER_WRITER_LOCKS SC_REALTIME_SIGNALS SC_REGEXP SC_RE_DUP_MAX SC_RTSIG_MAX SC_SAVED_IDS SC_SEMAPHORES SC_SEM_NSEMS_MAX SC_SEM_VALUE_MAX SC_SHARED_MEMORY_OBJECTS SC_SHELL SC_SIGQUEUE_MAX SC_SPAWN SC_SPIN_LOCKS SC_SPORADIC_SERVER SC_SS_REPL_MAX SC_STREAM_MAX SC_SYMLOOP_MAX SC_SYNCHRONIZED_IO SC_THREADS SC_THREAD_ATTR_STACKADDR SC_THREAD_ATTR_STACKSIZE SC_THREAD_CPUTIME SC_THREAD_DESTRUCTOR_ITERATIONS SC_THREAD_KEYS_MAX SC_THREAD_PRIORITY_SCHEDULING SC_THREAD_PRIO_INHERIT SC_THREAD_PRIO_PROTECT SC_THREAD_PROCESS_SHARED SC_THREAD_ROBUST_PRIO_INHERIT SC_THREAD_ROBUST_PRIO_PROTECT SC_THREAD_SAFE_FUNCTIONS SC_THREAD_SPORADIC_SERVER SC_THREAD_STACK_MIN SC_THREAD_THREADS_MAX SC_TIMEOUTS SC_TIMERS SC_TIMER_MAX SC_TRACE SC_TRACE_EVENT_FILTER SC_TRACE_EVENT_NAME_MAX SC_TRACE_INHERIT SC_TRACE_LOG SC_TRACE_NAME_MAX SC_TRACE_SYS_MAX SC_TRACE_USER_EVENT_MAX SC_TTY_NAME_MAX SC_TYPED_MEMORY_OBJECTS SC_TZNAME_MAX SC_V6_ILP32_OFF32 SC_V6_ILP32_OFFBIG SC_V6_LP64_OFF64 SC_V6_LPBIG_OFFBIG SC_V7_ILP32_OFF32 SC_V7_ILP32_OFFBIG SC_V7_LP64_OFF64 SC_V7_LPBIG_OFFBIG SC_VERSION SC_XOPEN_CRYPT SC_XOPEN_ENH_I18N SC_XOPEN_REALTIME SC_XOPEN_REALTIME_THREADS SC_XOPEN_SHM SC_XOPEN_STREAMS SC_XOPEN_UNIX SC_XOPEN_VERSION VERSION',
    ],
  },
  fileutils: {
    FileUtils: [
      'apply_mask chmod_R compare_stream copy_entry copy_stream cp_lr fu_blksize fu_copy_stream0 fu_default_blksize fu_each_src_dest fu_each_src_dest0 fu_get_gid fu_get_uid fu_have_symlink? fu_list fu_mkdir fu_mode fu_output_message fu_same? fu_stat_identical_entry? fu_stream_blksize fu_windows? install link link_entry ln ln_s ln_sf mode_to_s remove_trailing_slash symbolic_modes_to_i symlink uptodate? user_mask',
      'apply_mask chmod_R collect_method commands compare_stream copy_entry copy_stream cp_lr fu_blksize fu_copy_stream0 fu_default_blksize fu_each_src_dest fu_each_src_dest0 fu_get_gid fu_get_uid fu_have_symlink? fu_list fu_mkdir fu_mode fu_output_message fu_same? fu_stat_identical_entry? fu_stream_blksize fu_windows? have_option? install link link_entry ln ln_s ln_sf mode_to_s options options_of private_module_function remove_trailing_slash symbolic_modes_to_i symlink uptodate? user_mask',
      'DryRun Entry_ LOW_METHODS LowMethods METHODS NoWrite OPT_TABLE StreamUtils_ VERSION Verbose',
    ],
  },
  forwardable: {
    Forwardable: ['', '_compile_method _delegator_method _valid_method? debug debug=', 'FORWARDABLE_VERSION VERSION'],
  },
  ipaddr: { IPAddr: ['_ipv4_compat?', '', 'RE_IPV6ADDRLIKE_COMPRESSED RE_IPV6ADDRLIKE_FULL'] },
  logger: {
    Logger: [
      '<< datetime_format datetime_format= debug! error! fatal! format_message format_severity info! reopen sev_threshold sev_threshold= warn!',
      '',
      'Error Formatter LogDevice Period ProgName SEV_LABEL Severity ShiftingError VERSION',
    ],
  },
  'open-uri': {
    'URI::HTTP': ['buffer_open', '', ''],
    'URI::FTP': ['buffer_open read', '', ''],
    OpenURI: [
      '',
      'check_options open_http open_loop redirectable? scan_open_optional_arguments',
      'Buffer HTTPRedirect Meta OpenRead Options',
    ],
  },
  open3: {
    Open3: [
      'pipeline pipeline_r pipeline_run pipeline_rw pipeline_start pipeline_w popen2 popen2e popen3 popen_run',
      'pipeline pipeline_r pipeline_run pipeline_rw pipeline_start pipeline_w popen2 popen2e popen3 popen_run',
      'VERSION',
    ],
  },
  openssl: {
    IO: ['nonblock nonblock= nonblock?', '', ''],
    Integer: ['to_bn', '', ''],
    OpenSSL: [
      'Digest debug debug= errors fips_mode=',
      'debug debug= errors fips_mode= fixed_length_secure_compare',
      'ASN1 BNError Buffering Config ConfigError ExtConfig HMACError Marshal Netscape OCSP OPENSSL_LIBRARY_VERSION OPENSSL_VERSION OPENSSL_VERSION_NUMBER PKCS12 PKCS7 Timestamp',
    ],
    'OpenSSL::Random': [
      'load_random_file random_add seed status? write_random_file',
      'load_random_file random_add seed status? write_random_file',
      'RandomError',
    ],
    'OpenSSL::SSL': [
      'verify_certificate_identity verify_hostname verify_wildcard',
      'verify_certificate_identity verify_hostname verify_wildcard',
      'OP_ALL OP_ALLOW_CLIENT_RENEGOTIATION OP_ALLOW_NO_DHE_KEX OP_ALLOW_UNSAFE_LEGACY_RENEGOTIATION OP_CIPHER_SERVER_PREFERENCE OP_CLEANSE_PLAINTEXT OP_CRYPTOPRO_TLSEXT_BUG OP_DISABLE_TLSEXT_CA_NAMES OP_DONT_INSERT_EMPTY_FRAGMENTS OP_ENABLE_KTLS OP_ENABLE_MIDDLEBOX_COMPAT OP_EPHEMERAL_RSA OP_IGNORE_UNEXPECTED_EOF OP_LEGACY_SERVER_CONNECT OP_MICROSOFT_BIG_SSLV3_BUFFER OP_MICROSOFT_SESS_ID_BUG OP_MSIE_SSLV2_RSA_PADDING OP_NETSCAPE_CA_DN_BUG OP_NETSCAPE_CHALLENGE_BUG OP_NETSCAPE_DEMO_CIPHER_CHANGE_BUG OP_NETSCAPE_REUSE_CIPHER_CHANGE_BUG OP_NO_ANTI_REPLAY OP_NO_COMPRESSION OP_NO_ENCRYPT_THEN_MAC OP_NO_RENEGOTIATION OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION OP_NO_SSLv2 OP_NO_SSLv3 OP_NO_TICKET OP_NO_TLSv1 OP_NO_TLSv1_1 OP_NO_TLSv1_2 OP_NO_TLSv1_3 OP_PKCS1_CHECK_1 OP_PKCS1_CHECK_2 OP_PRIORITIZE_CHACHA OP_SAFARI_ECDHE_ECDSA_BUG OP_SINGLE_DH_USE OP_SINGLE_ECDH_USE OP_SSLEAY_080_CLIENT_DH_BUG OP_SSLREF2_REUSE_CERT_TYPE_BUG OP_TLSEXT_PADDING OP_TLS_BLOCK_PADDING_BUG OP_TLS_D5_BUG OP_TLS_ROLLBACK_BUG SSL2_VERSION SSL3_VERSION SSLContext SSLErrorWaitReadable SSLErrorWaitWritable SSLServer SSLSocket Session SocketForwarder TLS1_1_VERSION TLS1_2_VERSION TLS1_3_VERSION TLS1_VERSION VERIFY_CLIENT_ONCE VERIFY_FAIL_IF_NO_PEER_CERT',
    ],
    'OpenSSL::Digest': ['', '', 'MD4'],
    'OpenSSL::KDF': ['scrypt', 'scrypt', ''],
    'OpenSSL::Cipher': [
      'auth_tag_len= ccm_data_len= ciphers key_len=',
      'ciphers',
      'BF CAST5 Cipher DES IDEA RC2 RC4 RC5',
    ],
    'OpenSSL::BN': [
      '% * ** + +@ - -@ / < << <= > >= >> abs between? bit_set? clamp clear_bit! cmp coerce copy gcd get_flags lshift! mask_bits! mod_add mod_exp mod_inverse mod_mul mod_sqr mod_sub negative? num_bytes odd? one? pretty_print prime? prime_fasttest? rshift! set_bit! set_flags sqr to_bn ucmp zero?',
      'generate_prime pseudo_rand pseudo_rand_range rand_range',
      'CONSTTIME',
    ],
    'OpenSSL::X509': [
      '',
      '',
      'Attribute AttributeError CRL CRLError DEFAULT_CERT_AREA DEFAULT_CERT_DIR DEFAULT_CERT_DIR_ENV DEFAULT_CERT_FILE DEFAULT_CERT_FILE_ENV DEFAULT_PRIVATE_DIR Extension ExtensionError ExtensionFactory NameError PURPOSE_ANY PURPOSE_CRL_SIGN PURPOSE_NS_SSL_SERVER PURPOSE_OCSP_HELPER PURPOSE_SMIME_ENCRYPT PURPOSE_SMIME_SIGN PURPOSE_SSL_CLIENT PURPOSE_SSL_SERVER PURPOSE_TIMESTAMP_SIGN Request RequestError Revoked RevokedError Store StoreContext StoreError TRUST_COMPAT TRUST_EMAIL TRUST_OBJECT_SIGN TRUST_OCSP_REQUEST TRUST_OCSP_SIGN TRUST_SSL_CLIENT TRUST_SSL_SERVER TRUST_TSA V_ERR_AKID_ISSUER_SERIAL_MISMATCH V_ERR_AKID_SKID_MISMATCH V_ERR_APPLICATION_VERIFICATION V_ERR_CA_KEY_TOO_SMALL V_ERR_CA_MD_TOO_WEAK V_ERR_CERT_CHAIN_TOO_LONG V_ERR_CERT_HAS_EXPIRED V_ERR_CERT_NOT_YET_VALID V_ERR_CERT_REJECTED V_ERR_CERT_REVOKED V_ERR_CERT_SIGNATURE_FAILURE V_ERR_CERT_UNTRUSTED V_ERR_CRL_HAS_EXPIRED V_ERR_CRL_NOT_YET_VALID V_ERR_CRL_PATH_VALIDATION_ERROR V_ERR_CRL_SIGNATURE_FAILURE V_ERR_DANE_NO_MATCH V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT V_ERR_DIFFERENT_CRL_SCOPE V_ERR_EE_KEY_TOO_SMALL V_ERR_EMAIL_MISMATCH V_ERR_ERROR_IN_CERT_NOT_AFTER_FIELD V_ERR_ERROR_IN_CERT_NOT_BEFORE_FIELD V_ERR_ERROR_IN_CRL_LAST_UPDATE_FIELD V_ERR_ERROR_IN_CRL_NEXT_UPDATE_FIELD V_ERR_EXCLUDED_VIOLATION V_ERR_HOSTNAME_MISMATCH V_ERR_INVALID_CA V_ERR_INVALID_CALL V_ERR_INVALID_EXTENSION V_ERR_INVALID_NON_CA V_ERR_INVALID_POLICY_EXTENSION V_ERR_INVALID_PURPOSE V_ERR_IP_ADDRESS_MISMATCH V_ERR_KEYUSAGE_NO_CERTSIGN V_ERR_KEYUSAGE_NO_CRL_SIGN V_ERR_KEYUSAGE_NO_DIGITAL_SIGNATURE V_ERR_NO_EXPLICIT_POLICY V_ERR_NO_VALID_SCTS V_ERR_OCSP_CERT_UNKNOWN V_ERR_OCSP_VERIFY_FAILED V_ERR_OCSP_VERIFY_NEEDED V_ERR_OUT_OF_MEM V_ERR_PATH_LENGTH_EXCEEDED V_ERR_PATH_LOOP V_ERR_PERMITTED_VIOLATION V_ERR_PROXY_CERTIFICATES_NOT_ALLOWED V_ERR_PROXY_PATH_LENGTH_EXCEEDED V_ERR_PROXY_SUBJECT_NAME_VIOLATION V_ERR_SELF_SIGNED_CERT_IN_CHAIN V_ERR_STORE_LOOKUP V_ERR_SUBJECT_ISSUER_MISMATCH V_ERR_SUBTREE_MINMAX V_ERR_SUITE_B_CANNOT_SIGN_P_384_WITH_P_256 V_ERR_SUITE_B_INVALID_ALGORITHM V_ERR_SUITE_B_INVALID_CURVE V_ERR_SUITE_B_INVALID_SIGNATURE_ALGORITHM V_ERR_SUITE_B_INVALID_VERSION V_ERR_SUITE_B_LOS_NOT_ALLOWED V_ERR_UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY V_ERR_UNABLE_TO_DECRYPT_CERT_SIGNATURE V_ERR_UNABLE_TO_DECRYPT_CRL_SIGNATURE V_ERR_UNABLE_TO_GET_CRL V_ERR_UNABLE_TO_GET_CRL_ISSUER V_ERR_UNABLE_TO_GET_ISSUER_CERT V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE V_ERR_UNHANDLED_CRITICAL_CRL_EXTENSION V_ERR_UNHANDLED_CRITICAL_EXTENSION V_ERR_UNNESTED_RESOURCE V_ERR_UNSPECIFIED V_ERR_UNSUPPORTED_CONSTRAINT_SYNTAX V_ERR_UNSUPPORTED_CONSTRAINT_TYPE V_ERR_UNSUPPORTED_EXTENSION_FEATURE V_ERR_UNSUPPORTED_NAME_SYNTAX V_FLAG_ALLOW_PROXY_CERTS V_FLAG_CHECK_SS_SIGNATURE V_FLAG_CRL_CHECK V_FLAG_CRL_CHECK_ALL V_FLAG_EXPLICIT_POLICY V_FLAG_EXTENDED_CRL_SUPPORT V_FLAG_IGNORE_CRITICAL V_FLAG_INHIBIT_ANY V_FLAG_INHIBIT_MAP V_FLAG_NOTIFY_POLICY V_FLAG_NO_ALT_CHAINS V_FLAG_NO_CHECK_TIME V_FLAG_PARTIAL_CHAIN V_FLAG_POLICY_CHECK V_FLAG_SUITEB_128_LOS V_FLAG_SUITEB_128_LOS_ONLY V_FLAG_SUITEB_192_LOS V_FLAG_TRUSTED_FIRST V_FLAG_USE_CHECK_TIME V_FLAG_USE_DELTAS V_FLAG_X509_STRICT V_OK',
    ],
    'OpenSSL::X509::Name': [
      '< <= > >= _dump add_entry between? clamp cmp hash_old pretty_print to_a to_der',
      '_load parse parse_openssl parse_rfc2253',
      'COMPAT ClassMethods DEFAULT_OBJECT_TYPE MULTILINE OBJECT_TYPE_TEMPLATE ONELINE RFC2253DN',
    ],
    'OpenSSL::X509::Certificate': [
      '_dump add_extension authority_key_identifier ca_issuer_uris crl_uris extensions extensions= find_extension issuer= not_after= not_before= ocsp_uris parse_aia_asn1 pretty_print public_key= serial= sign signature_algorithm subject= subject_key_identifier to_text version version=',
      '_load load_file',
      'ClassMethods',
    ],
    'OpenSSL::PKey': [
      'generate_key generate_parameters',
      'generate_key generate_parameters',
      'DH DHError DSAError ECError',
    ],
    'OpenSSL::PKey::PKey': [
      'compare? decrypt derive encrypt oid private_to_der sign sign_raw to_text verify_raw verify_recover',
      '',
      '',
    ],
    'OpenSSL::PKey::EC': [
      '_dump check_key dh_compute_key dsa_sign_asn1 dsa_verify_asn1 generate_key generate_key! group group= private_key private_key= private_key? public_key public_key= public_key?',
      '_load builtin_curves generate',
      'ClassMethods EXPLICIT_CURVE Group NAMED_CURVE Point',
    ],
    'OpenSSL::PKey::DSA': [
      '_dump g params priv_key pub_key public_key q set_key set_pqg syssign sysverify',
      '_load generate',
      'ClassMethods',
    ],
    'OpenSSL::PKey::RSA': [
      '_dump d dmp1 dmq1 iqmp params private_decrypt private_encrypt public_decrypt public_encrypt q set_crt_params set_factors set_key sign_pss translate_padding_mode verify_pss',
      '_load generate',
      'ClassMethods NO_PADDING PKCS1_OAEP_PADDING PKCS1_PADDING SSLV23_PADDING',
    ],
  },
  ostruct: {
    OpenStruct: [
      '__id__! __send__! block_given! class! clone! define_singleton_method! delete_field! dig! display! dup! each_pair! encode_with encode_with! enum_for! extend! freeze! hash! init_with init_with! inspect! instance_eval! instance_exec! instance_variable_get! instance_variable_set! instance_variables! is_method_protected! itself! marshal_dump! marshal_load method! methods! new_ostruct_member! object_id! private_methods! protected_methods! public_method! public_methods! public_send! raise! remove_instance_variable! send! set_ostruct_member_value! singleton_class! singleton_method! singleton_methods! table! taint! tap! then! to_enum! to_h! to_s! trust! untaint! untrust! update_to_values! yield_self!',
      '',
      'InspectKey VERSION',
    ],
  },
  pathname: {
    Pathname: [
      'add_trailing_separator atime birthtime blockdev? chardev? chop_basename chown cleanpath_aggressive cleanpath_conservative ctime del_trailing_separator each_entry executable_real? find grpowned? has_trailing_separator? lchmod lchown make_link make_symlink mountpoint? mtime opendir owned? pipe? plus prepend_prefix readable_real? realdirpath setgid? setuid? socket? split_names sticky? sysopen truncate utime world_readable? world_writable? writable_real?',
      '',
      'FileUtils SAME_PATHS SEPARATOR_LIST SEPARATOR_PAT TO_PATH',
    ],
  },
  pp: {
    Object: ['pretty_print pretty_print_cycle pretty_print_inspect pretty_print_instance_variables', '', 'PrettyPrint'],
    PP: [
      'break_outmost_groups breakable check_inspect_key comma_breakable current_group fill_breakable flush genspace group group_queue group_sub guard_inspect_key indent maxwidth nest newline object_address_group object_group output pop_inspect_key pp_hash pp_object push_inspect_key seplist text',
      'mcall sharing_detection sharing_detection= singleline_format singleline_pp width_for',
      'Breakable Group GroupQueue ObjectMixin PPMethods SingleLine Text',
    ],
  },
  resolv: {
    Resolv: ['', '', 'DefaultResolver Hosts LOC MDNS'],
    'Resolv::IPv4': ['', '', 'Regex256'],
    'Resolv::IPv6': [
      '',
      '',
      'Regex_6Hex4Dec Regex_8Hex Regex_8HexLinkLocal Regex_CompressedHex Regex_CompressedHex4Dec Regex_CompressedHexLinkLocal',
    ],
    'Resolv::DNS': [
      'extract_resources fetch_resource lazy_initialize make_tcp_requester make_udp_requester use_ipv6?',
      'allocate_request_id bind_random_port free_request_id random',
      'Config DecodeError EncodeError Label Message OpCode Port Query RCode RequestID RequestIDMutex Requester UDPSize',
    ],
    'Resolv::DNS::Name': ['[] length subdomain_of? to_a', '', ''],
    'Resolv::DNS::Resource': [
      'encode_rdata ttl',
      'decode_rdata get_class',
      'ANY ClassHash ClassInsensitiveTypes ClassValue DomainName Generic HINFO LOC MINFO',
    ],
    'Resolv::DNS::Resource::IN': ['', '', 'ANY ClassValue HINFO LOC MINFO WKS'],
    'Resolv::DNS::Resource::IN::A': ['', '', 'TypeValue'],
    'Resolv::DNS::Resource::IN::AAAA': ['', '', 'TypeValue'],
    'Resolv::DNS::Resource::IN::CNAME': ['', '', 'TypeValue'],
    'Resolv::DNS::Resource::IN::NS': ['', '', 'TypeValue'],
    'Resolv::DNS::Resource::IN::PTR': ['', '', 'TypeValue'],
    'Resolv::DNS::Resource::IN::MX': ['', '', 'TypeValue'],
    'Resolv::DNS::Resource::IN::SRV': ['', '', 'TypeValue'],
    'Resolv::DNS::Resource::IN::SOA': ['', '', 'TypeValue'],
    'Resolv::DNS::Resource::IN::TXT': ['', '', 'TypeValue'],
  },
  securerandom: {
    Random: [
      'alphanumeric base64 choose gen_random hex random_bytes urlsafe_base64 uuid',
      'alphanumeric base64 choose gen_random hex random_bytes urlsafe_base64 uuid',
      'ALPHANUMERIC',
    ],
    SecureRandom: ['', 'choose gen_random_openssl gen_random_urandom', ''],
  },
  set: {
    Object: ['', '', 'SortedSet'],
    Dir: ['to_set', '', ''],
    Set: ['do_with_enum flatten_merge pretty_print pretty_print_cycle', '', 'InspectKey'],
  },
  shellwords: {},
  singleton: { Singleton: ['_dump', '__init__', 'SingletonClassMethods VERSION'] },
  socket: {
    Object: ['', '', 'Addrinfo TCPServer TCPSocket UDPSocket UNIXServer UNIXSocket'],
    IO: ['nread ready? wait wait_priority wait_readable wait_writable', '', ''],
    BasicSocket: [
      '__read_nonblock __recv_nonblock __recvmsg __recvmsg_nonblock __sendmsg __sendmsg_nonblock __write_nonblock connect_address do_not_reverse_lookup do_not_reverse_lookup= getpeereid getpeername getsockname getsockopt local_address recv recv_nonblock recvmsg recvmsg_nonblock remote_address sendmsg sendmsg_nonblock setsockopt shutdown',
      'do_not_reverse_lookup do_not_reverse_lookup=',
      '',
    ],
    Socket: [
      '__accept_nonblock __connect_nonblock __recvfrom_nonblock accept accept_nonblock bind connect connect_nonblock ipv6only! listen recvfrom recvfrom_nonblock sysaccept',
      'accept_loop gethostbyaddr gethostbyname gethostname getifaddrs getnameinfo getservbyname getservbyport ip_address_list ip_sockets_port0 pack_sockaddr_in pack_sockaddr_un pair sockaddr_in sockaddr_un socketpair tcp tcp_server_loop tcp_server_sockets tcp_server_sockets_port0 udp_server_loop udp_server_loop_on udp_server_recv udp_server_sockets unix unix_server_loop unix_server_socket unix_socket_abstract_name? unpack_sockaddr_in unpack_sockaddr_un',
      'AF_ALG AF_APPLETALK AF_AX25 AF_BLUETOOTH AF_CAN AF_DECnet AF_IB AF_IPX AF_ISDN AF_KCM AF_KEY AF_LLC AF_LOCAL AF_MAX AF_MPLS AF_NETLINK AF_PACKET AF_PPPOX AF_RDS AF_ROUTE AF_SNA AF_TIPC AF_UNIX AF_VSOCK AF_XDP AI_ADDRCONFIG AI_ALL AI_CANONNAME AI_NUMERICHOST AI_NUMERICSERV AI_PASSIVE AI_V4MAPPED AncillaryData EAI_ADDRFAMILY EAI_AGAIN EAI_BADFLAGS EAI_FAIL EAI_FAMILY EAI_MEMORY EAI_NODATA EAI_NONAME EAI_OVERFLOW EAI_SERVICE EAI_SOCKTYPE EAI_SYSTEM IFF_ALLMULTI IFF_AUTOMEDIA IFF_BROADCAST IFF_DEBUG IFF_DYNAMIC IFF_LOOPBACK IFF_MASTER IFF_MULTICAST IFF_NOARP IFF_NOTRAILERS IFF_POINTOPOINT IFF_PORTSEL IFF_PROMISC IFF_RUNNING IFF_SLAVE IFF_UP IFNAMSIZ IF_NAMESIZE INADDR_ALLHOSTS_GROUP INADDR_ANY INADDR_BROADCAST INADDR_LOOPBACK INADDR_MAX_LOCAL_GROUP INADDR_NONE INADDR_UNSPEC_GROUP INET6_ADDRSTRLEN INET_ADDRSTRLEN IPPORT_RESERVED IPPORT_USERRESERVED IPPROTO_AH IPPROTO_DSTOPTS IPPROTO_EGP IPPROTO_ESP IPPROTO_FRAGMENT IPPROTO_HOPOPTS IPPROTO_ICMP IPPROTO_ICMPV6 IPPROTO_IDP IPPROTO_IGMP IPPROTO_IP IPPROTO_IPV6 IPPROTO_NONE IPPROTO_PUP IPPROTO_RAW IPPROTO_ROUTING IPPROTO_TP IPV6_CHECKSUM IPV6_DONTFRAG IPV6_DSTOPTS IPV6_HOPLIMIT IPV6_HOPOPTS IPV6_JOIN_GROUP IPV6_LEAVE_GROUP IPV6_MULTICAST_HOPS IPV6_MULTICAST_IF IPV6_MULTICAST_LOOP IPV6_NEXTHOP IPV6_PATHMTU IPV6_PKTINFO IPV6_RECVDSTOPTS IPV6_RECVHOPLIMIT IPV6_RECVHOPOPTS IPV6_RECVPATHMTU IPV6_RECVPKTINFO IPV6_RECVRTHDR IPV6_RECVTCLASS IPV6_RTHDR IPV6_RTHDRDSTOPTS IPV6_RTHDR_TYPE_0 IPV6_TCLASS IPV6_UNICAST_HOPS IPV6_V6ONLY IP_ADD_MEMBERSHIP IP_ADD_SOURCE_MEMBERSHIP IP_BLOCK_SOURCE IP_DEFAULT_MULTICAST_LOOP IP_DEFAULT_MULTICAST_TTL IP_DROP_MEMBERSHIP IP_DROP_SOURCE_MEMBERSHIP IP_FREEBIND IP_HDRINCL IP_IPSEC_POLICY IP_MAX_MEMBERSHIPS IP_MINTTL IP_MSFILTER IP_MTU IP_MTU_DISCOVER IP_MULTICAST_IF IP_MULTICAST_LOOP IP_MULTICAST_TTL IP_OPTIONS IP_PASSSEC IP_PKTINFO IP_PKTOPTIONS IP_PMTUDISC_DO IP_PMTUDISC_DONT IP_PMTUDISC_WANT IP_RECVERR IP_RECVOPTS IP_RECVRETOPTS IP_RECVTOS IP_RECVTTL IP_RETOPTS IP_ROUTER_ALERT IP_TOS IP_TRANSPARENT IP_TTL IP_UNBLOCK_SOURCE IP_XFRM_POLICY Ifaddr MCAST_BLOCK_SOURCE MCAST_EXCLUDE MCAST_INCLUDE MCAST_JOIN_GROUP MCAST_JOIN_SOURCE_GROUP MCAST_LEAVE_GROUP MCAST_LEAVE_SOURCE_GROUP MCAST_MSFILTER MCAST_UNBLOCK_SOURCE MSG_CONFIRM MSG_CTRUNC MSG_DONTROUTE MSG_DONTWAIT MSG_EOR MSG_ERRQUEUE MSG_FASTOPEN MSG_FIN MSG_MORE MSG_NOSIGNAL MSG_OOB MSG_PEEK MSG_PROXY MSG_RST MSG_SYN MSG_TRUNC MSG_WAITALL NI_DGRAM NI_MAXHOST NI_MAXSERV NI_NAMEREQD NI_NOFQDN NI_NUMERICHOST NI_NUMERICSERV Option PF_ALG PF_APPLETALK PF_AX25 PF_BLUETOOTH PF_CAN PF_DECnet PF_IB PF_IPX PF_ISDN PF_KCM PF_KEY PF_LLC PF_LOCAL PF_MAX PF_MPLS PF_NETLINK PF_PACKET PF_PPPOX PF_RDS PF_ROUTE PF_SNA PF_TIPC PF_UNIX PF_VSOCK PF_XDP SCM_CREDENTIALS SCM_RIGHTS SCM_TIMESTAMP SCM_TIMESTAMPING SCM_TIMESTAMPNS SCM_WIFI_STATUS SHUT_RD SHUT_RDWR SHUT_WR SOCK_CLOEXEC SOCK_NONBLOCK SOCK_PACKET SOCK_RDM SOCK_SEQPACKET SOL_IP SOL_SOCKET SOL_TCP SOL_UDP SOMAXCONN SO_ACCEPTCONN SO_ATTACH_FILTER SO_BINDTODEVICE SO_BPF_EXTENSIONS SO_BROADCAST SO_BUSY_POLL SO_DEBUG SO_DETACH_FILTER SO_DOMAIN SO_DONTROUTE SO_ERROR SO_GET_FILTER SO_KEEPALIVE SO_LINGER SO_LOCK_FILTER SO_MARK SO_MAX_PACING_RATE SO_NOFCS SO_NO_CHECK SO_OOBINLINE SO_PASSCRED SO_PASSSEC SO_PEEK_OFF SO_PEERCRED SO_PEERNAME SO_PEERSEC SO_PRIORITY SO_PROTOCOL SO_RCVBUF SO_RCVBUFFORCE SO_RCVLOWAT SO_RCVTIMEO SO_REUSEADDR SO_REUSEPORT SO_RXQ_OVFL SO_SECURITY_AUTHENTICATION SO_SECURITY_ENCRYPTION_NETWORK SO_SECURITY_ENCRYPTION_TRANSPORT SO_SELECT_ERR_QUEUE SO_SNDBUF SO_SNDBUFFORCE SO_SNDLOWAT SO_SNDTIMEO SO_TIMESTAMP SO_TIMESTAMPING SO_TIMESTAMPNS SO_TYPE SO_WIFI_STATUS TCP_CONGESTION TCP_COOKIE_TRANSACTIONS TCP_CORK TCP_DEFER_ACCEPT TCP_FASTOPEN TCP_INFO TCP_KEEPCNT TCP_KEEPIDLE TCP_KEEPINTVL TCP_LINGER2 TCP_MAXSEG TCP_MD5SIG TCP_NODELAY TCP_QUEUE_SEQ TCP_QUICKACK TCP_REPAIR TCP_REPAIR_OPTIONS TCP_REPAIR_QUEUE TCP_SYNCNT TCP_THIN_DUPACK TCP_THIN_LINEAR_TIMEOUTS TCP_TIMESTAMP TCP_USER_TIMEOUT TCP_WINDOW_CLAMP UDPSource UDP_CORK',
    ],
    'Socket::Constants': [
      '',
      '',
      'AF_ALG AF_APPLETALK AF_AX25 AF_BLUETOOTH AF_CAN AF_DECnet AF_IB AF_IPX AF_ISDN AF_KCM AF_KEY AF_LLC AF_LOCAL AF_MAX AF_MPLS AF_NETLINK AF_PACKET AF_PPPOX AF_RDS AF_ROUTE AF_SNA AF_TIPC AF_UNIX AF_VSOCK AF_XDP AI_ADDRCONFIG AI_ALL AI_CANONNAME AI_NUMERICHOST AI_NUMERICSERV AI_PASSIVE AI_V4MAPPED EAI_ADDRFAMILY EAI_AGAIN EAI_BADFLAGS EAI_FAIL EAI_FAMILY EAI_MEMORY EAI_NODATA EAI_NONAME EAI_OVERFLOW EAI_SERVICE EAI_SOCKTYPE EAI_SYSTEM IFF_ALLMULTI IFF_AUTOMEDIA IFF_BROADCAST IFF_DEBUG IFF_DYNAMIC IFF_LOOPBACK IFF_MASTER IFF_MULTICAST IFF_NOARP IFF_NOTRAILERS IFF_POINTOPOINT IFF_PORTSEL IFF_PROMISC IFF_RUNNING IFF_SLAVE IFF_UP IFNAMSIZ IF_NAMESIZE INADDR_ALLHOSTS_GROUP INADDR_ANY INADDR_BROADCAST INADDR_LOOPBACK INADDR_MAX_LOCAL_GROUP INADDR_NONE INADDR_UNSPEC_GROUP INET6_ADDRSTRLEN INET_ADDRSTRLEN IPPORT_RESERVED IPPORT_USERRESERVED IPPROTO_AH IPPROTO_DSTOPTS IPPROTO_EGP IPPROTO_ESP IPPROTO_FRAGMENT IPPROTO_HOPOPTS IPPROTO_ICMP IPPROTO_ICMPV6 IPPROTO_IDP IPPROTO_IGMP IPPROTO_IP IPPROTO_IPV6 IPPROTO_NONE IPPROTO_PUP IPPROTO_RAW IPPROTO_ROUTING IPPROTO_TP IPV6_CHECKSUM IPV6_DONTFRAG IPV6_DSTOPTS IPV6_HOPLIMIT IPV6_HOPOPTS IPV6_JOIN_GROUP IPV6_LEAVE_GROUP IPV6_MULTICAST_HOPS IPV6_MULTICAST_IF IPV6_MULTICAST_LOOP IPV6_NEXTHOP IPV6_PATHMTU IPV6_PKTINFO IPV6_RECVDSTOPTS IPV6_RECVHOPLIMIT IPV6_RECVHOPOPTS IPV6_RECVPATHMTU IPV6_RECVPKTINFO IPV6_RECVRTHDR IPV6_RECVTCLASS IPV6_RTHDR IPV6_RTHDRDSTOPTS IPV6_RTHDR_TYPE_0 IPV6_TCLASS IPV6_UNICAST_HOPS IPV6_V6ONLY IP_ADD_MEMBERSHIP IP_ADD_SOURCE_MEMBERSHIP IP_BLOCK_SOURCE IP_DEFAULT_MULTICAST_LOOP IP_DEFAULT_MULTICAST_TTL IP_DROP_MEMBERSHIP IP_DROP_SOURCE_MEMBERSHIP IP_FREEBIND IP_HDRINCL IP_IPSEC_POLICY IP_MAX_MEMBERSHIPS IP_MINTTL IP_MSFILTER IP_MTU IP_MTU_DISCOVER IP_MULTICAST_IF IP_MULTICAST_LOOP IP_MULTICAST_TTL IP_OPTIONS IP_PASSSEC IP_PKTINFO IP_PKTOPTIONS IP_PMTUDISC_DO IP_PMTUDISC_DONT IP_PMTUDISC_WANT IP_RECVERR IP_RECVOPTS IP_RECVRETOPTS IP_RECVTOS IP_RECVTTL IP_RETOPTS IP_ROUTER_ALERT IP_TOS IP_TRANSPARENT IP_TTL IP_UNBLOCK_SOURCE IP_XFRM_POLICY MCAST_BLOCK_SOURCE MCAST_EXCLUDE MCAST_INCLUDE MCAST_JOIN_GROUP MCAST_JOIN_SOURCE_GROUP MCAST_LEAVE_GROUP MCAST_LEAVE_SOURCE_GROUP MCAST_MSFILTER MCAST_UNBLOCK_SOURCE MSG_CONFIRM MSG_CTRUNC MSG_DONTROUTE MSG_DONTWAIT MSG_EOR MSG_ERRQUEUE MSG_FASTOPEN MSG_FIN MSG_MORE MSG_NOSIGNAL MSG_OOB MSG_PEEK MSG_PROXY MSG_RST MSG_SYN MSG_TRUNC MSG_WAITALL NI_DGRAM NI_MAXHOST NI_MAXSERV NI_NAMEREQD NI_NOFQDN NI_NUMERICHOST NI_NUMERICSERV PF_ALG PF_APPLETALK PF_AX25 PF_BLUETOOTH PF_CAN PF_DECnet PF_IB PF_IPX PF_ISDN PF_KCM PF_KEY PF_LLC PF_LOCAL PF_MAX PF_MPLS PF_NETLINK PF_PACKET PF_PPPOX PF_RDS PF_ROUTE PF_SNA PF_TIPC PF_UNIX PF_VSOCK PF_XDP SCM_CREDENTIALS SCM_RIGHTS SCM_TIMESTAMP SCM_TIMESTAMPING SCM_TIMESTAMPNS SCM_WIFI_STATUS SHUT_RD SHUT_RDWR SHUT_WR SOCK_CLOEXEC SOCK_NONBLOCK SOCK_PACKET SOCK_RDM SOCK_SEQPACKET SOL_IP SOL_SOCKET SOL_TCP SOL_UDP SOMAXCONN SO_ACCEPTCONN SO_ATTACH_FILTER SO_BINDTODEVICE SO_BPF_EXTENSIONS SO_BROADCAST SO_BUSY_POLL SO_DEBUG SO_DETACH_FILTER SO_DOMAIN SO_DONTROUTE SO_ERROR SO_GET_FILTER SO_KEEPALIVE SO_LINGER SO_LOCK_FILTER SO_MARK SO_MAX_PACING_RATE SO_NOFCS SO_NO_CHECK SO_OOBINLINE SO_PASSCRED SO_PASSSEC SO_PEEK_OFF SO_PEERCRED SO_PEERNAME SO_PEERSEC SO_PRIORITY SO_PROTOCOL SO_RCVBUF SO_RCVBUFFORCE SO_RCVLOWAT SO_RCVTIMEO SO_REUSEADDR SO_REUSEPORT SO_RXQ_OVFL SO_SECURITY_AUTHENTICATION SO_SECURITY_ENCRYPTION_NETWORK SO_SECURITY_ENCRYPTION_TRANSPORT SO_SELECT_ERR_QUEUE SO_SNDBUF SO_SNDBUFFORCE SO_SNDLOWAT SO_SNDTIMEO SO_TIMESTAMP SO_TIMESTAMPING SO_TIMESTAMPNS SO_TYPE SO_WIFI_STATUS TCP_CONGESTION TCP_COOKIE_TRANSACTIONS TCP_CORK TCP_DEFER_ACCEPT TCP_FASTOPEN TCP_INFO TCP_KEEPCNT TCP_KEEPIDLE TCP_KEEPINTVL TCP_LINGER2 TCP_MAXSEG TCP_MD5SIG TCP_NODELAY TCP_QUEUE_SEQ TCP_QUICKACK TCP_REPAIR TCP_REPAIR_OPTIONS TCP_REPAIR_QUEUE TCP_SYNCNT TCP_THIN_DUPACK TCP_THIN_LINEAR_TIMEOUTS TCP_TIMESTAMP TCP_USER_TIMEOUT TCP_WINDOW_CLAMP UDP_CORK',
    ],
    IPSocket: ['addr peeraddr recvfrom', '', ''],
  },
  stringio: {
    StringIO: [
      'closed_read? closed_write? each_codepoint fcntl fileno internal_encoding lineno= pid read_nonblock reopen set_encoding_by_bom ungetbyte ungetc write_nonblock',
      '',
      'VERSION',
    ],
  },
  strscan: { StringScanner: ['get_byte getbyte', 'must_C_version', 'Id Version'] },
  tempfile: {
    Tempfile: [
      '__getobj__ __raise__ __setobj__ _close advise atime autoclose= autoclose? binmode? birthtime close_on_exec= close_on_exec? ctime each_codepoint fcntl fdatasync fileno internal_encoding ioctl lineno= lstat marshal_dump marshal_load mtime pathconf pid pread pwrite read_nonblock reopen set_encoding_by_bom sysseek target_respond_to? to_i to_io ungetbyte ungetc write_nonblock',
      'delegating_block public_api',
      'Remover VERSION',
    ],
  },
  time: { Time: ['', 'apply_offset force_zone! make_time month_days zone_utc?', ''] },
  timeout: { Timeout: ['', '', 'VERSION'], 'Timeout::Error': ['thread', '', ''] },
  tmpdir: { Dir: ['', '', 'Tmpname'] },
  zlib: {
    Zlib: [
      'adler32_combine crc32_combine crc_table zlib_version',
      'adler32_combine crc32_combine crc_table deflate gzip zlib_version',
      'ASCII BEST_COMPRESSION BEST_SPEED BINARY DEFAULT_COMPRESSION DEFAULT_STRATEGY DEF_MEM_LEVEL Deflate FILTERED FINISH FIXED FULL_FLUSH GzipReader GzipWriter HUFFMAN_ONLY InProgressError MAX_MEM_LEVEL MAX_WBITS MemError NO_COMPRESSION NO_FLUSH NeedDict OS_AMIGA OS_ATARI OS_CODE OS_CPM OS_MACOS OS_MSDOS OS_OS2 OS_QDOS OS_RISCOS OS_TOPS20 OS_UNIX OS_UNKNOWN OS_VMCMS OS_VMS OS_WIN32 OS_ZSYSTEM RLE SYNC_FLUSH StreamEnd StreamError TEXT UNKNOWN VERSION VersionError ZLIB_VERSION ZStream',
    ],
    'Zlib::Inflate': [
      '<< add_dictionary adler avail_in avail_out avail_out= close closed? data_type end ended? finish finished? flush_next_in flush_next_out inflate reset set_dictionary stream_end? sync sync_point? total_in total_out',
      '',
      '',
    ],
    'Zlib::GzipFile::Error': ['input', '', ''],
  },
  cgi: {
    CGI: [
      '_header_for_hash _header_for_modruby _header_for_string _no_crlf_check accept_charset env_table header http_header nph? out stdinput stdoutput',
      'accept_charset accept_charset=',
      'CR Cookie EOL HTTP_STATUS HtmlExtension InvalidEncoding LF MAX_MULTIPART_COUNT NEEDS_BINMODE PATH_SEPARATOR QueryExtension REVISION VERSION',
    ],
  },
  'cgi/util': {
    'CGI::Util': [
      'escapeElement escape_element pretty rfc1123_date unescapeElement unescape_element',
      '',
      'TABLE_FOR_ESCAPE_HTML__',
    ],
    CGI: ['', 'escapeElement escape_element pretty rfc1123_date unescapeElement unescape_element', ''],
  },
  'cgi/escape': { CGI: ['', '', 'Escape'] },
  digest: { Digest: ['', '', 'REQUIRE_MUTEX VERSION'], 'Digest::Instance': ['finish', '', ''] },
  'digest/md5': {},
  'digest/rmd160': {},
  'digest/sha1': {},
  'digest/sha2': {},
  json: {},
  'json/ext': {
    Kernel: ['j jj', '', ''],
    Class: ['json_creatable?', '', ''],
    String: ['to_json_raw to_json_raw_object', 'json_create', 'Extend'],
    JSON: [
      'recurse_proc',
      'create_fast_state create_id create_id= create_pretty_state deep_const_get dump_default_options dump_default_options= generator generator= iconv load_default_options load_default_options= parser parser= recurse_proc state state=',
      'CircularDatastructure FAST_STATE_PROTOTYPE GenericObject Infinity JSON_LOADED MinusInfinity MissingUnicodeSupport NaN PRETTY_STATE_PROTOTYPE Parser SAFE_STATE_PROTOTYPE UnparserError VERSION_ARRAY VERSION_BUILD VERSION_MAJOR VERSION_MINOR',
    ],
    'JSON::Ext::Generator::State': [
      '[]= buffer_initial_length buffer_initial_length= check_circular? escape_slash',
      '',
      '',
    ],
    'JSON::JSONError': ['', 'wrap', ''],
  },
  'net/http': {
    Object: ['', '', 'OpenSSL'],
    Net: [
      '',
      '',
      'BufferedIO HTTPAlreadyReported HTTPClientErrorCode HTTPClientException HTTPContinue HTTPEarlyHints HTTPError HTTPExceptions HTTPExpectationFailed HTTPFailedDependency HTTPFatalError HTTPFatalErrorCode HTTPGatewayTimeOut HTTPGatewayTimeout HTTPGenericRequest HTTPGone HTTPHeader HTTPIMUsed HTTPInformationCode HTTPInsufficientStorage HTTPLengthRequired HTTPLocked HTTPLoopDetected HTTPMisdirectedRequest HTTPMovedTemporarily HTTPMultiStatus HTTPMultipleChoice HTTPMultipleChoices HTTPNetworkAuthenticationRequired HTTPNonAuthoritativeInformation HTTPNotAcceptable HTTPNotExtended HTTPNotImplemented HTTPPartialContent HTTPPayloadTooLarge HTTPPaymentRequired HTTPPreconditionFailed HTTPPreconditionRequired HTTPProcessing HTTPProxyAuthenticationRequired HTTPRangeNotSatisfiable HTTPRedirectionCode HTTPRequestEntityTooLarge HTTPRequestHeaderFieldsTooLarge HTTPRequestTimeOut HTTPRequestTimeout HTTPRequestURITooLarge HTTPRequestURITooLong HTTPRequestedRangeNotSatisfiable HTTPResetContent HTTPResponceReceiver HTTPResponseReceiver HTTPRetriableCode HTTPRetriableError HTTPServerErrorCode HTTPServerException HTTPSession HTTPSuccessCode HTTPSwitchProtocol HTTPURITooLong HTTPUnavailableForLegalReasons HTTPUnprocessableEntity HTTPUnsupportedMediaType HTTPUpgradeRequired HTTPUseProxy HTTPVariantAlsoNegotiates HTTPVersionNotSupported InternetMessageIO NetPrivate ProtoAuthError ProtoCommandError ProtoFatalError ProtoRetriableError ProtoServerError ProtoSyntaxError ProtoUnknownError ProtocRetryError Protocol ReadAdapter WriteAdapter',
    ],
    'Net::HTTP': [
      'D active? addr_port begin_transport ca_file ca_file= ca_path ca_path= cert cert= cert_store cert_store= ciphers ciphers= close_on_empty_response close_on_empty_response= conn_address conn_port connect continue_timeout continue_timeout= copy do_finish do_start edit_path end_transport extra_chain_cert extra_chain_cert= get2 head2 ipaddr ipaddr= keep_alive? keep_alive_timeout keep_alive_timeout= key key= local_host local_host= local_port local_port= lock max_retries max_retries= max_version max_version= min_version min_version= mkcol move on_connect options peer_cert post2 propfind proppatch proxy? proxy_address proxy_address= proxy_from_env= proxy_from_env? proxy_pass proxy_pass= proxy_port proxy_port= proxy_uri proxy_user proxy_user= proxyaddr proxyport put2 send_entity send_request set_debug_output ssl_socket_connect ssl_version ssl_version= sspi_auth sspi_auth? started? trace transport_request unescape unlock verify_callback verify_callback= verify_depth verify_depth= verify_hostname verify_hostname=',
      'Proxy default_port get_print http_default_port https_default_port is_version_1_1? is_version_1_2? newobj protocol_param proxy_address proxy_class? proxy_pass proxy_port proxy_user socket_type version_1_1? version_1_2 version_1_2?',
      'Copy ENVIRONMENT_VARIABLE_IS_MULTIUSER_SAFE HAVE_ZLIB HTTPVersion IDEMPOTENT_METHODS_ Lock Mkcol Move Options Propfind Proppatch ProxyDelta ProxyMod Revision SSL_ATTRIBUTES SSL_IVNAMES Trace Unlock VERSION',
    ],
    'Net::HTTPRequest': [
      'append_field_value basic_encode body_exist? body_stream body_stream= canonical_each capitalize chunked? connection_close? connection_keep_alive? content_length content_length= content_range decode_content delete each_capitalized each_capitalized_name each_key each_name each_value encode_multipart_form_data fetch flush_buffer get_fields initialize_http_header length main_type proxy_basic_auth quote_string range range= range_length request_body_permitted? response_body_permitted? send_request_with_body send_request_with_body_data send_request_with_body_stream set_body_internal set_content_type set_field set_form set_range size sub_type supply_default_content_type type_params update_uri uri wait_for_continue write_header',
      '',
      'Chunker',
    ],
    'Net::HTTPResponse': [
      'append_field_value basic_encode canonical_each capitalize chunked? code_type connection_close? connection_keep_alive? content_length content_length= content_range decode_content decode_content= delete each_capitalized each_capitalized_name each_key each_name each_value entity error! error_type fetch get_fields header http_version inflater initialize_http_header length main_type procdest proxy_basic_auth range range= range_length read_body_0 read_chunked read_header reading_body response set_content_type set_field set_form set_range size stream_check sub_type type_params uri uri= value',
      'body_permitted? each_response_header exception_type read_new read_status_line response_class',
      'CODE_CLASS_TO_OBJ CODE_TO_OBJ Inflater',
    ],
    'Net::HTTP::Get': ['', '', 'METHOD REQUEST_HAS_BODY RESPONSE_HAS_BODY'],
    'Net::HTTP::Head': ['', '', 'METHOD REQUEST_HAS_BODY RESPONSE_HAS_BODY'],
    'Net::HTTP::Delete': ['', '', 'METHOD REQUEST_HAS_BODY RESPONSE_HAS_BODY'],
    'Net::HTTP::Post': ['', '', 'METHOD REQUEST_HAS_BODY RESPONSE_HAS_BODY'],
    'Net::HTTP::Put': ['', '', 'METHOD REQUEST_HAS_BODY RESPONSE_HAS_BODY'],
    'Net::HTTP::Patch': ['', '', 'METHOD REQUEST_HAS_BODY RESPONSE_HAS_BODY'],
    'Net::HTTPUnknownResponse': ['', '', 'EXCEPTION_TYPE HAS_BODY'],
    'Net::HTTPInformation': ['', '', 'EXCEPTION_TYPE HAS_BODY'],
    'Net::HTTPSuccess': ['', '', 'EXCEPTION_TYPE HAS_BODY'],
    'Net::HTTPRedirection': ['', '', 'EXCEPTION_TYPE HAS_BODY'],
    'Net::HTTPClientError': ['', '', 'EXCEPTION_TYPE HAS_BODY'],
    'Net::HTTPServerError': ['', '', 'EXCEPTION_TYPE HAS_BODY'],
    'Net::ReadTimeout': ['io', '', ''],
    'Net::WriteTimeout': ['io', '', ''],
  },
  'net/https': {},
  uri: {
    URI: ['', '', 'VERSION VERSION_CODE'],
    'URI::FTP': ['check_typecode set_typecode typecode typecode=', 'new2', 'TYPECODE TYPECODE_PREFIX'],
    'URI::LDAP': [
      'attributes attributes= build_path_query dn dn= extensions extensions= filter filter= parse_dn parse_query scope scope= set_attributes set_dn set_extensions set_filter set_scope',
      '',
      'SCOPE SCOPE_BASE SCOPE_ONE SCOPE_SUB',
    ],
    'URI::MailTo': [
      'check_headers check_to headers headers= set_headers set_to to to= to_mailtext to_rfc822text',
      '',
      'EMAIL_REGEXP HEADER_REGEXP',
    ],
  },
  'uri/common': {
    URI: [
      '',
      'for get_encoding register_scheme scheme_list',
      'ABS_PATH ABS_URI_REF ESCAPED FRAGMENT HOST OPAQUE PATTERN PORT QUERY REGEXP REGISTRY REL_PATH REL_URI REL_URI_REF RFC2396_REGEXP RFC3986_PARSER RFC3986_Parser SCHEME TBLDECWWWCOMP_ TBLENCWWWCOMP_ URI_REF USERINFO Util WEB_ENCODINGS_',
    ],
    'URI::RFC2396_Parser': ['convert_to_uri initialize_pattern initialize_regexp pattern regexp', '', 'PATTERN'],
  },
  'uri/generic': {
    Object: ['', '', 'IPAddr IPSocket'],
    'URI::Generic': [
      '- check_host check_opaque check_password check_path check_port check_registry check_scheme check_user check_userinfo coerce component_ary escape_userpass find_proxy merge! merge_path parser registry= replace! route_from route_from0 route_from_path route_to set_host set_opaque set_password set_path set_port set_registry set_scheme set_user set_userinfo split_path split_userinfo',
      'build2 component default_port use_proxy? use_registry',
      'COMPONENT USE_REGISTRY',
    ],
  },
  'uri/http': {},
  'uri/https': {},
  yaml: {},
  psych: {
    Object: ['', 'yaml_tag', ''],
    Psych: [
      '',
      'add_builtin_type add_domain_type add_tag config domain_types domain_types= dump_tags dump_tags= load_tags load_tags= parse parse_caller parse_file parse_stream parser remove_type safe_dump to_json warn_with_uplevel',
      'ClassLoader Emitter Handler Handlers JSON Nodes Omap Parser ScalarScanner Set Stream Streaming TreeBuilder Visitors',
    ],
    'Psych::Coder': ['implicit implicit= map object object= scalar seq style style= type', '', ''],
    'Psych::SyntaxError': ['offset', '', ''],
  },
  monitor: {},
  rbconfig: {},
  rubygems: {},
  'rubygems/requirement': {},
  'rubygems/version': {},
};
