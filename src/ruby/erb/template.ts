import { withoutByteOrderMark } from '../../base/saved-as.js';
import { Source } from '../../base/source.js';
import { Program } from '../interpreter/program.js';
import type { RModule } from '../object/module.js';
import { RString, type RValue } from '../object/objects.js';
import { runProgram } from '../runtime/loading.js';
import { toS } from '../runtime/protocols.js';
import type { VM } from '../runtime/vm.js';
import { compileErb } from './compiler.js';

export interface Template {
  readonly source: Source;
  readonly program: Program;
}

/** ERB with trim mode `-`. A parser for `files.parsed`; the result is shared between VMs. */
export function parseTemplate(saved: Source): Template {
  const { path } = saved;
  const text = path === '' ? saved.text : withoutByteOrderMark(saved.text, { source: saved, start: 0, end: 2 });
  const source = text === saved.text ? saved : new Source(path, text);
  return { source, program: new Program(source, { generated: compileErb(text, { trim: '-' }), label: 'template' }) };
}

/** Runs a template as if in a method of `self` that is written in `module`. */
export function renderTemplate(vm: VM, template: Template, self: RValue, module: RModule = vm.classOf(self)): RString {
  const result = runProgram(vm, template.program, { self, module });
  return result instanceof RString ? result : new RString(toS(vm, result));
}
