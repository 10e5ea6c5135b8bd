// The variables that exist before any code runs.

import { PUPPET_VERSION } from '../base/version.js';
import type { Run } from '../evaluator/run.js';
import { RESERVED_VARIABLES } from '../evaluator/scope.js';
import { bindVariable } from '../evaluator/variables.js';
import { mapLeaves } from '../values/nested.js';
import { deepCopy, Hash, Rich, type Value } from '../values/value.js';

/** What a server knows of a node when it starts to compile. */
export interface NodeData {
  readonly name: string;
  readonly facts: Hash;
  /** As rspec-puppet gives them: with none of the agent's own, and with undef left as it is. */
  readonly verbatimFacts?: boolean | undefined;
  readonly trustedExtensions?: Hash | undefined;
  readonly trustedExternal?: Hash | undefined;
  /** A classifier's classes, each with its parameters. */
  readonly classes?: ReadonlyMap<string, Hash | undefined> | undefined;
  /** A classifier's variables. They win over facts. */
  readonly parameters?: Hash | undefined;
  readonly serverFacts?: Hash | undefined;
}

export function fillTopScope({ top, environment, identities, reuse }: Run, node: NodeData): void {
  const facts = Hash.of(
    node.verbatimFacts ? {} : { clientcert: node.name, clientversion: PUPPET_VERSION, clientnoop: false },
  );
  for (const [name, value] of node.facts)
    facts.set(String(name), node.verbatimFacts ? deepCopy(value) : cleanFact(value));
  const serverFacts = Hash.of({ serverversion: PUPPET_VERSION, servername: 'puppet', serverip: '127.0.0.1' });
  for (const [name, value] of node.serverFacts ?? []) serverFacts.set(name, value);

  const { variables } = top.own;
  for (const source of [identities.fresh(deepCopy(node.parameters ?? new Hash())) as Hash, facts, serverFacts]) {
    for (const [key, value] of source) {
      const name = String(key);
      if (name !== 'environment' && name !== 'trusted' && !variables.has(name)) bindVariable(top, name, value);
    }
  }
  variables.set('environment', identities.fresh(environment.name));
  variables.set('trusted', trustedData(node));
  variables.set('server_facts', serverFacts.set('environment', environment.name));
  variables.set('facts', facts);
  for (const name of RESERVED_VARIABLES) reuse?.noteFrozen(variables.get(name));
}

function trustedData({ name, trustedExtensions, trustedExternal }: NodeData): Hash {
  const dot = name.indexOf('.');
  return Hash.of({
    authenticated: 'remote',
    certname: name,
    extensions: trustedExtensions ?? new Hash(),
    hostname: dot < 0 ? name : name.slice(0, dot),
    domain: dot < 0 ? null : name.slice(dot + 1),
    external: trustedExternal ?? new Hash(),
  });
}

/** Puppet turns whatever JSON has no type for into text, and that includes null. */
function cleanFact(value: Value): Value {
  return mapLeaves(value, (leaf) => (leaf instanceof Rich ? leaf.toString() : (leaf ?? '')));
}
