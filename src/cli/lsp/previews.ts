// The chosen node, and the commands and hovers that compile it.
import { setTimeout as delay } from 'node:timers/promises';
import type { ExecuteCommandParams, Position } from 'vscode-languageserver';
import { PupcError } from '../../base/errors.js';
import { prose } from '../../lsp/markdown.js';
import type { Choice, Valued } from '../../lsp/preview.js';
import type { ServerSetup } from '../../lsp/workspace.js';
import { type PreviewJob, workerFor } from './jobs.js';
import { failed, pathOf, type Session } from './session.js';

export const COMMANDS = ['pupc.choices', 'pupc.choose', 'pupc.render', 'pupc.diff'];

/** A hover then shows what it has, and the compile goes on for the next. */
const PATIENCE_MS = 2000;
/** A node's name becomes a file's name, and an argument of the classifier. */
const NAME = /^\w[\w.-]*$/;
const CLASS_NAME = /^[a-z]\w*(::[a-z]\w*)*$/;

const refusal = (message: string): PupcError => new PupcError(message, { kind: 'input' });

function choiceOf(given: unknown): Choice | undefined {
  const { node, os, classes } = Object(given);
  const checked = (name: unknown, pattern: RegExp): string => {
    if (typeof name === 'string' && pattern.test(name)) return name;
    throw refusal(`${JSON.stringify(name)} is not the name of a node, a system or a class`);
  };
  if (!node && !os) return undefined;
  return {
    node: node ? checked(node, NAME) : undefined,
    os: os ? checked(os, NAME) : undefined,
    classes: [classes ?? []].flat().map((name) => checked(name, CLASS_NAME)),
  };
}

export class Previews {
  private choice: Choice | undefined = undefined;
  private readonly perform: <Result>(job: PreviewJob) => Promise<Result>;
  /** Settles when the worker has no hover to answer. */
  private hovering: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly session: Session,
    setup: ServerSetup,
  ) {
    this.perform = workerFor('preview', setup);
  }

  /** Anything without a node or a system turns previews off. */
  choose(given: unknown): void {
    this.choice = undefined;
    this.choice = choiceOf(given);
  }

  async execute({ command, arguments: [first, second] = [] }: ExecuteCommandParams): Promise<unknown> {
    if (!COMMANDS.includes(command)) throw refusal(`There is no command ${command}`);
    if (command === 'pupc.choose') return this.choose(first);
    const name = command.slice('pupc.'.length) as PreviewJob['name'];
    if (!this.choice && name !== 'choices') throw refusal('Choose a node or a system to preview first');
    return this.ask(name, pathOf(first), second);
  }

  /** As Markdown. A hover that has been given up starts no compile, so typing never builds a queue. */
  async valueAt(path: string, position: Position, valued: Valued): Promise<string | undefined> {
    const { choice } = this;
    if (!choice) return undefined;
    const label = `**On ${prose(choice.node ?? choice.os ?? '')}**`;
    let isLate = false;
    const answer = this.hovering
      .then(() => (isLate ? '' : this.ask<string>('value', path, position, valued)))
      .catch(({ message }: Error) => `${label} there is no preview: ${prose(message)}`);
    this.hovering = answer;
    const text = await Promise.race([answer, delay(PATIENCE_MS, `${label} the compile is still running.`)]);
    isLate = true;
    return text;
  }

  private async ask<Result>(
    name: PreviewJob['name'],
    path: string | undefined,
    position?: Position,
    valued?: Valued,
  ): Promise<Result> {
    const { session, choice = {} } = this;
    const subject = path && (await session.ask('subject', { path, position }));
    if (!subject) throw refusal('This file is not part of a Puppet project');
    return this.perform<Result>({ name, question: { documents: session.documents, choice, subject, valued } }).catch(
      failed,
    );
  }
}
