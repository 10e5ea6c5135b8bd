// rspec-puppet's coverage: the share of a module's resources that some example names.
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import type { ResourceCoverage } from '../results.js';
import type { SpecCatalog } from './catalog.js';

const ALWAYS_THERE = ['Stage[main]', 'Class[Settings]', 'Class[main]', 'Node[default]'];

export class CoverageTally {
  readonly touched = new Set<string>();
  readonly filtered = new Set(ALWAYS_THERE);
  readonly patterns: ((reference: string) => boolean)[] = [];
  demand: ResourceCoverage['demand'] = undefined;
  private readonly declared = new Set<string>();
  private readonly counted = new WeakSet<SpecCatalog>();

  /** Without a module's name, every resource counts. */
  count(catalog: SpecCatalog, moduleName: string | undefined): void {
    if (this.counted.has(catalog)) return;
    this.counted.add(catalog);
    const folder = moduleName && catalog.run.environment.module(moduleName)?.directory;
    const isOwn = ({ type, title, file }: CatalogResource): boolean =>
      (type !== 'Class' || title.split('::')[0].toLowerCase() === moduleName) &&
      (!file || file.startsWith(`${folder}/manifests/`));
    for (const resource of catalog.resources) {
      if (moduleName === undefined || isOwn(resource)) this.declared.add(referenceOf(resource));
    }
  }

  result(): ResourceCoverage {
    const declared = [...this.declared].filter((reference) => !this.patterns.some((fits) => fits(reference)));
    return { declared, touched: [...this.touched], filtered: [...this.filtered], demand: this.demand };
  }
}

export interface CoverageTotal {
  readonly total: number;
  readonly untouched: readonly string[];
  readonly percent: number;
}

export function totalCoverage(parts: readonly ResourceCoverage[]): CoverageTotal {
  const [declared, touched, filtered] = (['declared', 'touched', 'filtered'] as const).map(
    (list) => new Set(parts.flatMap((part) => part[list])),
  );
  const counted = [...declared].filter((reference) => !filtered.has(reference));
  const untouched = counted.filter((reference) => !touched.has(reference)).sort();
  const percent = counted.length === 0 ? 100 : (100 * (counted.length - untouched.length)) / counted.length;
  return { total: counted.length, untouched, percent: Number(percent.toFixed(2)) };
}
