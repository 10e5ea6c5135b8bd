// onceover.yaml: which class is compiled on which node.
import { PupcError } from '../../base/errors.js';
import { spellingHint } from '../../base/spelling.js';
import { compileRegex, type RubyRegex } from '../../text/regex.js';
import { flatten, Hash, type Value } from '../../values/value.js';

export interface MatrixEntry {
  readonly className: string;
  readonly node: string;
  readonly tags: readonly string[];
}

export function listOf(value: Value | undefined): string[] {
  return flatten([value ?? []]).map(String);
}

export function tableOf(value: Value | undefined): Hash {
  return value instanceof Hash ? value : new Hash();
}

const patternOf = (name: string): RubyRegex | undefined =>
  /^\/.*\/$/.test(name) ? compileRegex(name.slice(1, -1)) : undefined;

/** Classes or nodes, and the groups of them. */
class Names {
  private readonly groups = new Map<string, readonly string[]>();

  constructor(
    private readonly kind: string,
    private readonly members: readonly string[],
    everything: string,
    groups: Hash,
  ) {
    this.groups.set(everything, members);
    for (const [name, value] of groups) this.groups.set(String(name), this.resolve(value));
  }

  resolve(value: Value | undefined): readonly string[] {
    if (!(value instanceof Hash)) return listOf(value).flatMap((name) => this.named(name));
    if (!value.has('include') || !value.has('exclude')) {
      throw new PupcError('The classes/nodes hash must have an `exclude` if using an `include`', { kind: 'input' });
    }
    const excluded = this.resolve(value.get('exclude'));
    return this.resolve(value.get('include')).filter((name) => !excluded.includes(name));
  }

  private named(name: string): readonly string[] {
    const pattern = patternOf(name);
    const found = this.groups.get(name) ?? this.members.filter((member) => pattern?.test(member) ?? member === name);
    if (found.length > 0 || pattern || this.groups.has(name)) return found;
    const hint = spellingHint(name, [...this.members, ...this.groups.keys()]);
    throw new PupcError(`${name} was not found in the list of ${this.kind} or groups`, { kind: 'input', hint });
  }
}

/** `allClasses` lists those of the repository, for the patterns. A pair that several rows name is tested once. */
export function readMatrix(config: Hash, allClasses: () => readonly string[]): MatrixEntry[] {
  const listed = listOf(config.get('classes')).flatMap((name) => {
    const pattern = patternOf(name);
    return pattern ? allClasses().filter((candidate) => pattern.test(candidate)) : [name];
  });
  const classes = new Names('classes', listed, 'all_classes', tableOf(config.get('class_groups')));
  const nodes = new Names('nodes', listOf(config.get('nodes')), 'all_nodes', tableOf(config.get('node_groups')));
  const entries = new Map<string, MatrixEntry>();
  for (const [machines, value] of flatten([config.get('test_matrix') ?? []]).flatMap((row) => [...tableOf(row)])) {
    const settings = tableOf(value);
    if (settings.get('tests') !== 'spec' && settings.get('tests') !== 'all_tests') continue;
    for (const node of nodes.resolve(machines)) {
      for (const className of classes.resolve(settings.get('classes'))) {
        const key = `${node}\0${className}`;
        entries.set(key, {
          className,
          node,
          tags: [...(entries.get(key)?.tags ?? []), ...listOf(settings.get('tags'))],
        });
      }
    }
  }
  return [...entries.values()];
}
