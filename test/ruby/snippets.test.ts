import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { normalResult, readSnippets } from '../../scripts/record/ruby-snippets.js';
import { asPupcError } from '../../src/base/errors.js';
import { sealedHost } from '../../src/base/sealed-host.js';
import { Source } from '../../src/base/source.js';
import { createImage, evaluate, inspect, protect, VM } from '../../src/ruby/index.js';

const image = createImage();

function run({ prelude, code }) {
  const vm = new VM(sealedHost(), image);
  try {
    return protect(vm, () => {
      if (prelude) evaluate(vm, new Source('prelude.rb', prelude));
      return inspect(vm, evaluate(vm, new Source('snippet.rb', code)));
    });
  } catch (thrown) {
    const error = asPupcError(thrown);
    if (error.kind === 'internal') return error.cause.stack.split('\n').slice(0, 3).join(' ');
    return `${error.isFatal ? error.kind : `raises ${error.rubyClass}`}: ${error.message}`;
  }
}

const files = readdirSync('fixtures/ruby').filter((name) => name.endsWith('.txt'));

test.each(files)('%s gives what Ruby gave', (name) => {
  const snippets = readSnippets(readFileSync(`fixtures/ruby/${name}`, 'utf8'));
  const differences = snippets.flatMap((snippet) => {
    // Bytes that are not UTF-8 are recorded as U+FFFD.
    const result = normalResult(Buffer.from(run(snippet)).toString());
    const { code, index } = snippet;
    return result === snippet.result
      ? []
      : [`${name}:${index + 1} ${code}\n  ruby: ${snippet.result}\n  pupc: ${result}`];
  });
  expect(snippets.length).toBeGreaterThan(0);
  if (differences.length > 0)
    throw new Error(`${differences.length} of ${snippets.length} differ\n${differences.join('\n')}`);
});
