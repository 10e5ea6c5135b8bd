import type { Host } from '../base/host.js';
import type { CompileContext, PuppetFunction } from '../calls/context.js';
import type { HieraSurroundings } from '../hiera/host.js';
import type { ResourceSchema } from '../resources/schema.js';
import type { Runtime } from './runtime.js';

/** The Ruby process in which a spec asks for a compile. The compile runs in it, and so sees all that the spec has done. */
export interface Surroundings extends HieraSurroundings {
  /** Takes the host that the compile would have on its own. */
  hostFor(own: Host): Host;
  /** Readies the process for a compile. */
  rubyFor(compile: CompileContext): Runtime;
  /** Undefined unless the spec itself has defined or extended the resource type. */
  schemaOf(name: string): ResourceSchema | undefined;
  /** Puppet's own functions are Ruby, which a spec can mock or replace. */
  adapt(builtin: PuppetFunction): PuppetFunction;
}
