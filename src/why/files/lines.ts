// From a line of a file, as `emit` would write it, to the resources that put it there.
import { textFromBytes } from '../../base/bytes.js';
import { quietly } from '../../base/errors.js';
import type { CatalogResource } from '../../catalog/catalog.js';
import { nameOf } from '../../catalog/graph.js';
import { textsOf } from '../../catalog/graph-names.js';
import { Declared } from '../../emit/declared.js';
import type { Entry } from '../../emit/entries.js';
import type { Plan } from '../../emit/plan.js';
import type { FileServer } from '../../emit/sources.js';
import { fragmentsInOrder } from '../../emit/types/concat.js';
import type { Resource } from '../../resources/resource.js';
import { fileInput, sourceAt } from '../data/read-files.js';
import { type Focus, type Input, inRole, type Lead, opened, type Range, WHOLE } from '../lead.js';
import type { Recording } from '../recording/recording.js';
import { parameterInput, parameterLeads, titleLeads } from '../resources/parameters.js';
import { presenceLeads } from '../resources/presence.js';
import { offsetsOf, overlap } from '../text-places.js';
import { inferred } from '../values/matching.js';
import { leadsInText } from '../values/text-matching.js';

const WRITERS = new Set(['File', 'Concat_file', 'Concat_fragment']);
const NOT_CONTENT = new Set(['require', 'before', 'notify', 'subscribe', 'tag', 'ensure', 'path', 'target', 'source']);

export class FileLines {
  constructor(
    private readonly recording: Recording,
    private readonly server: FileServer,
  ) {}

  /** `entry` shows its secrets, and `range` is a stretch of its text. */
  leadsOf({ entries }: Plan, entry: Entry, range: Range): Lead[] {
    const text = textFromBytes(entry.content);
    const written = this.writtenLeads(entry, text, range);
    if (written.length > 0) return written;
    // No resource makes the list of owners that `emit` adds, whose lines are about other paths.
    const named =
      entry.resources.length > 0
        ? []
        : text
            .slice(...range)
            .split(/\s+/)
            .flatMap((word) => entries.get(word)?.resources ?? []);
    const editors = [...entry.resources.filter(({ type }) => !WRITERS.has(type)), ...named];
    const edited = editors.length > 0 ? this.editedLeads(editors, text, range) : [];
    const contents = entry.resources.flatMap((one) => this.contentOf(one, entry.path) ?? []);
    const matched = edited.length > 0 ? edited : leadsInText(contents, text, range, []);
    if (matched.length > 0) return inferred(matched);
    const next = (): Lead[] =>
      inRole(
        'note',
        entry.resources.flatMap((one) => presenceLeads(this.draftOf(one))),
      );
    return [
      {
        kind: 'unset',
        label: 'The line',
        remark: 'is written by a resource type or by emit, and holds no value of the code',
        next,
      },
    ];
  }

  /** The text that a file or a fragment brings, from its `content` or its `source`. */
  contentOf(published: CatalogResource, path = nameOf(published)): Input | undefined {
    const resource = this.draftOf(published);
    if (!WRITERS.has(resource.type)) return undefined;
    if (published.parameters.has('content')) return parameterInput(resource, 'content');
    const below =
      resource.type === 'File' && path.startsWith(`${nameOf(published)}/`) ? path.slice(nameOf(published).length) : '';
    for (const url of textsOf(published.parameters.get('source')).filter((one) => one.startsWith('puppet:'))) {
      const found = quietly(() => this.server.locate(url + below));
      const source = found && sourceAt(found.files, found.path);
      if (!source) continue;
      const file = fileInput(source);
      const follow = (focus: Focus): Lead[] => [
        ...file.follow(focus),
        ...inRole('condition', parameterLeads(resource, 'source', WHOLE)),
      ];
      return { value: file.value, follow };
    }
    return undefined;
  }

  draftOf({ type, title }: CatalogResource): Resource {
    return this.recording.run.draft.table.find(type, title) as Resource;
  }

  private writtenLeads({ resources, path }: Entry, text: string, range: Range): Lead[] {
    const target = resources.find(({ type }) => type === 'Concat_file');
    const fragments = resources
      .filter(({ type }) => type === 'Concat_fragment')
      .map((one) => new Declared(one, undefined));
    const parts = target
      ? fragmentsInOrder(new Declared(target, undefined), fragments).map(({ resource }) => resource)
      : resources.filter(({ type }) => type === 'File').slice(-1);
    const leads: Lead[] = [];
    let from = 0;
    for (const input of parts.flatMap((part) => this.contentOf(part, path) ?? [])) {
      const part = String(opened(input.value));
      const start = text.indexOf(part, from);
      if (start < 0) {
        // Something has edited the file since, so the line is looked for.
        const line = `\n${text.slice(...range)}\n`;
        const found = offsetsOf(`\n${part}\n`, line)[offsetsOf(`\n${text}`, line, 0, range[0]).length];
        if (found !== undefined) return input.follow({ path: [], range: [found, found + range[1] - range[0]] });
        continue;
      }
      const shared = overlap(range, start, part.length);
      if (shared) leads.push(...input.follow({ path: [], range: shared }));
      from = start + part.length;
    }
    return leads;
  }

  /** A line that a type such as `cron` or `file_line` wrote belongs to the resource whose values it has most of. */
  private editedLeads(editors: readonly CatalogResource[], text: string, range: Range): Lead[] {
    const line = text.slice(...range);
    const shareOf = ({ title, parameters }: CatalogResource): number =>
      [title, ...[...parameters].flatMap(([name, value]) => (NOT_CONTENT.has(name) ? [] : textsOf(value)))].reduce(
        (sum, part) =>
          sum +
          (line.includes(part.trim()) ? part.trim().length : line.trim() && part.includes(line) ? line.length : 0),
        0,
      );
    const best = editors.reduce((one, other) => (shareOf(other) >= shareOf(one) ? other : one));
    if (shareOf(best) === 0) return [];
    const resource = this.draftOf(best);
    const names = resource.parameterNames().filter((name) => !NOT_CONTENT.has(name));
    const title: Input = { value: resource.title, follow: (focus) => titleLeads(resource, focus) };
    return leadsInText([...names.map((name) => parameterInput(resource, name)), title], text, range, []);
  }
}
