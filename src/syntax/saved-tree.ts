// A syntax tree as a flat list. Text, booleans and whole numbers stand for themselves, and a negative number is a tag.
import { interned } from '../base/interning.js';
import type { Flat, SavedForm } from '../base/saved-parses.js';
import type { Source, Span } from '../base/source.js';
import { entryOf } from '../base/tables.js';

const [LIST, NUMBER, BIG_INTEGER, EARLIER_NODE, NEW_SHAPE, FIRST_SHAPE] = [-1, -2, -3, -4, -5, -6];

type Fields = Record<string, unknown>;

/** Written as its words. A warning has no kind. */
interface Shape {
  readonly kind: string | undefined;
  readonly fields: readonly string[];
}

const shapesByText = new Map<string, Shape>();

function shapeFrom(text: string): Shape {
  const [kind, ...fields] = text.split(' ').map(interned);
  return { kind: kind || undefined, fields };
}

function isOwnToKind(field: string): boolean {
  return field !== 'kind' && field !== 'source' && field !== 'start' && field !== 'end';
}

export function savedTree<Root extends Span>(name: string): SavedForm<Root> {
  return {
    name,
    flatten(root, source) {
      const writer = new TreeWriter(source);
      return writer.write(root) ? writer.flat : undefined;
    },
    restore: (flat, source) => new TreeReader(flat, source).read() as Root,
  };
}

class TreeWriter {
  readonly flat: Flat = [];
  private readonly shapes = new Map<string, number>();
  /** A definition is among the statements, and in the program's list too. */
  private readonly nodes = new Map<object, number>();

  constructor(private readonly source: Source) {}

  /** False where the value has no place in a tree of this source. */
  write(value: unknown): boolean {
    const { flat } = this;
    if (value === undefined) flat.push(null);
    else if (typeof value === 'string' || typeof value === 'boolean') flat.push(value);
    else if (typeof value === 'bigint') flat.push(BIG_INTEGER, String(value));
    else if (typeof value === 'number') {
      if (Object.is(value, -0) || !Number.isFinite(value)) return false;
      if (value < 0) flat.push(NUMBER);
      flat.push(value);
    } else if (Array.isArray(value)) {
      flat.push(LIST, value.length);
      return value.every((item) => this.write(item));
    } else return (value as Span | null)?.source === this.source && this.writeNode(value as Span & Fields);
    return true;
  }

  private writeNode(node: Span & Fields): boolean {
    const { flat, shapes, nodes } = this;
    const earlier = nodes.get(node);
    if (earlier !== undefined) {
      flat.push(EARLIER_NODE, earlier);
      return true;
    }
    nodes.set(node, nodes.size);
    const fields = Object.keys(node).filter(isOwnToKind);
    const text = `${node.kind ?? ''} ${fields.join(' ')}`.trimEnd();
    const shape = shapes.get(text);
    if (shape === undefined) flat.push(NEW_SHAPE, text);
    else flat.push(FIRST_SHAPE - shape);
    shapes.set(text, shape ?? shapes.size);
    flat.push(node.start, node.end);
    return fields.every((field) => this.write(node[field]));
  }
}

class TreeReader {
  private at = 0;
  private readonly shapes: Shape[] = [];
  private readonly nodes: Fields[] = [];

  constructor(
    private readonly flat: Flat,
    private readonly source: Source,
  ) {}

  read(): unknown {
    const { flat } = this;
    const item = flat[this.at++];
    if (typeof item !== 'number' || item >= 0) return item ?? undefined;
    if (item <= FIRST_SHAPE) return this.readNode(this.shapes[FIRST_SHAPE - item]);
    const argument = flat[this.at++];
    switch (item) {
      case LIST:
        return this.readList(argument as number);
      case NEW_SHAPE: {
        const shape = entryOf(shapesByText, argument as string, () => shapeFrom(argument as string));
        this.shapes.push(shape);
        return this.readNode(shape);
      }
      case EARLIER_NODE:
        return this.nodes[argument as number];
      default:
        return item === BIG_INTEGER ? BigInt(argument as string) : argument;
    }
  }

  private readList(length: number): unknown[] {
    const items: unknown[] = [];
    for (let i = 0; i < length; i++) items.push(this.read());
    return items;
  }

  private readNode({ kind, fields }: Shape): Fields {
    const { flat, source } = this;
    const start = flat[this.at++];
    const end = flat[this.at++];
    const node: Fields = kind ? { kind, source, start, end } : { source, start, end };
    this.nodes.push(node);
    for (let i = 0; i < fields.length; i++) node[fields[i]] = this.read();
    return node;
  }
}
