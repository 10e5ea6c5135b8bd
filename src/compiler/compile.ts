import { asPupcError, type PupcError } from '../base/errors.js';
import type { Host, LogLevel, OutsideWorld } from '../base/host.js';
import { type Limits, limitExceeded } from '../base/limits.js';
import type { Profiler } from '../base/profiler.js';
import { type Place, placeOf, type Source, textOf } from '../base/source.js';
import type { Catalog, CatalogResource, Edge } from '../catalog/catalog.js';
import type { Settings } from '../environment/settings.js';
import { strayJump } from '../evaluator/code.js';
import type { Codebase, Site } from '../evaluator/loading/codebase.js';
import type { ReuseMode } from '../evaluator/reuse/reuse.js';
import { Run, type StepObserver, type Stub } from '../evaluator/run.js';
import type { EyamlOptions } from '../hiera/index.js';
import type { Queries } from '../inventory/index.js';
import type { Surroundings } from '../plugins/surroundings.js';
import { publishResources } from '../resources/publish.js';
import { assertWritable } from '../resources/published-text.js';
import type { Identities } from '../values/identities.js';
import type { Hash } from '../values/value.js';
import { explainAbsentFacts } from './absent-facts.js';
import { untilSettled } from './attempts.js';
import { chanceFor } from './chance.js';
import { evaluateNode, prepare } from './phases.js';
import type { NodeData } from './top-scope.js';

/** All that one compile needs, beside the code. */
export interface CompileInput {
  readonly node: NodeData;
  /** Replaces the environment's manifest. */
  readonly code?: string | Source | undefined;
  readonly settings: Settings;
  readonly stubs?: ReadonlyMap<string, Stub> | undefined;
  readonly queries?: Queries | undefined;
  readonly eyaml?: EyamlOptions | undefined;
  /** The server's own facts. */
  readonly facter?: Hash | undefined;
  readonly seed?: string | undefined;
  readonly entropy?: string | undefined;
  readonly variables?: ReadonlyMap<string, string> | undefined;
  readonly outside: OutsideWorld;
  readonly limits: Limits;
  readonly now: () => number;
  readonly profiler?: Profiler | undefined;
  readonly onStep?: StepObserver | undefined;
  readonly surroundings?: Surroundings | undefined;
  readonly reuse?: ReuseMode | undefined;
}

export interface LogEntry extends Place {
  readonly level: LogLevel;
  readonly message: string;
  /** It says that pupc has assumed something, where a server might give another catalog. */
  readonly isGuess?: true;
  /** It says that a value rests on state which the server has and pupc does not. */
  readonly isInvented?: true;
}

interface Trace {
  readonly logs: readonly LogEntry[];
  /** Text that was Sensitive or decrypted. */
  readonly secrets: ReadonlySet<string>;
}

export type Outcome<T> = Trace & ((T & { readonly error?: undefined }) | { readonly error: PupcError });

export interface Compiled {
  readonly catalog: Catalog;
  readonly exported: readonly CatalogResource[];
  readonly exportedEdges?: readonly Edge[];
}

export type CompileOutcome = Outcome<Compiled>;

const QUIET_LEVELS: ReadonlyMap<unknown, readonly LogLevel[]> = new Map([
  ['debug', []],
  ['info', ['debug']],
]);

/** Where each codebase's innermost compile stands. A compile that is cut off leaves its entry behind. */
const underWay = new WeakMap<Codebase, Run | undefined>();

/** For a compile of this codebase that has just been cut off. */
export function outOfTime(codebase: Codebase, limits: Limits, nodeName: string): PupcError {
  const error = limitExceeded(limits, 'seconds', `Compiling ${nodeName} took too many seconds`);
  const run = underWay.get(codebase);
  error.span =
    run?.matching ?? run?.calls.at(-1) ?? run?.draft.table.all.findLast(({ evaluated }) => evaluated)?.declaredAt;
  return error;
}

/** Never throws: a failure is the outcome's `error`. */
export function compileNode(codebase: Codebase, input: CompileInput): CompileOutcome {
  return withRun(codebase, input, (run, site) => {
    evaluateNode(run, site, input.node);
    return publish(run, input);
  });
}

