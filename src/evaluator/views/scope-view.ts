import type { Span } from '../../base/source.js';
import type { DefaultsDecider, ResourceView, ScopeView } from '../../calls/context.js';
import { capitalizeName } from '../../values/reference.js';
import type { Value } from '../../values/value.js';
import type { Definition } from '../definition.js';
import { Frame, type Scope } from '../scope.js';
import {
  bindVariable,
  findVariable,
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

  get moduleName(): string | undefined {
    return this.scope.origin.moduleName || undefined;
  }

  get sourceName(): string {
    return this.scope.origin.name;
  }

  get sourceSpan(): Span | undefined {
    return (this.scope.resource.code as Definition | undefined)?.node;
  }

  get sourceKind(): 'class' | 'define' | 'node' {
    const { type } = this.scope.resource;
    return type === 'Class' ? 'class' : type === 'Node' ? 'node' : 'define';
  }

  get resource(): ResourceView {
    return this.scope.resource;
  }

  find(name: string): Value | undefined {
    if (/^\d+$/.test(name) && !this.scope.match) return this.scope.matchGroup(Number(name)) ?? undefined;
    return this.read(name, findVariable(this.exposed, name));
  }

  findLocal(name: string): Value | undefined {
    return this.read(name, visibleVariable(this.exposed, name));
  }

  private read(name: string, value: Value | undefined): Value | undefined {
    const { observer, secrecy } = this.scope.run;
    if (value !== undefined) observer?.read(name, this.scope, value);
    return secrecy.hear(value);
  }

  get(name: string): Value {
    const value = this.find(name);
    return value === undefined ? unknownVariable(this.scope, name, this.span) : value;
  }

  set(name: string, value: Value): void {
    bindVariable(this.scope, name, value);
    this.scope.run.observer?.wrote(name, this.scope);
  }

  overwrite(name: string, value: Value): void {
    this.scope.run.top.own.variables.set(name, value);
  }

  variables(): Map<string, Value> {
    const variables = visibleVariables(this.exposed);
    if (this.scope.run.secrecy.activity > 0) this.scope.run.secrecy.hear([...variables.values()]);
    return variables;
  }

  ownVariables(): Map<string, Value> {
    return ownVariables(this.exposed);
  }

  binds(name: string): boolean {
    return this.scope.frame.variables.has(name);
  }

  withLocals<T>(variables: ReadonlyMap<string, Value>, body: () => T): T {
    const frame = new Frame(this.scope.frame);
    for (const [name, value] of variables) frame.variables.set(name, value);
    return this.scope.within(frame, body);
  }

  defaultsFor(type: string): ReadonlyMap<string, Value> {
    const defaults = this.scope.defaults.lookUp(capitalizeName(type)) ?? [];
    return new Map(Array.from(defaults, ([name, { value }]) => [name, value]));
  }

  decideDefaults(decide: DefaultsDecider): void {
    this.scope.defaults.decideBy(decide, this.scope.origin);
  }

  describe(): string {
    return `Scope(${this.scope.resource.reference})`;
  }
}
