import { type Limits, limitExceeded } from '../../base/limits.js';
import { Hash, type Value } from '../../values/value.js';
import { type HoconNode, hoconError, isPending, type Joined, type Layered, overlay, type Reference } from './tree.js';

export function resolveHocon(
  root: HoconNode,
  variables: ReadonlyMap<string, string> | undefined,
  limits: Limits,
): Value {
  const resolver = new Resolver(root, variables, limits);
  return toValue(resolver.resolve(root) as HoconNode);
}

function toValue(node: HoconNode): Value {
  if (node.kind === 'list') return node.items.map(toValue);
  if (node.kind === 'fields') return new Hash(Array.from(node.fields, ([key, field]) => [key, toValue(field)]));
  return node.kind === 'scalar' ? node.value : null;
}

/** Undefined is what an optional reference to nothing gives. */
class Resolver {
  /** While the newer layer of a key is worked out, a reference to that key sees the older. */
  private readonly peeled = new Set<Layered>();
  private readonly underWay = new Set<HoconNode>();
  private work = 0;

  constructor(
    private readonly root: HoconNode,
    private readonly variables: ReadonlyMap<string, string> | undefined,
    private readonly limits: Limits,
  ) {}

  resolve(node: HoconNode): HoconNode | undefined {
    this.work += node.kind === 'scalar' ? 1 + (node.text.length >> 6) : 1;
    if (this.work > this.limits.yamlAliases) {
      throw limitExceeded(this.limits, 'yamlAliases', 'HOCON substitutions expand to too many values');
    }
    switch (node.kind) {
      case 'scalar':
        return node;
      case 'list':
        return { kind: 'list', items: node.items.flatMap((item) => this.resolve(item) ?? []) };
      case 'fields': {
        const fields = new Map<string, HoconNode>();
        for (const [key, field] of node.fields) {
          const resolved = this.resolve(field);
          if (resolved) fields.set(key, resolved);
        }
        return { ...node, fields };
      }
      case 'reference':
        return this.follow(node);
      case 'joined':
        return this.join(node);
      case 'layered':
        return this.flatten(node);
    }
  }

  private flatten(node: Layered): HoconNode | undefined {
    if (this.peeled.has(node)) return this.resolve(node.older);
    const older = this.underneath(node);
    if (node.newer.kind !== 'fields') this.peeled.add(node);
    const newer = this.resolve(node.newer);
    this.peeled.delete(node);
    return newer ? overlay(newer, older) : older;
  }

  /** The gem resolves every layer, even one that a newer hides. */
  private underneath(node: Layered): HoconNode | undefined {
    this.peeled.add(node);
    const older = this.resolve(node.older);
    this.peeled.delete(node);
    return older;
  }

  private visible(node: HoconNode): HoconNode {
    return node.kind === 'layered' && this.peeled.has(node) ? this.visible(node.older) : node;
  }

  private follow(reference: Reference): HoconNode | undefined {
    const { path, optional, span } = reference;
    const written = `\${${optional ? '?' : ''}${path.join('.')}}`;
    const cycle = (): undefined => {
      if (optional) return undefined;
      throw hoconError(`${written} was part of a cycle of substitutions`, span, 'UnresolvedSubstitutionError');
    };
    if (this.underWay.has(reference)) return cycle();
    this.underWay.add(reference);
    const target = path.reduce<HoconNode | undefined>((node, key) => node && this.child(node, key), this.root);
    const resolved = target && (this.underWay.has(this.visible(target)) ? cycle() : this.resolve(target));
    this.underWay.delete(reference);
    const text = this.variables?.get(path.join('.'));
    if (!resolved && text !== undefined) return { kind: 'scalar', value: text, text, quoted: true };
    if (resolved || optional) return resolved;
    throw hoconError(`Could not resolve substitution to a value: ${written}`, span, 'UnresolvedSubstitutionError');
  }

  /** Resolves no more of the parent than it must, since a sibling may be what is asking. */
  private child(parent: HoconNode, key: string): HoconNode | undefined {
    if (parent.kind === 'fields') return parent.fields.get(key);
    if (parent.kind === 'layered' && this.peeled.has(parent)) return this.child(parent.older, key);
    if (parent.kind === 'layered' && parent.newer.kind === 'fields') {
      const [newer, older] = [this.child(parent.newer, key), this.child(parent.older, key)];
      return newer ? overlay(newer, older) : older;
    }
    if (parent.kind === 'joined') {
      const layers = parent.parts.flatMap((part) => this.child(part, key) ?? []);
      return layers.reduce<HoconNode | undefined>((older, newer) => overlay(newer, older), undefined);
    }
    const resolved = isPending(parent) ? this.resolve(parent) : undefined;
    return resolved && this.child(resolved, key);
  }

  private join(node: Joined): HoconNode | undefined {
    const { parts, span } = node;
    this.underWay.add(node);
    const resolved = parts.flatMap((part) => this.resolve(part) ?? []);
    this.underWay.delete(node);
    if (resolved.length === 0) return undefined;
    return resolved.reduce((left, right) => {
      if (left.kind === 'fields' && right.kind === 'fields') return overlay(right, left);
      if (left.kind === 'list' && right.kind === 'list')
        return { kind: 'list', items: [...left.items, ...right.items] };
      if (left.kind === 'scalar' && right.kind === 'scalar') {
        const text = left.text + right.text;
        return { kind: 'scalar', value: text, text, quoted: true };
      }
      if (right.kind === 'scalar' && !right.quoted && typeof right.value === 'string') return left;
      throw hoconError('Cannot concatenate object or list with a non-object-or-list', span, 'ConfigWrongTypeError');
    });
  }
}
