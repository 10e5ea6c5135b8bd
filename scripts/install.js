// Gets the tools of the build where npm has not: in a fresh clone, and in a global install from git, as pre-commit makes.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;

// The flags undo those of the npm that runs this. Standard output is that npm's too: pre-commit reads a file's name there.
if (!existsSync('node_modules/esbuild')) {
  const local = '--prefix=. --no-global --location=project --no-dry-run';
  execSync(`npm ci --ignore-scripts --include=dev --no-audit --no-fund ${local}`, { stdio: ['ignore', 2, 2] });
}

// In a global install from git, npm links its temporary clone into place, unpacks through the link, and deletes the clone.
if (isGlobal && basename(process.cwd()).startsWith('git-clone')) {
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (existsSync(place) && realpathSync(place) === realpathSync('.')) {
    unlinkSync(place);
    mkdirSync(place);
  }
}
