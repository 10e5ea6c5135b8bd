// An error is reported exactly where real Puppet failed to compile the same files.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { check } from './check.js';

for (const { name, files, expect: puppet } of parse(readFileSync('fixtures/check/cases.yaml', 'utf8'))) {
  test(name, () => {
    const [rule] = name.split(':');
    const rules = check(files).map((finding) => finding.rule);
    expect(puppet.error === undefined).toBe(rule === 'clean');
    if (rule === 'clean') expect(rules).toEqual([]);
    // A class in the wrong file is also unknown to its user.
    else expect(rules.filter((other) => rule !== 'invalid-definition' || other !== 'unknown-class')).toEqual([rule]);
  });
}
