// Fills in the results of fixtures/ruby/TOPIC.txt with the Ruby 3.1 on the PATH.
// Usage: node scripts/record/ruby.js [TOPIC...]
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { readSnippets, withResults } from './ruby-snippets.js';

// Each snippet runs in a fork of a Ruby that has required nothing.
const RUNNER = `
STDIN.read.split("\\0", -1).each_slice(2) do |prelude, code|
  Process.wait(fork do
    results = STDOUT.dup
    STDOUT.reopen(File::NULL)
    STDERR.reopen(File::NULL)
    shown = begin
      eval(prelude, TOPLEVEL_BINDING, 'prelude.rb')
      eval(code, TOPLEVEL_BINDING, 'snippet.rb').inspect
    rescue Exception => error
      "raises #{error.class}: #{error.message}"
    end
    results.write(shown, "\\0\\1")
    results.flush
    exit!
  end)
end`;

const folder = new URL('../../fixtures/ruby/', import.meta.url);
const topics = process.argv.slice(2).map((topic) => `${topic.replace(/^.*\/|\.txt$/g, '')}.txt`);
for (const name of topics.length > 0 ? topics : readdirSync(folder).filter((file) => file.endsWith('.txt'))) {
  const file = new URL(name, folder);
  const text = readFileSync(file, 'utf8');
  const snippets = readSnippets(text);
  const output = execFileSync('ruby', ['--disable=did_you_mean,error_highlight', '-W0', '-e', RUNNER], {
    input: snippets.flatMap(({ prelude, code }) => [prelude, code]).join('\0'),
    env: { PATH: process.env.PATH, LANG: 'C.UTF-8', TZ: 'UTC' },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const results = output.split('\0\x01').slice(0, -1);
  if (results.length !== snippets.length) throw new Error(`${name}: a snippet ended Ruby before it gave a result`);
  writeFileSync(file, withResults(text, results));
  console.log(`${name}: ${snippets.length} snippets`);
}
