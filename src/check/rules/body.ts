// What one body declares and orders, on each way through it: duplicates and cycles.
import { type AnyCall, argumentsOf, calledName, itemsOf, withoutParentheses } from '../../analysis/summary/literals.js';
import { resourceName } from '../../analysis/symbols.js';
import { describePlace, lineOf, type Span } from '../../base/source.js';
import { appendTo, entryOf } from '../../base/tables.js';
import { cyclePaths } from '../../catalog/graph-walks.js';
import type * as Tree from '../../syntax/index.js';
import { extentOf } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { ClassType, ResourceType } from '../../types/index.js';
import { capitalizeName } from '../../values/reference.js';
import { flatten } from '../../values/value.js';
import type { FileContext } from '../context.js';

/** The branches that lead to a place, outermost first. Empty for a place that is reached whenever its body is. */
export type Way = readonly object[];

interface Declared {
  readonly span: Span;
  readonly way: Way;
  readonly isInclude: boolean;
}

interface Edge {
  readonly from: string;
  readonly to: string;
  readonly span: Span;
  readonly way: Way;
}

/** Whether reaching the one place means reaching the other, or the other way round. */
function areTogether(a: Way, b: Way): boolean {
  return a.length <= b.length ? a.every((branch) => b.includes(branch)) : areTogether(b, a);
}

/** `file[/a]` as Puppet writes it. */
export function shownReference(name: string): string {
  const cut = name.indexOf('[');
  return name.startsWith('class[')
    ? `Class[${capitalizeName(name.slice(cut + 1))}`
    : capitalizeName(name.slice(0, cut)) + name.slice(cut);
}

export class Body {
  private readonly declared = new Map<string, Declared[]>();
  private readonly edges: Edge[] = [];

  constructor(
    private readonly file: FileContext,
    readonly owner: Tree.Node,
    private readonly related: Set<Tree.Node>,
  ) {}

  /** The resources that a title gives, where it is known. A variable is at least the same as itself. */
  namesOf(type: string, titles: Tree.Expression): [name: string, node: Tree.Expression][] {
    return itemsOf(titles).flatMap((node) => {
      const value = this.file.valueOf(node);
      const known = value === undefined ? [] : flatten([value]).filter((title) => typeof title === 'string');
      return known.map((title): [string, Tree.Expression] => [
        resourceName(type, type === 'class' ? plainName(title) : title),
        node,
      ]);
    });
  }

  /** `what` is a resource, or a define that can be declared only once. Gives the earlier declaration. */
  declare(what: string, span: Span, way: Way, isInclude = false): Span | undefined {
    const earlier = isInclude
      ? undefined
      : this.declared
          .get(what)
          ?.find((other) => areTogether(other.way, way) && (!other.isInclude || other.way.length <= way.length));
    appendTo(this.declared, what, { span, way, isInclude });
    return earlier?.span;
  }

  noteResource(name: string, title: Tree.Expression, way: Way): void {
    const earlier = this.declare(name, extentOf(title), way);
    if (earlier && !this.file.summary.probes.has(name.toLowerCase()))
      reportDuplicate(this.file, name, extentOf(title), earlier);
  }

  noteCall(call: AnyCall, way: Way): void {
    const name = calledName(call);
    if (name === 'realize') for (const node of argumentsOf(call)) this.targetsOf(node);
    if (name !== 'include' && name !== 'contain' && name !== 'require') return;
    for (const [what, node] of argumentsOf(call).flatMap((one) => this.namesOf('class', one)))
      this.declare(what, node, way, true);
  }

  /** The known resources that an operand of an arrow, or the value of `require` or its kin, names. */
  targetsOf(written: Tree.Expression): string[] {
    const node = withoutParentheses(written);
    if (node.kind === 'array') return node.items.flatMap((item) => this.targetsOf(item));
    if (node.kind === 'relationship') return this.targetsOf(node.right);
    if (node.kind === 'resource') {
      const type = node.type.kind === 'name' && node.form === 'regular' ? plainName(node.type.value) : undefined;
      return node.bodies.flatMap(({ title }) => (type ? this.namesOf(type, title).map(([name]) => name) : []));
    }
    this.related.add(node);
    return flatten([this.file.valueOf(node) ?? null]).flatMap((value) => {
      if (value instanceof ClassType) return value.className ? resourceName('class', value.className) : [];
      const isOne = value instanceof ResourceType && value.resourceType && value.title !== undefined;
      return isOne ? resourceName(plainName(value.resourceType ?? ''), value.title ?? '') : [];
    });
  }

  noteArrow(node: Tree.Relationship, way: Way): void {
    const sides = [this.targetsOf(node.left), this.targetsOf(node.right)];
    const [from, to] = node.operator.startsWith('<') ? sides.reverse() : sides;
    this.noteOrder(from, to, { ...node, end: node.start + node.operator.length }, way);
  }

  noteOrder(firsts: readonly string[], seconds: readonly string[], { source, start, end }: Span, way: Way): void {
    for (const from of firsts)
      for (const to of seconds) this.edges.push({ from, to, span: { source, start, end }, way });
  }

  /** Looks for a cycle among the edges that are sure to be there at the end of each way. */
  finish(): void {
    const reported = new Set<string>();
    const hasCycle = ringsOf(this.edges).length > 0;
    for (const deepest of hasCycle ? new Set(this.edges.map(({ way }) => way)) : []) {
      const edges = this.edges.filter(({ way }) => way.length <= deepest.length && areTogether(way, deepest));
      for (const ring of ringsOf(edges)) {
        const key = ring
          .map(({ from }) => from)
          .sort()
          .join();
        if (reported.size < reported.add(key).size)
          reportCycle(this.file, ring, ring.reduce((a, b) => (b.span.start > a.span.start ? b : a)).span);
      }
    }
  }
}

/** One ring for each group of resources that reach each other. */
function ringsOf<E extends { readonly from: string; readonly to: string }>(edges: readonly E[]): E[][] {
  const numbers = new Map<string, number>();
  const outgoing: E[][] = [];
  const numberOf = (name: string): number => entryOf(numbers, name, () => outgoing.push([]) - 1);
  for (const edge of edges) {
    outgoing[numberOf(edge.from)].push(edge);
    numberOf(edge.to);
  }
  return cyclePaths(outgoing.map((list) => list.map(({ to }) => numberOf(to)))).map((path) =>
    path.slice(1).map((target, i) => outgoing[path[i]].find(({ to }) => numberOf(to) === target) as E),
  );
}

export function reportCycle(file: FileContext, ring: readonly Omit<Edge, 'way'>[], at: Span, hint?: string): void {
  const names = [...ring, ring[0]].map(({ from }) => shownReference(from));
  const notes = ring
    .filter(({ span }) => span !== at)
    .map(({ from, to, span }) => ({ message: `${shownReference(from)} comes before ${shownReference(to)}`, span }));
  file.report('dependency-cycle', `Found 1 dependency cycle: (${names.join(' => ')})`, at, { notes, hint });
}

export function reportDuplicate(file: FileContext, name: string, at: Span, earlier: Span, hint?: string): void {
  const message = `Duplicate declaration: ${shownReference(name)} is already declared at ${describePlace({ line: lineOf(earlier).line })}; cannot redeclare`;
  file.report('duplicate-declaration', message, at, {
    notes: [{ message: 'first declared here', span: earlier }],
    hint,
  });
}
