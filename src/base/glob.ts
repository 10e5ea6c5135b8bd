// Ruby's Dir.glob: braces in written order, each folder's names sorted, and dot files only where a pattern asks.
import picomatch from 'picomatch';
import type { Files } from './files.js';
import { isWithin } from './paths.js';

export interface GlobOptions {
  /** The folder that a relative pattern starts from. Results stay relative to it. */
  readonly base?: string | undefined;
  /** `File::FNM_DOTMATCH`: wildcards match a leading dot too. */
  readonly dot?: boolean | undefined;
}

type Tree = Pick<Files, 'kind' | 'list' | 'linkTarget'>;
type Matcher = ((name: string) => boolean) & { readonly asksForDot: boolean };
/** A literal name, a wildcard, or `**`. */
type Step = string | Matcher | typeof ANY_DEPTH;

const ANY_DEPTH = Symbol('**');
const WILDCARD = /^(?:[^\\*?[]|\\.)*[*?[]/s;

/** Files and folders that match. A pattern that ends in a slash gives folders only, each with its slash. */
export function glob(files: Tree, pattern: string, options: GlobOptions = {}): string[] {
  return expandBraces(pattern).flatMap((alternative) => {
    const root = /^(?:[A-Za-z]:)?\//.exec(alternative)?.[0] ?? '';
    const parts = alternative.slice(root.length).split('/');
    const walk = new Walk(files, root ? '' : `${options.base ?? ''}/`, stepsOf(parts), options.dot ?? false);
    if (alternative !== '') walk.enter(root, [0]);
    return walk.found;
  });
}

/** An absolute pattern in which the folder that it starts with stands for itself, whatever its name. */
export function withLiteralFolder(folder: string, pattern: string): string {
  return isWithin(folder, pattern) ? folder.replace(/[\\*?[\]{}]/g, '\\$&') + pattern.slice(folder.length) : pattern;
}

export function expandBraces(pattern: string): string[] {
  const cuts: number[] = [];
  let depth = 0;
  for (let at = 0; at < pattern.length; at++) {
    const character = pattern[at];
    if (character === '\\') at++;
    else if (character === '{' && depth++ === 0) cuts.push(at);
    else if (character === ',' && depth === 1) cuts.push(at);
    else if (character === '}' && depth > 0 && --depth === 0) {
      const head = pattern.slice(0, cuts[0]);
      const tail = pattern.slice(at + 1);
      return cuts.flatMap((cut, i) => expandBraces(head + pattern.slice(cut + 1, cuts[i + 1] ?? at) + tail));
    }
  }
  return depth > 0 ? [] : [pattern];
}

function stepsOf(parts: readonly string[]): Step[] {
  const last = parts.length - 1;
  return parts.flatMap((part, i): Step[] => {
    if (part === '**' && i < last) return parts[i - 1] === '**' ? [] : [ANY_DEPTH];
    if (part === '' && i < last) return [];
    return [WILDCARD.test(part) ? matcherOf(part) : part.replace(/\\(.)/gs, '$1')];
  });
}

function matcherOf(part: string): Matcher {
  // Ruby has none of picomatch's groups, alternatives or quotes.
  const plain = part.replace(/\\.|\[[!^]?[^\]]+\]|\*+|[()|+@!"{}$^]/gs, (token) => {
    if (token[0] === '*') return '*';
    return token.length === 1 ? `\\${token}` : token.replace(/^\[!/, '[^');
  });
  const regex = picomatch.makeRe(plain, { dot: true, noextglob: true, literalBrackets: false, fastpaths: false });
  const asksForDot = /^\\?\./.test(part);
  return Object.assign((name: string) => (name === '.' ? /^(?:\.|\?|\.?\*+)$/.test(part) : regex.test(name)), {
    asksForDot,
  });
}

class Walk {
  readonly found: string[] = [];
  private hasListed = false;

  constructor(
    private readonly files: Tree,
    private readonly base: string,
    private readonly steps: readonly Step[],
    private readonly dot: boolean,
  ) {}

  /** `folder` is empty or ends in a slash. `pending` holds the steps that a name in it may match. */
  enter(folder: string, pending: readonly number[]): void {
    const { steps } = this;
    const active = [...new Set(pending.flatMap((at) => (steps[at] === ANY_DEPTH ? [at, at + 1] : [at])))];
    const path = (this.base + folder).replace(/(?<=.)\/$/, '');
    if (folder !== '' && active.some((at) => steps[at] === '') && this.files.kind(path) === 'directory') {
      this.found.push(folder);
    }
    const literals = active.map((at) => steps[at]).filter((step) => typeof step === 'string');
    const names = literals.length < active.length ? this.namesIn(path) : literals;
    for (const name of names) if (name !== '') this.visit(folder + name, name, active);
  }

  /** Ruby offers `.` to the first wildcard only. */
  private namesIn(folder: string): readonly string[] {
    const names = this.files.list(folder);
    const isFirst = !this.hasListed;
    this.hasListed = true;
    return names && isFirst ? ['.', ...names] : (names ?? []);
  }

  private visit(path: string, name: string, active: readonly number[]): void {
    const next: number[] = [];
    const hidden = name.startsWith('.') && !this.dot;
    const actual = this.base + path;
    let matched = false;
    for (const at of active) {
      const step = this.steps[at];
      if (step === ANY_DEPTH) {
        const isFolder = !hidden && name !== '.' && this.files.kind(actual) === 'directory';
        if (isFolder && this.files.linkTarget(actual) === undefined) next.push(at);
      } else if (typeof step === 'string' ? step === name : (!hidden || step.asksForDot) && step(name)) {
        if (at === this.steps.length - 1) matched = true;
        else next.push(at + 1);
      }
    }
    if (matched && this.files.kind(actual) !== undefined) this.found.push(path);
    if (next.length > 0) this.enter(`${path}/`, next);
  }
}
