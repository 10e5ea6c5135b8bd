import type { ParseResult } from '@ruby/prism/src/deserialize.js';
import { parsePrism } from '@ruby/prism/src/parsePrism.js';
import binary from '@ruby/prism/src/prism.wasm';
import { readTree } from './prism/tree-reader.js';

// Node's types leave WebAssembly to the DOM library.
declare const WebAssembly: {
  Module: { new (bytes: Uint8Array): object; imports(module: object): { name: string }[] };
  Instance: new (module: object, imports: object) => { exports: Exports };
};

interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer };
  _initialize(): void;
  malloc(size: number): number;
  free(pointer: number): void;
  pm_buffer_new(): number;
  pm_buffer_value(buffer: number): number;
  pm_buffer_length(buffer: number): number;
  pm_buffer_free(buffer: number): void;
  pm_serialize_parse(buffer: number, code: number, size: number, options: number): void;
}

type Parsed = Pick<ParseResult, 'value' | 'errors'>;

const BAD_DESCRIPTOR = 8;
// 3.3 is the oldest grammar that prism has. Ruby 3.1 finds a misplaced `next` only when it runs.
const OPTIONS = { version: '3.3', partial_script: true };
/** The same as prism packs them: no path, line 1, no encoding, and eight switches. The scopes follow. */
const PACKED_OPTIONS = [0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0];

let module: object | undefined;
let idle: Exports | undefined;

/** The parser does no input or output, so every system call can fail. */
function instantiate(): Exports {
  module ??= new WebAssembly.Module(typeof binary === 'string' ? Buffer.from(binary, 'base64') : binary);
  const calls = WebAssembly.Module.imports(module).map(({ name }) => [
    name,
    () => (name === 'random_get' ? 0 : BAD_DESCRIPTOR),
  ]);
  const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: Object.fromEntries(calls) });
  exports._initialize();
  return exports;
}

/** `scopes` holds the names of the locals around an `eval`, outermost first. */
export function parseBytes(bytes: Buffer, scopes: string[][] = []): Parsed {
  // An instance that was cut off in mid-parse is not used again.
  const prism = idle ?? instantiate();
  idle = undefined;
  const value = parseSound(prism, bytes, scopes);
  const result = value ? { value, errors: [] } : parsePrism(prism, bytes, { ...OPTIONS, scopes });
  idle = prism;
  return result;
}

/** Undefined for code that has errors or is not UTF-8. */
function parseSound(prism: Exports, code: Buffer, scopes: string[][]): Parsed['value'] | undefined {
  const options = packOptions(scopes);
  const [output, input] = [prism.pm_buffer_new(), prism.malloc(options.length + code.length)];
  const memory = new Uint8Array(prism.memory.buffer);
  memory.set(options, input);
  memory.set(code, input + options.length);
  prism.pm_serialize_parse(output, input + options.length, code.length, input);
  const tree = readTree(
    code,
    Buffer.from(prism.memory.buffer, prism.pm_buffer_value(output), prism.pm_buffer_length(output)),
  );
  prism.pm_buffer_free(output);
  prism.free(input);
  return tree;
}

function packOptions(scopes: string[][]): number[] {
  const packed = [...PACKED_OPTIONS];
  const count = ({ length }: ArrayLike<unknown>): number =>
    packed.push(length & 0xff, (length >> 8) & 0xff, (length >> 16) & 0xff, length >> 24);
  count(scopes);
  for (const names of scopes) {
    count(names);
    // No arguments are forwarded.
    packed.push(0);
    for (const name of names) {
      const bytes = Buffer.from(name);
      count(bytes);
      for (const byte of bytes) packed.push(byte);
    }
  }
  return packed;
}
