// Follows one node's changes back through its traces, until they meet an edited line.
import { quietly } from '../../base/errors.js';
import { type Lead, LeadFinder, presenceLeads, traceNode } from '../../why/index.js';
import type { MountOptions } from '../compare/contents.js';
import type { AttributeChange, Cause, Change, NodeResult } from '../report.js';
import type { Pair } from '../run/node-differ.js';
import { shownPath } from '../shown-path.js';
import type { CodeSide } from '../sides/side.js';
import type { Edits, SideIndex } from './edits.js';

export interface Sides {
  readonly sides: Pair<CodeSide>;
  readonly edits: Edits;
  readonly root: string;
  readonly now: number;
}

/** Each goes further from the value than the last: to conditions and declarations, then to any edit of code that ran. */
const REACHES = ['values', 'conditions', 'code'] as const;
type Reach = (typeof REACHES)[number];

const MOST_LEADS = 400;
const MOST_PARTS = 8;
/** Any line of these is a part of the value or test. Of other leads only the first counts. */
const WHOLES = new Set(['literal', 'data', 'file', 'condition']);

export class NodeCauses {
  private readonly finders = new Map<SideIndex, LeadFinder | undefined>();

  constructor(
    readonly both: Sides,
    readonly node: NodeResult,
  ) {}

  /** The old side is traced only where the new one shows nothing. */
  causesOf(change: Change): Cause[] {
    const { action } = change;
    const sides: SideIndex[] = action === 'changed' ? [1, 0] : [action === 'added' ? 1 : 0];
    const parts = action === 'changed' ? change.attributes.slice(0, MOST_PARTS) : [undefined];
    return parts.flatMap((attribute) => {
      for (const reach of REACHES)
        for (const side of sides) {
          const causes = quietly(() => this.search(change, attribute, side, reach));
          if (causes?.length) return causes;
        }
      return [];
    });
  }

  private finderOf(side: SideIndex): LeadFinder | undefined {
    if (!this.finders.has(side)) {
      const { name } = this.node;
      const project = this.both.sides[side];
      const request = { node: project.describe(name), code: project.codeFor(name), now: this.both.now };
      const { trace } = traceNode(project, request);
      this.finders.set(side, trace?.catalog && new LeadFinder(trace, project.options as MountOptions));
    }
    return this.finders.get(side);
  }

  private search(change: Change, attribute: AttributeChange | undefined, side: SideIndex, reach: Reach): Cause[] {
    const lines = attribute?.diff ? changedLinesIn(attribute.diff, side).slice(0, MOST_PARTS) : undefined;
    if (lines?.length === 0 || (attribute === undefined && reach === 'values')) return [];
    const finder = this.finderOf(side);
    const resource = finder?.resourceOf(change);
    if (!finder || !resource) return [];
    const starts = attribute ? finder.ofAttribute(resource, attribute.path, lines) : [finder.ofPresence(resource)];
    const declared = attribute && reach !== 'values' ? presenceLeads(resource) : [];
    return starts.flatMap((leads) => this.nearest([...leads, ...declared], side, reach) ?? []);
  }

  private nearest(starts: readonly Lead[], side: SideIndex, reach: Reach): Cause | undefined {
    const leads = [...starts];
    const declared = new Set<Lead['resource']>([undefined]);
    for (let at = 0; at < Math.min(leads.length, MOST_LEADS); at++) {
      const lead = leads[at];
      if (lead.role === 'lost' || (lead.role === 'condition' && reach === 'values')) continue;
      const cause = reach === 'code' ? this.inCodeOf(lead, side) : this.at(lead, side);
      if (cause) return cause;
      leads.push(...(lead.next?.() ?? []).slice(0, MOST_LEADS));
      if (reach === 'values' || declared.has(lead.resource)) continue;
      declared.add(lead.resource);
      if (lead.resource) leads.push(...presenceLeads(lead.resource));
    }
    return undefined;
  }

  private at({ kind, span, label, focus }: Lead, side: SideIndex): Cause | undefined {
    const first = span?.source.lineAt(span.start) ?? 0;
    const last =
      span && WHOLES.has(kind) && !focus?.isKey ? span.source.lineAt(Math.max(span.start, span.end - 1)) : first;
    const edited = span && this.within(span.source.path, side, first, last);
    if (edited || !(kind === 'data' || kind === 'default' || kind === 'unset')) return edited;
    // This side fell through to a lower level or a default, where the other has a key.
    return this.both.edits.settingKey(this.node.changedFiles, side === 0 ? 1 : 0, label.replace(/^\$/, ''));
  }

  private inCodeOf({ kind, span, label }: Lead, side: SideIndex): Cause | undefined {
    const templates = kind === 'template' && span ? [span.source.path] : [];
    const paths =
      kind === 'call' ? (this.finderOf(side)?.filesOfFunction(label.slice(0, -'()'.length)) ?? []) : templates;
    return paths.flatMap((path) =>
      [1, 0].flatMap((one) => this.within(path, one as SideIndex, 1, Number.POSITIVE_INFINITY) ?? []),
    )[0];
  }

  private within(path: string, side: SideIndex, first: number, last: number): Cause | undefined {
    const file = shownPath(this.both.root, path);
    return this.node.changedFiles.includes(file) ? this.both.edits.within(file, side, first, last) : undefined;
  }
}

/** The first line, on one side, of each run of lines that only that side has. */
function changedLinesIn(diff: string, side: SideIndex): number[] {
  const sign = '-+'[side];
  const lines: number[] = [];
  let [number, before] = [0, ''];
  for (const line of diff.split('\n')) {
    if (line[0] === '@') number = Number(new RegExp(`\\${sign}(\\d+)`).exec(line)?.[1]);
    if (line[0] === sign && before !== sign) lines.push(number);
    if (line[0] === sign || line[0] === ' ') number++;
    before = line[0];
  }
  return lines;
}
