// What the Ruby of one spec file knows of the run around it.
import { isWithin } from '../../base/paths.js';
import type { Span } from '../../base/source.js';
import type { Stub } from '../../evaluator/run.js';
import type { RValue, VM } from '../../ruby/index.js';
import type { FactSource } from '../gems/fact-source.js';
import type { SpecCompiler } from './compiler.js';
import { CoverageTally } from './resource-coverage.js';

export interface Suite {
  /** The folder that holds `spec`. It is Ruby's working folder. */
  readonly directory: string;
  /** The module path of the control repository around it, if any. */
  readonly modulepath: readonly string[];
}

export class Session {
  readonly coverage = new CoverageTally();
  /** What `Puppet[:name] =` has set. It lasts to the end of an example. */
  readonly settings = new Map<string, RValue>();
  /** The functions that onceover.yaml mocks. */
  readonly functions = new Map<string, Stub>();
  readonly secrets = new Set<ReadonlySet<string>>();

  constructor(
    readonly suite: Suite,
    readonly file: string,
    readonly compiler: SpecCompiler,
    readonly facts: FactSource,
  ) {}
}

const SPEC_FOLDER = /\/spec\/(?!fixtures\/)/;

const sessions = new WeakMap<VM, Session>();

export function attachSession(vm: VM, session: Session): void {
  sessions.set(vm, session);
}

export function sessionOf(vm: VM): Session {
  return sessions.get(vm) as Session;
}

/** True for a spec or its helpers, and false for a module's own Ruby. */
export function isSpecCode(vm: VM, span: Span | undefined): boolean {
  if (!span) return false;
  const { suite, file } = sessionOf(vm);
  const { path } = span.source;
  return path === file || (isWithin(suite.directory, path) && SPEC_FOLDER.test(path.slice(suite.directory.length)));
}
