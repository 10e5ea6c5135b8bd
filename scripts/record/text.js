// Records real Ruby's answers in fixtures/text/. Needs Ruby 3.1 with the scanf and hocon gems.
//   node scripts/record/text.js                     rewrites the fixtures
//   node scripts/record/text.js COUNT SEED [TOPIC]  asks fresh questions and prints where pupc differs
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buildSync } from 'esbuild';

const [count, seed, only] = process.argv.slice(2);
const contents = "export * from './test/text/answer.js'; export * from './test/text/questions.js';";
mkdirSync('dist', { recursive: true });
buildSync({ stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', outfile: 'dist/text-questions.cjs' });
const { answer, questions } = createRequire(import.meta.url)('../../dist/text-questions.cjs');

for (const [topic, lines] of questions(Number(count ?? 150), Number(seed ?? 1))) {
  if (only && !topic.match(only)) continue;
  const options = { input: lines.join('\n'), encoding: 'utf8', maxBuffer: 2 ** 28 };
  const answers = execFileSync('ruby', ['-EUTF-8', 'scripts/record/text-oracle.rb'], options).split('\n');
  // Where Ruby ran out of memory, there is no answer to agree with.
  const rows = lines.map((line, i) => [line, answers[i]]).filter(([, said]) => !said.includes('failed to allocate'));
  if (!count) writeFileSync(`fixtures/text/${topic}.tsv`, rows.map((row) => `${row.join('\t')}\n`).join(''));
  const faults = rows
    .map(([line, said]) => [line, JSON.parse(said), answer(line)])
    .filter(([, theirs, ours]) => theirs !== ours);
  console.log(`${topic}: ${faults.length} of ${rows.length} differ`);
  faults.sort((a, b) => a[0].length - b[0].length);
  for (const [line, theirs, ours] of faults.slice(0, 12))
    console.log(`  ${line}\n    Ruby ${theirs}\n    pupc ${ours}`);
}
