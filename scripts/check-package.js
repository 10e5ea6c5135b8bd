// Installs the committed package as a user would, from a tarball and from a git URL, into a project and globally,
// and tries each entry point.
// Usage: node scripts/check-package.js [OTHER_NODE...]

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const nodes = [process.execPath, ...process.argv.slice(2).map((path) => resolve(path))];
const scratch = mkdtempSync(join(tmpdir(), 'pupc-package-'));
const clone = join(scratch, 'clone');

const USE = `
const catalog: Catalog = openProject({ directory: 'code' }).compile({ node: 'proxy1.example.com' });
const tested: TestCatalog = openTestProject({ directory: 'code' }).compileNode('web1.example.com');
tested.assertResource('File[/etc/motd]');
let kind = '';
try {
  openTestProject({ directory: 'code' }).compileCode('include absent');
} catch (error) {
  if (error instanceof CompileError) kind = error.kind;
}
// @ts-expect-error: the declarations are in force
void (() => openProject({ directory: 1 }));
console.log(catalog.name, kind);
`;
const PROGRAM = `import { type Catalog, CompileError, openProject } from 'pupc';
import { openTestProject, type TestCatalog } from 'pupc/testing';
${USE}`;

function run(command, args, cwd, node = process.execPath) {
  // npm and the installed command both take the first Node on the path.
  const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH, PUPC_CACHE_DIR: scratch };
  const shell = process.platform === 'win32' && /^npm$|\.cmd$/.test(command);
  return execFileSync(command, args, { cwd, env, shell, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

function install(name, source) {
  const folder = join(scratch, `${name} usér`);
  mkdirSync(folder);
  cpSync(join(clone, 'fixtures/example'), join(folder, 'code'), { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  run('npm', ['install', '--no-audit', '--no-fund', source], folder);
  const installed = readdirSync(join(folder, 'node_modules')).filter((entry) => !entry.startsWith('.'));
  assert.deepEqual(installed, ['pupc']);
  for (const path of ['LICENSE', 'README.md', 'dist/NOTICES.md'])
    assert(existsSync(join(folder, 'node_modules/pupc', path)), `${path} is not in the package`);
  return folder;
}

/** As an ES module and as CommonJS, without Node's own declarations, and with the package's checked in full. */
function compileProgram(folder) {
  const files = ['use.mts', 'use.cts'];
  for (const file of files) writeFileSync(join(folder, file), PROGRAM);
  const compilerOptions = { strict: true, module: 'node16', target: 'es2022', types: [], skipLibCheck: false };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  run(process.execPath, [join(clone, 'node_modules/typescript/bin/tsc'), '-p', '.'], folder);
}

function tryOut(folder, node) {
  const pupc = (...args) => run('npm', ['exec', '--no', '--', 'pupc', ...args], folder, node);
  pupc('compile', 'code', '--all', '--jobs', '2', '--out', 'catalogs');
  assert.equal(readdirSync(join(folder, 'catalogs')).length, 3);
  assert.match(pupc('emit', 'code', '--node', 'web1.example.com', '--print', '/etc/motd'), /web1/);
  for (const program of ['use.mjs', 'use.cjs'])
    assert.equal(run(node, [program], folder), 'proxy1.example.com evaluation\n');
}

/** The package must outlive npm's temporary clone. pre-commit passes `--install-links`, and a user does not. */
function tryGlobally(name, source, flags) {
  const prefix = mkdtempSync(join(scratch, 'global-'));
  run('npm', ['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', ...flags, source], scratch);
  const command = join(prefix, process.platform === 'win32' ? 'pupc.cmd' : 'bin/pupc');
  const args = ['emit', 'fixtures/example', '--node', 'web1.example.com', '--print', '/etc/motd'];
  assert.match(run(command, args, clone), /web1/);
  console.log(`The command works after npm install ${['--global', ...flags].join(' ')} from ${name}`);
}

try {
  run('git', ['clone', '--quiet', root, clone], scratch);
  run('npm', ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund'], clone);
  run('npm', ['pack', '--silent', '--pack-destination', scratch], clone);
  const tarball = readdirSync(scratch).find((name) => name.endsWith('.tgz'));
  for (const [name, source] of Object.entries({
    tarball: join(scratch, tarball),
    git: `git+${pathToFileURL(clone)}`,
  })) {
    for (const flags of name === 'git' ? [[], ['--install-links']] : [[]]) tryGlobally(name, source, flags);
    const folder = install(name, source);
    compileProgram(folder);
    for (const node of nodes) {
      tryOut(folder, node);
      console.log(`The package works from ${name} on Node ${run(node, ['--version'], folder).trim()}`);
    }
  }
} catch (error) {
  console.error(error.stdout || '', error.message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
