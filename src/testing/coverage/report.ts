import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { shortenPath } from '../../base/paths.js';
import { Source } from '../../base/source.js';
import { type Expression, extentOf, type Node, parseEpp, parseManifest } from '../../syntax/index.js';
import { type StepCount, stepKey, stepsOf } from './steps.js';

export interface FileCoverage {
  readonly path: string;
  /** How often each line that starts a statement ran. */
  readonly lines: ReadonlyMap<number, number>;
  readonly forks: readonly { readonly line: number; readonly taken: readonly number[] }[];
}

const CODE = /\/(manifests|functions)\/.*\.pp$|\/templates\/.*\.epp$/;
const NOT_OWN_CODE = /^(\..*|spec|examples|tests|files|vendor|node_modules|pkg)$/;

/** Leaves out tests, and the modules that a Puppetfile installs. */
function* codeFiles(files: Files, folder: string, below: string, seen: Set<string>): Generator<string> {
  const path = files.realPath(folder + below);
  if (path === undefined || seen.has(path)) return;
  seen.add(path);
  const names = files.list(path);
  if (!names && CODE.test(below)) yield path;
  const isInCode = /\/(manifests|functions|templates)(\/|$)/.test(below);
  for (const name of names ?? []) {
    const isInstalled = name === 'modules' && names?.includes('Puppetfile');
    if (isInCode || !(isInstalled || NOT_OWN_CODE.test(name)))
      yield* codeFiles(files, folder, `${below}/${name}`, seen);
  }
}

/** A file that does not parse has run nothing, and counts as one line that was missed. */
function coverFile(source: Source, counts: ReadonlyMap<string, number> | undefined): FileCoverage {
  const { path } = source;
  let root: Node;
  try {
    root = path.endsWith('.epp') ? parseEpp(source) : parseManifest(source);
  } catch (error) {
    if (!(error instanceof PupcError)) throw error;
    return { path, lines: new Map([[error.location.line ?? 1, 0]]), forks: [] };
  }
  const { statements, forks } = stepsOf(root);
  const lineOf = (node: Expression): number => source.lineAt(extentOf(node).start);
  const countOf = (node: Expression, branch?: number): number => counts?.get(stepKey(node, branch)) ?? 0;
  const lines = new Map<number, number>();
  for (const node of statements) lines.set(lineOf(node), Math.max(lines.get(lineOf(node)) ?? 0, countOf(node)));
  return {
    path,
    lines: new Map([...lines].sort(([a], [b]) => a - b)),
    forks: forks.map(({ node, branches }) => ({
      line: lineOf(node),
      taken: Array.from({ length: branches }, (_, branch) => countOf(node, branch)),
    })),
  };
}

/** For every manifest and EPP template of a module or a control repository, whether or not any compile read it. */
export function coverageOf(files: Files, folder: string, steps: Iterable<StepCount>): FileCoverage[] {
  const byPath = new Map<string, Map<string, number>>();
  // A suite reaches the module under test through a link.
  const realPaths = new Map<string, string>();
  for (const [given, step, count] of steps) {
    const path = realPaths.get(given) ?? files.realPath(given) ?? given;
    const counts = byPath.get(path) ?? new Map<string, number>();
    realPaths.set(given, path);
    byPath.set(path, counts.set(step, (counts.get(step) ?? 0) + count));
  }
  return Array.from(codeFiles(files, folder, '', new Set()), (path) =>
    coverFile(new Source(path, textFromBytes(files.read(path) ?? new Uint8Array())), byPath.get(path)),
  );
}

interface Share {
  readonly hit: number;
  readonly found: number;
}

const shareOf = (counts: readonly number[]): Share => ({ hit: counts.filter(Boolean).length, found: counts.length });

export function summarize(coverage: readonly FileCoverage[]): { lines: Share; branches: Share } {
  return {
    lines: shareOf(coverage.flatMap(({ lines }) => [...lines.values()])),
    branches: shareOf(coverage.flatMap(({ forks }) => forks.flatMap(({ taken }) => taken))),
  };
}

/** Paths within `folder` are written relative to it. */
export function toLcov(coverage: readonly FileCoverage[], folder: string): string {
  const records = coverage.flatMap((file) => {
    const { lines, branches } = summarize([file]);
    return [
      'TN:',
      `SF:${shortenPath(folder, file.path)}`,
      ...file.forks.flatMap(({ line, taken }, block) =>
        taken.map((count, branch) => `BRDA:${line},${block},${branch},${taken.some(Boolean) ? count : '-'}`),
      ),
      `BRF:${branches.found}`,
      `BRH:${branches.hit}`,
      ...Array.from(file.lines, ([line, count]) => `DA:${line},${count}`),
      `LF:${lines.found}`,
      `LH:${lines.hit}`,
      'end_of_record',
    ];
  });
  return records.map((line) => `${line}\n`).join('');
}
