// The plugin has Vitest run this before each test file.
import { expect } from 'vitest';
import { JOURNAL_TEST_FILE } from '../system/test-journal.js';

process.env[JOURNAL_TEST_FILE] = expect.getState().testPath;
