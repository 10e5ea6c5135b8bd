import { argumentError } from '../../base/errors.js';
import { type Builtin, blockOverload, builtin, overload } from '../../calls/declare.js';
import {
  ANY,
  ARRAY,
  builtinType,
  HASH,
  isAssignable,
  ObjectInstance,
  PuppetIterator,
  VariantType,
} from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { noMethod } from '../../values/ruby-errors.js';
import { Hash, type Value } from '../../values/value.js';
import { untilBreak } from './iteration.js';

type Visit = [path: Value[], value: Value];

class TreeIterator extends PuppetIterator {
  private readonly containerType: Type;
  private readonly withContainers: boolean;
  private readonly withValues: boolean;
  private readonly withReferences: boolean;
  private readonly visits: Iterator<Visit, void>;

  constructor(root: Value, options: Hash = new Hash()) {
    super();
    const containers = new VariantType([ARRAY, HASH, builtinType('Object') as Type]);
    this.containerType = (options.get('container_type') ?? containers) as Type;
    if (!isAssignable(containers, this.containerType)) {
      throw argumentError(
        `Only Array, Hash, and Object types can be used as container types. Got ${this.containerType}`,
      );
    }
    this.withContainers = options.get('include_containers') !== false;
    this.withValues = options.get('include_values') !== false;
    this.withReferences = options.get('include_refs') === true;
    if (!this.withContainers && !this.withValues) {
      throw argumentError("Options 'include_containers' and 'include_values' cannot both be false");
    }
    this.visits = this.walk(root, options);
  }

  get elementType(): Type {
    return ANY;
  }

  next(): Visit | undefined {
    return this.visits.next().value ?? undefined;
  }

  private *walk(root: Value, options: Hash): Generator<Visit, void> {
    if (this.withContainers && options.get('include_root') !== false) yield [[], root];
    if (!this.containerType.isInstance(root)) throw noMethod('next', null);
    yield* options.get('order') === 'breadth_first' ? this.breadthFirst(root) : this.depthFirst([[], root]);
  }

  private *depthFirst(parent: Visit): Generator<Visit, void> {
    for (const child of this.children(parent)) {
      const isContainer = this.containerType.isInstance(child[1]);
      if (isContainer ? this.withContainers : this.withValues) yield child;
      if (isContainer) yield* this.depthFirst(child);
    }
  }

  /** In this order Puppet takes no notice of `include_values`. */
  private *breadthFirst(root: Value): Generator<Visit, void> {
    const queue: Visit[] = [[[], root]];
    for (const parent of queue) {
      for (const child of this.children(parent)) {
        const isContainer = this.containerType.isInstance(child[1]);
        if (isContainer) queue.push(child);
        if (!isContainer || this.withContainers) yield child;
      }
    }
  }

  private children([path, container]: Visit): Visit[] {
    const entries: Iterable<readonly [Value, Value]> =
      container instanceof ObjectInstance ? this.attributes(container) : (container as Value[] | Hash).entries();
    return Array.from(entries, ([key, value]) => [[...path, key], value]);
  }

  private attributes(object: ObjectInstance): [Value, Value][] {
    // Puppet's Error is a Ruby class that lacks what this needs.
    if (object.typeName === 'Error') throw noMethod('_pcore_type', object);
    return [...object.type.members.values()]
      .filter(({ feature, kind }) => feature === 'attribute' && (this.withReferences || kind !== 'reference'))
      .map(({ name }) => [name, object.get(name) ?? null]);
  }
}

const TREE = 'Variant[Iterator, Array, Hash, Object] $tree, OptionsType $options?';

function visitAll([root, options]: [Value, Hash?], visit: (visit: Visit) => void): Value {
  const iterator = new TreeIterator(root, options);
  untilBreak(() => {
    for (let next = iterator.next(); next; next = iterator.next()) visit(next);
  });
  return root;
}

export const TREE_FUNCTIONS: Builtin[] = [
  {
    ...builtin(
      'tree_each',
      'Visits everything in nested arrays, hashes and objects, with its path.',
      blockOverload<[Value, Hash?]>(`${TREE}, Callable[2,2] &$block`, (args, _, block) =>
        visitAll(args, (visit) => block.call(visit)),
      ),
      blockOverload<[Value, Hash?]>(`${TREE}, Callable[1,1] &$block`, (args, _, block) =>
        visitAll(args, ([, value]) => block.call([value])),
      ),
      overload<[Value, Hash?]>(TREE, ([root, options]) => new TreeIterator(root, options)),
    ),
    localTypes: {
      OptionsType:
        'Struct[{container_type => Optional[Type], include_root => Optional[Boolean], ' +
        'include_containers => Optional[Boolean], include_values => Optional[Boolean], ' +
        'order => Optional[Enum[depth_first, breadth_first]], include_refs => Optional[Boolean]}]',
    },
  },
];
