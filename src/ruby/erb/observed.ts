// Renders a template and tells which tag or stretch of text wrote each part. It is compiled a second time for that.
import * as N from '@ruby/prism/src/nodes.js';
import { oncePer } from '../../base/once-per.js';
import type { Span } from '../../base/source.js';
import { Program } from '../interpreter/program.js';
import type { Code, Scope } from '../interpreter/scope.js';
import { type RObject, RString } from '../object/objects.js';
import { isCallTo } from '../reading.js';
import type { VM } from '../runtime/vm.js';
import { compileErb } from './compiler.js';
import { type ErbInputs, Outline } from './inputs.js';
import { renderTemplate, type Template } from './template.js';

/** A place in a template that adds to its output. */
export interface ErbWrite {
  readonly span: Span;
  /** False for `<%= ... %>`. */
  readonly isText: boolean;
  inputs(): ErbInputs;
}

/** `length` is that of the output once the write is done. */
export type ErbListener = (write: ErbWrite, length: number) => void;

const listeners = new WeakMap<object, ErbListener>();

const observedOf = oncePer(({ source }: Template): Template => {
  let outline: Outline | undefined;
  const watch = (node: N.Node, scope: Scope, compile: () => Code): Code => {
    outline ??= new Outline(node, (location) => scope.span(location));
    const code = compile();
    if (!isCallTo('<<', node)) return code;
    if (!(node.receiver instanceof N.LocalVariableReadNode) || node.receiver.name !== '_erbout') return code;
    const write: ErbWrite = {
      span: scope.span(node.location),
      isText: isCallTo('freeze', node.arguments_?.arguments_[0]),
      inputs: () => (outline as Outline).inputsOf(node),
    };
    return (frame) => {
      const output = code(frame);
      if (output instanceof RString) listeners.get(frame.home.self as object)?.(write, output.text.length);
      return output;
    };
  };
  const generated = compileErb(source.text, { trim: '-' });
  return { source, program: new Program(source, { generated, label: 'template', watch }) };
});

export function renderObserved(vm: VM, template: Template, self: RObject, listener: ErbListener): RString {
  listeners.set(self, listener);
  return renderTemplate(vm, observedOf(template), self);
}
