import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { MemoryFiles } from '../../src/base/files.js';
import { Batch } from '../../src/compiler/batch.js';
import { realMachine } from '../../src/system/machine.js';
import { filesOf, requestOf, summarize } from './case.js';

const FOLDER = '/case';

for (const file of readdirSync('fixtures/cases').filter((name) => name.endsWith('.yaml'))) {
  describe(file, () => {
    for (const one of parse(readFileSync(`fixtures/cases/${file}`, 'utf8'))) {
      test(one.name, () => {
        const files = new MemoryFiles(Object.fromEntries(filesOf(one, FOLDER)));
        const reply = new Batch(realMachine(files), (path) => path).answer(requestOf(one, FOLDER)).toString();
        const summary = summarize(reply, one, FOLDER);
        if (!one.errorHolds) return expect(summary).toEqual(one.expect);
        expect(one.expect.error).toContain(one.errorHolds);
        expect(summary).toEqual({ ...one.expect, error: expect.stringContaining(one.errorHolds) });
      });
    }
  });
}
