// Public methods of Puppet 8.10 and Facter 4 that are not here. Facter and providers rescue much, so a plain NoMethodError
// could pass for an answer, as could a false `respond_to?`.
import type { Definitions } from '../../ruby/index.js';

const DOCS = 'dochook doctable markdown_definitionlist markdown_header nodoc nodoc? pad';

export const LACKED_NAMES: Definitions = {
  Puppet: {
    lacks: {
      statics: `base_context bootstrap_context clear debug= default_digest_algorithm default_file_checksum_types ignore
        initialize_facts mark_context push_context_global restore rollback_context valid_digest_algorithms version=`,
    },
  },
  'Puppet::Util': {
    lacks: {
      methods: 'clear_environment default_env get_posix_field gid merge_environment safe_posix_fork uid',
      statics: `chuser clear_environment default_env display_mode get_posix_field gid merge_environment normalize_symbolic_mode
        pretty_backtrace safe_posix_fork search_posix_field symbolic_mode_to_int uid valid_symbolic_mode?`,
    },
  },
  'Puppet::Util::Logging': { lacks: { methods: 'clear_deprecation_warnings get_deprecation_offender' } },
  'Puppet::Util::Execution': { lacks: { statics: 'execute_posix util_execute' } },
  'Puppet::Util::FileType': { lacks: { methods: '*' } },
  'Puppet::Util::SUIDManager': { lacks: { methods: 'asuser', statics: '*' } },
  'Puppet::Type': {
    lacks: {
      methods: 'raw_tagged? tag_if_valid valid_tag?',
      statics: `${DOCS} allclear apply_to build_title can_apply_to clear_misses featuredocs genmodule handle_param_options
        metaparamdoc paramdoc parameters_to_include provider_hash_by_type providerloader= providers_by_source rmclass`,
    },
  },
  'Puppet::Parameter': { lacks: { statics: `${DOCS} default` } },
  'Puppet::Provider': { lacks: { statics: `${DOCS} name= handle_record_line handle_text_line` } },
  'Puppet::ResourceApi::TypeDefinition': { lacks: { methods: '*' } },
  Facter: {
    lacks: { statics: 'core_value debugging load_external on_message search_external search_external_path trace' },
  },
  'Facter::Util::Resolution': { lacks: { methods: 'fact_type fact_type= file last_evaluated resolution_type' } },
  'Facter::Util::Fact': { lacks: { methods: '*' } },
};
