// The answers of commands, DNS and HTTP, saved in one run for another that may not ask.
// The file is JSON lines, so that every thread can append to it and it is usable at any moment.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { isRescuable, PupcError } from '../base/errors.js';
import type { Files } from '../base/files.js';
import type { HttpResponse, OutsideWorld } from '../base/host.js';
import { basename, dirname } from '../base/paths.js';
import { DISK } from './disk.js';
import { cannotWrite, writeOutput } from './output.js';
import { programOf } from './programs.js';

const FORMAT = 1;
const HEADER = JSON.stringify({ pupc_recording: FORMAT });
/** CI has other credentials or none, so these are no part of a question. They are never saved either. */
const CREDENTIAL_HEADERS = /auth|cookie|token|secret|key|session/i;

interface Question {
  /** For people. Arguments, input, paths and bodies may hold secrets, so they are only in the digest. */
  readonly about: string;
  readonly digest: string;
}

interface Entry extends Question {
  readonly answer?: unknown;
  /** A failure that Ruby could rescue. */
  readonly error?: { readonly message: string; readonly class: string };
}

export type Recording = Map<string, Entry>;

type Ask = <T>(question: Question, live: () => T) => T;

function isAnswerTo(about: string, answer: unknown): boolean {
  if (about.startsWith('dns ')) return Array.isArray(answer) && answer.every(Array.isArray);
  const { status, stdout, stderr, body, headers } = Object(answer);
  const texts = about.startsWith('run ') ? [stdout, stderr] : [body, ...Object.values(headers ?? [0])];
  return typeof status === 'number' && texts.every((text) => typeof text === 'string');
}

/** A later line wins over an earlier one. */
export function readRecording(files: Files, path: string): Recording {
  const bytes = files.kind(path) === 'file' ? files.read(path) : undefined;
  if (!bytes)
    throw new PupcError(`There is no recording ${path}`, { kind: 'input', hint: 'Make it with --record FILE.' });
  const recording: Recording = new Map();
  for (const [index, line] of Buffer.from(bytes).toString().split('\n').entries()) {
    const refuse = (message: string): PupcError =>
      new PupcError(message, { kind: 'input', place: { file: path, line: index + 1 } });
    const entry = parsedLine(line);
    if (typeof entry.pupc_recording === 'number') {
      if (entry.pupc_recording !== FORMAT)
        throw refuse(`This pupc reads version ${FORMAT} of recordings, not ${entry.pupc_recording}`);
    } else if (index === 0) throw refuse(`${path} is not a recording of pupc's`);
    else if (
      typeof entry.digest === 'string' &&
      (entry.error?.message || isAnswerTo(String(entry.about), entry.answer))
    )
      recording.set(entry.digest, entry as Entry);
    else if (line.trim() !== '') throw refuse('This line of the recording is damaged');
  }
  return recording;
}

function parsedLine(line: string): Partial<Entry> & { pupc_recording?: unknown } {
  try {
    return Object(JSON.parse(line));
  } catch {
    return {};
  }
}

function append(path: string, line: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, `${DISK.kind(path) ? '' : `${HEADER}\n`}${line}`, { mode: 0o600 });
  } catch (thrown) {
    throw cannotWrite(path, thrown);
  }
}

/** Makes sure that the file is a recording, and that it can be added to. */
export function startRecording(path: string): void {
  if (DISK.kind(path)) readRecording(DISK, path);
  append(path, '');
}

/** Leaves each question once and in order, so that the file changes only where an answer has. Gives the answers. */
export function tidyRecording(path: string): Entry[] {
  const entries = [...readRecording(DISK, path).values()];
  writeOutput(path, `${[HEADER, ...entries.map((entry) => JSON.stringify(entry)).sort()].join('\n')}\n`);
  return entries;
}

function withoutCredentials(headers: HttpResponse['headers']): [string, string][] {
  return Object.entries(headers)
    .filter(([name]) => !CREDENTIAL_HEADERS.test(name) && name !== 'date')
    .sort();
}

/** The code's folder has another path in CI. */
function through(world: OutsideWorld, directory: string | undefined, ask: Ask): OutsideWorld {
  const question = (about: string, ...parts: unknown[]): Question => {
    const text = JSON.stringify(parts, (_, part) =>
      directory && typeof part === 'string' ? part.replaceAll(directory, '<DIR>') : part,
    );
    return { about, digest: createHash('sha256').update(text).digest('hex').slice(0, 32) };
  };
  return {
    run: (command) =>
      ask(
        question(`run ${basename(programOf(command))}`, 'run', command.argv, command.input || null, command.directory),
        () => world.run(command),
      ),
    resolve: ({ name, type, nameservers }) =>
      ask(question(`dns ${type} ${name}`, 'dns', type, name, nameservers ?? []), () =>
        world.resolve({ name, type, nameservers }),
      ),
    fetch(request): HttpResponse {
      const { method, headers, body } = request;
      const url = request.url.replace(/^(\w+:\/\/)[^/]*@/, '$1');
      const about = `http ${method} ${URL.canParse(url) ? new URL(url).origin : ''}`;
      return ask(question(about, 'http', method, url, withoutCredentials(headers), body || null), () => {
        const response = world.fetch(request);
        return { ...response, headers: Object.fromEntries(withoutCredentials(response.headers)) };
      });
    },
  };
}

function outcomeOf<T>({ answer, error }: Entry): T {
  if (error) throw new PupcError(error.message, { rubyClass: error.class });
  return answer as T;
}

/** `heard` holds what this thread has asked already. A question gets one answer, as it will in a replay. */
export function recorded(world: OutsideWorld, path: string, heard: Recording, directory?: string): OutsideWorld {
  return through(world, directory, (question, live) => {
    let entry = heard.get(question.digest);
    if (entry) return outcomeOf(entry);
    try {
      entry = { ...question, answer: live() };
    } catch (thrown) {
      if (!isRescuable(thrown)) throw thrown;
      entry = { ...question, error: { message: thrown.message, class: thrown.rubyClass } };
    }
    append(path, `${JSON.stringify(entry)}\n`);
    heard.set(question.digest, entry);
    return outcomeOf(entry);
  });
}

/** What the recording lacks goes to the world, as far as that is allowed. */
export function replayed(world: OutsideWorld, recording: () => Recording, directory?: string): OutsideWorld {
  return through(world, directory, (question, live) => {
    const entry = recording().get(question.digest);
    if (entry) return outcomeOf(entry);
    try {
      return live();
    } catch (thrown) {
      if (!(thrown instanceof PupcError) || thrown.kind !== 'sandbox') throw thrown;
      const hint = `Record it again with --record FILE. ${thrown.hint}`;
      throw new PupcError(`${thrown.message}, and the recording has no answer to it`, { kind: 'sandbox', hint });
    }
  });
}
