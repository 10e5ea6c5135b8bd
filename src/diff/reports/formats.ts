import { createColors } from 'picocolors';
import type { NodeResult, Report } from '../report.js';
import { abridged } from './abridged.js';
import { catalogDiffReport } from './catalog-diff.js';
import { htmlReport } from './html.js';
import { markdownReport } from './markdown.js';
import { octocatalogReport } from './octocatalog.js';
import { textReport } from './text.js';

export type Format = 'text' | 'markdown' | 'json' | 'html' | 'octocatalog' | 'catalog-diff';

/** These are made from each node's `detail`, and not from the groups. */
export const PEER_FORMATS: readonly Format[] = ['octocatalog', 'catalog-diff'];

export interface Rendering {
  readonly isColored?: boolean | undefined;
  /** Also shows the defines, classes and fragments that a change passes through. */
  readonly isVerbose?: boolean | undefined;
}

export function renderReport(
  format: Format,
  report: Report,
  nodes: readonly NodeResult[],
  how: Rendering = {},
): string {
  const shown = (): Report => (how.isVerbose ? report : abridged(report));
  if (format === 'text') return textReport(shown(), createColors(how.isColored ?? false));
  if (format === 'markdown') return markdownReport(shown());
  if (format === 'html') return htmlReport(shown());
  const data =
    format === 'json'
      ? report
      : format === 'octocatalog'
        ? octocatalogReport(report, nodes)
        : catalogDiffReport(report, nodes, new Date());
  return `${JSON.stringify(data, null, 2)}\n`;
}
