import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { SideOpener } from '../../src/cli/diff/sides.js';
import { Inventories } from '../../src/diff/run/inventories.js';
import { pupc, scratch } from '../cli/run.js';

const SETTINGS = [
  'user.name=pupc',
  'user.email=pupc@example.com',
  'commit.gpgsign=false',
  'protocol.file.allow=always',
];

/** A git repository whose first commit, on main, holds the files. */
export function repository(files, settings = {}) {
  const cwd = scratch(files);
  const cache = scratch();
  const git = (...args) =>
    execFileSync('git', [...SETTINGS.flatMap((one) => ['-c', one]), ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });
  const write = (path, text) => {
    mkdirSync(dirname(`${cwd}/${path}`), { recursive: true });
    writeFileSync(`${cwd}/${path}`, text);
  };
  const commit = (changes = {}) => {
    for (const [path, text] of Object.entries(changes)) write(path, text);
    git('add', '--all');
    git('commit', '--allow-empty', '--message=Step');
  };
  git('init', '--initial-branch=main');
  for (const [name, value] of Object.entries(settings)) git('config', name, value);
  commit();

  const run = (...args) => pupc(args, { cwd, env: { PUPC_CACHE_DIR: cache } });
  /** The JSON report for one node, with the exit status. */
  const diff = (...args) => {
    const { status, stdout, stderr } = run('diff', '--os', 'debian-12', '--format', 'json', ...args);
    return { status, stdout, stderr, ...(stdout ? JSON.parse(stdout) : {}) };
  };
  /** Each side is a name, or a part of a request. */
  const open = async (from, to) => {
    const opener = new SideOpener({ directory: cwd }, 0, new Inventories(undefined, 'build'), undefined);
    const adjustments = { node: {}, facts: [], parameters: [] };
    const requests = [from, to].map((side) => ({
      adjustments,
      ...(typeof side === 'object' ? side : { named: side }),
    }));
    const sides = await opener.open(requests);
    const texts = (path) =>
      sides.map(({ machine }) => machine.files.read(`${cwd}/${path}`)).map((bytes) => bytes && String(bytes));
    return { texts, changed: opener.changedFiles().map((path) => path.replace(`${cwd}/`, '')) };
  };
  return { cwd, git, write, commit, run, diff, open };
}
