import { type Catalog, type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { REDACTED, Redactor } from '../../text/secrets.js';
import { Deferred } from '../../types/index.js';
import { rubyInspect } from '../../values/printing.js';
import { Sensitive } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';

const ALWAYS_THERE = /^(Stage\[main\]|Class\[(Settings|main)\])$/;

/** Takes what must not be committed out of a catalog's text. */
export class Scrubber {
  private readonly redactor: Redactor;
  private readonly folders: readonly (readonly [path: string, label: string])[];

  constructor(
    private readonly secrets: ReadonlySet<string>,
    folders: ReadonlyMap<string, string>,
  ) {
    this.redactor = new Redactor(secrets, 'whole');
    this.folders = [...folders].filter(([path]) => path !== '/').sort(([a], [b]) => b.length - a.length);
  }

  text(text: string): string {
    if (this.secrets.has(text)) return REDACTED;
    return this.folders.reduce(
      (shown, [path, label]) => (shown === path ? label : shown.replaceAll(`${path}/`, `${label}/`)),
      this.redactor.hide(text),
    );
  }

  value(value: Value): string {
    if (value instanceof Sensitive) return REDACTED;
    if (typeof value === 'string') return JSON.stringify(this.text(value));
    if (Array.isArray(value)) return `[${value.map((item) => this.value(item)).join(', ')}]`;
    if (value instanceof Deferred) return `Deferred(${this.value(value.name)}, ${this.value(value.arguments ?? [])})`;
    if (!(value instanceof Hash)) return value === null ? 'undef' : this.text(rubyInspect(value));
    return `{${Array.from(value, ([key, entry]) => `${this.value(key)} => ${this.value(entry)}`).join(', ')}}`;
  }

  /** Text of several lines stays on them, so that a change shows as one line of a diff. */
  parameter({ parameters, sensitiveParameters }: CatalogResource, name: string): string {
    const value = parameters.get(name) ?? null;
    if (sensitiveParameters.includes(name)) return REDACTED;
    if (typeof value !== 'string' || !value.trimEnd().includes('\n')) return this.value(value);
    const lines = this.text(value).replace(/\n$/, '').split('\n');
    return [value.endsWith('\n') ? '|' : '|-', ...lines.map((line) => line && `    ${line}`)].join('\n');
  }
}

/** In order of reference, and without files and lines, so that moving code changes nothing. */
export function snapshotOf(catalog: Catalog, exported: readonly CatalogResource[], scrubber: Scrubber): string {
  const block = (prefix: string, resource: CatalogResource): string => {
    const names = [...resource.parameters.keys()].sort();
    const lines = names.map((name) => `  ${name} => ${scrubber.parameter(resource, name)}\n`);
    return `${prefix}${resource.type}[${scrubber.text(resource.title)}]\n${lines.join('')}`;
  };
  const own = catalog.resources.filter((resource) => !ALWAYS_THERE.test(referenceOf(resource)));
  return [...own.map((one) => block('', one)).sort(), ...exported.map((one) => block('@@', one)).sort()].join('');
}
