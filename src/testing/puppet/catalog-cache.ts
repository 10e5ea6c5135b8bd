// The catalogs of one spec file. Each is compiled once, and again where anything that it read has changed.

import { BoundedCache } from '../../base/bounded-cache.js';
import type { PupcError } from '../../base/errors.js';
import { type CompileInput, type Outcome, publish } from '../../compiler/compile.js';
import type { Project } from '../../compiler/project.js';
import { resolveDeferred } from '../../compiler/validate/index.js';
import type { Run } from '../../evaluator/run.js';
import { type Runtime, runtimeOf } from '../../plugins/runtime.js';
import type { VM } from '../../ruby/index.js';
import { deliverLog } from '../agent/logs.js';
import { refuseLackedGem } from '../gems/lacked.js';
import { RubyReads } from '../surroundings/ruby-reads.js';
import { lendVardir } from '../surroundings/vardir.js';
import { SpecCatalog } from './catalog.js';
import type { Prepared } from './request.js';
import { isSpecCode, sessionOf } from './session.js';

/** Each kept catalog holds its whole compile, for the checks that only some examples ask for. */
const MOST_KEPT_RESOURCES = 12_000;
const LEAST_WEIGHT = 60;

export interface Catalogs {
  readonly catalog: SpecCatalog;
  readonly exported: SpecCatalog;
}

interface Kept {
  readonly outcome: Outcome<Catalogs>;
  readonly weight: number;
  /** A project that is still open has had no change to the files that it read. */
  readonly project: Project;
  readonly reads: RubyReads;
}

/** Errors of Deferred calls, which Puppet raises after the compile and so does not reword. */
export const lateErrors = new WeakSet<PupcError>();

function resolved(run: Run, input: CompileInput, reads: RubyReads): Catalogs {
  const { catalog, exported } = publish(run, input);
  try {
    return {
      catalog: new SpecCatalog(run, resolveDeferred(run, catalog), reads),
      exported: new SpecCatalog(run, resolveDeferred(run, { ...catalog, resources: exported, edges: [] }), reads),
    };
  } catch (thrown) {
    lateErrors.add(thrown as PupcError);
    throw thrown;
  }
}

export class CatalogCache {
  private readonly kept = new BoundedCache<string, Kept>(MOST_KEPT_RESOURCES);

  constructor(private readonly vm: Runtime) {}

  get(prepared: Prepared): Outcome<Catalogs> {
    const { key, project } = prepared;
    const kept = this.kept.get(key);
    if (kept?.project === project && kept.reads.stillHold()) {
      for (const { level, message, isGuess } of kept.outcome.logs) if (!isGuess) deliverLog(this.vm, level, message);
      return kept.outcome;
    }
    const fresh = this.compile(prepared);
    return this.kept.set(key, fresh, fresh.weight).outcome;
  }

  /** For a change that no compile is seen to read, such as a new seed. */
  clear(): void {
    this.kept.clear();
  }

  private compile({ project, request: describe }: Prepared): Kept {
    const { vm } = this;
    const reads = new RubyReads(vm, (span) => isSpecCode(vm, span));
    const outcome = reads.during(() => {
      const request = describe();
      const clearVardir = lendVardir(vm, request.settings);
      const compiled = sessionOf(vm).compiler.compile(project, request, (run, input) => resolved(run, input, reads));
      clearVardir();
      return compiled;
    });
    if (outcome.error) refuseLackedGem(vm, outcome.error);
    return { outcome, project, reads, weight: LEAST_WEIGHT + (outcome.error ? 0 : outcome.catalog.resources.length) };
  }
}

const newCache = (vm: VM): CatalogCache => new CatalogCache(runtimeOf(vm));

export function catalogsOf(vm: VM): CatalogCache {
  return vm.state(newCache);
}
