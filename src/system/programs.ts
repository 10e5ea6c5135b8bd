// Decides whether a command is one of the programs that the caller allowed by name.
import type { Command } from '../base/host.js';
import { basename, dirname, isAbsolutePath } from '../base/paths.js';
import { absolutePath, DISK, splitPathList } from './disk.js';

const PLAIN_WORD = /(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\]*")+/g;

/** The words of a shell line in which the shell would do nothing but split them. */
function plainWordsOf({ argv }: Command): string[] | undefined {
  const [shell, option, line] = argv;
  if (argv.length !== 3 || shell !== '/bin/sh' || option !== '-c') return undefined;
  if (/[^ \t]/.test(line.replace(PLAIN_WORD, '')) || /^\s*\w+=/.test(line)) return undefined;
  return line.match(PLAIN_WORD)?.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
}

/**
 * Links among the folders are resolved, and the last name is not: some programs, such as busybox,
 * do another job under another name.
 */
function locate(program: string, directory = '.'): string | undefined {
  const candidates = program.includes('/')
    ? [isAbsolutePath(program) ? program : `${directory}/${program}`]
    : splitPathList(process.env.PATH ?? '')
        .filter(isAbsolutePath)
        .map((folder) => `${folder}/${program}`);
  const path = candidates.map(absolutePath).find((one) => DISK.kind(one) === 'file' && (DISK.mode(one) ?? 0) & 0o111);
  return path && `${DISK.realPath(dirname(path))}/${basename(path)}`;
}

/** The command to run in its place, which names the program by its whole path and needs no shell. */
export function allowedCommand(command: Command, allowed: readonly string[]): Command | undefined {
  const paths = allowed.map((program) => locate(program));
  for (const [program, ...rest] of [command.argv, plainWordsOf(command) ?? []]) {
    const path = program === undefined ? undefined : locate(program, command.directory);
    if (path !== undefined && paths.includes(path)) return { ...command, argv: [path, ...rest] };
  }
  return undefined;
}

/** For a message: the program that a command is about. */
export function programOf(command: Command): string {
  return plainWordsOf(command)?.[0] ?? command.argv[0];
}
