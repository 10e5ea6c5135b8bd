// Runs groups and examples with their hooks.
import { RString, type RValue, toS, truthy, type VM } from '../../ruby/index.js';
import type { Status } from '../results.js';
import { EXAMPLE_GROUP, exampleObject } from './groups.js';
import { asMatcher } from './matcher.js';
import {
  type Declared,
  type Example,
  fitsAll,
  type Group,
  type Hook,
  type HookPosition,
  type HookScope,
  Instance,
  Skip,
  worldOf,
} from './world.js';

export interface Verdict {
  readonly example: Example;
  readonly status: Status;
  /** The example's own, or else one made from its last expectation. */
  readonly description: string;
  readonly pendingMessage?: string;
  readonly thrown?: unknown;
}

type Variables = Map<string, RValue> | undefined;

export interface Listener {
  onStart(example: Example): void;
  /** For what is raised outside of any example. */
  onError(thrown: unknown): void;
}

function hooksFor(vm: VM, hooks: readonly Hook[], position: HookPosition, scope: HookScope, of?: Declared): Hook[] {
  return hooks.filter(
    (hook) => hook.position === position && hook.scope === scope && (!of || fitsAll(vm, of, hook.filter)),
  );
}

function reasonIn(vm: VM, { metadata }: Example, key: 'skip' | 'pending'): string | undefined {
  const reason = metadata.option(key);
  if (!truthy(reason)) return undefined;
  return reason instanceof RString ? toS(vm, reason) : 'No reason given';
}

/** Runs each step whatever the others throw, and keeps what they threw. */
function attempt(errors: unknown[], step: () => unknown): void {
  try {
    step();
  } catch (thrown) {
    errors.push(thrown);
  }
}

function runWithHooks(vm: VM, instance: Instance, example: Example, errors: unknown[]): void {
  const layers = [worldOf(vm).hooks, ...example.group.lineage.map(({ hooks }) => hooks)];
  const select = (position: HookPosition, from: readonly Hook[][]): Hook[] =>
    hooksFor(vm, from.flat(), position, 'example', example);
  const object = exampleObject(vm, example);
  let hasRun = false;
  let proceed = (): void => {
    hasRun = true;
    attempt(errors, () => {
      for (const { block } of select('before', layers)) block.callAs(instance, [object]);
      example.block?.callAs(instance, [object]);
    });
    for (const { block } of select('after', layers.toReversed()))
      attempt(errors, () => block.callAs(instance, [object]));
    for (const cleanup of instance.cleanups.toReversed()) attempt(errors, cleanup);
  };
  for (const { block } of select('around', layers).reverse()) {
    const wrapped = exampleObject(vm, example);
    wrapped.proceed = proceed;
    proceed = () => block.callAs(instance, [wrapped]);
  }
  attempt(errors, proceed);
  if (!hasRun && errors.length === 0) errors.push(new Skip('around hook did not execute the example'));
}

function describe(vm: VM, { description }: Example, { lastExpectation: last }: Instance): string {
  if (description !== '' || !last) return description;
  let words = '';
  attempt([], () => {
    words = `is expected ${last.isNegated ? 'not to' : 'to'} ${asMatcher(vm, last.matcher).description()}`;
  });
  return words;
}

function runExample(vm: VM, example: Example, variables: Variables): Verdict {
  const skipped = reasonIn(vm, example, 'skip') ?? (example.block ? undefined : 'Not yet implemented');
  if (skipped) return { example, status: 'pending', description: example.description, pendingMessage: skipped };
  const instance = new Instance(example.group.klass, example.group, example);
  instance.ivars = variables && new Map(variables);
  instance.pending = reasonIn(vm, example, 'pending');
  worldOf(vm).current = instance;
  const errors: unknown[] = [];
  runWithHooks(vm, instance, example, errors);
  const description = describe(vm, example, instance);
  const { pending } = instance;
  const faults = errors.filter((thrown) => !(thrown instanceof Skip));
  // What pupc cannot do must not pass for the failure that `pending` expects.
  const thrown = faults.find((fault) => !vm.rescuable(fault)) ?? (pending === undefined ? faults[0] : undefined);
  if (thrown) return { example, status: 'failed', description, thrown };
  const pendingMessage = errors[0] instanceof Skip ? errors[0].reason : pending;
  if (pendingMessage === undefined) return { example, status: 'passed', description };
  if (errors.length > 0) return { example, status: 'pending', description, pendingMessage };
  const message = `Expected example to fail since it is pending, but it passed: ${pendingMessage}`;
  return {
    example,
    status: 'failed',
    description,
    thrown: vm.error('RSpec::Core::Pending::PendingExampleFixedError', message),
  };
}

export function examplesIn(group: Group): Example[] {
  return [...group.examples, ...group.children.flatMap(examplesIn)];
}

function* runGroup(
  vm: VM,
  group: Group,
  chosen: ReadonlySet<Declared>,
  inherited: Variables,
  listener: Listener,
): Generator<Verdict> {
  if (!chosen.has(group)) return;
  const world = worldOf(vm);
  const { parent } = group;
  const configured = world.hooks.filter(({ filter }) => !parent || !fitsAll(vm, parent, filter));
  const instance = new Instance(group.klass, group, undefined);
  instance.ivars = inherited && new Map(inherited);
  const runHooks = (position: HookPosition, hooks: Hook[]): void => {
    world.current = instance;
    if (truthy(group.metadata.option('skip'))) return;
    for (const { block } of hooksFor(vm, hooks, position, 'context', group)) block.callAs(instance, [instance]);
  };
  const errors: unknown[] = [];
  attempt(errors, () => runHooks('before', [...configured, ...group.hooks]));
  const [thrown] = errors;
  for (const example of thrown ? examplesIn(group) : group.examples) {
    if (!chosen.has(example)) continue;
    listener.onStart(example);
    const { description } = example;
    if (thrown instanceof Skip) yield { example, description, status: 'pending', pendingMessage: thrown.reason };
    else yield thrown ? { example, description, status: 'failed', thrown } : runExample(vm, example, instance.ivars);
  }
  if (!thrown) for (const child of group.children) yield* runGroup(vm, child, chosen, instance.ivars, listener);
  guarded(listener, () => runHooks('after', [...group.hooks, ...configured]));
}

function guarded(listener: Listener, work: () => void): boolean {
  const errors: unknown[] = [];
  attempt(errors, work);
  for (const thrown of errors) listener.onError(thrown);
  return errors.length === 0;
}

export function* runExamples(vm: VM, examples: readonly Example[], listener: Listener): Generator<Verdict> {
  const world = worldOf(vm);
  const chosen = new Set<Declared>(examples.flatMap((example) => [example, ...example.group.lineage]));
  const suite = new Instance(vm.classNamed(EXAMPLE_GROUP), undefined, undefined);
  const runHooks = (position: HookPosition): void => {
    for (const { block } of hooksFor(vm, world.hooks, position, 'suite')) block.callAs(suite, []);
  };
  if (guarded(listener, () => runHooks('before'))) {
    for (const group of world.groups) yield* runGroup(vm, group, chosen, undefined, listener);
  }
  guarded(listener, () => runHooks('after'));
  world.isExiting = true;
  for (const block of world.exitBlocks) guarded(listener, () => block.call([]));
}
