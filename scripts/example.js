// Compiles the example fleet, and shows the files that its nodes would get.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const args = ['emit', 'fixtures/example', '--all', '--out', 'out/example'];
console.log(`$ pupc ${args.join(' ')}`);
execFileSync(process.execPath, ['bin/pupc.js', ...args], { stdio: 'inherit' });

const written = readdirSync('out/example', { recursive: true, withFileTypes: true })
  .filter((entry) => !entry.isDirectory())
  .map((entry) => `${entry.parentPath ?? entry.path}/${entry.name}`.replaceAll('\\', '/'))
  .filter((path) => !path.includes('/.pupc/'))
  .sort();
console.log(`\n${written.join('\n')}`);
for (const path of written.filter((name) =>
  /proxy1[^/]*\/etc\/(motd|haproxy\/.*|systemd\/system\/[^/]*\.timer)$/.test(name),
)) {
  console.log(`\n# ${path}\n${readFileSync(path, 'utf8').trimEnd()}`);
}
