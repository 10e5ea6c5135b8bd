import type { Source } from '../../base/source.js';
import type { RArray, RValue } from '../object/objects.js';
import type { VM } from './vm.js';

export interface RunOptions {
  /** `main` by default. */
  readonly self?: RValue;
}

/** Parses a file, or throws its syntax error. A parser for `files.parsed`. */
export function parseRuby(source: Source): unknown {
  throw new Error("The interpreter is not written yet");
}
/** Runs code at the top level and gives its last value. */
export function evaluate(vm: VM, source: Source, options?: RunOptions): RValue {
  throw new Error("The interpreter is not written yet");
}
/** As `load`, with the parse cached between VMs. Gives the file's last value. */
export function loadFile(vm: VM, path: string, options?: RunOptions): RValue {
  throw new Error("The interpreter is not written yet");
}
/** As `require`. */
export function requireFeature(vm: VM, feature: string): boolean {
  throw new Error("The interpreter is not written yet");
}
/** `$LOAD_PATH`. */
export function loadPath(vm: VM): RArray {
  throw new Error("The interpreter is not written yet");
}
