import { oncePer } from '../../base/once-per.js';
import type { Span } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import type { ClassDefinition } from '../../syntax/index.js';
import { ANY } from '../../types/index.js';
import { groupsFrom } from '../groups.js';
import type { Defined } from '../project/definitions.js';
import type { OuterRead, Summary } from '../summary/summary.js';
import { ownerAndLeaf } from '../symbols.js';
import type { Binding, Elsewhere, FileAnalysis, Joins } from './analysis.js';
import { hasOtherCallers, outlineOf } from './bodies.js';
import { analyse } from './inference.js';
import type { Frame } from './scope.js';

interface Callers {
  readonly frames: readonly Frame[];
  readonly isComplete: boolean;
}

/** The analysis of each file, made when it is first asked for. None depends on which was asked for first. */
export class Analyses {
  private readonly done = new Map<Summary, FileAnalysis>();
  private readonly outlines = new Map<ClassDefinition, Frame>();
  private readonly callers = new Map<Summary, Callers>();

  constructor(private readonly joins: Joins) {}

  of(summary: Summary): FileAnalysis {
    if (!this.done.has(summary)) this.analyseFrom(summary);
    return this.done.get(summary) as FileAnalysis;
  }

  frameOfClass(defined: Defined<ClassDefinition>): Frame {
    return this.of(defined.summary).classes.get(defined.node) ?? this.outlineOf(defined);
  }

  /** The frame at each call of an ERB template, or around the inline one at an offset. */
  callersOf(summary: Summary, offset: number): Callers {
    const { corpus } = this.joins;
    const { language, name } = summary.file;
    if (summary.tree) return { frames: [this.of(summary).frameAt(offset) ?? []].flat(), isComplete: true };
    if (language !== 'erb') return { frames: [], isComplete: false };
    return entryOf(this.callers, summary, () => {
      const frames = corpus
        .mentions('template', name, ['code'])
        .flatMap(({ node }) => (node && this.frameAround(node)) ?? []);
      return { frames, isComplete: !hasOtherCallers(this.joins, name) };
    });
  }

  /** The frames of all that could render a template under a computed name, or through another template. */
  possibleCallersOf({ file: { name } }: Summary): Frame[] {
    const { corpus } = this.joins;
    const byName = corpus.computed('template', name, ['code']).flatMap(({ span }) => this.frameAround(span) ?? []);
    const isNested =
      corpus.mentions('template', name, ['templates']).length +
        corpus.computed('template', name, ['templates']).length >
      0;
    const neighbours = isNested ? corpus.summariesIn(this.joins.definitions.moduleFor(name.split('/')[0]), 'code') : [];
    return [...byName, ...neighbours.flatMap((summary) => this.of(summary).frames)];
  }

  /** What a variable in ERB or in Hiera's `%{...}` stands for. A template may have a meaning for each caller. */
  bindingsOf(summary: Summary, read: OuterRead): Binding[] {
    const { definitions, top } = this.joins;
    const [owner, leaf] = ownerAndLeaf(read.name);
    const inFrame = (frame: Frame | undefined, otherwise: Binding): Binding => {
      const variable = frame?.find(leaf) ?? (owner === '' ? top.assigned.get(leaf) : undefined);
      if (variable) return { kind: 'variable', variable, examples: [] };
      return frame?.seesUnknown || (frame && METAPARAMETERS.has(leaf)) ? { kind: 'opaque' } : otherwise;
    };
    if (owner === 'settings') return [{ kind: 'opaque' }];
    if (owner !== '') {
      const defined = definitions.find('classDefinition', owner, summary);
      const frame = defined && this.frameOfClass(defined);
      return [frame ? inFrame(frame, { kind: 'missing', frame }) : { kind: 'no-class', name: owner }];
    }
    const isTop = read.name.startsWith('::') || read.form === 'interpolation' || leaf === 'facts' || leaf === 'trusted';
    if (isTop) return [inFrame(undefined, { kind: 'top', frame: undefined })];
    const { frames, isComplete } = this.callersOf(summary, read.span.start);
    return [
      ...frames.map((frame) => inFrame(frame, { kind: 'top', frame })),
      ...(isComplete ? [] : [{ kind: 'opaque' } as const]),
    ];
  }

  private readonly frameAround = oncePer(({ source, start }: Span): Frame | null => {
    const summary = this.joins.corpus.summaryAt(source.path);
    return (summary && this.of(summary).frameAt(start)) ?? null;
  });

  private outlineOf(defined: Defined<ClassDefinition>): Frame {
    return entryOf(this.outlines, defined.node, () => outlineOf(this.joins, defined));
  }

  /** A file comes after those whose variables it reads. Files that read each other's start from their outlines. */
  private analyseFrom(start: Summary): void {
    const elsewhere: Elsewhere = {
      frameOf: (defined) => this.done.get(defined.summary)?.classes.get(defined.node) ?? this.outlineOf(defined),
      typeOf: (node) => {
        const summary = this.joins.corpus.summaryAt(node.source.path);
        return (summary && this.done.get(summary)?.typeOf(node)) ?? ANY;
      },
    };
    for (const group of groupsFrom(start, (summary) =>
      this.neededBy(summary).filter((other) => !this.done.has(other)),
    )) {
      // The second round sees what the first made of the others in the group.
      for (let round = group.length > 1 ? 2 : 1; round > 0; round--) {
        const analyses = group.map((summary) => analyse(summary, this.joins, elsewhere));
        for (const analysis of analyses) this.done.set(analysis.summary, analysis);
      }
    }
  }

  private neededBy(summary: Summary): Summary[] {
    const { definitions, corpus } = this.joins;
    const names = new Set<string>();
    const functions = new Set<Summary>();
    for (const { kind, role, name } of summary.tree ? summary.mentions : []) {
      if (kind === 'class' && (role === 'use' || role === 'inherits')) names.add(name);
      const called =
        kind === 'function' && name.includes('::') ? definitions.find('functionDefinition', name, summary) : undefined;
      if (called && !called.node.returnType) functions.add(called.summary);
    }
    const isOfCallers = summary.tree?.kind === 'epp' && !summary.tree.parameters;
    const calls = isOfCallers ? corpus.mentions('template', summary.file.name, ['code']) : [];
    const callers = calls.flatMap(({ span }) => corpus.summaryAt(span.source.path) ?? []);
    return [
      ...callers,
      ...functions,
      ...[...names].flatMap((name) => definitions.find('classDefinition', name, summary)?.summary ?? []),
    ];
  }
}
