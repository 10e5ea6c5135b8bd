// V8's code cache holds only the functions that have run, and any other is compiled at each start.
// So the build runs what most sites use: a generated node, and the test cases on common topics.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { generateFleet } from '../../bench/compile/fleet.js';

const CASES = new URL('../../fixtures/cases/', import.meta.url);
const TOPICS = /^(modules-|resources|ruby-|scopes)/;

export function warmCodeCache(root) {
  const sample = mkdtempSync(join(tmpdir(), 'pupc-build-'));
  const compile = (args, input) =>
    spawnSync(process.execPath, [`${root}/bin/pupc.js`, 'compile', ...args], {
      cwd: sample,
      env: { ...process.env, PUPC_EXTEND_CODE_CACHE: '1', PUPC_CACHE_DIR: `${sample}/cache` },
      input,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
  compile(['--batch'], writeCases(sample).join('\n'));
  generateFleet(sample, 1);
  const node = ['--facts', `inventory/${readdirSync(`${sample}/inventory`)[0]}`];
  compile(node);
  // This time from the parsed files that were saved.
  compile(node);
  rmSync(sample, { recursive: true });
}

/** Gives a request for each. */
function writeCases(sample) {
  return readdirSync(CASES)
    .filter((name) => TOPICS.test(name))
    .flatMap((name) => parse(readFileSync(new URL(name, CASES), 'utf8')))
    .filter(({ expect, request }) => !expect.error && !request?.allow)
    .map(({ code, facts, files = {}, request }, index) => {
      const environment = `${sample}/cases/${index}`.replaceAll('\\', '/');
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(`${environment}/${path}`), { recursive: true });
        writeFileSync(`${environment}/${path}`, String(text).replaceAll('@CASE@', environment));
      }
      return JSON.stringify({ environment, code, facts, ...request }).replaceAll('@CASE@', environment);
    });
}
