import type { Progress } from '../system/pool.js';
import { STDERR } from '../system/streams.js';

const WIDTH = 24;
const REDRAW_MS = 100;

interface Terminal {
  readonly isTTY?: boolean;
  readonly columns?: number | undefined;
  write(text: string): unknown;
}

/** One line that redraws itself on a terminal. Anywhere else it prints nothing. */
export class ProgressBar {
  private drawnAt = 0;
  private isDrawn = false;

  constructor(
    private readonly label: string,
    private readonly stream: Terminal = STDERR,
  ) {}

  readonly update = ({ round, done, total }: Progress): void => {
    if (total < 2) return;
    const filled = Math.floor((WIDTH * done) / total);
    const label = round === undefined ? this.label : `Settling, round ${round}`;
    this.show(`${label} [${'#'.repeat(filled).padEnd(WIDTH, '.')}] ${done}/${total}`, done === total);
  };

  /** For work whose size is not known. */
  show(line: string, isUrgent = false): void {
    const now = Date.now();
    if (!this.stream.isTTY || process.env.TERM === 'dumb' || (!isUrgent && now - this.drawnAt < REDRAW_MS)) return;
    this.stream.write(`\r${line.slice(0, (this.stream.columns || 80) - 1)}\x1b[K`);
    this.drawnAt = now;
    this.isDrawn = true;
  }

  /** Call it before anything else is printed. */
  clear(): void {
    if (this.isDrawn) this.stream.write('\r\x1b[K');
    this.isDrawn = false;
  }
}

/** Shows a bar for as long as the work takes. */
export async function withProgress<T>(
  label: string,
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const bar = new ProgressBar(label);
  try {
    return await work(bar.update);
  } finally {
    bar.clear();
  }
}
