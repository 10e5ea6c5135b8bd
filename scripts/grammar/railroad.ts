// Railroad diagrams as one page of HTML with inline SVG: no script, and nothing to fetch.
import type { Grammar, Language, Term } from './model.js';

/** A piece of track that enters on the left and leaves on the right, at the height given to `draw`. */
interface Track {
  readonly width: number;
  readonly above: number;
  readonly below: number;
  draw(x: number, y: number): string;
}

const BEND = 10;
const GAP = 10;
const HALF_BOX = 11;
const CHARACTER = 8;
const EMPTY: Track = { width: 0, above: 0, below: 0, draw: () => '' };

const STYLE = `
  :root { color-scheme: light dark; --literal: light-dark(#fdeec9, #5a4614); --rule: light-dark(#dbeafe, #1e3a5f); }
  body { font: 16px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }
  h2 { font: bold 1rem monospace; margin: 1.5rem 0 0; }
  section, pre { overflow-x: auto; }
  dt { font: bold 1rem monospace; margin-top: 0.5rem; }
  path, rect { fill: none; stroke: currentColor; stroke-width: 1.5; }
  rect.literal, rect.token { fill: var(--literal); }
  rect.rule { fill: var(--rule); }
  text { font: 13px monospace; fill: currentColor; text-anchor: middle; }
`;

export function railroadOf({ title, notes }: Language, { rules, tokens }: Grammar): string {
  const sections = Array.from(
    rules,
    ([name, term]) => `<section id="${name}"><h2>${name}</h2>\n${diagram(name, term)}</section>`,
  );
  const meanings = Array.from(tokens, ([name, meaning]) => `<dt id="${name}">${name}</dt><dd>${escaped(meaning)}</dd>`);
  return [
    '<!doctype html>',
    '<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<title>${title}</title><style>${STYLE}</style>`,
    `<h1>${title}</h1><pre>${escaped(notes.join('\n'))}</pre>`,
    ...sections,
    `<h1>Tokens</h1><dl>\n${meanings.join('\n')}\n</dl></html>\n`,
  ].join('\n');
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function diagram(name: string, term: Term): string {
  const track = row([EMPTY, trackOf(term), EMPTY]);
  const y = track.above + GAP;
  const size = `width="${track.width + 2 * GAP}" height="${y + track.below + GAP}"`;
  const ends = path(`M${GAP} ${y - 6}v12M${GAP + track.width} ${y - 6}v12`);
  return `<svg ${size} aria-label="${name}">${ends}${track.draw(GAP, y)}</svg>`;
}

function trackOf(term: Term): Track {
  switch (term.kind) {
    case 'sequence':
      return row(term.items.map(trackOf));
    case 'choice':
      return stack(term.items.map(trackOf), 'forward');
    case 'optional':
      return stack([EMPTY, trackOf(term.item)], 'forward');
    case 'repeat':
      return stack([trackOf(term.item), term.separator ? trackOf(term.separator) : EMPTY], 'back');
    default:
      return box(term.kind, term.text);
  }
}

function path(steps: string): string {
  return `<path d="${steps}"/>`;
}

function box(kind: string, text: string): Track {
  const width = text.length * CHARACTER + 2 * GAP;
  const draw = (x: number, y: number): string => {
    const corner = kind === 'rule' ? 0 : HALF_BOX;
    const frame = `<rect class="${kind}" x="${x}" y="${y - HALF_BOX}" width="${width}" height="${2 * HALF_BOX}" rx="${corner}"/>`;
    const shape = `${frame}<text x="${x + width / 2}" y="${y + 4}">${escaped(text)}</text>`;
    return kind === 'literal' ? shape : `<a href="#${text}">${shape}</a>`;
  };
  return { width, above: HALF_BOX, below: HALF_BOX, draw };
}

function row(tracks: readonly Track[]): Track {
  return {
    width: tracks.reduce((sum, { width }) => sum + width + GAP, -GAP),
    above: Math.max(...tracks.map(({ above }) => above)),
    below: Math.max(...tracks.map(({ below }) => below)),
    draw(left, y) {
      let x = left;
      const parts = tracks.map((track, index) => {
        const drawn = (index > 0 ? path(`M${x - GAP} ${y}h${GAP}`) : '') + track.draw(x, y);
        x += track.width + GAP;
        return drawn;
      });
      return parts.join('');
    },
  };
}

/** The first track is on the main line. The others branch off below it, and run forward or loop back. */
function stack(tracks: readonly Track[], direction: 'forward' | 'back'): Track {
  const inner = Math.max(...tracks.map(({ width }) => width));
  const drops = [0];
  for (let i = 1; i < tracks.length; i++) {
    drops.push(drops[i - 1] + Math.max(tracks[i - 1].below + GAP + tracks[i].above, 2 * BEND));
  }
  const last = tracks.length - 1;
  const width = inner + 4 * BEND;
  const draw = (x: number, y: number): string => {
    const [left, right] = [x + 2 * BEND, x + 2 * BEND + inner];
    const parts = tracks.map((track, index) => {
      const level = y + drops[index];
      const lead = direction === 'forward' ? -BEND : BEND;
      const curve = (rail: number, side: number): string =>
        `M${rail + side * lead} ${y}Q${rail} ${y} ${rail} ${y + BEND}V${level - BEND}Q${rail} ${level} ${rail + side * BEND} ${level}`;
      const joins =
        index === 0 ? `M${x} ${y}H${left}M${right} ${y}H${x + width}` : curve(left - BEND, 1) + curve(right + BEND, -1);
      return path(`${joins}M${left + track.width} ${level}H${right}`) + track.draw(left, level);
    });
    return parts.join('');
  };
  return { width, above: tracks[0].above, below: drops[last] + tracks[last].below, draw };
}
