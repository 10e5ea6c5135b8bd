// Lets `npm start` and `npm test` work in a fresh clone.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) execSync('npm ci --ignore-scripts --include=dev', { stdio: 'inherit' });
