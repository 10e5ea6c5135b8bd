import { PupcError } from '../../base/errors.js';
import type { Host } from '../../base/host.js';
import type { Span } from '../../base/source.js';
import type { CallContext, CatalogView, CompileContext, PuppetFunction, ScopeView } from '../../calls/context.js';
import type { HieraHost } from '../../hiera/index.js';
import type { Plugins } from '../../plugins/index.js';
import type { TypeContext } from '../../types/index.js';
import type { Callable, Type } from '../../values/rich.js';
import type { Text } from '../../values/strings.js';
import type { Hash, Value } from '../../values/value.js';
import { renderEppFile, renderEppText } from '../epp.js';
import { isUnit, reusingCall } from '../reuse/calls.js';
import type { Scope } from '../scope.js';
import { CatalogFromScope } from './catalog-view.js';
import { ScopeForHiera } from './hiera-host.js';
import { VariablesOfScope } from './scope-view.js';

/** One call's view of the compile. It is made for every call, so it makes its parts only when asked. */
export class CallSite implements CallContext, TypeContext {
  constructor(
    private readonly from: Scope,
    readonly span: Span | undefined,
  ) {}

  get compile(): CompileContext {
    return this.from.run;
  }

  get host(): Host {
    return this.from.run.host;
  }

  get scope(): ScopeView {
    return new VariablesOfScope(this.from, this.span);
  }

  get catalog(): CatalogView {
    return new CatalogFromScope(this.from);
  }

  get hieraHost(): HieraHost {
    this.from.run.reuse?.refuse('a lookup');
    return new ScopeForHiera(this.from, this.span);
  }

  get types(): TypeContext {
    return this;
  }

  resolveType(name: string): Type | undefined {
    return this.from.run.types.resolveType(name);
  }

  call(name: string, args: Value[], block?: Callable): Value {
    const found = this.findFunction(name);
    if (found) return this.from.run.secrecy.hear(this.invoke(found, args, block));
    const hint = this.from.run.functions.hintFor(name);
    throw new PupcError(`Unknown function '${name}'`, { rubyClass: 'ArgumentError', hint });
  }

  /** Calls a function, unless an earlier call's result holds. */
  invoke(found: PuppetFunction, args: Value[], block: Callable | undefined): Value {
    const { reuse } = this.from.run;
    if (!reuse || !isUnit(found, block)) return this.perform(found, args, block);
    return reusingCall(reuse.units, found, args, this.from, this.span, () => this.perform(found, args, block));
  }

  private perform(found: PuppetFunction, args: Value[], block: Callable | undefined): Value {
    const { secrecy } = this.from.run;
    const mark = secrecy.heard.length;
    const result = found.call(this, args, block);
    secrecy.afterCall(mark, found, args, block, result);
    return result;
  }

  findFunction(name: string): PuppetFunction | undefined {
    return this.from.run.functions.find(name, this.span);
  }

  atTopScope(): CallContext {
    return new CallSite(this.from.run.top, this.span);
  }

  atGlobalScope(): CallContext {
    return new CallSite(this.from.global, this.span);
  }

  atParentScope(): CallContext | undefined {
    this.from.run.reuse?.refuse("the caller's scope");
    return this.from.parent && new CallSite(this.from.parent, this.span);
  }

  renderEppFile(name: string, parameters: Hash | undefined): Value {
    return renderEppFile(this.from, name, parameters, this.span);
  }

  renderEppText(text: string, parameters: Hash | undefined): Value {
    this.from.run.reuse?.refuse('inline_epp');
    return renderEppText(this.from, text, parameters, this.span);
  }

  renderErbFile(path: string): Text {
    return this.ruby.renderErbFile(path, this);
  }

  renderErbText(text: string): Text {
    return this.ruby.renderErbText(text, this);
  }

  private get ruby(): Plugins {
    const { run } = this.from;
    if (run.reuse?.isRecording) run.reuse.askAboutRuby();
    return run.plugins;
  }
}
