import { PupcError } from '../../base/errors.js';
import { type Span, textOf } from '../../base/source.js';
import { stdlibAliasSource } from '../../functions/stdlib/index.js';
import { parseManifest, type TypeAlias } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { builtinType, defineType, ResourceType, type TypeResolver, typeFromReference } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import type { Run } from '../run.js';
import { fromBuiltinStdlib, parseBuiltin } from './builtin-stdlib.js';
import type { Site } from './codebase.js';
import { singleDefinition } from './single-definition.js';
import { TypeTable } from './type-table.js';

/** What capitalised names mean in one compile. */
export class Types implements TypeResolver {
  private table: TypeTable;
  private readonly inline = new Map<string, TypeAlias>();
  private readonly known = new Map<string, { readonly name: string; readonly type: Type }>();
  /** The aliases whose definitions are being read, and what was finished meanwhile. */
  private readonly reading = new Map<string, Type>();
  private finished: string[] = [];
  private metCycle = false;

  constructor(
    private readonly run: Run,
    site: Site,
  ) {
    this.table = site.types;
  }

  /** Closures keep a type for as long as this number stays the same, and the type's files too. */
  get epoch(): number {
    return this.table.epoch;
  }

  get origin(): string {
    return this.table.origin;
  }

  /** An alias in a manifest. One in a module's manifest exists only once that is loaded, so nothing is shared from then on. */
  define(alias: TypeAlias, inModule: boolean): void {
    const name = alias.name.toLowerCase();
    const earlier = this.inline.get(name);
    if (earlier || builtinType(name)) {
      const notes = earlier ? [{ message: 'first defined here', span: earlier }] : [];
      const message = `Attempt to redefine entity 'http://puppet.com/2016.1/runtime/type/${name}'.`;
      throw new PupcError(earlier ? message : `${message} Set at static loader`, {
        errorCode: 'redefinition',
        span: alias,
        place: {},
        notes,
      });
    }
    this.inline.set(name, alias);
    // What a type set's members mean depends on whether this compile has named the set.
    if (inModule || /=\s*TypeSet\b/.test(textOf(alias))) this.stopSharing();
  }

  isUnnamed(name: string): boolean {
    return this.inline.has(plainName(name)) && !this.table.entries.has(plainName(name));
  }

  reportStrict(message: string, span?: Span): void {
    this.run.strictly(new PupcError(message, { span }));
  }

  resolveType(written: string): Type | undefined {
    const known = this.known.get(written);
    if (known) {
      // Whatever is being worked out must be seen to rest on this type's files too.
      const entry = this.table.entries.get(known.name);
      if (entry) this.run.host.files.reuse(entry.trace);
      return known.type;
    }
    const name = plainName(written);
    const unfinished = this.reading.get(name);
    if (unfinished) {
      this.metCycle = true;
      return unfinished;
    }
    const type = this.reading.size > 0 ? this.remember(name) : this.resolveOutermost(name);
    if (type) this.known.set(written, { name, type });
    return type;
  }

  /** Aliases that refer to each other stand or fall together, and each rests on the files of all. */
  private resolveOutermost(name: string): Type | undefined {
    const { entries } = this.table;
    this.finished = [];
    this.metCycle = false;
    try {
      return this.remember(name);
    } finally {
      const outermost = entries.get(name);
      for (const inner of this.metCycle ? this.finished : []) {
        const value = entries.get(inner)?.value;
        if (outermost) entries.set(inner, { value, trace: outermost.trace });
        else entries.delete(inner);
      }
    }
  }

  private remember(name: string): Type | undefined {
    const { entries } = this.table;
    const type = this.run.host.files.remember(entries, name, () => this.load(name));
    if (!type) entries.delete(name);
    return type;
  }

  private load(name: string): Type | undefined {
    const inline = this.inline.get(name);
    if (inline) return this.read(name, inline);
    const { codebase, host, resourceTypes } = this.run;
    const file = codebase.names.typeFile(name);
    const ownManifest = `/${name.split('::').slice(1).join('/')}.pp`;
    // A define wins over an alias of its name. Looking for one loads init.pp, so we look only where it is likely.
    if (!file || codebase.manifestFiles(name).some(({ path }) => path.endsWith(ownManifest))) {
      const implementation = resourceTypes.findAfresh(name);
      if (implementation) return new ResourceType(implementation.type);
    }
    const program = file && host.files.parsed(parseManifest, file.path);
    if (program) return this.read(name, singleDefinition(program, 'typeAlias', name));
    const rubyFile = codebase.names.dataTypeFile(name);
    if (rubyFile) {
      // A type that Ruby implements belongs to this compile's interpreter, so no later compile may see it.
      this.stopSharing();
      return this.run.plugins.loadDataType(name, rubyFile.path);
    }
    const builtin = fromBuiltinStdlib(this.run, stdlibAliasSource, name);
    return builtin ? this.read(name, parseBuiltin(builtin).definitions[0] as TypeAlias) : undefined;
  }

  private stopSharing(): void {
    this.table = new TypeTable();
  }

  private read(name: string, alias: TypeAlias): Type {
    const type = defineType(alias, this);
    this.reading.set(name, type);
    try {
      typeFromReference(alias.name, { resolveType: () => type });
    } finally {
      this.reading.delete(name);
    }
    this.finished.push(name);
    return type;
  }
}
