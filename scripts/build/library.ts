// The package's entry points, by the names of their files in dist/.
export * as index from '../../src/index.js';
export * as testing from '../../src/library/testing.js';
export * as vitest from '../../src/library/vitest.js';
