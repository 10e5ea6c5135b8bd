// Runs git for modules: with no prompt, and over no protocol that starts a helper program.

import { execFile, spawnSync } from 'node:child_process';
import { mistake, withoutCredentials } from '../../install/wanted.js';
import { inheritedVariables } from '../git.js';

function gitVariables(): NodeJS.ProcessEnv {
  return {
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: '60',
    ...inheritedVariables(),
    GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

/** Runs in a bare repository. */
export function git(folder: string, args: readonly string[], input = ''): Promise<Buffer> {
  const options = { cwd: folder, env: gitVariables(), encoding: 'buffer', maxBuffer: 1 << 30 } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('git', ['--git-dir=.', ...args], options, (error, output, complaint) => {
      if (!error) resolve(output);
      else
        reject(
          mistake(error.code === 'ENOENT' ? 'git is not installed' : withoutCredentials(String(complaint).trim())),
        );
    });
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The branch that a ref names in the repository around a folder. */
export function branchOf(folder: string, ref = 'HEAD'): string | undefined {
  if (ref.startsWith('-')) return undefined;
  const options = { cwd: folder, env: gitVariables(), encoding: 'utf8' } as const;
  const { stdout } = spawnSync('git', ['rev-parse', '--symbolic-full-name', ref], options);
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/m.exec(stdout ?? '')?.[1];
}
