// Walks over a graph whose vertices are the numbers from 0. None recurses, since a chain can be thousands long.

export type Successors = readonly (readonly number[])[];

/** Always takes the lowest vertex that is ready. Leaves out those in or behind a cycle. */
export function lowestFirstOrder(successors: Successors): number[] {
  const waiting = incomingCounts(successors);
  const order: number[] = [];
  // Vertices that became ready after the sweep had passed them, highest first.
  const passed: number[] = [];
  let sweep = 0;
  while (passed.length > 0 || sweep < successors.length) {
    const vertex = passed.pop() ?? sweep++;
    if (waiting[vertex] > 0) continue;
    order.push(vertex);
    for (const target of successors[vertex]) {
      if (--waiting[target] === 0 && target < sweep) insertDescending(passed, target);
    }
  }
  return order;
}

function insertDescending(sorted: number[], value: number): void {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] > value) low = middle + 1;
    else high = middle;
  }
  sorted.splice(low, 0, value);
}

/** One shortest closed path for each group of vertices that reach each other. It starts and ends at the lowest. */
export function cyclePaths(successors: Successors): number[][] {
  if (isAcyclic(successors)) return [];
  const lowestOf = (group: Set<number>): number => [...group].reduce((a, b) => Math.min(a, b));
  return groupsOf(successors)
    .map((group) => wayBack(successors, lowestOf(group), group))
    .filter((path) => path !== undefined)
    .sort((a, b) => a[0] - b[0]);
}

/** The vertices in groups that reach each other. A group comes before those that it leads to. */
export function groupsOf(successors: Successors): Set<number>[] {
  const predecessors = successors.map((): number[] => []);
  for (const [source, targets] of successors.entries()) for (const target of targets) predecessors[target].push(source);
  const grouped = new Set<number>();
  const groups: Set<number>[] = [];
  for (const root of finishingOrder(successors).reverse()) {
    if (grouped.has(root)) continue;
    const group = new Set([root]);
    for (const vertex of group) {
      grouped.add(vertex);
      for (const source of predecessors[vertex]) if (!grouped.has(source)) group.add(source);
    }
    groups.push(group);
  }
  return groups;
}

/** Nearly every graph is, and this costs a fraction of finding the groups. */
function isAcyclic(successors: Successors): boolean {
  const waiting = incomingCounts(successors);
  const ready: number[] = [];
  for (let vertex = 0; vertex < waiting.length; vertex++) if (waiting[vertex] === 0) ready.push(vertex);
  for (let next = 0; next < ready.length; next++) {
    const targets = successors[ready[next]];
    for (let at = 0; at < targets.length; at++) if (--waiting[targets[at]] === 0) ready.push(targets[at]);
  }
  return ready.length === successors.length;
}

function incomingCounts(successors: Successors): Int32Array {
  const counts = new Int32Array(successors.length);
  for (let source = 0; source < successors.length; source++) {
    const targets = successors[source];
    for (let at = 0; at < targets.length; at++) counts[targets[at]]++;
  }
  return counts;
}

function finishingOrder(successors: Successors): number[] {
  const nextEdge = new Int32Array(successors.length).fill(-1);
  const finished: number[] = [];
  for (let root = 0; root < successors.length; root++) {
    const stack = nextEdge[root] < 0 ? [root] : [];
    while (stack.length > 0) {
      const vertex = stack[stack.length - 1];
      if (nextEdge[vertex] < 0) nextEdge[vertex] = 0;
      const target = successors[vertex][nextEdge[vertex]++];
      if (target === undefined) finished.push(stack.pop() as number);
      else if (nextEdge[target] < 0) stack.push(target);
    }
  }
  return finished;
}

function wayBack(successors: Successors, start: number, within: ReadonlySet<number>): number[] | undefined {
  const cameFrom = new Map([[start, start]]);
  for (const vertex of cameFrom.keys()) {
    for (const target of successors[vertex]) {
      if (target === start) {
        const path = [start];
        for (let step = vertex; step !== start; step = cameFrom.get(step) as number) path.push(step);
        return [start, ...path.reverse()];
      }
      if (within.has(target) && !cameFrom.has(target)) cameFrom.set(target, vertex);
    }
  }
  return undefined;
}
