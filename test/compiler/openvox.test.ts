import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { MemoryFiles } from '../../src/base/files.js';
import { Batch } from '../../src/compiler/batch.js';
import { realMachine } from '../../src/system/machine.js';
import { requestOf, summarize } from '../cases/case.js';

for (const one of parse(readFileSync('fixtures/openvox/cases.yaml', 'utf8'))) {
  test(one.name, () => {
    const answer = (options) =>
      new Batch(realMachine(new MemoryFiles()), (path) => path, options).answer(requestOf(one, '/case')).toString();
    const reply = answer({ serverFacts: { serverimplementation: 'openvox' } });
    expect(summarize(reply, one, '/case')).toEqual(one.expect);
    expect(JSON.parse(answer({}))).toHaveProperty('error');
  });
}
