// Gathers what is known of a node: its facts, and what its classifier says.

import { bytesFromText } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import { spellingHint } from '../base/spelling.js';
import { addLegacyFacts, osFacts, parseClassification, readFacts } from '../inventory/index.js';
import { fromPlain } from '../values/plain.js';
import { deepCopy, Hash, type Value } from '../values/value.js';
import type { FleetAccess, Member } from './fleet/access.js';
import type { Machine } from './machine.js';
import { hashOf, type NodeOptions, type ProjectOptions } from './options.js';
import type { NodeData } from './top-scope.js';

export const DEFAULT_NODE = 'node.example.com';

type Classification = ReturnType<typeof parseClassification>;

interface KnownFacts {
  readonly certname?: string | undefined;
  readonly facts: Hash;
  readonly trustedExtensions?: Hash;
  readonly trustedExternal?: Hash;
}

export class Nodes {
  /** A node is compiled once in each round of settling, and its classifier need only run for the first. */
  private readonly printed = new Map<string, string>();

  constructor(
    private readonly options: ProjectOptions,
    private readonly machine: Machine,
    private readonly fleet: () => FleetAccess | undefined,
  ) {}

  isInInventory(certname: string): boolean {
    return this.fleet()?.member(certname) !== undefined;
  }

  describe(given: NodeOptions): NodeData {
    const named = given.node === undefined ? undefined : this.fleet()?.member(given.node);
    const known = this.factsOf(given, named);
    const name = given.node ?? known.certname ?? DEFAULT_NODE;
    const classified = this.classify(name, given.node === undefined ? this.fleet()?.member(name) : named);
    const classes = new Map([...(classified?.classes ?? []), ...classesOf(fromPlain(given.classes))]);
    return {
      name,
      facts: withOverrides(known.facts, hashOf(given.factOverrides)),
      trustedExtensions: new Hash([...(known.trustedExtensions ?? []), ...hashOf(given.trustedExtensions)]),
      trustedExternal: known.trustedExternal,
      classes,
      parameters: new Hash([...(classified?.parameters ?? []), ...hashOf(given.parameters)]),
    };
  }

  private factsOf({ node, facts, os }: NodeOptions, member: Member | undefined): KnownFacts {
    const { legacyFacts } = this.options;
    if (typeof facts === 'string') {
      const saved = readFacts(this.machine.files, facts, { legacyFacts, certname: node });
      return { ...saved, certname: saved.certname ?? nameInFacts(saved.facts) };
    }
    if (facts || os) {
      const hash = new Hash([...(os ? osFacts(os, node ?? DEFAULT_NODE) : []), ...hashOf(facts)]);
      if (legacyFacts) addLegacyFacts(hash);
      return { facts: hash };
    }
    if (member) return member.saved;
    const fleet = this.fleet();
    if (!fleet || node === undefined) return { facts: new Hash() };
    const whole = fleet.certnames().find((certname) => certname.startsWith(`${node}.`));
    const hint =
      (whole && `Did you mean '${whole}'?`) ??
      spellingHint(node, fleet.certnames()) ??
      'Give its facts with --facts or --os.';
    throw new PupcError(`The inventory has no node '${node}'`, { kind: 'input', hint });
  }

  private classify(name: string, member: Member | undefined): Classification | undefined {
    const { enc, encCommand, environment } = this.options;
    const found = encCommand
      ? this.runClassifier(encCommand, name)
      : enc
        ? this.readClassifier(enc, name)
        : member?.classification;
    if (environment === undefined && found?.environment !== undefined && found.environment !== 'production') {
      throw new PupcError(`The classifier puts ${name} in the environment '${found.environment}'`, {
        kind: 'input',
        hint: `Say which environment this code is: --environment ${found.environment}, or --environment production to overrule the classifier.`,
      });
    }
    return found;
  }

  private runClassifier(command: string, name: string): Classification {
    const text = this.printed.get(name) ?? runClassifier(this.machine, command, name);
    this.printed.set(name, text);
    return parseClassification(`the output of ${command}`, bytesFromText(text));
  }

  private readClassifier(saved: string, name: string): Classification {
    const { files } = this.machine;
    const candidates =
      files.kind(saved) === 'directory'
        ? ['yaml', 'yml', 'json'].map((ending) => `${saved}/${name}.${ending}`)
        : [saved];
    const path = candidates.find((candidate) => files.kind(candidate) === 'file');
    const bytes = path && files.read(path);
    if (!path || !bytes)
      throw new PupcError(`There is no classifier output for ${name} at ${candidates[0]}`, { kind: 'input' });
    return parseClassification(path, bytes);
  }
}

/** What an external node classifier prints for a node. */
export function runClassifier(machine: Machine, command: string, name: string): string {
  const { status, stdout, stderr } = machine.runTrusted({ argv: [...command.trim().split(/ +/), name] });
  if (status !== 0) {
    const message = `Failed to find ${name} via exec: Execution of '${command} ${name}' returned ${status}: ${stderr.trim()}`;
    throw new PupcError(message, { kind: 'input' });
  }
  if (stdout.trim() === '') throw new PupcError(`The classifier printed nothing for ${name}`, { kind: 'input' });
  return stdout;
}

function nameInFacts(facts: Hash): string | undefined {
  const networking = facts.get('networking');
  const names = [
    facts.get('clientcert'),
    networking instanceof Hash ? networking.get('fqdn') : undefined,
    facts.get('fqdn'),
  ];
  return names.find((name) => typeof name === 'string');
}

/** A name, a list of names, or a hash of names to parameters. */
function classesOf(value: Value): [string, Hash | undefined][] {
  if (value === null) return [];
  const entries =
    value instanceof Hash ? [...value] : (Array.isArray(value) ? value : [value]).map((name) => [name, null]);
  return entries.map(([name, parameters]) => {
    if (typeof name === 'string' && (parameters === null || parameters instanceof Hash))
      return [name, parameters ?? undefined];
    throw new PupcError('Classes must be a list of names, or a hash of names to parameters', { kind: 'input' });
  });
}

/** Each key is a dotted path, and undef removes the fact. */
export function withOverrides(facts: Hash, overrides: Hash): Hash {
  if (overrides.size === 0) return facts;
  const changed = deepCopy(facts) as Hash;
  for (const [path, value] of overrides) {
    const steps = String(path).split('.');
    const last = steps.pop() as string;
    let holder = changed;
    for (const step of steps) {
      if (!(holder.get(step) instanceof Hash)) holder.set(step, new Hash());
      holder = holder.get(step) as Hash;
    }
    if (value === null) holder.delete(last);
    else holder.set(last, value);
  }
  return changed;
}
