import { createColors } from 'picocolors';
import type { NodeResult, Report } from '../report.js';
import { catalogDiffReport } from './catalog-diff.js';
import { htmlReport } from './html.js';
import { markdownReport } from './markdown.js';
import { octocatalogReport } from './octocatalog.js';
import { textReport } from './text.js';

export type Format = 'text' | 'markdown' | 'json' | 'html' | 'octocatalog' | 'catalog-diff';

/** These are made from each node's `detail`, and not from the groups. */
export const PEER_FORMATS: readonly Format[] = ['octocatalog', 'catalog-diff'];

export function renderReport(format: Format, report: Report, nodes: readonly NodeResult[], isColored: boolean): string {
  if (format === 'text') return textReport(report, createColors(isColored));
  if (format === 'markdown') return markdownReport(report);
  if (format === 'html') return htmlReport(report);
  const data =
    format === 'json'
      ? report
      : format === 'octocatalog'
        ? octocatalogReport(nodes)
        : catalogDiffReport(nodes, new Date());
  return `${JSON.stringify(data, null, 2)}\n`;
}
