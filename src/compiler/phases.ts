// One compile, phase by phase, in Puppet's order.

import { asPupcError, PupcError } from '../base/errors.js';
import { oncePer } from '../base/once-per.js';
import { Source } from '../base/source.js';
import { strayJump } from '../evaluator/code.js';
import { ensureInCatalog, findClassOrFail } from '../evaluator/declare.js';
import { compileBlock } from '../evaluator/expressions/compile.js';
import type { Site } from '../evaluator/loading/codebase.js';
import { chooseNode, nodesOf } from '../evaluator/loading/nodes.js';
import type { Run } from '../evaluator/run.js';
import type { Scope } from '../evaluator/scope.js';
import { bindVariable } from '../evaluator/variables.js';
import { CollectorIndex } from '../resources/collector-index.js';
import { findCoreSchema } from '../resources/core-schemas.js';
import { finishCatalog } from '../resources/finish.js';
import { Parameters } from '../resources/parameter.js';
import { Resource } from '../resources/resource.js';
import type { Program } from '../syntax/index.js';
import { deepCopy } from '../values/value.js';
import { fillTopScope, type NodeData } from './top-scope.js';

const MOST_ROUNDS = 1000;

const codeOf = oncePer((program: Program) => compileBlock(program.body));

const NOWHERE = { source: new Source('', ''), start: 0, end: 0 };
const SETTINGS_CLASS: Program = {
  ...NOWHERE,
  kind: 'program',
  body: [],
  comments: [],
  warnings: [],
  definitions: [
    {
      ...NOWHERE,
      kind: 'classDefinition',
      name: 'settings',
      nameSpan: NOWHERE,
      parameters: [],
      parent: undefined,
      parentSpan: undefined,
      body: [],
    },
  ],
};

/** Everything up to the site's own code: enough to look up a key or call a function. */
export function prepare(run: Run, site: Site, node: NodeData): void {
  const { draft, top, definitions } = run;
  fillTopScope(run, node);
  nodesOf(site.programs);
  for (const program of site.programs) definitions.add(program, '');
  const stage = new Resource(
    { type: 'Stage', schema: findCoreSchema('stage'), code: undefined },
    'main',
    undefined,
    undefined,
    new Parameters(undefined),
  );
  stage.tag('stage');
  draft.add(stage);
  for (const name of node.classes?.keys() ?? []) draft.addClass(name);

  if (!definitions.isLoaded('settings')) definitions.add(SETTINGS_CLASS, '');
  const settingsClass = findClassOrFail(top, 'settings');
  const settings = new Resource(settingsClass, 'Settings', top, undefined, new Parameters(top.origin)).declare();
  draft.add(settings);
  settings.evaluate();

  top.resource.tag('class');
  draft.add(top.resource);
  draft.contain(stage, top.resource);
  bindVariable(top, 'module_name', '');
  for (const name of ['title', 'name']) bindVariable(top, name, 'main');
}

/** The site manifest, the node's definition and its classifier's classes, then all that those left for later. */
export function evaluateNode(run: Run, site: Site, node: NodeData): void {
  try {
    for (const program of site.programs) codeOf(program)(run.top);
    declareClassified(evaluateNodeDefinition(run, site), node);
    evaluateLazyResources(run);
  } catch (thrown) {
    throw strayJump(thrown);
  }
  finishCatalog(run.draft, run.top.resource);
}

function evaluateNodeDefinition(run: Run, site: Site): Scope {
  const definition = chooseNode(run, site.programs);
  if (!definition) return run.top;
  ensureInCatalog(run.top, definition).evaluate();
  return run.classScopes.get(definition.name) ?? run.top;
}

/** Classes with parameters come first. None is evaluated yet. */
function declareClassified(scope: Scope, { classes = new Map() }: NodeData): void {
  for (const withParameters of [true, false]) {
    const chosen = [...classes].filter(([, parameters]) => (parameters?.size ?? 0) > 0 === withParameters);
    const definitions = chosen.map(([name]) => findClassOrFail(scope, name));
    for (const [i, definition] of definitions.entries()) {
      const given = new Parameters(definition.origin);
      for (const [name, value] of chosen[i][1] ?? []) given.set(String(name), deepCopy(value), definition.origin);
      ensureInCatalog(scope, definition, withParameters ? given : undefined);
    }
  }
}

/** Collectors and defines take turns until neither has anything new. */
function evaluateLazyResources({ draft }: Run): void {
  for (let round = 0; round <= MOST_ROUNDS; round++) {
    const index = new CollectorIndex(draft.table);
    let collected = false;
    for (const collector of draft.collectors) collected = collector.collect(draft, index) || collected;
    const due = draft.takeUnevaluated();
    for (const resource of due) evaluateDue(resource);
    if (!collected && due.length === 0) return;
  }
  throw new PupcError(`Somehow looped more than ${MOST_ROUNDS} times while evaluating host catalog`, {
    span: draft.table.all.at(-1)?.span,
    place: {},
  });
}

/** Puppet reports a failure inside a define at the define's declaration. */
function evaluateDue(resource: Resource): void {
  try {
    resource.evaluate();
  } catch (thrown) {
    const error = asPupcError(strayJump(thrown));
    // A classifier's class was declared nowhere, so its error keeps the place where it arose.
    if (thrown instanceof Error && resource.place.line) error.place = resource.place;
    error.span ??= resource.span;
    error.evaluating ??= 'a Resource Statement';
    for (let outer = resource.declarer?.resource; outer?.declarer; outer = outer.declarer.resource) {
      error.chain.push({ message: outer.reference, span: outer.declaredAt });
    }
    throw error;
  }
}
