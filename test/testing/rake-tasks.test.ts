import { expect, test } from 'vitest';
import { FileStore } from '../../src/base/file-store.js';
import { MemoryFiles } from '../../src/base/files.js';
import { discover } from '../../src/testing/discovery.js';

test.each([
  ['Blacksmith::RakeTask.new do |t|\n  t.tag_pattern = "%s"\nend', 0],
  ['RuboCop::RakeTask.new', 0],
  ['RSpec::Core::RakeTask.new(:spec)', 1],
])("only RSpec's own task widens what runs: %s", (rakefile, count) => {
  const files = { '/m/manifests/init.pp': 'class m { }', '/m/Rakefile': rakefile, '/m/spec/acceptance/a_spec.rb': '' };
  expect(discover(new FileStore(new MemoryFiles(files)), '/m', [], 1).specs).toHaveLength(count);
});
