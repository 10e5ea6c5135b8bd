import { Argument, type Command } from 'commander';
import { STDOUT } from '../../system/streams.js';
import { COMPLETION_SCRIPTS } from '../completion.js';

const EXAMPLES = `
Examples, for the shell's start-up file:
  eval "$(pupc completion bash)"
  eval "$(pupc completion zsh)"
  pupc completion fish | source`;

/** `whole` gives the program with all of its commands. */
export function addCompletion(program: Command, whole: () => Command): void {
  program
    .command('completion')
    .description("Print a script that completes pupc's commands and options in a shell")
    .addArgument(new Argument('<shell>', 'the shell').choices(Object.keys(COMPLETION_SCRIPTS)))
    .addHelpText('after', EXAMPLES)
    .action((shell: string) => void STDOUT.write(COMPLETION_SCRIPTS[shell](whole())));
}
