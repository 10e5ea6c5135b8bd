import { Source } from '../base/source.js';
import type { CallContext } from '../calls/context.js';
import {
  asText,
  type Definitions,
  type ErbListener,
  type Methods,
  parseTemplate,
  RObject,
  type RString,
  type RValue,
  renderObserved,
  renderTemplate,
  str,
  strings,
  strOrNil,
  type Template,
  toS,
} from '../ruby/index.js';
import { isUndef } from '../values/rich.js';
import type { Text } from '../values/strings.js';
import type { Value } from '../values/value.js';
import { SCOPE_LOGGING } from './api/logging.js';
import { contextOf, variablesSetByRuby } from './api/scope.js';
import { scopeObject } from './api/scope-object.js';
import { type Runtime, runtimeOf } from './runtime.js';

const WRAPPER = 'Puppet::Parser::TemplateWrapper';

const asIvar = (name: string): string => `@${name.replace(/\W/g, '_')}`;

/** Puppet copies every visible variable into the template. This fetches those that the template reads. */
class TemplateWrapper extends RObject {
  scope: RObject | undefined = undefined;
  /** How many variables Ruby code had set when the template started. It does not see later ones. */
  setBefore: number;

  constructor(
    private readonly runtime: Runtime,
    readonly context: CallContext,
    public path: string | undefined,
  ) {
    super(runtime.classNamed(WRAPPER));
    this.setBefore = runtime.compileState(variablesSetByRuby).length;
  }

  override get isOfOneCall(): boolean {
    return true;
  }

  override getIvar(ivar: string): RValue | undefined {
    const known = this.ivars?.get(ivar);
    if (known !== undefined) return known;
    let name: string | undefined = ivar.slice(1);
    let value = this.variable(name);
    if (value === undefined) {
      name = this.context.scope.oddlyNamed(name);
      if (name === undefined) return undefined;
      value = this.variable(name);
    }
    if (value === undefined || isUndef(value)) return undefined;
    const converted = this.runtime.bridge.toRuby(value);
    this.setIvar(ivar, converted);
    return converted;
  }

  private variable(name: string): Value | undefined {
    const { scope } = this.context;
    const set = this.runtime.compileState(variablesSetByRuby);
    for (let at = this.setBefore; at < set.length; at++) {
      if (set[at].name === name && set[at].owner === scope.resource) return set[at].hidden;
    }
    return scope.findLocal(name);
  }

  override ivarNames(): string[] {
    const names = [...this.context.scope.variables().keys()];
    return [...new Set([...names.map(asIvar), ...super.ivarNames()])];
  }
}

const wrapperMethods: Methods<TemplateWrapper> = {
  scope: [0, 0, (vm, self) => (self.scope ??= scopeObject(vm, self.context))],
  file: [0, 0, (_vm, self) => strOrNil(self.path)],
  'file=': [
    1,
    1,
    (vm, self, [name]) => {
      self.path = self.context.compile.environment.findTemplate(asText(vm, name));
      if (self.path) return name;
      throw vm.error('Puppet::ParseError', `Could not find template '${asText(vm, name)}'`);
    },
  ],
  result: [
    0,
    1,
    (vm, self, [text = null]) => {
      const template =
        text === null
          ? vm.host.files.parsed(parseTemplate, self.path ?? '')
          : parseTemplate(new Source('', asText(vm, text)));
      if (!template) throw vm.error('Errno::ENOENT', `No such file or directory @ rb_sysopen - ${self.path}`);
      self.setBefore = runtimeOf(vm).compileState(variablesSetByRuby).length;
      // The scope's variables replace any instance variables of the same names that were set beforehand.
      for (const name of self.context.scope.variables().keys()) self.ivars?.delete(asIvar(name));
      return renderTemplate(vm, template, self);
    },
  ],
  'has_variable?': [1, 1, (vm, self, [name]) => (self.context.scope.find(toS(vm, name)) ?? null) !== null],
  classes: [0, 0, (_vm, self) => strings(self.context.catalog.classes())],
  all_tags: [0, 0, (_vm, self) => strings(self.context.catalog.tags())],
  tags: [
    0,
    0,
    (vm) => {
      throw vm.error('NotImplementedError', "Call 'all_tags' instead.");
    },
  ],
  to_s: [0, 0, (_vm, self) => str(`template[${self.path ?? 'inline'}]`)],
  // Puppet's lists every variable, secrets included, in each error about a missing name.
  inspect: [0, 0, () => str(`#<${WRAPPER}>`)],
};

export const TEMPLATE_CLASSES: Definitions = {
  [WRAPPER]: {
    superclass: 'Object',
    includes: ['Puppet::Util'],
    allocate: null,
    methods: [wrapperMethods, SCOPE_LOGGING],
    statics: {
      new: [1, 1, (vm, _self, [scope]) => new TemplateWrapper(runtimeOf(vm), contextOf(vm, scope), undefined)],
    },
    lacks: { methods: 'script_line' },
  },
};

export function render(runtime: Runtime, template: Template, context: CallContext, path: string | undefined): Text {
  const wrapper = new TemplateWrapper(runtime, context, path);
  const run = (listener?: ErbListener): Text => {
    const output = (): RString =>
      listener ? renderObserved(runtime, template, wrapper, listener) : renderTemplate(runtime, template, wrapper);
    return runtime.enter(context, () => runtime.bridge.strings.toPuppet(output()), 'in Ruby');
  };
  const { observer } = context.compile;
  return observer ? observer.render(template.source, run) : run();
}
