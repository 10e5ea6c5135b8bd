// The leads of a resource as a diff names it, for a caller that walks them itself.
import { textFromBytes } from '../base/bytes.js';
import type { Catalog, CatalogResource } from '../catalog/catalog.js';
import { nameOf } from '../catalog/graph.js';
import { isJoinedType } from '../catalog/known-modules.js';
import type { Plan } from '../emit/plan.js';
import { fileServerOf, planForProject, type TreeOptions } from '../emit/project-plan.js';
import type { Resource } from '../resources/resource.js';
import { FileLines } from './files/lines.js';
import { rangeOfLine } from './files/numbering.js';
import { type Input, type Lead, partOf, WHOLE } from './lead.js';
import { parameterInput, titleLeads } from './resources/parameters.js';
import { presenceLeads } from './resources/presence.js';
import type { NodeTrace } from './trace.js';

export class LeadFinder {
  private readonly lines: FileLines;
  private readonly catalog: Catalog;
  private plan: Plan | undefined = undefined;

  /** The trace is of a compile that succeeded. */
  constructor(
    private readonly trace: NodeTrace,
    private readonly options: Pick<TreeOptions, 'mounts'>,
  ) {
    this.lines = new FileLines(trace.recording, fileServerOf(trace.project, options));
    this.catalog = trace.catalog as Catalog;
  }

  resourceOf({ type, title }: Pick<CatalogResource, 'type' | 'title'>): Resource | undefined {
    return this.trace.recording.run.draft.table.find(type, title);
  }

  filesOfFunction(name: string): string[] {
    return this.trace.recording.run.codebase.functionFiles(name).map(({ path }) => path);
  }

  ofPresence(resource: Resource): Lead[] {
    return [...presenceLeads(resource), ...titleLeads(resource, WHOLE)];
  }

  /** The leads of each of these lines, where the attribute is text, or else of all of it. */
  ofAttribute(resource: Resource, [name, ...keys]: readonly string[], lines: readonly number[] | undefined): Lead[][] {
    const published = this.catalog.resources.find(
      ({ type, title }) => type === resource.type && title === resource.title,
    );
    const isContent = name === 'content' && published !== undefined;
    if (isContent && isJoinedType(resource.type)) return this.ofJoined(published, lines);
    const below = isContent && keys.length > 0 ? `${nameOf(published)}/${keys[0]}` : undefined;
    const content: Input | undefined = isContent ? this.lines.contentOf(published, below) : undefined;
    if (!content && !resource.parameters.has(name)) return [[]];
    const input = content ?? parameterInput(resource, name);
    const path = content ? [] : keys;
    const text = partOf(input.value, path);
    if (typeof text !== 'string' || !lines) return [input.follow({ path })];
    return lines.map((line) => input.follow({ path, range: rangeOfLine(text, line) }));
  }

  private ofJoined(target: CatalogResource, lines: readonly number[] | undefined): Lead[][] {
    const { project, recording } = this.trace;
    const { mounts } = this.options;
    this.plan ??= planForProject(
      project,
      { catalog: this.catalog, facts: recording.node.facts },
      { mounts, showSecrets: true },
    );
    const { plan } = this;
    const entry = plan.entries.get(nameOf(target));
    if (!entry) return [];
    if (!lines) return [entry.resources.flatMap((one) => this.lines.contentOf(one)?.follow(WHOLE) ?? [])];
    return lines.map((line) => this.lines.leadsOf(plan, entry, rangeOfLine(textFromBytes(entry.content), line)));
  }
}
