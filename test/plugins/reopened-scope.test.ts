import { expect, test } from 'vitest';
import { openProject } from '../../src/index.js';

const reopening = (name) => () => {
  const ruby = `Puppet::Parser::Scope.class_eval { def ${name}(*) = 7 }; scope.${name}`;
  return openProject().compile({ code: `notice(inline_template('<%= (${ruby}) %>'))` }).logs[0].message;
};

test('a plugin may add a method to every scope', () => {
  expect(reopening('lucky_number')()).toBe('7');
});

test.each(['lookupdefaults', 'lookupvar', 'newscope'])('replacing Scope#%s is refused, not ignored', (name) => {
  expect(reopening(name)).toThrow(expect.objectContaining({ kind: 'unsupported' }));
});
