import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { BIN, quietVariables } from '../cli/run.js';

/** Puts requests to one process, and gives each reply as its first notice or as `kind: message`. */
export async function answers(requests, { flags = [], env = {}, nodeFlags = [] } = {}) {
  const child = spawn(process.execPath, [...nodeFlags, BIN, 'compile', '--batch', ...flags], {
    env: { ...quietVariables(), ...env },
  });
  child.stdin.end(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  if (stderr) throw new Error(stderr.slice(0, 1000));
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map(({ error, logs }) =>
      error ? `${error.kind}: ${error.message}` : logs.find(({ level }) => level === 'notice')?.message,
    );
}

/** A manifest that prints the value of some Ruby. */
export function ruby(code) {
  return `$erb = @(RUBY)\n<%= ${code} -%>\n|-RUBY\nnotice(inline_template($erb))`;
}

/** Checks each reply against the pattern beside its request, and shows every miss at once. */
export async function misses(rows, options) {
  const replies = await answers(
    rows.map(([request]) => request),
    options,
  );
  return rows.flatMap(([request, pattern], i) =>
    pattern.test(replies[i] ?? '') ? [] : [{ request, reply: replies[i] }],
  );
}