/** Does some work in a compile whose top scope is filled, and whose site manifest has not run yet. */
export function withRun<T extends object>(
  codebase: Codebase,
  input: CompileInput,
  work: (run: Run, site: Site) => T,
): Outcome<T> {
  return untilSettled(input.outside, (identities, outside) =>
    attempt(codebase, { ...input, outside }, identities, work),
  );
}

function attempt<T extends object>(
  codebase: Codebase,
  input: CompileInput,
  identities: Identities,
  work: (run: Run, site: Site) => T,
): Outcome<T> {
  const { files } = codebase.environment;
  const { node, settings, stubs, queries, eyaml, onStep, profiler, surroundings } = input;
  const logs: LogEntry[] = [];
  const secrets = new Set<string>();
  const guessed = new Set<string>();
  const unwanted = QUIET_LEVELS.get(settings.get('log_level')) ?? ['debug', 'info'];
  let run: Run | undefined;
  let random: (() => number) | undefined;
  const host: Host = {
    files,
    outside: input.outside,
    limits: input.limits,
    variables: new Map(input.variables),
    now: input.now,
    random: () => {
      random ??= chanceFor(node.name, input);
      return random();
    },
    log: (level, message, span) => {
      if (!unwanted.includes(level)) logs.push({ level, message, ...(span && placeOf(span)) });
    },
    noteSecret: (text) => secrets.add(text),
    noteGuess: (key, message, span) => {
      if (!guessed.has(key)) logs.push({ level: 'warning', message, isGuess: true, ...(span && placeOf(span)) });
      guessed.add(key);
    },
    noteInvented: (path) => {
      const span = run?.calls.at(-1);
      const name = (span && /([\w:]+)\s*\(/.exec(textOf(span))?.[1]) ?? 'this call';
      const message = `The value of ${name} is invented: it found no ${path} and wrote one, where a server would keep the file`;
      logs.push({ level: 'warning', message, isGuess: true, isInvented: true, ...(span && placeOf(span)) });
    },
  };
  // A compile may start another in mid-way, to learn what other nodes export.
  const { onOutside } = files;
  const outer = underWay.get(codebase);
  try {
    codebase.environment.readLayout();
    codebase.environment.assertNoReservedModule();
    const site = codebase.site(input.code);
    const isOpenVox = node.serverFacts?.get('serverimplementation') === 'openvox';
    run = new Run({
      isOpenVox,
      host,
      codebase,
      site,
      settings,
      nodeName: node.name,
      stubs,
      queries,
      eyaml,
      facter: input.facter,
      identities,
      onStep,
      profiler,
      surroundings,
      reuse: input.reuse,
    });
    underWay.set(codebase, run);
    // V8 puts a function that is written straight into a property in the old generation, where it would keep the whole compile alive.
    const warnOutside = (path: string): void => {
      run?.reuse?.refuseEvenInLoading('a guess');
      host.noteGuess(
        `outside ${path}`,
        `${path} counts as absent: it is outside the folders that pupc may read (see --allow-read and --path-map)`,
        run?.calls.at(-1),
      );
    };
    files.onOutside = warnOutside;
    for (const folder of run.environment.unreadableFolders) warnOutside(folder);
    prepare(run, site, node);
    return { ...work(run, site), logs, secrets };
  } catch (thrown) {
    const error = asPupcError(strayJump(thrown));
    if (run) explainAbsentFacts(error, run);
    return { error, logs, secrets };
  } finally {
    run?.end();
    underWay.set(codebase, outer);
    files.onOutside = onOutside;
  }
}

export function publish(run: Run, input: CompileInput): Compiled {
  const { draft, environment, nodeName } = run;
  const { resources, edges, exported, exportedEdges } = publishResources(
    draft,
    (type) => run.resourceTypes.find(type)?.schema,
    (string) => run.plugins.decode(string),
  );
  // rspec-puppet never writes a catalog.
  if (!input.surroundings) assertWritable([...resources, ...exported], draft);
  const catalog: Catalog = {
    name: nodeName,
    environment: environment.name,
    version: 0,
    uuid: uuidFrom(chanceFor(`catalog\0${nodeName}`, input)),
    tags: draft.tags.list,
    classes: draft.classes,
    resources,
    edges,
  };
  return { catalog, exported, exportedEdges };
}

function uuidFrom(random: () => number): string {
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(random() * 16).toString(16));
}
