import { BoundedCache } from '../../base/bounded-cache.js';
import type { Remembered } from '../../base/file-store.js';
import { isWithin } from '../../base/paths.js';
import { serialOf, serialOfText } from '../../base/serials.js';
import { Source } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import type { Environment } from '../../environment/environment.js';
import type { Module } from '../../environment/module.js';
import { type CodeFile, type FunctionFile, NameRules } from '../../environment/name-rules.js';
import { PluginCache } from '../../plugins/index.js';
import type { ResourceSchema } from '../../resources/schema.js';
import { type EppTemplate, type Program, parseManifest } from '../../syntax/index.js';
import { Records } from '../reuse/records.js';
import { TypeTable } from './type-table.js';

/** The site manifest, or the code that replaces it. */
export interface Site {
  readonly programs: readonly Program[];
  /** What type names mean under these programs. */
  readonly types: TypeTable;
}

// Code that a caller passes as text differs from one compile to the next, so only the latest is kept.
const TEXTS_KEPT = 200;
const EDITS_KEPT = 100;

/** What the compiles of one environment share. Nothing here depends on a node. */
export class Codebase {
  readonly names: NameRules;
  /** The two sides of a diff may have the same. */
  records = new Records();
  private edits = 0;
  private pluginCache: PluginCache | undefined = undefined;
  private readonly moduleTypes = new TypeTable('modules');
  private readonly siteFiles = new Map<'site', Remembered<Site>>();
  private readonly siteTexts = new BoundedCache<string, Site>(TEXTS_KEPT);
  private readonly inlineTemplates = new BoundedCache<string, EppTemplate>(TEXTS_KEPT);
  private readonly manifests = new Map<string, Remembered<CodeFile[]>>();
  private readonly functions = new Map<string, Remembered<FunctionFile[]>>();
  private readonly modulesByFile = new Map<string, Module | null>();
  readonly schemas = new Map<string, Remembered<ResourceSchema | undefined>>();

  constructor(readonly environment: Environment) {
    this.names = new NameRules(environment);
  }

  get plugins(): PluginCache {
    this.pluginCache ??= new PluginCache();
    return this.pluginCache;
  }

  /** `code` replaces the environment's manifest. */
  site(code: string | Source | undefined): Site {
    const { environment } = this;
    if (code instanceof Source) return this.siteOf([parseManifest(code)]);
    if (code) {
      const parse = (): Program => parseManifest(new Source('', code, environment.files.limits));
      return this.siteTexts.get(code) ?? this.siteTexts.set(code, this.siteOf([parse()]));
    }
    return environment.files.remember(this.siteFiles, 'site', () =>
      this.siteOf(
        environment.siteManifestFiles().flatMap((path) => environment.files.parsed(parseManifest, path) ?? []),
      ),
    );
  }

  /** A record knows whether its files still hold. But a stale one keeps their syntax trees alive, and two sides compare each file once. */
  noteEdit(): void {
    if (++this.edits % EDITS_KEPT === 0 || this.records.translate) this.records = new Records();
  }

  inlineTemplate(text: string, parse: () => EppTemplate): EppTemplate {
    return this.inlineTemplates.get(text) ?? this.inlineTemplates.set(text, parse());
  }

  manifestFiles(name: string): readonly CodeFile[] {
    return this.environment.files.remember(this.manifests, name, () => this.names.manifestFiles(name));
  }

  functionFiles(name: string): readonly FunctionFile[] {
    return this.environment.files.remember(this.functions, name, () => this.names.functionFiles(name));
  }

  /** The module that a file lies in. */
  moduleOf(path: string): Module | undefined {
    const find = (): Module | null =>
      this.environment.modules.find(({ directory }) => isWithin(directory, path)) ?? null;
    return entryOf(this.modulesByFile, path, find) ?? undefined;
  }

  private siteOf(programs: readonly Program[]): Site {
    const namesTypes = programs.some(({ definitions }) =>
      definitions.some(({ kind }) => kind === 'typeAlias' || kind === 'defineDefinition'),
    );
    return {
      programs,
      types: namesTypes ? new TypeTable(serialOfText(programs.map(serialOf).join())) : this.moduleTypes,
    };
  }
}
