// A finding is reported exactly where real Puppet failed to compile the same files, or else it is a warning.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { check } from './check.js';

const cases = ['cases', 'inference'].flatMap((name) => parse(readFileSync(`fixtures/check/${name}.yaml`, 'utf8')));

for (const { name, files, expect: puppet } of cases) {
  test(name, () => {
    const [, passes, rule] = /^(passes )?([\w-]+):/.exec(name);
    const findings = check(files);
    const rules = findings.map((finding) => finding.rule);
    expect(puppet.error === undefined).toBe(rule === 'clean' || passes !== undefined);
    if (rule === 'clean') expect(findings.map(({ message }) => message)).toEqual([]);
    // A class in the wrong file is also unknown to its user.
    else expect(rules.filter((other) => rule !== 'invalid-definition' || other !== 'unknown-class')).toEqual([rule]);
    if (passes) expect(findings[0].severity).toBe('warning');
    // Each file gives alone what it gives among all.
    const alone = Object.keys(files).flatMap((path) => check(files, { paths: [`/code/${path}`] }));
    const keyOf = ({ rule: one, place }) => `${one} ${place.file}:${place.line}`;
    expect(alone.map(keyOf)).toEqual(expect.arrayContaining(findings.map(keyOf)));
  });
}
