// Scripts for shell completion, generated from the commands. Where they offer nothing, the shell offers file names.
import type { Command, Option } from 'commander';

/** A command, with the words that lead to it, such as `pupc inventory pull`. */
interface Level {
  readonly path: string;
  /** Its subcommands, or the choices of its argument. */
  readonly words: readonly string[];
  readonly options: readonly Option[];
}

function levelsOf(command: Command, path = command.name()): Level[] {
  const help = command.createHelp();
  const inner = help.visibleCommands(command).filter((one) => command.commands.includes(one));
  const choices = command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices);
  return [
    { path, words: [...inner.map((one) => one.name()), ...choices], options: help.visibleOptions(command) },
    ...inner.flatMap((one) => levelsOf(one, `${path} ${one.name()}`)),
  ];
}

function flagsOf({ short, long }: Option): string[] {
  return [short, long].filter((flag) => flag !== undefined);
}

function bash(program: Command): string {
  const levels = levelsOf(program);
  const cases = levels.flatMap(({ path, words, options }) => [
    ...options
      .filter(({ required }) => required)
      .map((option) => {
        const patterns = flagsOf(option).map((flag) => `'${path}:${flag}:'*`);
        return `${patterns.join('|')}) words='${option.argChoices?.join(' ') ?? ''}' ;;`;
      }),
    `'${path}:'*:-*) words='${options.flatMap(flagsOf).join(' ')}' ;;`,
    `'${path}:'*) words='${words.join(' ')}' ;;`,
  ]);
  return `_pupc() {
  local level=pupc word words at current="\${COMP_WORDS[COMP_CWORD]}" previous="\${COMP_WORDS[COMP_CWORD-1]}"
  # Bash makes three words of --format=json.
  if [[ $current == = ]]; then current=; elif [[ $previous == = ]]; then previous="\${COMP_WORDS[COMP_CWORD-2]}"; fi
  for ((at = 1; at < COMP_CWORD; at++)); do
    word="\${COMP_WORDS[at]}"
    case "$level $word" in ${levels.map(({ path }) => `'${path}'`).join('|')}) level="$level $word" ;; esac
  done
  case "$level:$previous:$current" in
    ${cases.join('\n    ')}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _pupc pupc
`;
}

function zsh(program: Command): string {
  return `autoload -U +X bashcompinit && bashcompinit\n${bash(program)}`;
}

function fish(program: Command): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const lines = levelsOf(program).flatMap(({ path, words, options }) => {
    const entered = path
      .split(' ')
      .slice(1)
      .map((name) => `__fish_seen_subcommand_from ${name}`);
    const unchosen = words.length > 0 ? [`not __fish_seen_subcommand_from ${words.join(' ')}`] : [];
    const start = `complete -c pupc -n ${quoted([...entered, ...unchosen].join('; and '))}`;
    return [
      ...(words.length > 0 ? [`${start} -f -a ${quoted(words.join(' '))}`] : []),
      ...options.map(({ short, long, required, argChoices, description }) => {
        const value = argChoices ? `-x -a ${quoted(argChoices.join(' '))}` : required && '-r';
        const names = [short && `-s ${short.slice(1)}`, long && `-l ${long.slice(2)}`];
        return [start, ...names, value, `-d ${quoted(description)}`].filter(Boolean).join(' ');
      }),
    ];
  });
  return `${lines.join('\n')}\n`;
}

export const COMPLETION_SCRIPTS: Readonly<Record<string, (program: Command) => string>> = { bash, zsh, fish };
