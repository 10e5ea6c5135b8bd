import type { Span } from '../../base/source.js';
import type { DefaultsDecider, ResourceView, ScopeView } from '../../calls/context.js';
import { capitalizeName } from '../../values/reference.js';
import type { Value } from '../../values/value.js';
import type { Definition } from '../definition.js';
import type { Sight } from '../reuse/questions.js';
import { Frame, type Scope } from '../scope.js';
import {
  bindVariable,
  findVariable,
  oddlyNamed,
  ownVariables,
  unknownVariable,
  visibleVariable,
  visibleVariables,
} from '../variables.js';

export class VariablesOfScope implements ScopeView {
  constructor(
    private readonly scope: Scope,
    private readonly span: Span | undefined,
  ) {}

  /** The scope, for a read that may keep what it finds. */
  private get exposed(): Scope {
    this.scope.run.accumulator.expose();
    return this.scope;
  }

  /** The scope, for anything that a record of a call does not hold. */
  private get whole(): Scope {
    this.scope.run.reuse?.refuse("the caller's scope");
    return this.scope;
  }

  private get exposedWhole(): Scope {
    this.whole.run.accumulator.expose();
    return this.scope;
  }

  get owner(): object {
    return this.scope.resource;
  }

  get moduleName(): string | undefined {
    return this.whole.origin.moduleName || undefined;
  }

  get sourceName(): string {
    return this.whole.origin.name;
  }

  get sourceSpan(): Span | undefined {
    return (this.whole.resource.code as Definition | undefined)?.node;
  }

  get sourceKind(): 'class' | 'define' | 'node' {
    const { type } = this.whole.resource;
    return type === 'Class' ? 'class' : type === 'Node' ? 'node' : 'define';
  }

  get resource(): ResourceView {
    return this.whole.resource;
  }

  find(name: string): Value | undefined {
    if (/^\d+$/.test(name) && !this.whole.match) return this.scope.matchGroup(Number(name)) ?? undefined;
    return this.read(name, 'code', findVariable(this.exposed, name));
  }

  findLocal(name: string): Value | undefined {
    return this.read(name, 'template', visibleVariable(this.exposed, name));
  }

  oddlyNamed(plainName: string): string | undefined {
    return oddlyNamed(this.scope.run, plainName);
  }

  private read(name: string, sight: Sight, value: Value | undefined): Value | undefined {
    const { observer, secrecy, reuse } = this.scope.run;
    reuse?.noteVariable(this.scope, name, sight, value);
    if (value !== undefined) observer?.read(name, this.scope, value);
    return secrecy.hear(value);
  }

  get(name: string): Value {
    const value = this.find(name);
    return value === undefined ? unknownVariable(this.scope, name, this.span) : value;
  }

  set(name: string, value: Value): void {
    bindVariable(this.whole, name, value);
    this.scope.run.observer?.wrote(name, this.scope);
  }

  overwrite(name: string, value: Value): void {
    this.whole.run.top.own.variables.set(name, value);
  }

  variables(): Map<string, Value> {
    const variables = visibleVariables(this.exposedWhole);
    if (this.scope.run.secrecy.activity > 0) this.scope.run.secrecy.hear([...variables.values()]);
    return variables;
  }

  ownVariables(): Map<string, Value> {
    return ownVariables(this.exposedWhole);
  }

  binds(name: string): boolean {
    return this.whole.frame.variables.has(name);
  }

  withLocals<T>(variables: ReadonlyMap<string, Value>, body: () => T): T {
    const frame = new Frame(this.whole.frame);
    for (const [name, value] of variables) frame.variables.set(name, value);
    return this.scope.within(frame, body);
  }

  defaultsFor(type: string): ReadonlyMap<string, Value> {
    const defaults = this.whole.defaults.lookUp(capitalizeName(type)) ?? [];
    return new Map(Array.from(defaults, ([name, { value }]) => [name, value]));
  }

  decideDefaults(decide: DefaultsDecider): void {
    this.whole.defaults.decideBy(decide, this.scope.origin);
  }

  describe(): string {
    return `Scope(${this.whole.resource.reference})`;
  }
}
