// The other names of RSpec's matchers, which read well inside another matcher.
import { MANY, type Methods, type NativeMethod } from '../../ruby/index.js';
import { asAlias } from './matcher.js';

const ALIASES = {
  eq: 'an_object_eq_to eq_to',
  be_truthy: 'a_truthy_value',
  be_falsey: 'be_falsy a_falsey_value a_falsy_value',
  be_nil: 'a_nil_value',
  be_a: 'a_kind_of kind_of',
  be_instance_of: 'an_instance_of',
  match: 'match_regex a_string_matching matching an_object_matching',
  include: 'including a_string_including a_collection_including a_hash_including',
  contain_exactly: 'a_collection_containing_exactly containing_exactly an_array_matching',
  start_with: 'starting_with a_string_starting_with a_collection_starting_with',
  end_with: 'ending_with a_string_ending_with a_collection_ending_with',
  satisfy: 'satisfying an_object_satisfying',
  have_attributes: 'an_object_having_attributes having_attributes',
  be: 'a_value',
  be_within: 'a_value_within within',
  be_between: 'a_value_between',
  cover: 'a_range_covering covering',
  eql: 'an_object_eql_to eql_to',
  equal: 'an_object_equal_to equal_to',
  exist: 'an_object_existing existing',
  respond_to: 'an_object_responding_to responding_to',
  change: 'a_block_changing changing',
  output: 'a_block_outputting',
  raise_error: 'a_block_raising raising',
};

export function aliasOf(original: string): NativeMethod {
  return [0, MANY, (vm, self, args, block) => asAlias(vm, vm.send(self, original, args, block))];
}

export const MATCHER_ALIASES: Methods = Object.fromEntries(
  Object.entries(ALIASES).map(([original, names]) => [names, aliasOf(original)]),
);
