import type { Source } from '../../base/source.js';
import type { RValue } from '../object/objects.js';
import type { VM } from '../runtime/vm.js';

export interface Template {
  readonly source: Source;
}

/** ERB with trim mode `-`. A parser for `files.parsed`; the result is shared between VMs. */
export function parseTemplate(source: Source): Template {
  return { source };
}

/** Runs a template as if in a method of `self`. */
export function renderTemplate(vm: VM, _template: Template, _self: RValue): string {
  throw vm.unsupported('ERB');
}
