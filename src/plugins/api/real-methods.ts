// The public methods of classes that we have only in part, as Puppet 8.10 lists them.
// To ask `respond_to?` about one that we lack is `unsupported`, where a plain no would send code down another path.
import type { Definitions, ModuleDefinition } from '../../ruby/index.js';

const having = (methods: string): ModuleDefinition => ({ lacks: { methods } });

const FILE_SYSTEM = `assert_path basename basename_string binread children chmod compare_stream dir dir_exist? dir_mkpath dir_string
    directory? each_line exclusive_create exclusive_open executable? exist? expand_path file? lstat mkpath open
    overlay path_string pathname read read_preserve_line_endings readlink replace_file size stat symlink symlink?
    touch unlink writable?`;

export const REAL_METHODS: Definitions = {
  'Puppet::Resource': having(`
    << [] []= builtin? builtin_type? catalog catalog= class? copy_as_resource delete each empty? encode_with
    environment environment= expiration expiration= expired? exported exported= exported? file file= has_key?
    init_with initialize_from_hash key_attributes keys kind kind= length line line= merge_into merge_tags_from mime
    name parameters pos prune_parameters raw_tagged? ref render resolve resource_type resource_type=
    sensitive_parameters sensitive_parameters= set_tags stage? strict strict= strict? support_format? tag
    tag_if_valid tagged? tags tags= title to_data_hash to_hash to_hiera_hash to_hierayaml to_manifest to_msgpack
    to_pson to_ral to_ref type uniqueness_key valid_parameter? valid_tag? validate_parameter validate_parameters
    validate_parameters= virtual virtual= virtual? yaml_property_munge`),
  'Puppet::Parser::Resource': having(`
    add_edge_to_stage adderrorcontext alert clear_deprecation_warnings collector_id collector_id= crit debug
    deprecation_warning devfail eachparam emerg err error_context evaluate evaluated evaluated= evaluated?
    exceptwrap fail finish finish_evaluation finished? format_backtrace format_exception get_deprecation_offender
    info isomorphic? log_and_raise log_deprecations_to_file log_exception merge notice offset override override=
    override? path puppet_deprecation_warning scope scope= send_log set_parameter source source= translated
    translated= translated? warn_once warning`),
  'Puppet::Resource::Catalog': having(`
    add_class add_edge add_relationship add_resource add_resource_after add_resource_before add_vertex adjacent
    alias apply catalog_format catalog_format= catalog_uuid catalog_uuid= classes clear client_version
    client_version= code_id code_id= container_of create_resource dependencies dependents direct_dependencies_of
    direct_dependents_of directed? downstream_from_vertex each_edge edge? edges edges_between encode_with
    environment environment= environment_instance environment_instance= expiration expiration= expired? finalize
    find_cycles_in_graph from_cache from_cache= host_config host_config= host_config? init_with initialize_from_hash
    leaves make_default_resources matching_edges merge_into merge_tags_from metadata metadata= mime name name=
    path_between paths_in_cycle raw_tagged? recursive_metadata recursive_metadata= relationship_graph remove_edge!
    remove_resource remove_vertex! render report_cycles_in_graph resource resource_keys resource_refs resources
    retrieval_duration retrieval_duration= reversal server_version server_version= set_tags size stringify
    support_format? tag tag_if_valid tagged? tags tags= tarjan title_key_for_ref to_data_hash to_dot to_dot_graph
    to_msgpack to_pson to_ral to_resource tree_from_vertex upstream_from_vertex valid_tag? version version= vertex?
    vertices walk write_class_file write_cycles_to_graph write_graph write_resource_file`),
  'Puppet::Parser::Compiler': having(`
    add_catalog_validator add_catalog_validators add_class add_collection add_override add_relationship add_resource
    adderrorcontext call_function capitalize_qualified_name catalog classlist code_id code_id= coerce_numeric
    collections compile context_overrides convert create_local_scope_from create_match_scope_from
    create_resource_defaults create_resource_overrides create_resource_parameter create_resources delete_collection
    devfail diagnostic_producer environment error_context evaluate_ast_node evaluate_classes evaluate_generators
    evaluate_node_classes evaluate_relationships exceptwrap external_call_function extract_file_line facts fail
    find_resource findresource finish get_resource_parameter_value get_scope_nesting_level get_variable_value
    is_parameter_of_resource? is_true? loaders newscope node optionally_fail qualified_variables relationships
    resource_overrides resources runtime_issue set_match_data set_scope_nesting_level set_variable topscope
    validate_catalog variable_bound? variable_exists? with_context_overrides`),
  'Puppet::Node': having(`
    add_extra_facts add_server_facts classes classes= encode_with environment environment= environment_name
    environment_name= expiration expiration= expired? fact_merge facts has_environment_instance? init_with
    initialize_from_hash ipaddress ipaddress= merge mime name name= names parameters parameters= render sanitize
    serializable_parameters server_facts source source= split_name support_format? time to_data_hash to_msgpack
    to_pson trusted_data trusted_data=`),
  'Puppet::Node::Facts': having(`
    add_extra_values add_local_facts add_timestamp encode_with expiration expiration= expired? init_with
    initialize_from_hash mime name name= render sanitize support_format? timestamp timestamp= to_data_hash
    to_msgpack to_pson values values=`),
  'Puppet::Node::Environment': having(`
    [] check_for_reparse config_version configuration configured_path configured_path=
    conflicting_manifest_settings? each_plugin_directory externalize_path full_modulepath known_resource_types
    loaders loaders= lock manifest module module_by_forge_name module_requirements modulepath modules
    modules_by_path name override_from_commandline override_with resolved_path resolved_path= rich_data?
    rich_data_from_env_conf static_catalogs? to_sym validation_errors warn_about_mistaken_path with_text_domain`),
  'Puppet::Module': having(`
    alert all_manifests author author= clear_deprecation_warnings crit debug dependencies dependencies=
    dependencies_as_modules deprecation_warning description description= emerg environment environment= err file
    files files? forge_name forge_name= format_backtrace format_exception get_deprecation_offender
    has_external_facts? has_hiera_conf? has_metadata? has_translations? hiera_conf_file info license license=
    license_file load_metadata locale locale_directory locales locales? log_and_raise log_deprecations_to_file
    log_exception manifest manifests manifests? match_manifests metadata metadata_file modulepath name notice path
    plan_file plans plans_directory plugin plugin_directory plugin_fact_directory pluginfact pluginfacts
    pluginfacts? plugins plugins? project_page project_page= puppet_deprecation_warning puppetversion puppetversion=
    read_metadata required_by script scripts scripts? send_log source source= summary summary= supports task_file
    tasks tasks_directory template templates templates? unmet_dependencies validate_puppet_version version version=
    warn_once warning`),
  'Puppet::FileSystem': { lacks: { statics: FILE_SYSTEM } },
};
