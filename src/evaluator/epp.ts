import { PupcError } from '../base/errors.js';
import { oncePer } from '../base/once-per.js';
import { describePlace, Source, type Span } from '../base/source.js';
import { Jump } from '../calls/control.js';
import { type EppTemplate, parseEpp } from '../syntax/index.js';
import { withoutRoot } from '../syntax/names.js';
import { describeParameterMismatch } from '../types/index.js';
import { rubyToS } from '../values/printing.js';
import type { Sensitive } from '../values/rich.js';
import { concatenate, isText, type Text } from '../values/strings.js';
import type { Hash, Value } from '../values/value.js';
import { type Code, via } from './code.js';
import { compileBlock } from './expressions/compile.js';
import { hintForTemplate } from './loading/hints.js';
import { membersOf, ParameterList } from './parameters.js';
import { Frame, type Scope } from './scope.js';
import { bindVariable, checkNotReserved } from './variables.js';

interface Template {
  readonly parameters: ParameterList | undefined;
  readonly body: Code;
}

const compileTemplate = oncePer(
  ({ parameters, body }: EppTemplate): Template => ({
    parameters: parameters && new ParameterList(parameters),
    body: compileBlock(body),
  }),
);

/** A template file sees the node and top scopes, and not its caller's. */
export function renderEppFile(scope: Scope, name: string, given: Hash | undefined, call: Span | undefined): Value {
  const { environment, host } = scope.run;
  const isComplete = name.endsWith('.epp') || (name.startsWith('/') && host.files.kind(name));
  const file = isComplete ? name : `${name}.epp`;
  const path = environment.findTemplate(file);
  const template = path && parsing('epp', call, () => host.files.parsed(parseEpp, path));
  if (!template) throw new PupcError(`Could not find template '${file}'`, { hint: hintForTemplate(scope.run, file) });
  const args = argumentsOf(given, scope);
  try {
    return scope.global.afresh((global) => render(template, args, global));
  } catch (thrown) {
    throw thrown instanceof PupcError && thrown.span ? via(thrown, `template ${file}`, call) : thrown;
  }
}

export function renderEppText(scope: Scope, text: string, given: Hash | undefined, call: Span | undefined): Value {
  scope.run.accumulator.expose();
  const parse = (): EppTemplate =>
    scope.run.codebase.inlineTemplate(text, () => parseEpp(new Source('inlined-epp-text', text)));
  const template = parsing('inline_epp', call, parse);
  const args = argumentsOf(given, scope);
  try {
    return render(template, args, scope);
  } catch (thrown) {
    throw thrown instanceof PupcError && thrown.span ? via(thrown, 'an inline template', call) : thrown;
  }
}

/** Puppet reports a template's syntax error at the call. */
function parsing<T>(functionName: string, call: Span | undefined, parse: () => T): T {
  try {
    return parse();
  } catch (thrown) {
    if (!(thrown instanceof PupcError) || thrown.kind !== 'syntax') throw thrown;
    const { message, location, span, hint } = thrown;
    const error = new PupcError(`${functionName}(): Invalid EPP: ${message} ${describePlace(location)}`.trimEnd(), {
      kind: 'input',
      span,
      hint,
    });
    throw via(error, 'the template', call);
  }
}

/** A qualified name is no parameter: Puppet sets it in the caller's scope. */
function argumentsOf(given: Hash | undefined, caller: Scope): Map<string, Value> {
  const args = new Map<string, Value>();
  for (const [key, value] of given ?? []) {
    const name = rubyToS(key);
    if (!name.includes('::')) args.set(name, value);
    else {
      caller.run.reuse?.refuse("the caller's scope");
      bindVariable(caller, withoutRoot(name), value);
    }
  }
  return args;
}

function render(source: EppTemplate, args: Map<string, Value>, scope: Scope): Value {
  const { observer } = scope.run;
  return observer
    ? observer.render(source.source, () => runTemplate(source, args, scope))
    : runTemplate(source, args, scope);
}

function runTemplate(source: EppTemplate, args: Map<string, Value>, scope: Scope): Value {
  const { parameters, body } = compileTemplate(source);
  scope.run.reportSyntaxWarnings(source.warnings);
  const { output } = scope;
  const parts: (Text | Sensitive)[] = [];
  scope.output = parts;
  try {
    scope.within(new Frame(scope.frame), () => {
      if (parameters) bindDeclared(parameters, args, scope);
      else for (const [name, value] of args) bindVariable(scope, name, value);
      scope.run.observer?.entered(source.parameters ?? [], scope);
      body(scope);
    });
  } catch (thrown) {
    if (thrown instanceof Jump && thrown.kind === 'next' && (parameters || args.size === 0)) return thrown.value;
    throw thrown;
  } finally {
    scope.output = output;
  }
  if (parts.every(isText)) return concatenate(parts);
  return scope.run.secrecy.compose(parts);
}

function bindDeclared(parameters: ParameterList, args: Map<string, Value>, scope: Scope): void {
  const { variables } = scope.frame;
  parameters.reserve(scope);
  for (const [name, value] of args) if (value !== null) variables.set(name, value);
  parameters.declared.forEach(({ name, defaultValue }, i) => {
    if (variables.get(name) !== undefined) return;
    if (defaultValue) variables.set(name, parameters.evaluateDefault(i, 'lambda', scope));
    else if (args.has(name)) variables.set(name, null);
  });
  const described = parameters.describe(scope);
  const fits =
    variables.size === described.length &&
    described.every(({ name, type }) => {
      const value = variables.get(name);
      return value !== undefined && (!type || type.isInstance(value));
    });
  if (!fits) {
    const bound = new Map([...variables].filter((entry): entry is [string, Value] => entry[1] !== undefined));
    const mismatch = describeParameterMismatch('lambda', membersOf(described), bound);
    if (mismatch) throw new PupcError(mismatch);
  }
  for (const { name } of described) checkNotReserved(name);
}
