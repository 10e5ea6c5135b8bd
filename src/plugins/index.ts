// Puppet's Ruby API: functions, resource types and ERB templates.
import { unsupported } from '../base/errors.js';
import type { CallContext, PuppetFunction } from '../calls/context.js';
import type { ResourceSchema } from '../resources/schema.js';
import type { Type } from '../values/rich.js';

/** `modern` is lib/puppet/functions, and `legacy` is lib/puppet/parser/functions. */
export type FunctionApi = 'modern' | 'legacy';

/** What one environment's compiles share. */
export class PluginCache {}

/** One compile's Ruby. It starts when first needed. */
export class Plugins {
  constructor(
    readonly cache: PluginCache,
    /** The top scope, outside any call. */
    readonly topContext: () => CallContext,
  ) {}

  /** `path` is a file that exists. Load a function once a compile, and keep the result. */
  loadFunction(_name: string, path: string, _api: FunctionApi): PuppetFunction {
    throw unsupported(`Cannot run ${path}`);
  }

  /** `path` is lib/puppet/type/NAME.rb. Undefined where the file defines no such type. */
  loadResourceType(_name: string, path: string): ResourceSchema | undefined {
    throw unsupported(`Cannot run ${path}`);
  }

  /** `path` is lib/puppet/datatypes/NAME.rb. */
  loadDataType(_name: string, path: string): Type {
    throw unsupported(`Cannot run ${path}`);
  }

  /** `path` is a file that exists. Errors come out in Puppet's words for `template()`. */
  renderErbFile(path: string, _context: CallContext): string {
    throw unsupported(`Cannot run ${path}`);
  }

  /** Errors come out in Puppet's words for `inline_template()`. */
  renderErbText(_text: string, _context: CallContext): string {
    throw unsupported('Cannot run an inline template');
  }
}
