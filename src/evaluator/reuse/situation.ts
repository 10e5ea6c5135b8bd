import { serialOf } from '../../base/serials.js';
import type { Span } from '../../base/source.js';
import { Hash, type Value } from '../../values/value.js';
import { hasStarted } from '../declare.js';
import type { Frame, Scope } from '../scope.js';
import { findVariable, oddlyNamed, splitName, visibleVariable } from '../variables.js';
import { CatalogFromScope } from '../views/catalog-view.js';
import type { Question, ScopeRole, Sight } from './questions.js';
import { UNKNOWN } from './tokens.js';

export type Answer = Value | undefined | typeof UNKNOWN;

/** The part of a value under the keys, where each step is into a hash. */
export function follow(value: Value | undefined, path: readonly string[]): Answer {
  let part = value;
  for (let i = 0; i < path.length; i++) {
    if (!(part instanceof Hash)) return UNKNOWN;
    part = part.get(path[i]) ?? null;
  }
  return part;
}

/** Whether a lambda, function or template that runs in the scope has the name. */
function isInFrames(innermost: Frame, name: string): boolean {
  for (let frame = innermost; frame.outer; frame = frame.outer) if (frame.variables.has(name)) return true;
  return false;
}

/** Where a unit starts. */
export class Situation {
  readonly global: Scope;
  readonly top: Scope;
  private readonly globalFrame: Frame;
  private readonly topFrame: Frame;

  constructor(
    readonly caller: Scope,
    private readonly span: Span | undefined,
    /** That of a Hiera backend. */
    private readonly cache?: Hash,
  ) {
    this.global = caller.global;
    this.top = caller.run.top;
    this.globalFrame = this.global.frame;
    this.topFrame = this.top.frame;
  }

  /** Which of the three scopes are one. A role means the same only where this does. */
  get shape(): number {
    return (this.caller === this.global ? 1 : 0) + (this.global === this.top ? 2 : 0);
  }

  roleOf(scope: Scope): ScopeRole | undefined {
    return scope === this.top ? 'top' : scope === this.global ? 'global' : scope === this.caller ? 'caller' : undefined;
  }

  /** Whether the scope finds the variable in a frame that the call itself has made. */
  hasMade(scope: Scope, name: string, sight: Sight): boolean {
    if (scope.frame === (scope === this.top ? this.topFrame : this.globalFrame) || !scope.isGlobal) return false;
    for (let { frame } = scope; frame.outer; frame = frame.outer) {
      if (sight === 'template' && frame.pending) return false;
      if (frame.variables.get(name) !== undefined) return true;
    }
    return false;
  }

  /** A function hides the frames under way in the global scopes and Ruby does not, so their names have no one answer. */
  isAmbiguous(name: string): boolean {
    const { global, top, globalFrame, topFrame } = this;
    if (!globalFrame.outer && !topFrame.outer && !global.frame.outer && !top.frame.outer) return false;
    const leaf = name.slice(name.lastIndexOf(':') + 1);
    if (name.length === leaf.length + 2 && name.startsWith('::')) return false;
    return [globalFrame, topFrame, global.frame, top.frame].some((frame) => isInFrames(frame, leaf));
  }

  /** Asks as the unit would, so that any unit around it is seen to have asked too. */
  ask(question: Question): Answer {
    const { run } = this.top;
    switch (question.kind) {
      case 'variable':
        return this.variable(this[question.role], question.name, question.sight, question.path);
      case 'function': {
        const found = run.functions.find(question.name, this.span);
        return found && (found.identity ?? UNKNOWN);
      }
      case 'resource type':
        return run.resourceTypes.find(question.name)?.type;
      case 'legacy function':
        return run.reuse?.askAboutLegacyFunction(question.name);
      case 'definition':
        return new CatalogFromScope(this.top).hasDefinition(question.of, question.name);
      case 'resource':
        return run.reuse?.askForResource(question.type, question.name)?.title;
      case 'parameter': {
        const resource = run.recordedDraft.table.find(question.type, question.title);
        return resource ? new CatalogFromScope(this.top).parameterOf(resource, question.name) : UNKNOWN;
      }
      case 'defaults':
        return this.defaults(this[question.role], question.name);
      case 'own resource':
        return String(new CatalogFromScope(this[question.role]).own);
      case 'started class':
        return hasStarted(run, question.name);
      case 'constant':
        run.reuse?.noteConstant(question.name);
        return run.plugins.describeConstant(question.name) ?? UNKNOWN;
      case 'ruby':
        return run.reuse?.askAboutRuby();
      case 'odd name':
        return oddlyNamed(run, question.name);
      case 'missing file':
        return run.plugins.isMissing(question.name);
      case 'cached':
        return this.cache?.has(question.name) ?? UNKNOWN;
      case 'warned':
        return run.hasWarned(question.key);
    }
  }

  /** All that decides, beside a declaration, which names and parameters its resource gets. */
  private defaults({ defaults, run }: Scope, type: string): Answer {
    const schema = run.resourceTypes.find(type)?.schema;
    const given = Array.from(defaults.lookUp(type) ?? [], ([name, { value }]) => [name, value]);
    return [schema ? serialOf(schema.keyAttributes) : null, ...given];
  }

  private variable(scope: Scope, name: string, sight: Sight, path: readonly string[]): Answer {
    if (this.isAmbiguous(name)) return UNKNOWN;
    const { accumulator, reuse } = scope.run;
    accumulator.expose();
    const value = follow(sight === 'code' ? findVariable(scope, name) : visibleVariable(scope, name), path);
    if (value !== UNKNOWN) reuse?.noteVariable(scope, name, sight, value, path);
    return value;
  }
}

/** Where a run of statements starts, in the body of a class or define. What they assign follows what the body has. */
export class BodySituation extends Situation {
  readonly firstSlot: number;

  constructor(caller: Scope) {
    super(caller, undefined);
    this.firstSlot = caller.own.variables.size;
  }

  override hasMade(scope: Scope, name: string, sight: Sight): boolean {
    const { caller } = this;
    if (name.includes('::')) return this.isOwnClass(name) && this.hasAssigned(splitName(name)[1]);
    if (scope !== caller) return super.hasMade(scope, name, sight);
    for (let { frame } = scope; frame.outer; frame = frame.outer)
      if (frame.variables.get(name) !== undefined && (sight === 'code' || !frame.pending)) return true;
    return this.hasAssigned(name);
  }

  /** A class shows its lambdas' variables by qualified name, and all that it has to a class that inherits from it. */
  override isAmbiguous(name: string): boolean {
    const { caller } = this;
    if (super.isAmbiguous(name)) return true;
    if (caller.resource.type !== 'Class' || name.lastIndexOf('::') <= 0) return false;
    const [, leaf] = splitName(name);
    return isInFrames(caller.frame, leaf) || this.hasAssigned(leaf);
  }

  private isOwnClass(name: string): boolean {
    return this.top.run.classScopes.get(splitName(name)[0]) === this.caller && !/^(::)?settings::\w+$/i.test(name);
  }

  private hasAssigned(name: string): boolean {
    return this.caller.own.variables.shape.slotOf(name) >= this.firstSlot;
  }
}
