// Calls of functions, and the classes, templates and files that some of them name.

import { isAbsolutePath } from '../base/paths.js';
import { Source } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import type { PuppetFunction } from '../calls/context.js';
import { hintForTemplate } from '../evaluator/loading/hints.js';
import { ParameterList } from '../evaluator/parameters.js';
import { CallSite } from '../evaluator/views/call-site.js';
import { parseTemplate } from '../ruby/index.js';
import { type Call, type EppTemplate, type Expression, type MethodCall, parseEpp } from '../syntax/index.js';
import { plainName } from '../syntax/names.js';
import type { Value } from '../values/value.js';
import { type FileContext, literalText, type TemplateLanguage } from './context.js';
import { findClass, findResourceType, itemsOf, mismatchOf } from './declarations.js';
import { quietly } from './finding.js';

type AnyCall = Call | MethodCall;
type NameCheck = (file: FileContext, args: readonly Expression[], call: AnyCall) => void;

const checkClasses: NameCheck = (file, args) => {
  for (const node of args.flatMap(itemsOf)) {
    const name = literalText(node);
    if (name && name !== '::') findClass(file, name, node, `Could not find class ${name}`);
  }
};

const checkResourceType: NameCheck = (file, [type]) => {
  const name = literalText(type)?.replace(/^@@?/, '');
  if (name && plainName(name) !== 'class') findResourceType(file, name, type);
};

const checkEpp: NameCheck = (file, [name, given], call) => {
  const path = findTemplate(file, name, 'epp');
  const template = path && quietly(() => file.run.host.files.parsed(parseEpp, path));
  if (template) checkEppArguments(file, template, given, call);
};

/** `file()` reads the first of its arguments that exists. */
const checkFile: NameCheck = (file, args) => {
  const names = args.map(literalText);
  const exists = (name: string | undefined): unknown => name === undefined || file.run.environment.findFile(name);
  if (names.length === 0 || quietly(() => names.some(exists)) !== false) return;
  const message = `Could not find any files from ${names.join(', ')}`;
  const name = `${names[0]?.split('/')[0]}::`;
  file.absent({ rule: 'unknown-file', message, name, namesModule: true, span: args[0], hint: () => undefined });
};

function inlineCheck(parse: (source: Source) => unknown): NameCheck {
  return (file, [node]) => {
    const text = literalText(node);
    if (text !== undefined) file.findings.attempt('syntax', node, () => parse(new Source('', text)));
  };
}

const NAME_CHECKS: ReadonlyMap<string, NameCheck> = new Map<string, NameCheck>([
  ['include', checkClasses],
  ['require', checkClasses],
  ['contain', checkClasses],
  ['create_resources', checkResourceType],
  ['ensure_resource', checkResourceType],
  ['ensure_resources', checkResourceType],
  ['template', (file, args) => args.map((name) => findTemplate(file, name, 'erb'))],
  ['epp', checkEpp],
  ['file', checkFile],
  ['inline_template', inlineCheck(parseTemplate)],
  ['inline_epp', inlineCheck(parseEpp)],
]);

export function checkCall(file: FileContext, call: AnyCall): void {
  const written = call.kind === 'methodCall' ? call.name : call.callee.kind === 'name' && call.callee.value;
  if (!written) return;
  const name = plainName(written);
  const args = call.kind === 'methodCall' ? [call.receiver, ...call.args] : call.args;
  // `$a.b` may be a member of an object.
  if (call.kind === 'methodCall' && !name.includes('::') && !isPlainValue(call.receiver)) return;
  const found = quietly(() => file.run.functions.find(name, call) ?? null);
  if (found === null) {
    const message = `Unknown function: '${written}'`;
    const hint = (): string | undefined => file.run.functions.hintFor(name);
    file.absent({ rule: 'unknown-function', message, name, namesModule: name.includes('::'), span: call, hint });
  } else if (found && !found.isStub) {
    checkArguments(file, found, args, call);
    NAME_CHECKS.get(name)?.(file, args, call);
  }
}

function isPlainValue({ kind }: Expression): boolean {
  return ['string', 'interpolation', 'heredoc', 'integer', 'float', 'array', 'hash'].includes(kind);
}

function checkArguments(file: FileContext, found: PuppetFunction, args: readonly Expression[], call: AnyCall): void {
  if (call.lambda) return;
  const values = args.map((node) => file.valueOf(node));
  if (values.includes(undefined) || quietly(() => found.accepts?.(values as Value[])) !== false) return;
  // No signature takes the call, so it raises its mismatch and does none of the function's work.
  const context = new CallSite(file.run.top, call);
  file.findings.attempt('wrong-type', call, () => found.call(context, values as Value[], undefined));
}

function findTemplate(file: FileContext, node: Expression | undefined, language: TemplateLanguage): string | undefined {
  const written = literalText(node);
  if (!node || !written || isAbsolutePath(written)) return undefined;
  const name = language === 'epp' && !written.endsWith('.epp') ? `${written}.epp` : written;
  const path = quietly(() => file.run.environment.findTemplate(name) ?? null);
  if (path) file.pass.templates.set(path, language);
  if (path !== null) return path;
  file.absent({
    rule: 'unknown-template',
    message: `Could not find template '${name}'`,
    name: `${name.split('/')[0]}::`,
    namesModule: true,
    span: node,
    hint: () => hintForTemplate(file.run, name),
  });
  return undefined;
}

function checkEppArguments(
  file: FileContext,
  template: EppTemplate,
  given: Expression | undefined,
  call: AnyCall,
): void {
  const { parameters } = template;
  if (!parameters || (given && given.kind !== 'hash')) return;
  const entries = given?.entries ?? [];
  const names = parameters.map(({ name }) => name);
  const described = quietly(() => new ParameterList(parameters).describe(file.run.top));
  const declaredAt = (name: string): { notes: { message: string; span: (typeof parameters)[0] }[] } => ({
    notes: [{ message: `'${name}' is declared here`, span: parameters[names.indexOf(name)] }],
  });
  for (const { key, value: node } of entries) {
    const name = literalText(key);
    if (name === undefined) continue;
    const value = file.valueOf(node);
    if (names.includes(name)) {
      const parameter = described?.[names.indexOf(name)];
      const message = parameter && value != null && mismatchOf('The template', parameter, value);
      if (message) file.findings.add('wrong-type', message, node, declaredAt(name));
    } else if (value !== null) {
      // Puppet lets an unknown name pass for as long as its value is undef.
      const details = { hint: spellingHint(name, names), severity: value === undefined ? 'warning' : 'error' } as const;
      file.findings.add('unknown-parameter', `The template has no parameter named '${name}'`, key, details);
    }
  }
  const keys = entries.map(({ key }) => literalText(key));
  if (keys.includes(undefined)) return;
  for (const { name } of parameters.filter((one) => !one.defaultValue && !keys.includes(one.name))) {
    const message = `The template expects a value for parameter '${name}'`;
    file.findings.add('missing-parameter', message, call, declaredAt(name));
  }
}
