// Commands and the network, as far as the caller allowed them.
import { spawnSync } from 'node:child_process';
import { bytesFromText, textFromBytes } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import type { Files } from '../base/files.js';
import type { Command, CommandResult, DnsRecord, HttpResponse, OutsideWorld } from '../base/host.js';
import { NO_OUTSIDE_WORLD } from '../base/sealed-host.js';
import type { Machine, Permissions } from '../compiler/machine.js';
import { DISK, reasonOf } from './disk.js';
import { allowedCommand, programOf } from './programs.js';
import { type Recording, readRecording, recorded, replayed } from './recording.js';

const MOST_OUTPUT = 256 * 1024 * 1024;

export function runCommand({ argv, input, directory }: Command, env: NodeJS.ProcessEnv = process.env): CommandResult {
  const result = spawnSync(argv[0], argv.slice(1), {
    input: bytesFromText(input ?? ''),
    cwd: directory,
    env,
    maxBuffer: MOST_OUTPUT,
  });
  if (result.error && !result.stdout)
    return { status: 127, stdout: '', stderr: `${argv[0]}: ${reasonOf(result.error)}` };
  return { status: result.status ?? 128, stdout: textFromBytes(result.stdout), stderr: textFromBytes(result.stderr) };
}

// The compiler is synchronous and Node's network is not, so each question goes to a child. It travels on stdin.
const NETWORK_CLIENT = `
const { question, request } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
async function resolve({ name, type, nameservers }) {
  const resolver = new (require('dns').promises.Resolver)({ timeout: 5000, tries: 2 });
  if (nameservers?.length) resolver.setServers(nameservers);
  const fields = {
    MX: (r) => [r.priority, r.exchange],
    SRV: (r) => [r.priority, r.weight, r.port, r.name],
    SOA: (r) => [r.nsname, r.hostmaster, r.serial, r.refresh, r.retry, r.expire, r.minttl],
  }[type] ?? ((r) => [r].flat());
  const found = await resolver.resolve(name, type).catch((e) => {
    if (e.code === 'ENOTFOUND' || e.code === 'ENODATA') return [];
    throw e;
  });
  return (type === 'SOA' ? [found].flat() : found).map((record) => fields(record).map(String));
}
async function ask({ method, url, headers, body }) {
  const options = { method, headers, redirect: 'manual', signal: AbortSignal.timeout(30000) };
  const response = await fetch(url, body ? { ...options, body: Buffer.from(body, 'base64') } : options);
  const bytes = Buffer.from(await response.arrayBuffer());
  return { status: response.status, headers: Object.fromEntries(response.headers), body: bytes.toString('base64') };
}
(question ? resolve(question) : ask(request)).then(
  (answer) => process.stdout.write(JSON.stringify(answer)),
  (e) => { process.stderr.write(String(e.cause?.message ?? e.message)); process.exitCode = 1; },
);`;

function askNetwork<T>(message: object, what: string): T {
  const { status, stdout, stderr } = runCommand({
    argv: [process.execPath, '-e', NETWORK_CLIENT],
    input: JSON.stringify(message),
  });
  if (status !== 0) throw new PupcError(`${what} failed: ${stderr.trim()}`, { rubyClass: 'SocketError' });
  return JSON.parse(stdout) as T;
}

const NETWORK: Pick<OutsideWorld, 'resolve' | 'fetch'> = {
  resolve: (question) => askNetwork<DnsRecord[]>({ question }, `Looking up ${question.name}`),
  fetch(request): HttpResponse {
    const body = request.body && bytesFromText(request.body).toString('base64');
    const response = askNetwork<HttpResponse>({ request: { ...request, body } }, 'The HTTP request');
    return { ...response, body: textFromBytes(Buffer.from(response.body, 'base64')) };
  },
};

function allowedWorld({ allowExec, allowNet, env }: Permissions): OutsideWorld {
  const { resolve, fetch } = allowNet ? NETWORK : NO_OUTSIDE_WORLD;
  return {
    run(command): CommandResult {
      const allowed = allowExec === true ? command : allowExec && allowedCommand(command, allowExec);
      if (!allowed) return NO_OUTSIDE_WORLD.run({ argv: [programOf(command)] });
      return runCommand(allowed, { PATH: process.env.PATH, ...env });
    },
    resolve,
    fetch,
  };
}

/** A recording is read once, from the files of the code where it is among them. */
export function outsideOf(files: Files): Machine['outside'] {
  const recordings = new Map<string, Recording>();
  const once = (key: string, read: () => Recording): Recording => {
    if (!recordings.has(key)) recordings.set(key, read());
    return recordings.get(key) as Recording;
  };
  return (permissions) => {
    const { record, replay, directory } = permissions;
    const world = allowedWorld(permissions);
    if (record !== undefined)
      return recorded(
        world,
        record,
        once(`to ${record}`, () => new Map()),
        directory,
      );
    if (replay === undefined) return world;
    return replayed(
      world,
      () => once(`from ${replay}`, () => readRecording(files.kind(replay) ? files : DISK, replay)),
      directory,
    );
  };
}
