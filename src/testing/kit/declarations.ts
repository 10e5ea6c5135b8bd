// TypeScript declarations for the classes, defines and type aliases of an environment.

import { PupcError } from '../../base/errors.js';
import { textOf } from '../../base/source.js';
import { filesBelow } from '../../environment/environment.js';
import type { Site } from '../../evaluator/loading/codebase.js';
import type { Run } from '../../evaluator/run.js';
import { CallSite } from '../../evaluator/views/call-site.js';
import {
  type ClassDefinition,
  type DefineDefinition,
  type Definition,
  extentOf,
  type Parameter,
  parseManifest,
} from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { typeFromTree } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { TypeWriter } from './type-writer.js';

class DeclarationWriter {
  private readonly types = new TypeWriter((resolve) => this.tolerating(resolve));
  private readonly classes = new Map<string, string>();
  private readonly defines = new Map<string, string>();

  constructor(private readonly run: Run) {}

  addFile(path: string): void {
    const program = this.tolerating(() => this.run.environment.files.parsed(parseManifest, path));
    for (const definition of program?.definitions ?? []) this.add(definition);
  }

  add(definition: Definition): void {
    if (definition.kind === 'typeAlias') {
      const alias = this.tolerating(() => this.run.types.resolveType(definition.name));
      if (alias) this.types.write(alias);
    }
    if (definition.kind !== 'classDefinition' && definition.kind !== 'defineDefinition') return;
    const table = definition.kind === 'classDefinition' ? this.classes : this.defines;
    const name = plainName(definition.name);
    if (!table.has(name)) table.set(name, this.signature(name, definition));
  }

  text(): string {
    const members = (table: ReadonlyMap<string, string>): string[] =>
      [...table.keys()].sort().map((name) => table.get(name) ?? '');
    return [
      '// Written by `pupc types`. Run it again when a signature changes.',
      "import type { Expression, SensitiveValue, Value } from 'pupc/testing';",
      '',
      ...this.types.aliases(),
      '',
      "declare module 'pupc/testing' {",
      '  interface Classes {',
      ...members(this.classes),
      '  }',
      '  interface Defines {',
      ...members(this.defines),
      '  }',
      '}',
      '',
    ].join('\n');
  }

  /** Hiera may supply any parameter of a class, so only a define has required ones. */
  private signature(name: string, { kind, parameters }: ClassDefinition | DefineDefinition): string {
    const lines = parameters.flatMap((parameter) => {
      const isOptional = kind === 'classDefinition' || parameter.defaultValue !== undefined;
      const type = this.typeOf(parameter);
      const accepted = type ? this.types.union(type, isOptional) : 'Value';
      const written = parameter.type && textOf(extentOf(parameter.type)).replace(/\s+/g, ' ').replaceAll('*/', '*\\/');
      return [
        ...(written ? [`      /** ${written} */`] : []),
        `      ${parameter.name}${isOptional ? '?' : ''}: ${accepted};`,
      ];
    });
    return [`    ${JSON.stringify(name)}: {`, ...lines, '    };'].join('\n');
  }

  private typeOf({ type }: Parameter): Type | undefined {
    return type && this.tolerating(() => typeFromTree(type, new CallSite(this.run.top, type)));
  }

  /** One broken file in someone else's module should not cost all the declarations. */
  private tolerating<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof PupcError) || error.kind === 'limit' || error.kind === 'internal') throw error;
      this.run.warnOnce(error.message, `Left untyped: ${error.message}`, error.span);
      return undefined;
    }
  }
}

/** What cannot be read is left out, with a warning in the run's log. */
export function declarationsOf(run: Run, site: Site): string {
  const writer = new DeclarationWriter(run);
  const { files, modules } = run.environment;
  for (const program of site.programs) for (const definition of program.definitions) writer.add(definition);
  for (const { directory } of modules) {
    for (const folder of ['manifests', 'types']) {
      for (const path of filesBelow(files, `${directory}/${folder}`, '.pp')) writer.addFile(path);
    }
  }
  return writer.text();
}
