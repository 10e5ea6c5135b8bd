// The batch protocol: one JSON request in, one JSON reply out.

import { BoundedCache } from '../base/bounded-cache.js';
import { asPupcError, PupcError } from '../base/errors.js';
import { Source } from '../base/source.js';
import { JsonBuffer, writeCatalog, writeResources } from '../catalog/json.js';
import { generateJson, parseJson } from '../formats/index.js';
import { Hash, keyOf, type Value } from '../values/value.js';
import type { CompileOutcome, LogEntry } from './compile.js';
import type { Machine } from './machine.js';
import { DEFAULT_NODE } from './nodes.js';
import { hashOf, type NodeOptions, type ProjectOptions, strictnessOf } from './options.js';
import { Project } from './project.js';
import { puppetMessage } from './puppet-message.js';
import { settingsOf } from './settings.js';
import { stubsOf } from './stubs.js';

// Each project holds its files in memory, and a long batch may name many.
const PROJECTS_KEPT = 8;

export class Batch {
  /** Whether the last request ran out of this thread's stack. */
  overflowed = false;
  private readonly projects = new BoundedCache<string, Project>(PROJECTS_KEPT);
  private readonly reply = new JsonBuffer();

  constructor(
    private readonly machine: Machine,
    /** Makes a request's path absolute. */
    private readonly resolve: (path: string) => string,
    /** What the command line gave, which a request's own fields replace. */
    private readonly defaults: ProjectOptions = {},
  ) {}

  /** One line, with its end, in bytes that the next answer writes over. Never throws. */
  answer(line: string): Buffer {
    const { reply } = this;
    reply.length = 0;
    this.overflowed = false;
    let id = 'null';
    let logs: readonly LogEntry[] = [];
    try {
      const request = requestOf(line);
      id = generateJson(request.get('id') ?? null);
      const outcome = this.compile(new Fields(request));
      logs = outcome.logs;
      if (outcome.error) {
        const message = puppetMessage(outcome.error, String(request.get('node') ?? DEFAULT_NODE));
        reply.json(`{"id":${id},"error":${errorToJson(outcome.error, message)}`);
      } else {
        reply.json(`{"id":${id},"catalog":`);
        writeCatalog(reply, outcome.catalog);
        reply.ascii(',"exported":');
        writeResources(reply, outcome.exported);
      }
    } catch (thrown) {
      reply.length = 0;
      reply.json(`{"id":${id},"error":${errorToJson(asPupcError(thrown))}`);
    }
    reply.json(`,"logs":${logsToJson(logs)}}\n`);
    return reply.written;
  }

  private compile(request: Fields): CompileOutcome {
    const path = (name: string): string | undefined => {
      const text = request.text(name);
      return text && this.resolve(text);
    };
    const allow = request.texts('allow');
    const given: ProjectOptions = {
      directory: path('environment'),
      environment: request.text('environment_name'),
      modulepath: request.texts('modulepath')?.map(this.resolve),
      hieraConfig: path('hiera_config'),
      inventory: path('inventory'),
      allowExec: allow?.includes('exec'),
      allowNet: allow?.includes('net'),
    };
    const options = {
      ...this.defaults,
      ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    };
    const perRequest = {
      ...options,
      settings: request.hash('settings') ?? options.settings,
      stubs: request.hash('stubs') ?? options.stubs,
    };
    const project = this.projectFor(perRequest);
    const node: NodeOptions = {
      node: request.text('node'),
      facts: request.hash('facts'),
      trustedExtensions: request.hash('trusted_extensions'),
      classes: request.value('classes') as NodeOptions['classes'],
      parameters: request.hash('parameters'),
      code: request.text('code'),
    };
    // A request may be for a node that the inventory does not hold. It then has no facts.
    const isStranger = node.facts === undefined && !project.nodes.isInInventory(node.node ?? DEFAULT_NODE);
    const described = project.requestFor({
      ...node,
      node: node.node ?? DEFAULT_NODE,
      facts: isStranger ? {} : node.facts,
    });
    const { overflows } = project;
    const outcome = project.compile({ ...described, settings: settingsOf(perRequest), stubs: stubsOf(perRequest) });
    this.overflowed = project.overflows > overflows;
    return outcome;
  }

  private projectFor(options: ProjectOptions): Project {
    const { directory, environment, modulepath, hieraConfig, inventory, allowExec, allowNet } = options;
    // A fleet's other nodes are compiled with the request's settings and stubs too.
    const fleet = inventory && [inventory, keyOf([hashOf(options.settings), hashOf(options.stubs)])];
    const layout = [directory, environment, modulepath, hieraConfig, strictnessOf(options) === 'error'];
    const key = JSON.stringify([layout, fleet, allowExec, allowNet]);
    return (
      this.projects.get(key) ?? this.projects.set(key, new Project(options, this.machine, { asEnvironment: true }))
    );
  }
}

function requestOf(line: string): Hash {
  const request = parseJson(new Source('', line), { kind: 'input' });
  if (request instanceof Hash) return request;
  throw new PupcError('A request must be a JSON object', { kind: 'input' });
}

/** For a request whose thread died over it. */
export function replyToLostRequest(line: string, error: PupcError): string {
  let id = 'null';
  try {
    id = generateJson(requestOf(line).get('id') ?? null);
  } catch {
    // The reply to a request that cannot be read has no id.
  }
  return `{"id":${id},"error":${errorToJson(error)},"logs":[]}\n`;
}

/** A request's fields, each checked as it is read. Null counts as absent. */
class Fields {
  constructor(private readonly request: Hash) {}

  value(name: string): Value | undefined {
    return this.request.get(name) ?? undefined;
  }

  text(name: string): string | undefined {
    return this.checked(name, 'a string', (value) => typeof value === 'string');
  }

  texts(name: string): string[] | undefined {
    const isTexts = (value: Value): value is string[] =>
      Array.isArray(value) && value.every((item) => typeof item === 'string');
    return this.checked(name, 'a list of strings', isTexts);
  }

  hash(name: string): Hash | undefined {
    return this.checked(name, 'an object', (value) => value instanceof Hash);
  }

  private checked<T extends Value>(name: string, wanted: string, fits: (value: Value) => value is T): T | undefined {
    const value = this.value(name);
    if (value === undefined || fits(value)) return value;
    throw new PupcError(`The request's "${name}" must be ${wanted}`, { kind: 'input' });
  }
}

function logsToJson(logs: readonly LogEntry[]): string {
  return JSON.stringify(logs.map(({ level, message }) => ({ level, message })));
}

function errorToJson(error: PupcError, message = error.message): string {
  const { kind, location, hint, cause } = error;
  const { file = null, line = null, column = null } = location;
  const trace = kind === 'internal' && cause instanceof Error ? cause.stack : undefined;
  return JSON.stringify({ kind, message, file, line, column, hint, trace });
}
