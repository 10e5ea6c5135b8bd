import { printable } from '../../base/wording.js';
import type { ProjectOptions } from '../../compiler/options.js';
import { generateJson } from '../../formats/index.js';
import { parseAnyQuery } from '../../inventory/index.js';
import { openProject } from '../../system/machine.js';
import { STDERR, STDOUT } from '../../system/streams.js';
import type { Hash, Value } from '../../values/value.js';
import { conceal } from '../conceal.js';
import { askFleet, fleetOf } from '../fleet.js';
import type { JobFlags } from '../fleet-options.js';

// One long value must not push the next column off the screen for every row.
const WIDEST_PADDING = 60;

export async function printQuery(
  text: string,
  options: ProjectOptions,
  flags: JobFlags & { format: 'table' | 'json'; showSecrets?: boolean },
): Promise<void> {
  const project = openProject(options);
  const found = await askFleet(project, parseAnyQuery(text, project.machine.now()), flags);
  // A title is also a tag, in lower case.
  const secrets = new Set([...fleetOf(project).secrets()].flatMap((secret) => [secret, secret.toLowerCase()]));
  const rows = flags.showSecrets || secrets.size === 0 ? found : (conceal(found, secrets) as Value[]);
  if (flags.format === 'json') STDOUT.write(`${generateJson(rows, { pretty: true, maxNesting: 0 })}\n`);
  else if (rows.length === 0) STDERR.write('No rows.\n');
  else STDOUT.write(formatTable(rows as Hash[]));
}

function cellOf(value: Value | undefined): string {
  if (value === undefined || value === null) return '';
  const isPlain = typeof value === 'string' && !/[\n\t]/.test(value);
  return printable(isPlain ? value : generateJson(value, { maxNesting: 0 }));
}

function formatTable(rows: readonly Hash[]): string {
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const lines = [columns.map(cellOf), ...rows.map((row) => columns.map((column) => cellOf(row.get(column))))];
  const widths = columns.map((_, index) =>
    lines.reduce((width, cells) => Math.max(width, Math.min(cells[index].length, WIDEST_PADDING)), 0),
  );
  const padded = (cells: string[]): string => cells.map((cell, index) => cell.padEnd(widths[index])).join('  ');
  return lines.map((cells) => `${padded(cells).trimEnd()}\n`).join('');
}
