import { stdlibResourceSchema } from '../../functions/stdlib/index.js';
import { findCoreSchema, isBundledType } from '../../resources/core-schemas.js';
import { parseGeneratedType } from '../../resources/generated-types.js';
import type { ResourceImplementation } from '../../resources/resource.js';
import type { ResourceSchema } from '../../resources/schema.js';
import { capitalizeName } from '../../values/reference.js';
import type { Run } from '../run.js';
import { fromBuiltinStdlib } from './builtin-stdlib.js';

/** Finds what implements a resource type: Puppet itself, a module's Ruby, or a define. */
export class ResourceTypes {
  private readonly known = new Map<string, ResourceImplementation>();

  constructor(private readonly run: Run) {}

  find(written: string): ResourceImplementation | undefined {
    const { reuse } = this.run;
    const found = this.known.get(written) ?? this.loading(written);
    if (reuse?.isRecording) reuse.note({ kind: 'resource type', name: written }, found?.type);
    return found;
  }

  private loading(written: string): ResourceImplementation | undefined {
    const { reuse } = this.run;
    return reuse ? reuse.loading(() => this.load(written)) : this.load(written);
  }

  private load(written: string): ResourceImplementation | undefined {
    const name = written.toLowerCase();
    const schema = name.includes(':') ? undefined : this.findSchema(name);
    const found = schema
      ? { type: capitalizeName(name), schema, code: undefined }
      : this.run.definitions.findDefine(name);
    if (found) this.known.set(written, found);
    return found;
  }

  /** As `find`, and the compile is seen to read the type's files even where it has loaded them already. */
  findAfresh(name: string): ResourceImplementation | undefined {
    this.known.delete(name);
    const found = this.loading(name);
    if (found && !found.schema) this.run.definitions.reread(name);
    return found;
  }

  private findSchema(name: string): ResourceSchema | undefined {
    const core = findCoreSchema(name);
    if (core && name === 'package' && this.run.isOpenVox) {
      return { ...core, attributes: new Set([...core.attributes, 'environment']) };
    }
    if (core && !isBundledType(name)) return core;
    const { codebase, host, setup } = this.run;
    const fromSpec = setup.surroundings?.schemaOf(name);
    if (fromSpec) return fromSpec;
    const fromModule = host.files.remember(codebase.schemas, name, () => {
      const generated = codebase.names.generatedTypeFile(name);
      if (generated) return host.files.parsed(parseGeneratedType, generated.path);
      const file = codebase.names.resourceTypeFile(name);
      return file && this.run.plugins.loadResourceType(name, file.path);
    });
    if (fromModule?.changesRuby) this.run.plugins.adoptResourceType(name);
    return fromModule ?? core ?? fromBuiltinStdlib(this.run, stdlibResourceSchema, name);
  }
}
