// RSpec 3, as native classes of the interpreter.
import type { VM } from '../../ruby/index.js';
import { BLOCK_MATCHER_CLASSES } from './block-matchers.js';
import { CONFIGURATION_CLASSES } from './configuration.js';
import { CUSTOM_MATCHER_CLASSES } from './custom-matchers.js';
import { EXPECTATION_CLASSES } from './expectations.js';
import { DECLARATIONS, GROUP_CLASSES } from './groups.js';
import { MATCHER_CLASSES } from './matchers.js';
import { MOCK_CLASSES } from './mocks/index.js';

const PENDING_CLASSES = { 'RSpec::Core::Pending::PendingExampleFixedError': { superclass: 'StandardError' } };

export function installRspec(vm: VM): void {
  const parts = [GROUP_CLASSES, CONFIGURATION_CLASSES, EXPECTATION_CLASSES, MATCHER_CLASSES, CUSTOM_MATCHER_CLASSES];
  for (const definitions of [...parts, BLOCK_MATCHER_CLASSES, MOCK_CLASSES, PENDING_CLASSES]) vm.define(definitions);
  vm.singletonClass(vm.main).addMethods(DECLARATIONS);
}
