// A stored catalog as a fleet holds it: compressed, and in sections, as most queries need one type of resource.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { oncePer } from '../base/once-per.js';
import { appendTo, entryOf } from '../base/tables.js';
import type { Edge } from '../catalog/catalog.js';
import type { StoredCatalog, StoredResource } from './stored-catalog.js';

/** Where some compressed text is in the bytes, and its size before. */
type Extent = readonly [start: number, end: number, size: number];

/** A line with the resources' places in the catalog, then a line for each. */
interface Section {
  readonly types: readonly string[];
  readonly exported: boolean;
  readonly extent: Extent;
}

/** Plain data, which can pass between threads. */
export interface CompactCatalog extends Omit<StoredCatalog, 'resources' | 'edges'> {
  readonly sections: readonly Section[];
  readonly edges: Extent;
  readonly bytes: Uint8Array;
}

export interface ResourceChoice {
  /** Undefined for all. */
  readonly types?: readonly string[] | undefined;
  readonly exportedOnly?: boolean;
}

interface Opened {
  readonly places: readonly number[];
  readonly resources: readonly StoredResource[];
}

/** A type with less text than this shares a section with the other small ones. */
const SMALLEST_ALONE = 8192;
const SMALLEST_CHUNK = 64;
const NEWLINE = 0x0a;

export function compactCatalog({ resources, edges, ...heading }: StoredCatalog): CompactCatalog {
  const lines = resources.map(lineOf);
  const pieces: Buffer[] = [];
  let length = 0;
  const add = (text: string): Extent => {
    const plain = Buffer.from(text);
    const piece = deflateRawSync(plain, { level: 1 });
    pieces.push(piece);
    length += piece.length;
    return [length - piece.length, length, plain.length];
  };
  const sections = [true, false].flatMap((exported) =>
    groupsOf(resources, lines, exported).map((places) => ({
      types: [...new Set(places.map((place) => resources[place].type))],
      exported,
      extent: add(`${JSON.stringify(places)}\n${places.map((place) => lines[place]).join('')}`),
    })),
  );
  const edgeExtent = add(JSON.stringify(edges.map(({ source, target }) => [source, target])));
  // A copy, since a small buffer is a part of a large one, all of which would pass between threads.
  return { ...heading, sections, edges: edgeExtent, bytes: new Uint8Array(Buffer.concat(pieces)) };
}

/** The places of the resources that go in each section. */
function groupsOf(resources: readonly StoredResource[], lines: readonly string[], exported: boolean): number[][] {
  const byType = new Map<string, number[]>();
  resources.forEach((resource, place) => {
    if (resource.exported === exported) appendTo(byType, resource.type, place);
  });
  const groups: number[][] = [];
  const small: number[] = [];
  for (const places of byType.values()) {
    if (places.reduce((size, place) => size + lines[place].length, 0) >= SMALLEST_ALONE) groups.push(places);
    else small.push(...places);
  }
  return small.length > 0 ? [...groups, small.sort((a, b) => a - b)] : groups;
}

function lineOf({ type, title, tags, exported, file, line, parameters }: StoredResource): string {
  return `${JSON.stringify([type, title, tags, exported, file, line])}\t${parameters}\n`;
}

function resourceIn(text: string): StoredResource {
  const tab = text.indexOf('\t');
  const [type, title, tags, exported, file, line] = JSON.parse(text.slice(0, tab));
  return {
    type,
    title,
    tags,
    exported,
    file: file ?? undefined,
    line: line ?? undefined,
    parameters: text.slice(tab + 1),
  };
}

function inflated({ bytes }: CompactCatalog, [start, end, size]: Extent): Buffer {
  return inflateRawSync(bytes.subarray(start, end), { chunkSize: size + SMALLEST_CHUNK });
}

export function edgesIn(catalog: CompactCatalog): Edge[] {
  const pairs: [string, string][] = JSON.parse(String(inflated(catalog, catalog.edges)));
  return pairs.map(([source, target]) => ({ source, target }));
}

/** Opens each section once. Most resources are the same on most nodes, so it keeps one copy of each. */
export class ResourceReader {
  private readonly byLine = new Map<string, StoredResource>();
  private readonly openedOf = oncePer((_: CompactCatalog) => new Map<Section, Opened>());

  /** In the catalog's order. */
  read(catalog: CompactCatalog, { types, exportedOnly }: ResourceChoice = {}): StoredResource[] {
    const isWanted = (type: string): boolean => !types || types.includes(type);
    const found: [place: number, resource: StoredResource][] = [];
    for (const section of catalog.sections) {
      if ((exportedOnly && !section.exported) || !section.types.some(isWanted)) continue;
      const { places, resources } = this.open(catalog, section);
      for (let i = 0; i < places.length; i++) if (isWanted(resources[i].type)) found.push([places[i], resources[i]]);
    }
    return found.sort((a, b) => a[0] - b[0]).map((one) => one[1]);
  }

  private open(catalog: CompactCatalog, section: Section): Opened {
    const known = this.openedOf(catalog).get(section);
    if (known) return known;
    const bytes = inflated(catalog, section.extent);
    let start = 0;
    // Each line is decoded apart: a slice of one long string would keep all of that alive.
    const nextLine = (): string => {
      const end = bytes.indexOf(NEWLINE, start);
      const line = bytes.toString('utf8', start, end);
      start = end + 1;
      return line;
    };
    const places: number[] = JSON.parse(nextLine());
    const opened = { places, resources: places.map(() => this.shared(nextLine())) };
    this.openedOf(catalog).set(section, opened);
    return opened;
  }

  private shared(line: string): StoredResource {
    return entryOf(this.byLine, line, () => resourceIn(line));
  }
}
